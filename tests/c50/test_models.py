"""C5.0's models as a user meets them: the estimator, saved files, exported code and the command line."""

import json
import sqlite3
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from treetutor import C50Classifier, load_model
from treetutor.explain.c50.models import vote_result, votes_on
from treetutor.export.saved.document import SavedFileError
from treetutor_app.cli import main
from treetutor_app.locations import ROOT
from treetutor_app.state.catalogue import load_builtin

CREDIT, PENGUINS = load_builtin("german-credit"), load_builtin("penguins")
WEATHER = str(ROOT / "datasets" / "weather-numeric.csv")
OPTIONS = [{}, {"rules": True}, {"trials": 5}, {"winnow": True}, {"costs": {("bad", "good"): 5}}]


def with_gaps(frame):
    return frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)


def saved(table, **options):
    return json.loads(C50Classifier(**options).fit(table.X, table.y).export("json"))


@pytest.mark.parametrize("options", OPTIONS)
def test_a_saved_model_predicts_as_before(options):
    X = with_gaps(CREDIT.X)
    model = C50Classifier(**options).fit(X, CREDIT.y)
    opened = load_model(model.export("json").encode())
    assert (opened.predict(X) == model.predict(X)).all()
    assert opened.predict_proba(X) == pytest.approx(model.predict_proba(X))
    assert opened.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert opened.export("text") == model.export("text")
    assert opened.get_params().items() >= options.items()


@pytest.mark.parametrize(
    ("options", "path", "value"),
    [
        ({"rules": True}, ("voters",), None),
        ({"rules": True}, ("voters", "default"), "Emperor"),
        ({"rules": True}, ("voters", "rules", 0, "correct"), 1e9),
        ({"rules": True}, ("voters", "rules", 0, "conditions"), []),
        (
            {"rules": True},
            ("voters", "rules", 0, "conditions", 0),
            {"attribute": "island", "among": ["Mars"]},
        ),
        ({"rules": True}, ("voters", "rules", 0, "conditions", 0), {"attribute": "wings", "among": ["2"]}),
        ({"rules": True}, ("voters", "rules", 0, "conditions", 0), {"attribute": "bill_length_mm"}),
        ({"trials": 5}, ("settings", "trials"), 2),
        ({"trials": 5}, ("voters", "later_trees", 0, "nodes", 0, "children"), [7, 99]),
        ({}, ("tree", "wins_ties"), "Emperor"),
        ({}, ("tree", "costs"), [[0, 1], [1, 0]]),
    ],
)
def test_a_damaged_model_is_refused(options, path, value):
    part = document = saved(PENGUINS, **options)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(SavedFileError, match="damaged"):
        load_model(json.dumps(document).encode())


@pytest.mark.parametrize("table", [CREDIT, PENGUINS])
def test_a_rule_set_as_python_and_sql_predicts_as_the_model_does(table):
    model, X, namespace = C50Classifier(rules=True).fit(table.X, table.y), with_gaps(table.X), {}
    exec(model.export("python"), namespace)
    assert [namespace["predict"](row) for row in X.to_dict("records")] == model.predict(X).tolist()
    database = sqlite3.connect(":memory:")
    X.to_sql("my_table", database)
    assert [row[0] for row in database.execute(model.export("sql"))] == model.predict(X).tolist()
    database.close()


@pytest.mark.parametrize("options", [{"rules": True}, {"trials": 5}])
def test_the_votes_that_are_shown_add_up_to_the_prediction(options):
    model = C50Classifier(**options).fit(CREDIT.X, CREDIT.y)
    voters, values = model.model_.voters, model.model_.learned.table.values
    for row, predicted in enumerate(model.predict(CREDIT.X[:25])):
        votes = votes_on(voters, values[:, row])
        totals = [
            sum(vote.weight for vote in votes if vote.prediction == name) for name in voters.schema.classes
        ]
        assert totals == pytest.approx(voters.votes(values[:, [row]].copy())[0])
        assert f"<b>{predicted}</b>" in vote_result(voters, values[:, row]).html


def test_costs_mean_the_same_as_a_dict_a_frame_and_a_matrix_and_lower_the_cost():
    frame = pd.DataFrame([[0, 1], [5, 0]], ["good", "bad"], ["good", "bad"])
    plain, *weighed = (
        C50Classifier(costs=costs).fit(CREDIT.X, CREDIT.y).predict(CREDIT.X)
        for costs in (None, {("bad", "good"): 5}, frame, [[0, 5], [1, 0]])
    )
    assert all((each == weighed[0]).all() for each in weighed)

    def cost(predicted):
        return sum(frame.loc[pair] for pair in zip(CREDIT.y, predicted, strict=True))

    assert cost(weighed[0]) < cost(plain)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": {("Adelie", "Emperor"): 2}}, "not a class"),
        ({"costs": {("Adelie", "Gentoo"): -1}}, "must be from"),
        ({"costs": {("Adelie", "Adelie"): 2}}, "costs 0"),
        ({"costs": {"Adelie": 2}}, "must be a pair"),
        ({"costs": [[0, 1], [1, 0]]}, "3 × 3"),
        ({"costs": {("Adelie", "Gentoo"): 2}, "trials": 3}, "single tree"),
        ({"rules": True, "trials": 3}, "not both"),
        ({"trials": 0}, "at least 1"),
        ({"criterion": "gini"}, "its own way"),
    ],
)
def test_bad_parameters_get_a_clear_error(options, message):
    with pytest.raises(ValueError, match=message):
        C50Classifier(**options).fit(PENGUINS.X, PENGUINS.y)


@pytest.mark.parametrize("options", [{}, {"rules": True}, {"trials": 5}, {"winnow": True}])
@pytest.mark.parametrize("labels", ["aaaa", "abab"])
def test_a_table_with_nothing_to_learn_gives_its_first_class(options, labels):
    model = C50Classifier(**options).fit([[1]] * 4, list(labels))
    assert load_model(model.export("json").encode()).predict([[2]]).tolist() == ["a"]


def test_the_command_line_prints_rules_and_names_a_misplaced_option(capsys):
    assert main(["grow", WEATHER, "--algorithm", "c50", "--rules", "--score-folds", "0"]) == 0
    # Overcast: 4 rows, all yes. (4 + 1) / (4 + 2) = 0.833, and over 9/14 that is 1.296.
    assert "covers 4 rows, 4 correct; confidence 0.833, lift 1.296" in capsys.readouterr().out
    assert main(["grow", WEATHER, "--trials", "3"]) == 1
    assert "--algorithm c50" in capsys.readouterr().err
    assert main(["grow", WEATHER, "--algorithm", "c50", "--cost", "no,5"]) == 1
    assert "TRUE,PREDICTED,COST" in capsys.readouterr().err


@pytest.mark.slow
def test_a_small_table_needs_no_heavy_import():
    script = (
        "import sys; from treetutor_app.cli import main\n"
        "for more in ('--rules', '--trials=3', '--winnow', '--cost=no,yes,5'):\n"
        f"    assert main(['grow', {WEATHER!r}, '--algorithm=c50', '--score-folds=0', more]) == 0\n"
        "print('loaded:', *{'numba', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.endswith("loaded:\n")
