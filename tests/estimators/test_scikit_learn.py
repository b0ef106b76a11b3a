"""The estimators among scikit-learn's tools, and against its own trees."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from treetutor import C45Classifier, C50Classifier, CARTClassifier, CARTRegressor, ID3Classifier


def expected_failures(estimator):
    reason = "A tree grown until its leaves are pure ignores weights; the test on parameters covers them."
    return (
        {"check_class_weight_classifiers": reason}
        if type(estimator) in (ID3Classifier, CARTClassifier)
        else {}
    )


@parametrize_with_checks(
    [ID3Classifier(), C45Classifier(), C50Classifier(), CARTClassifier(), CARTRegressor()],
    expected_failed_checks=expected_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def numbers(seed=0, n_rows=200):
    """Cells that single precision holds exactly, since scikit-learn rounds to it."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4)).astype(np.float32).astype(float)
    return X, X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(0, 0.3, n_rows), rng.uniform(0.5, 2, n_rows)


@pytest.mark.parametrize(
    "parameters",
    [
        {"max_depth": 3, "criterion": "squared_error"},
        {"min_samples_leaf": 0.052},
        {"min_samples_split": 0.21},
        {"max_leaf_nodes": 7},
        {"min_impurity_decrease": 0.05},
        {"ccp_alpha": 0.05},
    ],
)
def test_regression_parameters_mean_what_they_do_in_scikit_learn(parameters):
    X, y, weights = numbers()
    ours, theirs = (kind(**parameters).fit(X, y, weights) for kind in (CARTRegressor, DecisionTreeRegressor))
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize(
    "parameters", [{}, {"criterion": "log_loss"}, {"class_weight": "balanced"}, {"class_weight": {2: 5.0}}]
)
def test_classification_parameters_mean_what_they_do_in_scikit_learn(parameters):
    X, amounts, _ = numbers(1)
    y = np.digitize(amounts, [0, 1])
    kinds = (CARTClassifier, DecisionTreeClassifier)
    ours, theirs = (kind(max_depth=2, **parameters).fit(X, y) for kind in kinds)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


@pytest.mark.parametrize("max_features", ["sqrt", "log2", 0.3, 1.0, 2])
def test_max_features_is_counted_as_in_scikit_learn(max_features):
    X, y = np.eye(2, 35), [0, 0]
    kinds = (CARTClassifier, DecisionTreeClassifier)
    ours, theirs = (kind(max_features=max_features).fit(X, y) for kind in kinds)
    assert ours.model_.settings.max_features == theirs.max_features_


def test_scorers_read_the_right_column_when_classes_are_not_in_sorted_order():
    X, amounts, _ = numbers()
    words = np.where(amounts > 0, "yes", "no")
    y = pd.Series(pd.Categorical(words, ["yes", "unused", "no"]))
    tree, folds = CARTClassifier(min_samples_leaf=25), KFold(2)
    areas, losses = [], []
    for train, test in folds.split(X):
        chance_of_yes = CARTRegressor(min_samples_leaf=25).fit(X[train], amounts[train] > 0).predict(X[test])
        areas.append(roc_auc_score(amounts[test] > 0, chance_of_yes))
        losses.append(-log_loss(amounts[test] > 0, chance_of_yes))
    assert cross_val_score(tree, X, y, cv=folds, scoring="roc_auc") == pytest.approx(areas)
    assert cross_val_score(tree, X, y, cv=folds, scoring="neg_log_loss") == pytest.approx(losses)


def test_a_grid_search_over_a_pipeline_finds_the_depth_that_xor_needs():
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (6, 1))
    pipeline = make_pipeline(StandardScaler(), ID3Classifier())
    search = GridSearchCV(pipeline, {"id3classifier__max_depth": np.arange(1, 4)}, cv=3).fit(
        X, X[:, 0] ^ X[:, 1]
    )
    assert (search.best_params_, search.best_score_) == ({"id3classifier__max_depth": 2}, 1)
