"""The one node where each row ends in a member. Members never divide a row among branches.

Threshold tests are taken as shortcuts, many rows at a time. From its first category or gap on, a row
takes the ordinary way.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from treetutor.compiling import Kernel, jitable_in_place
from treetutor.data.schema import Floats, Integers, Records
from treetutor.tree.arrays import NONE, TreeArrays, record_type
from treetutor.tree.routing import descend
from treetutor.tree.tree import Tree

# The cells of this many rows stay in the processor's cache while they go down several trees.
_ROWS_TOGETHER = 256
_TREES_TOGETHER = 8
_MOST_LEVELS_AT_A_TIME = 8

# A node in 16 bytes. Unless it has a threshold with its low side first, it leads back to itself.
SHORTCUT = record_type(threshold=np.float64, attribute=np.uint32, low_child=np.uint32)


def end_nodes(tree: Tree, values: Floats) -> Integers:
    """A leaf, or for a row with a gap a node whose two sides are equally large."""
    return next(end_nodes_in_each([tree], values))


def end_nodes_in_each(trees: Sequence[Tree], values: Floats) -> Iterator[Integers]:
    # Compiled code trusts the shape of what it is given.
    if trees and len(values) != len(trees[0].schema.attributes):
        raise ValueError(f"Expected {len(trees[0].schema.attributes)} attributes, but got {len(values)}.")
    expect_routing(values.shape[1] * len(trees))
    values = np.ascontiguousarray(values)
    for first in range(0, len(trees), _TREES_TOGETHER):
        group = trees[first : first + _TREES_TOGETHER]
        shortcuts = np.concatenate([_shortcuts_of(tree) for tree in group], dtype=SHORTCUT)
        starts = np.cumsum([0, *(tree.n_nodes for tree in group)])
        n_levels = min(max(tree.depth for tree in group), _MOST_LEVELS_AT_A_TIME)
        take = _take_shortcuts.sized_for(values.shape[1] * len(group))
        for tree, ends in zip(group, take(shortcuts, starts, n_levels, values), strict=True):
            if (tree.nodes["n_children"] > 0).take(ends).any():
                _finish_each_row.sized_for(len(ends))(tree.arrays, tree.last_resort, values, ends)
            yield ends


def expect_routing(n_journeys: int) -> None:
    """Rows times trees."""
    _take_shortcuts.expect(n_journeys)
    _finish_each_row.expect(n_journeys)


def _shortcuts_of(tree: Tree) -> Records:
    shortcuts, inner = np.zeros(tree.n_nodes, SHORTCUT), np.flatnonzero(tree.nodes["n_children"])
    shortcuts["threshold"], shortcuts["low_child"] = math.inf, np.arange(tree.n_nodes)
    tests = tree.arrays.tests.take(tree.nodes["first_test"][inner])
    is_plain = (tests["first_level"] == NONE) & (tests["low_branch"] == 0) & (not tree.arrays.strict)
    shortcuts["low_child"][inner[is_plain]] = tree.nodes["first_child"][inner[is_plain]]
    for field in ("threshold", "attribute"):
        shortcuts[field][inner[is_plain]] = tests[field][is_plain]
    return shortcuts


@Kernel
def _take_shortcuts(shortcuts: Records, starts: Integers, n_levels: int, values: Floats) -> Integers:
    """Rows go down a level together, with no jump to mispredict and no row waiting for another."""
    n_rows = values.shape[1]
    ends = np.zeros((len(starts) - 1, n_rows), np.int64)
    rows, nodes = np.empty(_ROWS_TOGETHER, np.uint32), np.empty(_ROWS_TOGETHER, np.uint32)
    for first in range(0, n_rows, _ROWS_TOGETHER):
        for tree in range(len(ends)):
            own, n_moving = shortcuts[starts[tree] :], min(_ROWS_TOGETHER, n_rows - first)
            for index in range(n_moving):
                rows[index], nodes[index] = first + index, 0
            while n_moving:
                for _ in range(n_levels):
                    step_down(own, values, rows, nodes, n_moving)
                n_moving = keep_moving(own, rows, nodes, n_moving, ends[tree])
    return ends


@jitable_in_place
def step_down(shortcuts: Records, values: Floats, rows: Integers, nodes: Integers, count: int) -> None:
    for index in range(count):
        node = shortcuts[nodes[index]]
        value = values[node.attribute, rows[index]]
        if not math.isnan(value):
            nodes[index] = node.low_child + int(value > node.threshold)


@jitable_in_place
def keep_moving(shortcuts: Records, rows: Integers, nodes: Integers, count: int, ends: Integers) -> int:
    """Note where each row is, and keep those that have moved and may move again. Returns their number."""
    n_kept = 0
    for index in range(count):
        row, node = rows[index], nodes[index]
        goes_on = (ends[row] != node) & (shortcuts[node].low_child != node)
        ends[row], rows[n_kept], nodes[n_kept] = node, row, node
        n_kept += int(goes_on)
    return n_kept


@Kernel
def _finish_each_row(tree: TreeArrays, last_resort: Integers, values: Floats, ends: Integers) -> None:
    for row in range(len(ends)):
        ends[row] = descend(tree, last_resort, ends[row], values, row)
