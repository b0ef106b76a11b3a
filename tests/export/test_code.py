"""The Python and SQL exports are run, and must say what the model says."""

import datetime
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from export.samples import (
    AWKWARD,
    awkward_table,
    grown,
    halves,
    play_tennis,
    random_table,
    shaped_tree,
    some_columns,
    zigzag,
)
from treetutor.data.encoded import encode_rows
from treetutor.export import decisions
from treetutor.export.python import tree_python
from treetutor.export.sql import tree_sql
from treetutor.tree.arrays import Gaps


def python_function(tree):
    namespace = {}
    exec(tree_python(tree), namespace)
    return namespace["predict"]


def run_python(tree, X):
    return list(map(python_function(tree), X.to_dict("records")))


def run_sql(tree, X):
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("my_table", database, index=False)
        return [answer for (answer,) in database.execute(tree_sql(tree))]


def expected(tree, X):
    """The model's predictions, and None for each row that it divides among branches."""
    values = encode_rows(tree.schema, X)
    predictions = tree.predict(values).tolist()
    if not tree.schema.is_regression:
        predictions = [tree.schema.classes[int(index)] for index in predictions]
    n_ends = np.bincount(tree.ends(values).rows)
    return [prediction if count == 1 else None for prediction, count in zip(predictions, n_ends, strict=True)]


in_both_languages = pytest.mark.parametrize("run", [run_python, run_sql])


@pytest.mark.parametrize("nesting", [8, 0], ids=["nested", "flattened"])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("seed", range(8))
def test_code_follows_the_model_on_random_tables(monkeypatch, nesting, algorithm, seed):
    monkeypatch.setattr(decisions, "_PLAIN_NESTING", nesting)
    X, y = random_table(seed, gaps=0.15 * (seed % 2), regression=seed % 4 == 3)
    X = some_columns(X, seed)
    tree = grown(X, y, algorithm, threshold=["midpoint", "observed", "strict"][seed % 3])
    new_rows = random_table(seed + 70, 150, gaps=0.3, unseen=True)[0][X.columns]
    for rows in (X, new_rows):
        wanted = expected(tree, rows)
        assert algorithm != "cart" or None not in wanted
        assert run_python(tree, rows) == wanted
        assert run_sql(tree, rows) == wanted


@in_both_languages
def test_surrogates_are_followed(run):
    X = pd.DataFrame({"a": [1, 2, 3, 4, 5, 6, np.nan], "b": [9, 8, 3, 7, 2, 1, 0]})
    tree = grown(X, pd.Series(list("ppqqqqq")), "cart", max_depth=1)
    assert len(tree.tests(0)) == 2
    rows = pd.DataFrame({"a": [1, np.nan, np.nan, np.nan], "b": [np.nan, 9, 0, np.nan]})
    assert run(tree, rows) == ["p", "p", "q", "q"]


@in_both_languages
def test_a_gap_that_the_model_would_divide_gives_nothing(run):
    X, y = play_tennis()
    rows = pd.DataFrame(
        [["Sunny", None, None, "Weak"], ["Fog", "Hot", "High", "Weak"], ["Overcast", None, None, None]],
        columns=X.columns,
    )
    assert run(grown(X, y), X) == y.tolist()
    assert run(grown(X, y), rows) == [None, None, "Yes"]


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
def test_thresholds_separate_neighbouring_floats(run, threshold):
    rng = np.random.default_rng(0)
    lows = np.unique(
        [*rng.normal(size=150) * 10.0 ** rng.integers(-200, 200, 150), *rng.random(150).round(7)]
    )
    X = pd.DataFrame({"x": [*lows, *np.nextafter(lows, np.inf)]})
    y = pd.Series(np.repeat(["low", "high"], len(lows)))
    assert run(grown(X, y, "cart", threshold=threshold), X) == y.tolist()


@in_both_languages
@pytest.mark.parametrize("gaps", Gaps)
@pytest.mark.parametrize(("n_splits", "shape"), [(2_400, zigzag), (5_000, halves)], ids=["deep", "bushy"])
def test_huge_trees_run(run, gaps, n_splits, shape):
    tree = shaped_tree(n_splits, shape, gaps)
    values = [*range(0, n_splits + 1, 7), n_splits // 2, n_splits // 2 + 1]
    answers = run(tree, pd.DataFrame({"x": [*values, np.nan]}))
    assert answers[:-1] == [["even", "odd"][value % 2] for value in values]
    assert answers[-1:] == expected(tree, pd.DataFrame({"x": [np.nan]}))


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
        assert [python_function(tree)({"day": day}) for day in days] == [
            "old",
            "new",
            "old",
            None,
            None,
            None,
        ]


@pytest.mark.parametrize(("run", "error"), [(run_python, KeyError), (run_sql, sqlite3.OperationalError)])
def test_an_absent_column_is_an_error_and_not_a_gap(run, error):
    X, y = play_tennis()
    with pytest.raises(error, match="Outlook"):
        run(grown(X, y, "cart"), X.drop(columns="Outlook"))
