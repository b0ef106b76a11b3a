"""Finding the one node where each row ends in a member. Members never divide a row among branches.

Thresholds are tested many rows at a time. From its first test of a category on, a row goes alone.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.cancelling import checkpoint
from treetutor.jit.compiling import Kernel, unsigned
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.compact import MOST_NODES_TO_ASK_ALL, descend_compact_trees, descend_in_batches
from treetutor.tree.routing import descend
from treetutor.tree.tree import Tree

_TREES_PER_BATCH = 8
_ADDITIONS_PER_TRAVERSAL = 10


def end_nodes(tree: Tree, values: Floats) -> Integers:
    """Find each row's leaf. A row with a missing value stays at a node whose two sides are equally large."""
    return next(end_nodes_in_each([tree], values))


def end_nodes_in_each(trees: Sequence[Tree], values: Floats) -> Iterator[Integers]:
    if trees:
        trees[0].require_every_attribute(values)
    expect_routing(values.shape[1] * len(trees))
    if len(trees) > _TREES_PER_BATCH and trees[0].n_nodes <= MOST_NODES_TO_ASK_ALL:
        values = np.ascontiguousarray(values)
    # Looking once is quicker than looking at every node of many trees.
    are_complete = len(trees) > _TREES_PER_BATCH and not np.isnan(values).any()
    for first in range(0, len(trees), _TREES_PER_BATCH):
        checkpoint()
        group = trees[first : first + _TREES_PER_BATCH]
        for tree, nodes in zip(
            group, descend_in_batches([tree.compact for tree in group], values, are_complete), strict=True
        ):
            if (tree.nodes["n_children"] > 0).take(nodes).any():
                values = np.require(values, requirements=("C", "W"))
                _finish_each_row.sized_for(len(nodes))(tree.arrays, tree.fallback_branch, values, nodes)
            yield nodes


def add_at_ends(totals: Floats, additions: Floats, nodes: Integers) -> None:
    """Add to each row's totals the additions of the node where it ends."""
    add = _add_at_ends.sized_for(len(nodes) * additions.shape[1] // _ADDITIONS_PER_TRAVERSAL)
    add(totals, np.array(additions, order="C"), nodes)


def expect_routing(n_traversals: int) -> None:
    """Tell the kernels how many rows times trees are coming, so that they can decide whether to compile."""
    descend_compact_trees.expect(n_traversals)
    _finish_each_row.expect(n_traversals)
    _add_at_ends.expect(n_traversals)


@Kernel
def _finish_each_row(tree: TreeArrays, fallback_branch: Integers, values: Floats, nodes: Integers) -> None:
    for row in range(len(nodes)):
        nodes[row] = descend(tree, fallback_branch, nodes[row], values, row)


@Kernel
def _add_at_ends(totals: Floats, additions: Floats, nodes: Integers) -> None:
    if additions.shape[1] == 1:
        for row in range(len(nodes)):
            totals[row, 0] += additions[unsigned(nodes[row]), 0]
        return
    for row in range(len(nodes)):
        for column in range(additions.shape[1]):
            totals[row, column] += additions[unsigned(nodes[row]), column]
