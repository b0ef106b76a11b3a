"""A compact copy of a tree's threshold tests, which rows go down in batches. Most get to a leaf that way."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import Kernel, jitable, unsigned
from treetutor.tree.arrays import NONE, TreeArrays, record_type

# The cells of this many rows stay in the processor's cache while they go down several trees.
_ROWS_TOGETHER = 256
_MOST_LEVELS_AT_A_TIME = 8
# Up to this size it is quicker to ask every row each of a tree's tests, since several rows are asked at once.
MOST_NODES_TO_ASK_ALL = 31
_ROWS_TESTED_TOGETHER = 2048

# A node in 16 bytes. Unless it has a threshold with its low side first, it leads back to itself.
COMPACT_NODE = record_type(threshold=np.float64, attribute=np.uint32, low_child=np.uint32)


class StridedValues(NamedTuple):
    flat: Floats
    n_rows: int
    attribute_stride: int
    row_stride: int


class CompactTree(NamedTuple):
    nodes: Records
    depth: int


def read_only_view(values: Floats) -> Floats:
    """The values, contiguous by row or by column as they came: transposing is slower than one tree."""
    view = (values if values.flags.f_contiguous else np.ascontiguousarray(values)).view()
    # numba would compile once for arrays that can be written to, and again for the others.
    view.flags.writeable = False
    return view


def shortcut_ends(trees: Sequence[CompactTree], values: Floats) -> Integers:
    """For each tree and row: its leaf, or the node where it meets its first category or missing value."""
    shortcuts = (
        np.concatenate([tree.nodes for tree in trees], dtype=COMPACT_NODE) if trees[1:] else trees[0].nodes
    )
    starts = np.cumsum([0, *(len(tree.nodes) for tree in trees)])
    n_levels = min(max(tree.depth for tree in trees), _MOST_LEVELS_AT_A_TIME)
    values, (n_attributes, n_rows) = read_only_view(values), values.shape
    by_column = values.flags.c_contiguous
    cells = StridedValues(values.ravel("K"), n_rows, *((n_rows, 1) if by_column else (1, n_attributes)))
    tests_all = by_column and all(len(tree.nodes) <= MOST_NODES_TO_ASK_ALL for tree in trees)
    take = take_shortcuts.sized_for(n_rows * len(trees))
    return take(shortcuts, starts, n_levels, cells, tests_all)


def compact_tree_of(tree: TreeArrays) -> CompactTree:
    shortcuts, inner = np.zeros(len(tree.nodes), COMPACT_NODE), np.flatnonzero(tree.nodes["n_children"])
    shortcuts["threshold"], shortcuts["low_child"] = math.inf, np.arange(len(tree.nodes))
    tests = tree.tests.take(tree.nodes["first_test"][inner])
    is_plain = (tests["first_level"] == NONE) & (tests["low_branch"] == 0) & (not tree.strict)
    shortcuts["low_child"][inner[is_plain]] = tree.nodes["first_child"][inner[is_plain]]
    for field in ("threshold", "attribute"):
        shortcuts[field][inner[is_plain]] = tests[field][is_plain]
    return CompactTree(shortcuts, int(tree.nodes["depth"].max()))


@Kernel
def take_shortcuts(
    shortcuts: Records, starts: Integers, n_levels: int, cells: StridedValues, tests_all: bool
) -> Integers:
    node_of_row = np.zeros((len(starts) - 1, cells.n_rows), np.int64)
    if not tests_all:
        descend_together(shortcuts, starts, n_levels, cells, node_of_row)
        return node_of_row
    for first in range(0, cells.n_rows, _ROWS_TESTED_TOGETHER):
        for tree in range(len(node_of_row)):
            own = shortcuts[starts[tree] : starts[tree + 1]]
            apply_every_test(own, cells, first, node_of_row[tree, first : first + _ROWS_TESTED_TOGETHER])
    return node_of_row


@jitable
def apply_every_test(shortcuts: Records, cells: StridedValues, first_row: int, nodes: Integers) -> None:
    """Move the rows down by trying each node's test on all of them. A child comes after its parent."""
    for index in range(len(shortcuts)):
        node = shortcuts[index]
        threshold, low_child = node.threshold, int(node.low_child)
        column = cells.flat[int(node.attribute) * cells.attribute_stride + first_row :]
        for row in range(len(nodes) if low_child != index else 0):
            moves = (nodes[row] == index) & (not math.isnan(column[row]))
            nodes[row] += int(moves) * (low_child - index) + int(moves & (column[row] > threshold))


@jitable(allocates=True)
def descend_together(
    shortcuts: Records, starts: Integers, n_levels: int, cells: StridedValues, node_of_row: Integers
) -> None:
    """Move rows down a level at a time, with no jump to mispredict and no row waiting for another."""
    n_rows = cells.n_rows
    rows, nodes = np.empty(_ROWS_TOGETHER, np.uint32), np.empty(_ROWS_TOGETHER, np.uint32)
    for first in range(0, n_rows, _ROWS_TOGETHER):
        for tree in range(len(node_of_row)):
            own, n_moving = shortcuts[starts[tree] :], min(_ROWS_TOGETHER, n_rows - first)
            for index in range(n_moving):
                rows[index], nodes[index] = first + index, 0
            while n_moving:
                for _ in range(n_levels):
                    step_down(own, cells, rows, nodes, n_moving)
                n_moving = keep_moving(own, rows, nodes, n_moving, node_of_row[tree])


@jitable
def step_down(shortcuts: Records, cells: StridedValues, rows: Integers, nodes: Integers, count: int) -> None:
    for index in range(count):
        node = shortcuts[nodes[index]]
        value = cells.flat[
            unsigned(int(node.attribute) * cells.attribute_stride + int(rows[index]) * cells.row_stride)
        ]
        if not math.isnan(value):
            nodes[index] = node.low_child + int(value > node.threshold)


@jitable
def keep_moving(
    shortcuts: Records, rows: Integers, nodes: Integers, count: int, node_of_row: Integers
) -> int:
    """Note where each row is, and keep those that have moved and may move again. Returns their number."""
    n_kept = 0
    for index in range(count):
        row, node = rows[index], nodes[index]
        goes_on = (node_of_row[row] != node) & (shortcuts[node].low_child != node)
        node_of_row[row], rows[n_kept], nodes[n_kept] = node, row, node
        n_kept += int(goes_on)
    return n_kept
