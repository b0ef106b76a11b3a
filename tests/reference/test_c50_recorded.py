"""The built-in tables give the models and predictions that R's C50 0.2.0 gave."""

import json

import pytest

from reference.c50_comparing import is_same_model, predictions
from reference.c50_program import C50_RECORDINGS, runs_for, table_named
from treetutor.pruning.learning import learn

RECORDED = {file.stem: json.loads(file.read_text()) for file in sorted(C50_RECORDINGS.glob("*.json"))}
# R's single precision decides exact ties here: between splits, and between two expected costs.
TIED = {("german-credit", "costs"), ("contact-lenses", "costs")}
RUNS = [(slug, name) for slug, runs in RECORDED.items() for name in runs if (slug, name) not in TIED]


@pytest.mark.parametrize(("slug", "name"), RUNS)
def test_c50_gives_the_model_and_predictions_of_r(slug, name):
    table, recorded = table_named(slug), RECORDED[slug][name]
    predictor = learn(table, runs_for(table.schema)[name]).predictor
    assert is_same_model(predictor, recorded)
    assert predictions(predictor, table) == recorded["predictions"]


def test_german_credit_at_5_to_1_is_predicted_nearly_as_r_predicts_it():
    table = table_named("german-credit")
    ours = predictions(learn(table, runs_for(table.schema)["costs"]).predictor, table)
    theirs = RECORDED["german-credit"]["costs"]["predictions"]
    assert sum(one == other for one, other in zip(ours, theirs, strict=True)) >= 950
