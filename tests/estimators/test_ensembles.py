"""The ensembles as scikit-learn estimators."""

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.base import is_classifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import treetutor
from ensembles.tables import mixed_frame, numbers

NAMES = [name for name in treetutor.__all__ if hasattr(ensemble, name)]


def expected_failures(estimator):
    failures = {}
    if getattr(estimator, "bootstrap", False) or isinstance(estimator, treetutor.AdaBoostRegressor):
        for kind in ("dense", "sparse"):
            failures[f"check_sample_weight_equivalence_on_{kind}_data"] = (
                "Repeating a row changes the sample."
            )
    if hasattr(estimator, "class_weight"):
        failures["check_class_weight_classifiers"] = "Pure leaves ignore weights; a test below covers them."
    return failures


@parametrize_with_checks(
    [getattr(treetutor, name)(n_estimators=8) for name in (*NAMES, "NewtonBoostingClassifier")],
    expected_failed_checks=expected_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", NAMES)
def test_defaults_are_scikit_learns(name):
    ours, theirs = (getattr(module, name)().get_params() for module in (treetutor, ensemble))
    # Gradient boosting has only one criterion, whatever it is called.
    shared = (ours.keys() & theirs.keys()) - ({"criterion"} if "Gradient" in name else set())
    assert {"n_estimators", "random_state"} <= shared
    assert {key: ours[key] for key in shared} == {key: theirs[key] for key in shared}


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_estimator_predicts_and_refits_alike(name, tmp_path):
    model = getattr(treetutor, name)(n_estimators=3, random_state=5)
    X, y = mixed_frame(3 if is_classifier(model) else 0)
    model.fit(X, y).save(tmp_path / "model.json")
    opened = treetutor.load_model(tmp_path / "model.json")
    assert type(opened) is type(model)
    assert np.array_equal(opened.predict(X), list(model.staged_predict(X))[-1])
    assert opened.export("json") == model.export("json")
    with pytest.raises(ValueError, match="no training rows"):
        opened.explain()
    assert np.array_equal(opened.fit(X, y).predict(X), model.predict(X))


def test_shares_and_none_mean_what_they_do_in_scikit_learn():
    X, y, _ = numbers(2)
    forest = treetutor.RandomForestClassifier(n_estimators=1, max_samples=0.4, max_features=None).fit(X, y)
    assert forest.estimators_[0].weight(0) == 60
    assert len([one for one in forest.explain().candidates if one.has_split]) == 4


@pytest.mark.parametrize(("class_weight", "expected"), [("balanced", [0.5, 0.5]), ({0: 9}, [0.75, 0.25])])
def test_class_weights_reach_the_trees(class_weight, expected):
    X, y = np.zeros((4, 1)), [0, 1, 1, 1]
    forest = treetutor.ExtraTreesClassifier(n_estimators=2, class_weight=class_weight).fit(X, y)
    assert forest.predict_proba(X)[0] == pytest.approx(expected)


def test_the_out_of_bag_score_needs_rows_out_of_bag():
    X, y, _ = numbers(0, n_rows=400)
    ours, theirs = (
        module.RandomForestRegressor(oob_score=True, random_state=0).fit(X, y)
        for module in (treetutor, ensemble)
    )
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.03)
    with pytest.raises(ValueError, match="bootstrap=True"):
        treetutor.ExtraTreesRegressor(n_estimators=2, oob_score=True).fit(X, y)
