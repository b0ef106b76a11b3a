"""The nodes that wait their turn, and where their rows are kept.

The shelf's two halves are stacks that grow downwards. A node's rows are on one and its children's go on
the other, so that nothing is moved twice. Growing depth-first, the next node is always on top of its
stack and its places are free again at once. Best-first growth leaves holes, which repacking closes.
"""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Integers, Records
from treetutor.growing.buffers.row_buffer import RowBuffer, copy_into, new_row_buffer, rows_in_buffer
from treetutor.growing.buffers.tree_builder import resized
from treetutor.jit.compiling import jitable
from treetutor.splitting.rows import NodeRows
from treetutor.tree.arrays import NONE, Record, record_type

UNSCORED = math.inf
_SPARE_NODES = 64

# `used` is a row of the frontier's `used`. The first node has no `start`.
WAITING = record_type(node=np.int64, start=np.int64, n_rows=np.int64, used=np.int64, priority=np.float64)
# The last two are what a split asked for in vain.
FILLED = record_type(waiting=np.int64, used=np.int64, wanted_places=np.int64, wanted_nodes=np.int64)


class Frontier(NamedTuple):
    """The last waiting node goes next."""

    first: NodeRows  # never written to, since its sorted lists may be the table's own
    waiting: Records
    used: Flags  # sets of attributes that are used up
    row_buffer: RowBuffer
    tops: Integers
    filled: Records


@jitable(allocates=True)
def new_frontier(node: int, node_rows: NodeRows, most_branches: int, is_whole: bool) -> Frontier:
    n_nodes = _SPARE_NODES + most_branches
    row_buffer = new_row_buffer(
        2 * (len(node_rows.rows) + n_nodes), len(node_rows.ordered), node_rows, is_whole
    )
    frontier = empty_frontier(node_rows, row_buffer, np.zeros(n_nodes, WAITING), _SPARE_NODES)
    copy_into(frontier.used[0], node_rows.used)
    frontier.filled[0].used = 1
    push(frontier, node, NONE, len(node_rows.rows), 0)
    return frontier


@jitable(allocates=True)
def empty_frontier(first: NodeRows, row_buffer: RowBuffer, waiting: Records, n_used: int) -> Frontier:
    used, tops = np.empty((n_used, len(first.used)), np.bool_), np.empty(2, np.int64)
    tops[0], tops[1] = len(row_buffer.rows) // 2, len(row_buffer.rows)
    return Frontier(first, waiting, used, row_buffer, tops, np.zeros(1, FILLED))


@jitable
def peek(frontier: Frontier) -> Record:
    return frontier.waiting[frontier.filled[0].waiting - 1]


@jitable(returns_views=True)
def next_rows(frontier: Frontier) -> NodeRows:
    last = peek(frontier)
    if last.start == NONE:
        return frontier.first
    return rows_in_buffer(
        frontier.row_buffer, last.start, last.n_rows, len(frontier.first.ordered), frontier.used[last.used]
    )


@jitable
def stack_of(frontier: Frontier, start: int) -> int:
    return int(2 * start >= len(frontier.row_buffer.rows))


@jitable
def pop(frontier: Frontier) -> int:
    """The next node leaves, and its rows may be overwritten. Returns its set of used attributes."""
    frontier.filled[0].waiting -= 1
    last = frontier.waiting[frontier.filled[0].waiting]
    stack = stack_of(frontier, last.start)
    if frontier.tops[stack] == last.start:
        frontier.tops[stack] += last.n_rows + 1
    return int(last.used)


@jitable
def reserve(frontier: Frontier, node: Record, n_places: int) -> int:
    """Where the next node's children can start, or NONE if the frontier must be repacked first."""
    filled = frontier.filled[0]
    stack = 1 - stack_of(frontier, peek(frontier).start)
    start = int(frontier.tops[stack] - n_places)
    has_nodes = filled.waiting + node.n_children <= len(frontier.waiting) and filled.used < len(frontier.used)
    if start < stack * (len(frontier.row_buffer.rows) // 2) or not has_nodes:
        filled.wanted_places, filled.wanted_nodes = n_places, node.n_children
        return NONE
    frontier.tops[stack] = start
    return start


@jitable
def using_up(frontier: Frontier, used: int, attribute: int) -> int:
    """A new set of used attributes, with this one added."""
    new = int(frontier.filled[0].used)
    frontier.filled[0].used += 1
    copy_into(frontier.used[new], frontier.used[used])
    frontier.used[new, attribute] = True
    return new


@jitable
def push(frontier: Frontier, node: int, start: int, n_rows: int, used: int) -> None:
    """The last to come goes first, so growth is depth-first unless nodes are made to wait again."""
    newcomer = frontier.waiting[frontier.filled[0].waiting]
    frontier.filled[0].waiting += 1
    newcomer.node, newcomer.start, newcomer.n_rows = node, start, n_rows
    newcomer.used, newcomer.priority = used, UNSCORED


@jitable
def requeue(frontier: Frontier, priority: float, first_sibling: int) -> None:
    """The next node lets more urgent ones go first, and its equally urgent elder siblings."""
    waiting, place = frontier.waiting, frontier.filled[0].waiting - 1
    node, start, n_rows, used = (
        waiting[place].node,
        waiting[place].start,
        waiting[place].n_rows,
        waiting[place].used,
    )
    while place > 0 and (
        waiting[place - 1].priority > priority
        or (waiting[place - 1].priority == priority and waiting[place - 1].node >= first_sibling)
    ):
        waiting[place] = waiting[place - 1]
        place -= 1
    moved = waiting[place]
    moved.node, moved.start, moved.n_rows, moved.used, moved.priority = node, start, n_rows, used, priority


@jitable(allocates=True)
def repacked(old: Frontier) -> Frontier:
    """With room to spare for what was last asked for in vain, if anything was."""
    filled, n_lists = old.filled[0], len(old.first.ordered)
    if not filled.wanted_nodes:
        return old
    n_places = filled.wanted_places
    for index in range(filled.waiting):
        n_places += old.waiting[index].n_rows + 1
    waiting = resized(old.waiting, 2 * (filled.waiting + filled.wanted_nodes) + _SPARE_NODES)
    n_places = max(n_places + n_places // 2, len(old.row_buffer.rows) // 2)
    row_buffer = new_row_buffer(2 * n_places, n_lists, old.first, old.row_buffer.is_whole)
    new = empty_frontier(old.first, row_buffer, waiting, 2 * filled.used + _SPARE_NODES)
    new.filled[0].waiting, new.filled[0].used = filled.waiting, filled.used
    for index in range(filled.used):
        copy_into(new.used[index], old.used[index])
    for index in range(filled.waiting):
        node = waiting[index]
        if node.start != NONE:
            stack = stack_of(old, node.start)
            new.tops[stack] -= node.n_rows + 1
            move_rows(old.row_buffer, node.start, new.row_buffer, new.tops[stack], node.n_rows, n_lists)
            node.start = new.tops[stack]
    return new


@jitable
def move_rows(source: RowBuffer, old: int, target: RowBuffer, new: int, n_rows: int, n_lists: int) -> None:
    copy_into(target.rows[new : new + n_rows], source.rows[old:])
    if not target.is_whole:
        copy_into(target.fractions[new : new + n_rows], source.fractions[old:])
    copy_into(target.entries[new * n_lists : (new + n_rows) * n_lists], source.entries[old * n_lists :])
