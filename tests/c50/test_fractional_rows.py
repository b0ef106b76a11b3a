"""What C5.0 does with the parts into which missing values divide rows."""

import numpy as np
import pytest

from pruning.tables import noisy_table
from treetutor.c50.classifying import classify
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Stage


def naive_shares(tree, row, node=0, part=1.0):
    """A part under 1% is lost where a threshold is asked about a value that the row has."""
    if tree.is_leaf(node):
        return part * tree.outputs[node]
    test, children = tree.tests(node)[0], tree.children(node)
    value = row[test.attribute]
    if np.isnan(value):
        parts = {child: part * tree.weight(child) / tree.weight(node) for child in children}
        return sum(naive_shares(tree, row, child, own) for child, own in parts.items())
    if tree.attribute(node).is_category:
        return naive_shares(
            tree, row, children[tree.arrays.level_branches[test.first_level + int(value)]], part
        )
    if part < 0.01:
        return np.zeros(len(tree.schema.classes))
    return naive_shares(tree, row, children[int(value > test.threshold)], part)


def test_while_learning_a_sliver_is_lost_only_at_a_threshold_whose_value_is_known():
    table = noisy_table(0, rows=1000, classes=4, missing=0.2)
    tree = learn(table, Settings("c50"), Pruning("none")).tree
    expected = np.array([naive_shares(tree, row) for row in table.values.T])
    assert (expected.max(axis=1) < tree.predict_outputs(table.values).max(axis=1) - 1e-3).any()
    assert classify(tree, table.values)[1] == pytest.approx(expected.max(axis=1))


def errors_as_leaf(tree, node):
    return tree.weight(node) - tree.arrays.tallies[node].max()


@pytest.mark.parametrize("seed", [0, 2, 6, 7, 8])
def test_rounding_breaks_no_tie_in_global_pruning(seed):
    steps = learn(noisy_table(seed, rows=1500, classes=4, missing=0.02), Settings("c50")).steps
    n_steps = steps.count_before(Stage.TIDYING)
    tree, refused = steps.tree_before(n_steps), steps.decisions[n_steps - 1]
    tied = set()
    for node in np.flatnonzero(tree.nodes["n_children"]).tolist():
        leaves = [one for one in tree.walk(node) if tree.is_leaf(one) and tree.weight(one) > 0]
        extra = errors_as_leaf(tree, node) - sum(errors_as_leaf(tree, leaf) for leaf in leaves)
        if extra <= refused["budget"] and extra == pytest.approx(len(leaves) - 1):
            tied.add(node)
    topmost = [node for node in tied if not tied.intersection(tree.path(node)[:-1])]
    assert len(topmost) > 1
    assert (refused["alpha"], refused["n_tied"]) == pytest.approx((1, len(topmost)))
