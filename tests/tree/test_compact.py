"""Rows in batches end where they would one at a time, missing values included."""

import numpy as np
import pandas as pd
import pytest

from treetutor import C45Classifier, CARTClassifier
from treetutor.tree.compact import compact_tree_of, descend_in_batches
from treetutor.tree.routing import descend


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("has_category", [False, True])
@pytest.mark.parametrize("model", [CARTClassifier(), CARTClassifier(max_depth=3), C45Classifier()], ids=str)
def test_only_a_category_takes_a_row_out_of_its_batch(model, has_category, strict, order):
    random = np.random.default_rng(1)
    base = random.normal(size=(150, 1))
    X = pd.DataFrame((base * [2, -2, 0] + random.normal(size=(150, 3))).round(), columns=["a", "b", "c"])
    y = X.a + X.c + random.normal(size=150) > 0
    if has_category:
        X["d"] = np.where(base[:, 0] > 0.2, "high", "low")
    tree = model.fit(X.mask(random.random(X.shape) < 0.1), y).tree_
    # Some values lie on the thresholds.
    values = random.integers(-8, 8, (X.shape[1], 200)) / 2
    values[3:] = values[3:] > 0
    values = np.asarray(np.where(random.random(values.shape) < 0.3, np.nan, values), order=order)

    arrays, fallback_branch = tree.arrays._replace(strict=strict), tree.fallback_branch
    reached = descend_in_batches([compact_tree_of(arrays, fallback_branch)], values)[0]
    alone = [descend(arrays, fallback_branch, 0, values, row) for row in range(200)]
    assert [descend(arrays, fallback_branch, node, values, row) for row, node in enumerate(reached)] == alone
    assert has_category or reached.tolist() == alone
