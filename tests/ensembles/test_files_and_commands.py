"""Saved ensembles, and the command line."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ensembles.tables import EVERY_METHOD, mixed
from treetutor import read_table
from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.export.formats import export
from treetutor.export.model import EnsembleModel
from treetutor.export.model_file import open_any_model
from treetutor.export.predictions import predictions_for
from treetutor.export.saved.document import SavedFileError
from treetutor_app.cli import main

ROOT = Path(__file__).parents[2]


@cache
def fitted(method, n_classes=3):
    return fit_ensemble(mixed(n_classes), EVERY_METHOD[method])


def saved(method, n_classes=3):
    return export(EnsembleModel(fitted(method, n_classes)), "json").encode()


@pytest.mark.parametrize("method", EVERY_METHOD)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_an_opened_ensemble_gives_the_very_same_outputs(method, n_classes):
    opened, values = open_any_model(saved(method, n_classes)).ensemble, mixed(n_classes, seed=1).values
    assert np.array_equal(opened.predict_outputs(values), fitted(method, n_classes).predict_outputs(values))
    assert opened.settings == fitted(method, n_classes).settings


@pytest.mark.parametrize(
    ("method", "damage", "fault"),
    [
        ("forest", lambda part: part["trees"].pop(), "lacks trees"),
        ("forest", lambda part: part.update(method="jungle"), "jungle"),
        ("forest", lambda part: part["settings"].update(voting="loud"), "voting"),
        ("forest", lambda part: part["settings"].update(bootstrap=None), "incomplete"),
        ("forest", lambda part: part["trees"][2].update(gaps="fractions"), "tree 2 divides rows"),
        ("forest", lambda part: part["trees"][1]["nodes"][0].update(children=[0, 1]), "node 0"),
        ("adaboost", lambda part: part["rounds"].pop(), "one tree for each round"),
        ("adaboost", lambda part: part["rounds"][1].update(alpha=9), "does not follow"),
        ("adaboost", lambda part: part["rounds"][1].update(error=0), "goes on after"),
        ("adaboost", lambda part: part.update(n_classes=0), "n_classes"),
        ("adaboost", lambda part: part.update(binned=["colour"]), "no number"),
        ("gradient", lambda part: part["node_values"][4].pop(), "value for each node"),
        ("gradient", lambda part: part["start"].pop(), "needs a start"),
        ("gradient", lambda part: part.update(classes=["0", "0", "1"]), "not the target's"),
        ("gradient", lambda part: part["settings"].update(loss="huber"), "does not fit"),
        ("gradient", lambda part: part["settings"].update(n_estimators=6), "lacks rounds"),
        ("gradient", lambda part: part.update(delta=1), "Huber"),
    ],
)
def test_damage_is_found(method, damage, fault):
    document = json.loads(saved(method))
    damage(document["ensemble"])
    with pytest.raises(SavedFileError, match=fault):
        open_any_model(json.dumps(document).encode())


def test_a_version_1_file_still_opens():
    opened = open_any_model(ROOT / "tests/export/version_1/boosted-rent.json").ensemble
    assert opened.predict(np.array([[750.0]])) == pytest.approx([1195.41666667])


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        words = [str(ROOT / word) if word.startswith("datasets/") else word for word in command.split()]
        found, printed = main(words), capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


@pytest.mark.parametrize(
    "algorithm", ["bagging", "forest", "extra-trees", "adaboost", "gradient-boosting", "newton-boosting"]
)
def test_a_saved_ensemble_predicts_as_one_learned_on_the_spot(run, algorithm):
    options, iris = f"--algorithm {algorithm} --n-estimators 5 --seed 2", "datasets/iris.csv"
    assert "3-fold" in run(f"grow {iris} {options} --format json --out model.json --score-folds 3").err
    run(f"predict model.json {iris} --out opened.csv")
    run(f"predict {iris} {iris} {options} --out learned.csv")
    predictions = pd.read_csv("opened.csv")
    assert predictions.equals(pd.read_csv("learned.csv"))
    assert (predictions.iloc[:, 4] == predictions.iloc[:, 5]).mean() > 0.9
    assert ": 5 " in run(f"grow {iris} {options}").out


def test_li_hangs_rounds_and_one_of_his_stumps(run):
    options = "datasets/ten-points.csv --algorithm adaboost --n-estimators 3 --half --criterion error"
    assert "Round 2: weighted error 0.214, α = 0.650" in run(f"grow {options}").out
    assert "x ≤ 8.5" in run(f"grow {options} --member 1").out
    assert "≤ 5.5" in run(f"explain {options} --member 2").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--n-estimators 3", "`--n-estimators` is for ensembles"),
        ("--member 1", "`--member` is for ensembles"),
        ("--algorithm forest --pruning pessimistic", "`--pruning` does not apply to `forest`"),
        ("--algorithm forest --learning-rate 1", "`--learning-rate` does not apply"),
        ("--algorithm forest --format svg", "--member"),
        ("--algorithm adaboost --loss huber", "loss must be one of"),
        ("--algorithm bagging --member 10", "There is no tree 10"),
    ],
)
def test_options_that_do_not_fit_are_refused(run, options, message):
    assert message in run(f"grow datasets/playtennis.csv {options}", status=1).err


def test_a_share_of_the_vote_is_not_called_a_probability():
    table = read_table(ROOT / "datasets" / "playtennis.csv")
    forest, boosted = (
        fit_ensemble(encode(table.X, table.y), EVERY_METHOD[name]) for name in ("forest", "adaboost")
    )
    models = forest.with_voting("average"), forest.with_voting("majority"), boosted
    headings = [predictions_for(model, table.X).columns[1] for model in models]
    assert headings == ["probability of Yes", "vote share of Yes", "vote share of Yes"]
