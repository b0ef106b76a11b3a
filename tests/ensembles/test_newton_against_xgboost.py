"""Newton boosting gives the predictions of XGBoost's exact method, round by round."""

import numpy as np
import pytest
from xgboost import XGBClassifier, XGBRegressor

from treetutor import NewtonBoostingClassifier, NewtonBoostingRegressor

N_ROWS, N_ROUNDS = 90, 4


def drawn_table(seed, n_classes, missing):
    """Training rows and then as many new ones. Whether the last column is missing says something of y."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(2 * N_ROWS, 4)).astype(np.float32).astype(float)
    is_missing = rng.random(X.shape) < [0, missing, missing, 2 * missing]
    y = X[:, 0] + X[:, 1] * X[:, 2] + 2 * is_missing[:, 3] + rng.normal(size=len(X)) / 2
    if n_classes:
        y = np.searchsorted(np.quantile(y, np.linspace(0.1, 1, n_classes + 1)[1:-1]), y)
    X[is_missing] = np.nan
    X[N_ROWS::7, 0] = np.nan
    return X, y[:N_ROWS], rng.uniform(0.5, 3, N_ROWS)


def largest_difference(X, y, weights, n_classes, parameters, n_compared=None):
    parameters = {"n_estimators": N_ROUNDS, "max_depth": 3, "tree_method": "exact"} | parameters
    ours = (NewtonBoostingClassifier if n_classes else NewtonBoostingRegressor)(**parameters)
    theirs = (XGBClassifier if n_classes else XGBRegressor)(**parameters, n_jobs=1, grow_policy="lossguide")
    for model in (ours, theirs):
        model.fit(X[:N_ROWS], y, sample_weight=weights)
    rows = X[:n_compared]
    stages = ours.staged_predict_proba(rows) if n_classes else ours.staged_predict(rows)
    predict = theirs.predict_proba if n_classes else theirs.predict
    return max(np.abs(own - predict(rows, iteration_range=(0, n))).max() for n, own in enumerate(stages, 1))


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    ("seed", "missing", "parameters"),
    [
        (0, 0.15, {}),
        (1, 0, {"base_score": 0.3, "learning_rate": 1.0}),
        (2, 0.15, {"gamma": 4, "max_depth": 4}),
        (3, 0.1, {"reg_alpha": 1.5, "reg_lambda": 0, "min_child_weight": 3}),
        (4, 0.2, {"reg_lambda": 10, "min_child_weight": 0}),
        (5, 0.1, {"min_child_weight": 500, "base_score": 0.8}),
    ],
)
def test_each_round_predicts_as_the_exact_method(n_classes, seed, missing, parameters):
    assert largest_difference(*drawn_table(seed, n_classes, missing), n_classes, parameters) < 1e-4


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("parameters", [{"max_leaves": 6, "max_depth": 0}, {"gamma": 3}])
def test_bins_give_the_same_training_predictions_if_each_value_has_its_own(n_classes, parameters):
    X, y, weights = drawn_table(6, n_classes, 0)
    parameters = parameters | {"tree_method": "hist"}
    assert largest_difference(X, y, weights, n_classes, parameters, N_ROWS) < 1e-4
