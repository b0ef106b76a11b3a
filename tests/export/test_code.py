"""The Python and SQL exports are run, and must say what the model says."""

import datetime
import sqlite3

import numpy as np
import pandas as pd
import pytest

from export.samples import (
    AWKWARD,
    answers_of,
    awkward_table,
    function_in,
    grown,
    halves,
    play_tennis,
    random_table,
    shaped_tree,
    some_columns,
    zigzag,
)
from treetutor import C50Classifier
from treetutor.data.encoded import encode_rows
from treetutor.export.code import decisions
from treetutor.export.code.python import tree_python
from treetutor.export.code.sql import tree_sql
from treetutor.tree.arrays import MissingPolicy


def python_function(tree):
    return function_in(tree_python(tree))


def run_python(tree, X):
    return list(map(python_function(tree), X.to_dict("records")))


def run_sql(tree, X):
    return answers_of(tree_sql(tree), X)


def predicted(tree, X):
    predictions = tree.predict(encode_rows(tree.schema, X)).tolist()
    return predictions if tree.schema.is_regression else [tree.schema.classes[int(i)] for i in predictions]


def expected(run, tree, X):
    """The model's predictions. SQL has None for a divided row, and for a category that it does not list."""
    if run is run_python:
        return (
            pytest.approx(predicted(tree, X), rel=1e-12) if tree.schema.is_regression else predicted(tree, X)
        )
    values = encode_rows(tree.schema, X)
    is_new = (np.isnan(values) & X.notna().to_numpy().T)[sorted(decisions.tested_in(tree))].any(axis=0)
    has_answer = (np.bincount(tree.reached_nodes(values).rows) == 1) & ~is_new
    return [answer if has else None for answer, has in zip(predicted(tree, X), has_answer, strict=True)]


in_both_languages = pytest.mark.parametrize("run", [run_python, run_sql])


@pytest.mark.parametrize("nesting", [8, 0], ids=["nested", "flattened"])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("seed", range(8))
def test_code_follows_the_model_on_random_tables(monkeypatch, nesting, algorithm, seed):
    monkeypatch.setattr(decisions, "_PLAIN_NESTING", nesting)
    X, y = random_table(seed, missing=0.15 * (seed % 2), regression=seed % 4 == 3)
    X = some_columns(X, seed)
    tree = grown(X, y, algorithm, threshold=["midpoint", "observed", "strict"][seed % 3])
    new_rows = random_table(seed + 70, 150, missing=0.3, unseen=True)[0][X.columns]
    for rows in (X, new_rows):
        for run in (run_python, run_sql):
            assert run(tree, rows) == expected(run, tree, rows)
    assert algorithm != "cart" or None not in run_sql(tree, X)


@in_both_languages
def test_surrogates_are_followed(run):
    X = pd.DataFrame({"a": [1, 2, 3, 4, 5, 6, np.nan], "b": [9, 8, 3, 7, 2, 1, 0]})
    tree = grown(X, pd.Series(list("ppqqqqq")), "cart", max_depth=1)
    assert len(tree.tests(0)) == 2
    rows = pd.DataFrame({"a": [1, np.nan, np.nan, np.nan], "b": [np.nan, 9, 0, np.nan]})
    assert run(tree, rows) == ["p", "p", "q", "q"]


@pytest.mark.parametrize(("run", "divided"), [(run_python, ["No", "Yes"]), (run_sql, [None, None])])
def test_python_divides_a_row_among_branches_and_sql_gives_null(run, divided):
    """Under Sunny, 3 of 5 rows are humid and say No. On a humid, calm day, 9 of 14 rows' leaves say Yes."""
    X, y = play_tennis()
    rows = pd.DataFrame(
        [["Sunny", None, None, "Weak"], ["Fog", "Hot", "High", "Weak"], ["Overcast", None, None, None]],
        columns=X.columns,
    )
    assert run(grown(X, y), X) == y.tolist()
    assert run(grown(X, y), rows) == [*divided, "Yes"]


@pytest.mark.parametrize("options", [{}, {"costs": {("<b>", "$x$"): 4}}, {"rules": True}], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_python_follows_c50s_ties_and_costs_on_rows_with_missing_values(options, seed):
    X, y = random_table(seed, missing=0.1)
    model = C50Classifier(**options).fit(X, y)
    rows = random_table(seed + 70, 100, missing=0.5, unseen=True)[0]
    assert list(map(function_in(model.export("python")), rows.to_dict("records"))) == list(
        model.predict(rows)
    )


@in_both_languages
def test_a_gap_follows_the_only_branch_that_has_rows(run):
    X = pd.DataFrame({"a": pd.Categorical(["q"] * 4, list("pqr")), "b": [0, 0, 1, 1], "c": [0, 1, 0, 1]})
    tree = grown(X, pd.Series(list("xyyx")))
    assert tree.attribute(0).name == "a"
    assert run(tree, X.assign(a=None)) == list("xyyx")


@in_both_languages
def test_a_split_with_one_branch_runs(run):
    X = pd.DataFrame({"a": ["same"] * 3})
    assert run(grown(X, pd.Series(list("xyy"))), X) == list("yyy")


@in_both_languages
@pytest.mark.parametrize("text", AWKWARD)
def test_names_and_values_stay_text(run, text):
    X, y = awkward_table(text)
    assert run(grown(X, y), X) == [text, "other"]


@in_both_languages
@pytest.mark.parametrize("threshold", ["midpoint", "strict"])
@pytest.mark.slow
def test_thresholds_separate_neighbouring_floats(run, threshold):
    rng = np.random.default_rng(0)
    lows = np.unique(
        [*rng.normal(size=150) * 10.0 ** rng.integers(-200, 200, 150), *rng.random(150).round(7)]
    )
    X = pd.DataFrame({"x": [*lows, *np.nextafter(lows, np.inf)]})
    y = pd.Series(np.repeat(["low", "high"], len(lows)))
    assert run(grown(X, y, "cart", threshold=threshold), X) == y.tolist()


@in_both_languages
@pytest.mark.parametrize("missing", MissingPolicy)
@pytest.mark.parametrize(("n_splits", "shape"), [(2_400, zigzag), (5_000, halves)], ids=["deep", "bushy"])
def test_huge_trees_run(run, missing, n_splits, shape):
    tree = shaped_tree(n_splits, shape, missing)
    values = [*range(0, n_splits + 1, 7), n_splits // 2, n_splits // 2 + 1]
    answers = run(tree, pd.DataFrame({"x": [*values, np.nan]}))
    assert answers[:-1] == [["even", "odd"][value % 2] for value in values]
    assert answers[-1:] == expected(run, tree, pd.DataFrame({"x": [np.nan]}))


@in_both_languages
def test_a_thousand_branches_and_a_single_leaf_run(run):
    X = pd.DataFrame({"code": [f"c{index}" for index in range(1_000)]})
    y = pd.Series(["a", "b"] * 500)
    assert run(grown(X, y), X) == y.tolist()
    assert run(grown(X, y, max_depth=0), X[:1]) == ["a"]


def test_dates_may_be_spelt_in_several_ways():
    X = pd.DataFrame({"day": pd.to_datetime(["2024-01-01", "2024-01-02"])})
    for threshold in ("observed", "strict"):
        tree = grown(X, pd.Series(["old", "new"]), threshold=threshold)
        assert run_sql(tree, pd.DataFrame({"day": ["2024-01-01", "2024-01-02"]})) == ["old", "new"]
        days = [datetime.date(2024, 1, 1), "2024-01-02", "2024-01-01T09:00+09:00", pd.NaT, pd.NA, ""]
        answers = [python_function(tree)({"day": day}) for day in days]
        assert answers == ["old", "new", "old", *predicted(tree, pd.DataFrame({"day": [pd.NaT] * 3}))]


@pytest.mark.parametrize(("run", "error"), [(run_python, KeyError), (run_sql, sqlite3.OperationalError)])
def test_an_absent_column_is_an_error_and_not_a_gap(run, error):
    X, y = play_tennis()
    with pytest.raises(error, match="Outlook"):
        run(grown(X, y, "cart"), X.drop(columns="Outlook"))
