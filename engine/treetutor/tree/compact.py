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

# `onward` is where a low, a high and a missing value lead. If the test cannot say, that is the same entry.
COMPACT_NODE = record_type(threshold=np.float64, attribute=np.uint32, onward=np.dtype((np.uint32, 3)))  # type: ignore[arg-type]
_LOW, _HIGH, _MISSING = 0, 1, 2


class StridedValues(NamedTuple):
    flat: Floats
    n_rows: int
    attribute_stride: int
    row_stride: int
    are_complete: bool  # known to hold no missing value


class CompactTree(NamedTuple):
    """An entry for each node, then one for each surrogate. `owners` has their nodes, if there are any."""

    entries: Records
    owners: Integers | None
    depth: int


def read_only_view(values: Floats) -> Floats:
    """The values, contiguous by row or by column as they came: transposing is slower than one tree."""
    view = (values if values.flags.f_contiguous else np.ascontiguousarray(values)).view()
    # numba would compile once for arrays that can be written to, and again for the others.
    view.flags.writeable = False
    return view


def descend_in_batches(trees: Sequence[CompactTree], values: Floats, are_complete: bool = False) -> Integers:
    """For each tree and row: its leaf, or the first node that tests a category or has no branch for it."""
    entries = (
        np.concatenate([tree.entries for tree in trees], dtype=COMPACT_NODE)
        if trees[1:]
        else trees[0].entries
    )
    starts = np.cumsum([0, *(len(tree.entries) for tree in trees)])
    n_levels = min(max(tree.depth for tree in trees), _MOST_LEVELS_AT_A_TIME)
    values, (n_attributes, n_rows) = read_only_view(values), values.shape
    by_column = values.flags.c_contiguous
    attribute_stride, row_stride = (n_rows, 1) if by_column else (1, n_attributes)
    cells = StridedValues(values.ravel("K"), n_rows, attribute_stride, row_stride, are_complete)
    tests_all = by_column and all(
        tree.owners is None and len(tree.entries) <= MOST_NODES_TO_ASK_ALL for tree in trees
    )
    reached = descend_compact_trees.sized_for(n_rows * len(trees))(
        entries, starts, n_levels, cells, tests_all
    )
    for tree, own in zip(trees, reached, strict=True):
        if tree.owners is not None:
            own[:] = tree.owners.take(own)
    return reached


def compact_tree_of(tree: TreeArrays, fallback_branch: Integers) -> CompactTree:
    nodes = tree.nodes
    n_surrogates = np.maximum(nodes["n_tests"] - 1, 0)
    first_surrogate = len(nodes) + np.cumsum(n_surrogates) - n_surrogates
    owners = np.append(np.arange(len(nodes)), np.repeat(np.arange(len(nodes)), n_surrogates))
    entries, indices = np.zeros(len(owners), COMPACT_NODE), np.arange(len(owners))
    entries["onward"] = indices[:, None]

    testing = np.flatnonzero(nodes["n_children"][owners])
    owner = owners[testing]
    rank = np.where(testing == owner, 0, testing - first_surrogate[owner] + 1)
    tests, first_child = tree.tests.take(nodes["first_test"][owner] + rank), nodes["first_child"][owner]
    after_all = np.where(fallback_branch[owner] == NONE, testing, first_child + fallback_branch[owner])
    if_missing = np.where(rank < n_surrogates[owner], first_surrogate[owner] + rank, after_all)
    onward = np.stack(
        [first_child + tests["low_branch"], first_child + 1 - tests["low_branch"], if_missing], 1
    )
    # x < t is x ≤ the number just under t.
    thresholds = np.nextafter(tests["threshold"], -math.inf) if tree.strict else tests["threshold"]

    is_numeric = tests["first_level"] == NONE
    for field, values in (("threshold", thresholds), ("attribute", tests["attribute"]), ("onward", onward)):
        entries[field][testing[is_numeric]] = values[is_numeric]
    return CompactTree(entries, owners if len(owners) > len(nodes) else None, int(nodes["depth"].max()))


@Kernel
def descend_compact_trees(
    entries: Records, starts: Integers, n_levels: int, cells: StridedValues, tests_all: bool
) -> Integers:
    node_of_row = np.zeros((len(starts) - 1, cells.n_rows), np.int64)
    if not tests_all:
        descend_together(entries, starts, n_levels, cells, node_of_row)
        return node_of_row
    for first in range(0, cells.n_rows, _ROWS_TESTED_TOGETHER):
        for tree in range(len(node_of_row)):
            own = entries[starts[tree] : starts[tree + 1]]
            apply_every_test(own, cells, first, node_of_row[tree, first : first + _ROWS_TESTED_TOGETHER])
    return node_of_row


@jitable
def apply_every_test(entries: Records, cells: StridedValues, first_row: int, nodes: Integers) -> None:
    """Move the rows down by trying each node's test on all of them. A child comes after its parent."""
    for index in range(len(entries)):
        node = entries[index]
        threshold, low, high, missing = (
            node.threshold,
            node.onward[_LOW],
            node.onward[_HIGH],
            node.onward[_MISSING],
        )
        column = cells.flat[int(node.attribute) * cells.attribute_stride + first_row :]
        for row in range(len(nodes) if low != index else 0):
            onward = missing if math.isnan(column[row]) else high if column[row] > threshold else low
            nodes[row] += int(nodes[row] == index) * (int(onward) - index)


@jitable(allocates=True)
def descend_together(
    entries: Records, starts: Integers, n_levels: int, cells: StridedValues, node_of_row: Integers
) -> None:
    """Move rows down in step, with no jump to mispredict and no row waiting for another."""
    n_rows = cells.n_rows
    rows, nodes = np.empty(_ROWS_TOGETHER, np.uint32), np.empty(_ROWS_TOGETHER, np.uint32)
    for first in range(0, n_rows, _ROWS_TOGETHER):
        for tree in range(len(node_of_row)):
            own, n_moving = entries[starts[tree] :], min(_ROWS_TOGETHER, n_rows - first)
            for index in range(n_moving):
                rows[index], nodes[index] = first + index, 0
            while n_moving:
                if tree == 0:  # its rows are not yet in the cache, and then two levels at a time are quicker
                    for _ in range(0, n_levels, 2):
                        step_down(own, cells, rows, nodes, n_moving, 2)
                else:
                    for _ in range(n_levels):
                        step_down(own, cells, rows, nodes, n_moving, 1)
                n_moving = keep_moving(own, rows, nodes, n_moving, node_of_row[tree])


@jitable
def step_down(
    entries: Records, cells: StridedValues, rows: Integers, nodes: Integers, count: int, n_levels: int
) -> None:
    for index in range(count):
        place, row_start = nodes[index], int(rows[index]) * cells.row_stride
        for _ in range(n_levels):
            node = entries[place]
            value = cells.flat[unsigned(int(node.attribute) * cells.attribute_stride + row_start)]
            outcome = _HIGH * int(value > node.threshold)
            if not cells.are_complete:
                outcome += _MISSING * int(math.isnan(value))
            place = node.onward[unsigned(outcome)]
        nodes[index] = place


@jitable
def keep_moving(entries: Records, rows: Integers, nodes: Integers, count: int, node_of_row: Integers) -> int:
    """Note where each row is, and keep those that have moved and may move again. Returns their number."""
    n_kept = 0
    for index in range(count):
        row, node = rows[index], nodes[index]
        goes_on = (node_of_row[row] != node) & (entries[node].onward[_LOW] != node)
        node_of_row[row], rows[n_kept], nodes[n_kept] = node, row, node
        n_kept += int(goes_on)
    return n_kept
