"""The one node where each row ends in a member. Members never divide a row among branches."""

import math

import numpy as np

from treetutor.compiling import Kernel, jitable_in_place
from treetutor.data.schema import Floats, Integers, Records
from treetutor.tree.arrays import NONE, TreeArrays, record_type
from treetutor.tree.routing import descend
from treetutor.tree.tree import Tree

# The cells of this many rows stay in the processor's cache while they go down a tree together.
_ROWS_TOGETHER = 256
_ROUGH_DEPTH = 10

# A node in 16 bytes. `low_child` is 0 unless the node has a threshold with its low side first.
SHORTCUT = record_type(threshold=np.float64, attribute=np.uint32, low_child=np.uint32)


def end_nodes(tree: Tree, values: Floats) -> Integers:
    """A leaf, or for a row with a gap a node whose two sides are equally large."""
    return find_end_nodes.sized_for(values.shape[1])(tree.arrays, tree.last_resort, values)


@Kernel
def find_end_nodes(tree: TreeArrays, last_resort: Integers, values: Floats) -> Integers:
    n_rows = values.shape[1]
    ends, moving = np.zeros(n_rows, np.uint32), np.empty(_ROWS_TOGETHER, np.uint32)
    shortcuts = np.zeros(len(tree.nodes), SHORTCUT)
    # For a few rows, listing the shortcuts would take longer than they save.
    if n_rows * _ROUGH_DEPTH > len(tree.nodes):
        list_shortcuts(tree, shortcuts)
    for first in range(0, n_rows, _ROWS_TOGETHER):
        n_moving = min(_ROWS_TOGETHER, n_rows - first)
        for index in range(n_moving):
            moving[index] = first + index
        while n_moving:
            n_moving = step_down(shortcuts, values, moving[:n_moving], ends)
    finish_each_row(tree, last_resort, values, ends)
    return ends


@jitable_in_place
def list_shortcuts(tree: TreeArrays, shortcuts: Records) -> None:
    for index in range(len(tree.nodes)):
        node = tree.nodes[index]
        if node.n_children and not tree.strict:
            test, shortcut = tree.tests[node.first_test], shortcuts[index]
            if test.first_level == NONE and test.low_branch == 0:
                shortcut.threshold, shortcut.attribute = test.threshold, test.attribute
                shortcut.low_child = node.first_child


@jitable_in_place
def step_down(shortcuts: Records, values: Floats, moving: Integers, ends: Integers) -> int:
    """One level for many rows, with no jump to mispredict. Those that moved are kept, and counted."""
    n_moved = 0
    for index in range(len(moving)):
        row = moving[index]
        node = shortcuts[ends[row]]
        value = values[node.attribute, row]
        moves = (node.low_child != 0) & (not math.isnan(value))
        ends[row] = max(int(ends[row]), int(moves) * (int(node.low_child) + int(value > node.threshold)))
        moving[n_moved] = row
        n_moved += int(moves)
    return n_moved


@jitable_in_place
def finish_each_row(tree: TreeArrays, last_resort: Integers, values: Floats, ends: Integers) -> None:
    """From the first category or gap on, a row takes the ordinary way."""
    for row in range(len(ends)):
        ends[row] = descend(tree, last_resort, np.int64(ends[row]), values, row)  # type: ignore[arg-type]
