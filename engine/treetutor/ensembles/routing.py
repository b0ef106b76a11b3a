"""The one node where each row ends in a member. Members never divide a row among branches.

Threshold tests are taken as shortcuts, many rows at a time. From its first category or gap on, a row
takes the ordinary way.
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

_TREES_TOGETHER = 8
_ADDITIONS_TO_A_JOURNEY = 10


def end_nodes(tree: Tree, values: Floats) -> Integers:
    """A leaf, or for a row with a gap a node whose two sides are equally large."""
    return next(end_nodes_in_each([tree], values))


def end_nodes_in_each(trees: Sequence[Tree], values: Floats) -> Iterator[Integers]:
    # Compiled code trusts the shape of what it is given.
    if trees and len(values) != len(trees[0].schema.attributes):
        raise ValueError(f"Expected {len(trees[0].schema.attributes)} attributes, but got {len(values)}.")
    expect_routing(values.shape[1] * len(trees))
    if len(trees) > _TREES_TOGETHER and trees[0].n_nodes <= MOST_NODES_TO_ASK_ALL:
        values = np.ascontiguousarray(values)
    for first in range(0, len(trees), _TREES_TOGETHER):
        checkpoint()
        group = trees[first : first + _TREES_TOGETHER]
        for tree, ends in zip(group, shortcut_ends([tree.shortcuts for tree in group], values), strict=True):
            if (tree.nodes["n_children"] > 0).take(ends).any():
                values = np.require(values, requirements=("C", "W"))
                _finish_each_row.sized_for(len(ends))(tree.arrays, tree.last_resort, values, ends)
            yield ends


def add_at_ends(totals: Floats, additions: Floats, ends: Integers, first_column: int = 0) -> None:
    """Each row's totals gain the additions of the node where it ends."""
    add = _add_at_ends.sized_for(len(ends) * additions.shape[1] // _ADDITIONS_TO_A_JOURNEY)
    add(totals, np.array(additions, order="C"), ends, first_column)


def expect_routing(n_journeys: int) -> None:
    """Rows times trees."""
    take_shortcuts.expect(n_journeys)
    _finish_each_row.expect(n_journeys)
    _add_at_ends.expect(n_journeys)


@Kernel
def _finish_each_row(tree: TreeArrays, last_resort: Integers, values: Floats, ends: Integers) -> None:
    for row in range(len(ends)):
        ends[row] = descend(tree, last_resort, ends[row], values, row)


@Kernel
def _add_at_ends(totals: Floats, additions: Floats, ends: Integers, first_column: int) -> None:
    if additions.shape[1] == 1:
        for row in range(len(ends)):
            totals[row, unsigned(first_column)] += additions[unsigned(ends[row]), 0]
        return
    for row in range(len(ends)):
        for column in range(additions.shape[1]):
            totals[row, unsigned(first_column + column)] += additions[unsigned(ends[row]), column]
