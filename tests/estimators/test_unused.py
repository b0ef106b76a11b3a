"""A parameter that would have no effect is refused."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

import treetutor
from treetutor import C45Classifier, C50Classifier, CARTClassifier, GradientBoostingRegressor, ID3Classifier
from treetutor.export.formats import export
from treetutor.pruning.settings import Pruning

RNG = np.random.default_rng(0)
X = RNG.random((24, 2))
Y = (X[:, 0] + RNG.normal(0, 0.2, 24) > 0.5).astype(int)

# An estimator, a parameter that it would ignore, and what makes it read that parameter.
CASES = [
    (CARTClassifier(), {"confidence": 0.01}, {"pruning": "pessimistic"}),
    (C45Classifier(pruning=None), {"subtree_raising": False}, {"pruning": "default"}),
    (C45Classifier(), {"z": 0.69}, {"formula": "normal"}),
    (C45Classifier(formula="normal", z=1), {"confidence": 0.1}, {"z": None}),
    (ID3Classifier(), {"formula": "binomial"}, {"pruning": "pessimistic"}),
    (C50Classifier(pruning=None), {"global_pruning": False}, {"pruning": "default"}),
    (C50Classifier(pruning="depth"), {"confidence": 0.1}, {"trials": 3}),
    (ID3Classifier(), {"equal_error": "keep"}, {"pruning": "reduced_error"}),
    (ID3Classifier(), {"validation_share": 0.5}, {"early_stopping": True}),
    (CARTClassifier(pruning=None), {"ccp_alpha": 0.1}, {"pruning": "default"}),
    (CARTClassifier(pruning="depth"), {"cp": 0.1}, {"pruning": "cost_complexity"}),
    (CARTClassifier(), {"risk": "impurity"}, {"cp": 0.1}),
    (CARTClassifier(), {"choice": "minimum"}, {"pruning": "depth"}),
    (CARTClassifier(cp=0.1), {"folds": 3}, {"choice": "minimum"}),
    (ID3Classifier(), {"ratio_rule": "above_average"}, {"criterion": "gain_ratio"}),
    (GradientBoostingRegressor(n_estimators=2), {"tol": 0.1}, {"n_iter_no_change": 2}),
    (GradientBoostingRegressor(n_estimators=2), {"leaf_median": "middle"}, {"loss": "huber"}),
]


@pytest.mark.parametrize(("estimator", "unused", "remedy"), CASES, ids=str)
def test_a_parameter_is_refused_until_something_reads_it(estimator, unused, remedy):
    with pytest.raises(ValueError, match=f"^{next(iter(unused))} would have no effect"):
        clone(estimator).set_params(**unused).fit(X, Y)
    assert len(clone(estimator).set_params(**unused | remedy).fit(X, Y).predict(X)) == len(Y)


@pytest.mark.parametrize(
    "estimator", [C50Classifier(formula="binomial"), C45Classifier(grouping="one_against_rest")], ids=str
)
def test_another_algorithms_parameter_is_refused(estimator):
    with pytest.raises(ValueError, match="no effect"):
        estimator.fit(X, Y)


def test_alpha_without_the_huber_loss_warns():
    with pytest.warns(UserWarning, match="alpha has no effect"):
        GradientBoostingRegressor(n_estimators=2, alpha=0.5).fit(X, Y)


def test_a_model_saved_with_unused_settings_can_be_fitted_again():
    fitted = CARTClassifier(max_depth=2).fit(X, Y)
    saved = export(replace(fitted.model_, pruning=Pruning(confidence=0.1, folds=3)), "json")
    assert clone(treetutor.load_model(saved.encode())).fit(X, Y).export() == fitted.export()
