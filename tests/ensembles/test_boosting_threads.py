"""Gradient boosting gives the same model on any number of threads."""

import os
import threading

import numpy as np
import pytest

from treetutor import GradientBoostingClassifier, GradientBoostingRegressor
from treetutor.ensembles import gradient_boosting
from treetutor.ensembles.gradient_boosting.residual_trees import ResidualTrees


@pytest.mark.parametrize("options", [{}, {"subsample": 0.6, "max_features": 2, "n_iter_no_change": 2}])
@pytest.mark.parametrize("n_classes", [4, 2, 0])
def test_threads_change_nothing(n_classes, options, monkeypatch):
    threads, grow = set(), ResidualTrees.grow
    monkeypatch.setattr(gradient_boosting, "CELLS_WORTH_A_THREAD", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    monkeypatch.setattr(
        ResidualTrees, "grow", lambda *given: threads.add(threading.get_ident()) or grow(*given)
    )
    random = np.random.default_rng(n_classes)
    X = random.normal(size=(300, 6))
    y = (X[:, 0] * 2 + X[:, 5]).astype(int) % n_classes if n_classes else X[:, 0] * X[:, 5]
    X[random.random(X.shape) < 0.05] = np.nan
    method = GradientBoostingClassifier if n_classes else GradientBoostingRegressor
    saved = {method(n_estimators=5, n_jobs=n, **options).fit(X, y).export("json") for n in (None, 2, 3, -1)}
    assert len(saved) == 1
    assert (len(threads) > 1) == (n_classes > 2)
