"""Compiled code checks no index, so it must get the right array however the caller's lies in memory."""

import numpy as np
import pytest

from treetutor import CARTClassifier


def fitted(X):
    return CARTClassifier(max_depth=4).fit(X, X[:, 0] * X[:, 2] > 0.1)


def test_rows_in_place_of_attributes_are_refused():
    X = np.random.default_rng(0).normal(size=(40, 3))
    tree = fitted(X).tree_
    for ask in (tree.predict, tree.reached_nodes):
        with pytest.raises(ValueError, match="Expected 3 attributes, but got 2"):
            ask(X[:2])


def test_a_model_keeps_no_view_of_the_callers_array():
    X = np.asfortranarray(np.random.default_rng(0).normal(size=(40, 3)))
    assert not np.shares_memory(fitted(X).model_.training.table.values, X)
    assert X.flags.writeable
