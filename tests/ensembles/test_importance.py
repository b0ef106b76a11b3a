"""Importance against scikit-learn and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import sem
from sklearn import ensemble

import treetutor
from ensembles.tables import mixed, numbers
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.importance import permutation_importance
from treetutor.ensembles.settings import ForestSettings


@pytest.mark.parametrize(("name", "n_classes"), [("AdaBoostClassifier", 2), ("GradientBoostingRegressor", 0)])
def test_boosted_trees_count_as_in_scikit_learn(name, n_classes):
    X, y, weights = numbers(n_classes)
    depth = {} if n_classes else {"max_depth": 2, "min_samples_leaf": 10}
    ours, theirs = (
        getattr(source, name)(n_estimators=12, **depth).fit(X, y, weights).feature_importances_
        for source in (treetutor, ensemble)
    )
    assert np.count_nonzero(ours) > 1
    assert ours == pytest.approx(theirs)


def test_the_error_bars_are_standard_errors_over_the_trees():
    forest = fit_forest(mixed(0), ForestSettings(n_estimators=5))
    # A tree's own rise is what it adds to the total of the trees before it.
    totals = [n * permutation_importance(replace(forest, trees=forest.trees[:n])).rises for n in range(1, 6)]
    by_tree = np.diff(totals, axis=0, prepend=0)
    assert by_tree.any(axis=0).all()
    assert permutation_importance(forest).standard_errors == pytest.approx(sem(by_tree))
