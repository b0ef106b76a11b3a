"""C4.5's collapse: a subtree that makes no fewer training errors than a leaf becomes that leaf."""

import numpy as np

from treetutor.data.schema import Flags, Floats, Records
from treetutor.jit.compiling import Kernel
from treetutor.pruning.steps import Stage, Steps, cutting
from treetutor.tree.editing import children_of, leaf_errors, sum_over_leaves

COLLAPSE_SLACK = 1e-3


def collapse(steps: Steps, share: float | None = None) -> Steps:
    """Cut the subtrees that save no training errors. With a `share` it is C5.0's, from the leaves up."""
    tree = steps.tree
    as_leaf = leaf_errors(tree)
    if share is None:
        as_subtree = sum_over_leaves(tree, as_leaf)
        is_useless = (as_subtree >= as_leaf - COLLAPSE_SLACK) & (tree.nodes["n_children"] > 0)
    else:
        is_useless, as_subtree = useless_splits(tree.nodes, 0, share, as_leaf)
    is_covered = np.zeros(tree.n_nodes, np.bool_)
    _cover_descendants.sized_for(tree.n_nodes)(tree.nodes, is_useless, is_covered)
    nodes = np.flatnonzero(is_useless & ~is_covered)
    decisions = cutting(nodes)
    decisions["as_leaf"], decisions["as_subtree"] = as_leaf[nodes], as_subtree[nodes]
    return steps.then(Stage.COLLAPSE, decisions)


def useless_splits(nodes: Records, first: int, share: float, as_leaf: Floats) -> tuple[Flags, Floats]:
    """For the nodes from `first` on, whether C5.0 collapses each, and the errors of its subtree."""
    as_subtree, is_useless = np.zeros(len(as_leaf)), np.zeros(len(as_leaf), np.bool_)
    _find_useless.sized_for(len(as_leaf))(nodes, first, share, as_leaf, as_subtree, is_useless)
    return is_useless, as_subtree


@Kernel
def _find_useless(
    nodes: Records, first: int, share: float, as_leaf: Floats, as_subtree: Floats, is_useless: Flags
) -> None:
    """Fill in the last two arrays. A useless child counts as a leaf."""
    for index in range(len(as_leaf) - 1, -1, -1):
        node = nodes[first + index]
        for child in range(node.first_child - first, node.first_child - first + node.n_children):
            is_leaf = is_useless[child] or nodes[first + child].n_children == 0
            as_subtree[index] += as_leaf[child] if is_leaf else as_subtree[child]
        is_useless[index] = node.n_children > 0 and as_subtree[index] >= share * as_leaf[index]


@Kernel
def _cover_descendants(nodes: Records, is_marked: Flags, is_covered: Flags) -> None:
    """Fill in whether each node has a marked ancestor."""
    for index in range(len(nodes)):
        for child in children_of(nodes[index]):
            is_covered[child] = is_covered[index] or is_marked[index]
