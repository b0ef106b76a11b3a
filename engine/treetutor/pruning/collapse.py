"""C4.5's collapse: a subtree that makes no fewer training errors than a leaf becomes that leaf."""

import numpy as np

from treetutor.compiling import Kernel
from treetutor.data.schema import Flags, Integers, Records
from treetutor.pruning.steps import Stage, Steps, cutting
from treetutor.tree.editing import children_of, leaf_errors, sum_over_leaves

COLLAPSE_SLACK = 1e-3


def collapse(steps: Steps) -> Steps:
    """Only the cuts are recorded."""
    tree = steps.tree
    as_leaf = leaf_errors(tree)
    as_subtree = sum_over_leaves(tree, as_leaf)
    is_useless = (as_subtree >= as_leaf - COLLAPSE_SLACK) & (tree.nodes["n_children"] > 0)
    nodes = _topmost.sized_for(tree.n_nodes)(tree.nodes, is_useless)
    decisions = cutting(nodes)
    decisions["as_leaf"], decisions["as_subtree"] = as_leaf[nodes], as_subtree[nodes]
    return steps.then(Stage.COLLAPSE, decisions)


@Kernel
def _topmost(nodes: Records, is_marked: Flags) -> Integers:
    """The marked nodes that have no marked ancestor."""
    is_covered = np.zeros(len(nodes), np.bool_)
    for index in range(len(nodes)):
        for child in children_of(nodes[index]):
            is_covered[child] = is_covered[index] or is_marked[index]
    return np.flatnonzero(is_marked & ~is_covered)
