"""Predict opens a model file beside the chosen table."""

import json
import pickle

import pytest
from lightgbm import LGBMClassifier
from xgboost import XGBClassifier

import treetutor
from app_running import components_on, press, run_page, step_shown, upload, words_on

PENGUINS = treetutor.load_table("penguins")
X, CODES = PENGUINS.X, PENGUINS.y.cat.codes


def opened(content, data="penguins"):
    return upload(run_page("predict", data=data), "model.json", content, "model")


def step(app):
    return " ".join(step_shown(json.loads(components_on(app)[0].proto.json)))


def xgboost_file():
    model = XGBClassifier(n_estimators=2, max_depth=2, enable_categorical=True).fit(X, CODES)
    return model.get_booster().save_raw("json").decode()


def lightgbm_file():
    model = LGBMClassifier(n_estimators=9, num_leaves=3, verbose=-1).fit(X, CODES)
    return model.booster_.model_to_string()


def our_file(model):
    return model.fit(X, PENGUINS.y).export("json")


@pytest.mark.parametrize(
    ("write", "first_step"),
    [
        (xgboost_file, "reproduce the figures"),
        (lightgbm_file, "reproduce the figures"),
        (lambda: our_file(treetutor.C45Classifier()), "splits on"),
        (lambda: our_file(treetutor.C50Classifier(rules=True)), "splits on"),
        (lambda: our_file(treetutor.GradientBoostingClassifier(n_estimators=2)), "splits on"),
    ],
)
def test_a_file_shows_its_splits_and_predicts_a_row(write, first_step):
    app = opened(write())
    assert first_step in step(app)
    app.radio(key="widget.model_file.view").set_value("row").run()
    assert not app.exception
    assert "Row 1" in step(app)
    assert "training row. The model" not in step(app)
    assert "from the file" not in " ".join(words_on(press(app, "Remove this model")))


def test_a_refusal_sets_its_advice_as_code_and_claims_no_model():
    app = upload(run_page("predict"), "my `new` model.txt", "no model", "model")
    shown = " ".join(one.proto.body for one in app.get("html"))
    assert "<code>save_model(&quot;model.json&quot;)</code>" in shown
    assert "my `new` model.txt" in shown
    assert shown.count("`") == 2
    assert "The model is from the file" not in shown


def test_a_pickle_and_a_model_of_another_table_are_refused_with_the_cause():
    assert "is a pickle" in " ".join(words_on(opened(pickle.dumps([1]))))
    assert "has no column" in " ".join(words_on(opened(xgboost_file(), "iris")))
