"""An imported model predicts as the original does, and what cannot is refused by name."""

import json
import pickle

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble, linear_model, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from other_models import CASES, MISSING, MIXED, NUMBERS, fitted, make_table
from treetutor import from_model, load_model, load_table
from treetutor.export.saved.document import SavedFileError
from treetutor.importers.stored import UnsupportedModelError


def at_thresholds(ours, X, rng):
    """Move half of the numbers onto the model's thresholds, or to the next number in either precision."""
    X = X.copy()
    for index in ours.imported_.schema.numeric:
        own = np.concatenate(
            [t.threshold[(t.attribute == index) & (t.left >= 0)] for t in ours.imported_.stored.trees]
        )
        moved = np.concatenate(
            [t.arrays.tests["threshold"][t.arrays.tests["attribute"] == index] for t in ours.estimators_]
        )
        cuts = np.concatenate([[0.5], own, moved])
        cuts = cuts[(np.abs(cuts) < 1e30) & (np.abs(cuts) > 1e-30)]
        near = [
            np.nextafter(cuts.astype(kind), end) for kind in (np.float32, float) for end in (-np.inf, np.inf)
        ]
        X.iloc[::2, index] = rng.choice(np.concatenate([cuts, *near]), len(X[::2]))
    return X


def assert_same(ours, theirs, X):
    close = {"rel": 1e-5, "abs": 1e-6} if "XGB" in repr(theirs) else {"rel": 1e-11}
    assert ours.predict(X) == pytest.approx(theirs.predict(X), **close)
    if hasattr(theirs, "predict_proba"):
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), **close)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", CASES)
def test_predictions_are_the_originals_also_after_saving(name, seed, tmp_path):
    theirs, X, y = fitted(name, seed)
    ours, (kind, n_classes, *_) = from_model(theirs, X, y) if seed else from_model(theirs), CASES[name]
    takes_missing = name.startswith(("XGB", "LGBM", "Hist"))
    new = make_table(seed + 10, max(kind, MISSING * takes_missing), n_classes, 400)[0]
    new = at_thresholds(ours, new, np.random.default_rng(seed))
    assert_same(ours, theirs, new)
    ours.save(tmp_path / "model.json")
    assert_same(load_model(tmp_path / "model.json"), theirs, new)


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith(("XGB", "LGBM"))])
def test_files_and_boosters_predict_as_their_estimators(name, tmp_path):
    theirs, X, _ = fitted(name)
    booster = theirs.get_booster() if name.startswith("XGB") else theirs.booster_
    booster.save_model(path := tmp_path / "model.json")
    assert_same(from_model(booster), theirs, X)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert_same(from_model(path), theirs, X)


def test_early_stopping_keeps_the_rounds_that_the_library_predicts_with(tmp_path):
    (X, y), other = make_table(0, NUMBERS, 3), make_table(1, NUMBERS, 3)
    first = xgboost.XGBClassifier(learning_rate=1, early_stopping_rounds=3).fit(
        X, y, eval_set=[other], verbose=0
    )
    stop = [lightgbm.early_stopping(3, verbose=False)]
    second = lightgbm.LGBMClassifier(learning_rate=1, verbose=-1).fit(X, y, eval_set=[other], callbacks=stop)
    for theirs in (first, second):
        assert_same(from_model(theirs), theirs, X)
    first.save_model(tmp_path / "model.json")
    assert_same(from_model(tmp_path / "model.json"), first, X)
    every_round = first.get_booster().predict(xgboost.DMatrix(X))
    assert from_model(first.get_booster()).predict_proba(X) == pytest.approx(every_round, abs=1e-6)
    assert every_round != pytest.approx(first.predict_proba(X), abs=1e-3)


@pytest.mark.parametrize("last", [tree.DecisionTreeClassifier(), xgboost.XGBClassifier(min_child_weight=0)])
def test_a_pipeline_keeps_its_steps_and_their_names(last):
    table = load_table("playtennis")
    theirs = make_pipeline(OneHotEncoder(), last).fit(table.X, table.y == "Yes")
    ours = from_model(theirs, table.X, table.y == "Yes")
    assert ours.predict_proba(table.X) == pytest.approx(theirs.predict_proba(table.X), abs=1e-6)
    assert ours.explain(0).to_frame()["attribute"][0] in theirs[0].get_feature_names_out()


def test_a_single_tree_keeps_its_labels_and_exports_code_that_agrees():
    X, y = make_table(3, MISSING, 2)
    theirs = tree.DecisionTreeClassifier().fit(X, y.map({0: "no", 1: "yes"}))
    ours, program = from_model(theirs), {}
    exec(ours.export("python"), program)
    new = at_thresholds(ours, make_table(4, MISSING, 2)[0], np.random.default_rng(0))
    assert [program["predict"](row) for row in new.to_dict("records")] == theirs.predict(new).tolist()
    assert ours.predict(new[new.columns[::-1]]).tolist() == theirs.predict(new).tolist()
    scaled = make_pipeline(StandardScaler(), tree.DecisionTreeClassifier()).fit(X, y)
    assert_same(from_model(scaled), scaled, new)


def test_a_threshold_is_written_as_the_library_means_it():
    X, y = np.array([[1.9], [3.0]] * 3), [0, 1] * 3
    models = tree.DecisionTreeClassifier(), xgboost.XGBRegressor(n_estimators=1, tree_method="exact")
    roots = [str(from_model(model.fit(X, y)).estimators_[0].conditions(0)[0]) for model in models]
    assert roots == ["x0 ≤ 2.45", "x0 < 2.45"]


def test_new_ordered_and_korean_categories_go_where_the_library_sends_them():
    X, y = make_table(0, MIXED, 0)
    X["city"] = X["city"].cat.rename_categories(["서울", "부산", "x", "대구", "인천", "광주"])
    theirs = xgboost.XGBRegressor(n_estimators=3, enable_categorical=True).fit(X, y)
    codes = X.assign(
        city=X["city"].cat.codes.replace(-1, np.nan), floor=X["floor"].cat.codes.replace(-1, np.nan)
    )
    assert from_model(theirs, X, y).predict(X) == pytest.approx(theirs.predict(codes.to_numpy()), rel=1e-5)
    with pytest.raises(UnsupportedModelError, match="not ASCII"):
        from_model(theirs)
    X["floor"] = X["floor"].cat.as_ordered()
    new = X.assign(city=X["city"].cat.rename_categories({"x": "new"}))
    for model in (
        lightgbm.LGBMRegressor(verbose=-1, min_data_per_group=5),
        ensemble.HistGradientBoostingRegressor(),
    ):
        model.set_params(**{"max_iter" if hasattr(model, "max_iter") else "n_estimators": 5})
        assert_same(from_model(model.fit(X, y), X, y), model, new)
    coded = lightgbm.LGBMRegressor(n_estimators=3, verbose=-1, min_data_per_group=5)
    coded.fit(codes, y, categorical_feature=["city"])
    assert_same(from_model(coded), coded, codes.assign(city=codes["city"] + 1))


@pytest.mark.parametrize(
    ("model", "fitting", "named"),
    [
        (tree.DecisionTreeRegressor(), "two", "several outputs"),
        (xgboost.XGBRegressor(n_estimators=1), "two", "several outputs"),
        (xgboost.XGBRanker(n_estimators=1), "group", "ranking"),
        (lightgbm.LGBMRanker(n_estimators=1, verbose=-1), "group", "ranking"),
        (lightgbm.LGBMRegressor(n_estimators=2, linear_tree=True, verbose=-1), "", "linear leaves"),
        (lightgbm.LGBMRegressor(n_estimators=1, zero_as_missing=True, verbose=-1), "", "zero_as_missing"),
        (xgboost.XGBRegressor(n_estimators=1, booster="gblinear"), "", "gblinear"),
        (xgboost.XGBRegressor(n_estimators=1, missing=0), "", "`missing`"),
        (xgboost.XGBClassifier(n_estimators=1, objective="binary:hinge"), "", "binary:hinge"),
        (ensemble.BaggingRegressor(linear_model.Ridge(), 2), "", "Ridge"),
        (ensemble.GradientBoostingRegressor(n_estimators=1, init=linear_model.Ridge()), "", "`init`"),
        (linear_model.Ridge(), "", "Ridge"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(model, fitting, named):
    X, y = make_table(0, NUMBERS, 2)
    model.fit(
        X,
        pd.concat([y, y], axis=1).to_numpy() if fitting == "two" else y,
        **{"group": [150]} if fitting == "group" else {},
    )
    with pytest.raises(UnsupportedModelError, match=named):
        from_model(model)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("left_children", 0),
        ("left_children", 10**6),
        ("right_children", -5),
        ("split_indices", 99),
        ("sum_hessian", "a"),
    ],
)
def test_a_damaged_tree_is_refused_before_it_is_run(name, wrong, tmp_path):
    theirs = xgboost.XGBRegressor(n_estimators=1).fit(*make_table(0, NUMBERS, 0))
    document, path = json.loads(theirs.get_booster().save_raw("json")), tmp_path / "model.json"
    document["learner"]["gradient_booster"]["model"]["trees"][0][name][0] = wrong
    path.write_text(json.dumps(document))
    with pytest.raises(UnsupportedModelError, match="damaged"):
        from_model(path)
    saved = json.loads(from_model(theirs).export("json"))
    saved["imported"]["trees"][0]["right"][0] = wrong
    with pytest.raises(SavedFileError, match="damaged"):
        load_model(
            json.dumps(saved).encode() if wrong != 99 else json.dumps(saved | {"imported": {}}).encode()
        )


def test_a_pickle_is_never_opened(tmp_path):
    (tmp_path / "model.json").write_bytes(pickle.dumps(tree.DecisionTreeClassifier()))
    with pytest.raises(UnsupportedModelError, match="pickle"):
        from_model(tmp_path / "model.json")


@pytest.mark.parametrize("cell", ["many", np.inf])
def test_a_cell_that_is_no_finite_number_is_refused_by_its_column(cell):
    ours = from_model(tree.DecisionTreeClassifier().fit(pd.DataFrame({"rooms: all": [1, 2]}), ["a", "b"]))
    with pytest.raises(ValueError, match="finite number in each row of “rooms: all”"):
        ours.predict(pd.DataFrame({"rooms: all": [cell]}))
