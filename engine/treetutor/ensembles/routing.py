"""Finding the one node where each row ends in a member. Members never divide a row among branches.

Thresholds are tested many rows at a time. From its first category or missing value on, a row goes alone.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.cancelling import checkpoint
from treetutor.jit.compiling import Kernel, unsigned
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.routing import descend
from treetutor.tree.shortcuts import MOST_NODES_TO_ASK_ALL, shortcut_ends, take_shortcuts
from treetutor.tree.tree import Tree

_TREES_PER_BATCH = 8
_ADDITIONS_PER_TRAVERSAL = 10


def end_nodes(tree: Tree, values: Floats) -> Integers:
    """Find each row's leaf. A row with a missing value stays at a node whose two sides are equally large."""
    return next(end_nodes_in_each([tree], values))


def end_nodes_in_each(trees: Sequence[Tree], values: Floats) -> Iterator[Integers]:
    # Compiled code trusts the shape of what it is given.
    if trees and len(values) != len(trees[0].schema.attributes):
        raise ValueError(f"Expected {len(trees[0].schema.attributes)} attributes, but got {len(values)}.")
    expect_routing(values.shape[1] * len(trees))
    if len(trees) > _TREES_PER_BATCH and trees[0].n_nodes <= MOST_NODES_TO_ASK_ALL:
        values = np.ascontiguousarray(values)
    for first in range(0, len(trees), _TREES_PER_BATCH):
        checkpoint()
        group = trees[first : first + _TREES_PER_BATCH]
        for tree, nodes in zip(group, shortcut_ends([tree.shortcuts for tree in group], values), strict=True):
            if (tree.nodes["n_children"] > 0).take(nodes).any():
                values = np.require(values, requirements=("C", "W"))
                _finish_each_row.sized_for(len(nodes))(tree.arrays, tree.last_resort, values, nodes)
            yield nodes


def add_at_ends(totals: Floats, additions: Floats, nodes: Integers, first_column: int = 0) -> None:
    """Add to each row's totals the additions of the node where it ends."""
    add = _add_at_ends.sized_for(len(nodes) * additions.shape[1] // _ADDITIONS_PER_TRAVERSAL)
    add(totals, np.array(additions, order="C"), nodes, first_column)


def expect_routing(n_traversals: int) -> None:
    """Tell the kernels how many rows times trees are coming, so that they can decide whether to compile."""
    take_shortcuts.expect(n_traversals)
    _finish_each_row.expect(n_traversals)
    _add_at_ends.expect(n_traversals)


@Kernel
def _finish_each_row(tree: TreeArrays, last_resort: Integers, values: Floats, nodes: Integers) -> None:
    for row in range(len(nodes)):
        nodes[row] = descend(tree, last_resort, nodes[row], values, row)


@Kernel
def _add_at_ends(totals: Floats, additions: Floats, nodes: Integers, first_column: int) -> None:
    if additions.shape[1] == 1:
        for row in range(len(nodes)):
            totals[row, unsigned(first_column)] += additions[unsigned(nodes[row]), 0]
        return
    for row in range(len(nodes)):
        for column in range(additions.shape[1]):
            totals[row, unsigned(first_column + column)] += additions[unsigned(nodes[row]), column]
