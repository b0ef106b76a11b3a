"""The frontier: the nodes that wait to be grown, and where their rows are kept.

The row buffer's halves are two stacks that grow downwards. A node's rows are on one and its children's go
on the other, so that nothing is moved twice. Growing depth-first, the next node is always on top of its
stack and its places are free again at once. Best-first growth leaves holes, which repacking closes.
"""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Integers, Records
from treetutor.growing.buffers.row_buffer import RowBuffer, copy_into, new_row_buffer, rows_in_buffer
from treetutor.growing.buffers.tree_builder import resized
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import Workspace
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, NodeStats
from treetutor.tree.arrays import NONE, Record, TreeArrays, record_type

UNSCORED = math.inf
_SPARE_NODES = 64

# `used` is a row of the frontier's `used`. The first node has no `start`.
WAITING = record_type(node=np.int64, start=np.int64, n_rows=np.int64, used=np.int64, priority=np.float64)
# The last two are the space that a split needed and could not get.
FILLED = record_type(waiting=np.int64, used=np.int64, wanted_places=np.int64, wanted_nodes=np.int64)


class Frontier(NamedTuple):
    """The waiting nodes, with their rows. The last one goes next."""

    first: NodeRows  # never written to, since its sorted lists may be the table's own
    waiting: Records
    used: Flags  # sets of attributes that are used up
    row_buffer: RowBuffer
    tops: Integers
    filled: Records


def new_frontier(node: int, node_rows: NodeRows, max_branches: int, is_whole: bool) -> Frontier:
    n_nodes = _SPARE_NODES + max_branches
    n_places = 2 * (len(node_rows.rows) + n_nodes)
    row_buffer = new_row_buffer(n_places, len(node_rows.ordered), node_rows, is_whole)
    frontier = empty_frontier(node_rows, row_buffer, np.zeros(n_nodes, WAITING), _SPARE_NODES)
    copy_into(frontier.used[0], node_rows.used)
    frontier.filled[0].used = 1
    push(frontier, node, NONE, len(node_rows.rows), 0)
    return frontier


def empty_frontier(first: NodeRows, row_buffer: RowBuffer, waiting: Records, n_used: int) -> Frontier:
    used, tops = np.empty((n_used, len(first.used)), np.bool_), np.empty(2, np.int64)
    tops[0], tops[1] = len(row_buffer.rows) // 2, len(row_buffer.rows)
    return Frontier(first, waiting, used, row_buffer, tops, np.zeros(1, FILLED))


@jitable
def count_waiting(frontier: Frontier) -> int:
    return int(frontier.filled[0].waiting)


@jitable
def is_ready(frontier: Frontier) -> bool:
    """Whether a node is waiting, and the frontier needs no repacking."""
    return count_waiting(frontier) > 0 and not frontier.filled[0].wanted_nodes


@jitable
def peek(frontier: Frontier) -> Record:
    return frontier.waiting[frontier.filled[0].waiting - 1]


@jitable
def next_node(frontier: Frontier) -> int:
    return int(peek(frontier).node)


@jitable(pasted=True)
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
    """Remove the next node, whose rows may then be overwritten. Returns its set of used attributes."""
    frontier.filled[0].waiting -= 1
    last = frontier.waiting[frontier.filled[0].waiting]
    stack = stack_of(frontier, last.start)
    if frontier.tops[stack] == last.start:
        frontier.tops[stack] += last.n_rows + 1
    return int(last.used)


@jitable
def reserve(frontier: Frontier, node: Record, n_places: int) -> int:
    """Reserve places for the children's rows. Returns the first, or NONE if repacking is needed."""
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
def add_used(frontier: Frontier, used: int, attribute: int) -> int:
    """A new set of used attributes, with this one added."""
    new = int(frontier.filled[0].used)
    frontier.filled[0].used += 1
    copy_into(frontier.used[new], frontier.used[used])
    frontier.used[new, attribute] = True
    return new


@jitable
def push(frontier: Frontier, node: int, start: int, n_rows: int, used: int) -> None:
    """Add a node that will go next, so that growth is depth-first unless nodes are requeued."""
    entry = frontier.waiting[frontier.filled[0].waiting]
    frontier.filled[0].waiting += 1
    entry.node, entry.start, entry.n_rows = node, start, n_rows
    entry.used, entry.priority = used, UNSCORED


@jitable(pasted=True)
def postpone_if_best_first(
    frontier: Frontier,
    tree: TreeArrays,
    choices: Choices,
    stats: NodeStats,
    attribute: int,
    workspace: Workspace,
) -> bool:
    """Under a limit on leaves, queue a newly scored node by the impurity that its split would remove."""
    entry = peek(frontier)
    if not choices.max_leaves or attribute == NONE or entry.priority != UNSCORED or entry.node == 0:
        return False
    priority = workspace.candidates[attribute].gain * stats.weight
    requeue(frontier, priority, tree.nodes[tree.nodes[entry.node].parent].first_child)
    return True


@jitable
def requeue(frontier: Frontier, priority: float, first_sibling: int) -> None:
    """Move the next node behind those of higher priority, and behind earlier siblings of equal priority."""
    waiting, place, entry = frontier.waiting, frontier.filled[0].waiting - 1, peek(frontier)
    node, start, n_rows, used = entry.node, entry.start, entry.n_rows, entry.used
    while place > 0 and (
        waiting[place - 1].priority > priority
        or (waiting[place - 1].priority == priority and waiting[place - 1].node >= first_sibling)
    ):
        waiting[place] = waiting[place - 1]
        place -= 1
    moved = waiting[place]
    moved.node, moved.start, moved.n_rows, moved.used, moved.priority = node, start, n_rows, used, priority


def repacked(old: Frontier) -> Frontier:
    """The frontier, compacted and enlarged if `reserve` found it full."""
    filled, n_lists = old.filled[0], len(old.first.ordered)
    if not filled.wanted_nodes:
        return old
    n_places = int(filled.wanted_places + old.waiting["n_rows"][: filled.waiting].sum() + filled.waiting)
    waiting = resized(old.waiting, 2 * (filled.waiting + filled.wanted_nodes) + _SPARE_NODES)
    n_places = max(n_places + n_places // 2, len(old.row_buffer.rows) // 2)
    row_buffer = new_row_buffer(2 * n_places, n_lists, old.first, old.row_buffer.is_whole)
    new = empty_frontier(old.first, row_buffer, waiting, 2 * filled.used + _SPARE_NODES)
    new.filled[0].waiting, new.filled[0].used = filled.waiting, filled.used
    new.used[: filled.used] = old.used[: filled.used]
    move_waiting_rows(old, new)
    return new


@jitable(hot=True)
def move_waiting_rows(old: Frontier, new: Frontier) -> None:
    n_lists = len(old.first.ordered)
    for index in range(count_waiting(new)):
        node = new.waiting[index]
        if node.start != NONE:
            stack = stack_of(old, node.start)
            new.tops[stack] -= node.n_rows + 1
            move_rows(old.row_buffer, node.start, new.row_buffer, new.tops[stack], node.n_rows, n_lists)
            node.start = new.tops[stack]


@jitable
def move_rows(source: RowBuffer, old: int, target: RowBuffer, new: int, n_rows: int, n_lists: int) -> None:
    copy_into(target.rows[new : new + n_rows], source.rows[old:])
    if not target.is_whole:
        copy_into(target.fractions[new : new + n_rows], source.fractions[old:])
    copy_into(target.entries[new * n_lists : (new + n_rows) * n_lists], source.entries[old * n_lists :])
