"""Moving a node's rows to its children, with every sorted list still in order.

Jumps that depend on a row's branch cannot be predicted, so the loops here write every row and keep only
some. Each child therefore has one spare place after its rows.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treetutor.data.presorting import moved_to, position_of
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.jit.compiling import compiled_as, jitable, unsigned
from treetutor.splitting.rows import NodeRows
from treetutor.tree.arrays import NONE

EVERY_BRANCH = -2
# A pass for each branch needs no jumps, and beats one pass that scatters to all while branches are few.
_MOST_BRANCHES_TO_FILTER = 4


class Routes(NamedTuple):
    """Where a split sends the row at each position."""

    branches: Integers  # NONE stays behind, and EVERY_BRANCH is divided by `shares`
    shares: Floats
    starts: Integers  # of each child's places, then the end of the last
    is_two_way: Flags  # its one entry: whether each row goes whole down one of two branches
    new_positions: Integers  # unless halving
    scratch: Integers
    cursors: Integers


class RowBuffer(NamedTuple):
    """Nodes' rows, one node after another. A node's sorted lists start at its place times their number."""

    rows: Integers
    fractions: Floats
    entries: Integers
    is_whole: bool  # no row is ever divided, so all nodes share the first node's fractions, which are ones


@jitable(allocates=True)
def new_routes(n_rows: int, n_branches: int) -> Routes:
    return Routes(
        branches=np.empty(n_rows, np.int32),
        shares=np.empty(n_branches),
        starts=np.zeros(n_branches + 1, np.int64),
        is_two_way=np.zeros(1, np.bool_),
        new_positions=np.empty(n_rows, np.int32),
        scratch=np.empty(n_rows, np.int32),
        cursors=np.empty(n_branches, np.int64),
    )


@jitable(allocates=True)
def new_row_buffer(n_places: int, n_lists: int, first: NodeRows, is_whole: bool) -> RowBuffer:
    fractions = first.fractions if is_whole else np.empty(n_places)
    entries = np.empty(n_places * n_lists, np.int64)
    return RowBuffer(np.empty(n_places, np.int32), fractions, entries, is_whole)


@jitable(pasted=True)
def rows_in_buffer(row_buffer: RowBuffer, start: int, n_rows: int, n_lists: int, used: Flags) -> NodeRows:
    ordered = row_buffer.entries[start * n_lists : (start + n_rows) * n_lists].reshape((n_lists, n_rows))
    fractions = row_buffer.fractions[start * int(not row_buffer.is_whole) :][:n_rows]
    return NodeRows(row_buffer.rows[start : start + n_rows], fractions, ordered, used)


@jitable
def count_rows(routes: Routes, branch: int) -> int:
    return int(routes.starts[branch + 1] - routes.starts[branch] - 1)


@jitable(hot=True)
def number_two_way(routes: Routes, n_rows: int) -> bool:
    """Size the two children. Returns whether every row has a branch; if not, the sizes are wrong."""
    n_second = lowest = 0
    for position in range(n_rows):
        n_second += int(routes.branches[position])
        lowest = min(lowest, int(routes.branches[position]))
    routes.is_two_way[0], routes.starts[1], routes.starts[2] = True, n_rows - n_second + 1, n_rows + 2
    return lowest != NONE


@jitable(hot=True)
def number_rows(routes: Routes, n_rows: int, n_branches: int) -> None:
    """Give each row its position in its child. Divided rows come first, at the same position in all."""
    branches, counts, n_divided = routes.branches, routes.cursors, 0
    for position in range(n_rows):
        if branches[position] == EVERY_BRANCH:
            routes.new_positions[position] = n_divided
            n_divided += 1
    for branch in range(n_branches):
        counts[branch] = n_divided if routes.shares[branch] > 0 else 0
    for position in range(n_rows):
        if branches[position] >= 0:
            routes.new_positions[position] = counts[branches[position]]
            counts[branches[position]] += 1
    for branch in range(n_branches):
        routes.starts[branch + 1] = routes.starts[branch] + counts[branch] + 1
    routes.is_two_way[0] = False


@jitable
def partition_rows(
    node_rows: NodeRows, routes: Routes, n_branches: int, row_buffer: RowBuffer, start: int
) -> None:
    """Write the children's rows and fractions into the buffer from `start` on."""
    rows, fractions, entries, is_whole = row_buffer
    target = RowBuffer(rows[start:], fractions[start:], entries, is_whole)
    if routes.is_two_way[0]:
        partition_in_two(node_rows.rows, routes, target.rows)
        if not is_whole:
            partition_in_two(node_rows.fractions, routes, target.fractions)
    else:
        place_rows(node_rows, routes, n_branches, target)


@jitable
def partition_lists(ordered: Integers, routes: Routes, n_branches: int, target: Integers) -> None:
    """Write the children's sorted lists into `target`, child after child."""
    if not len(ordered):
        return
    if routes.is_two_way[0]:
        partition_lists_in_two(ordered, routes, target, target[routes.starts[1] * len(ordered) :])
    elif n_branches > _MOST_BRANCHES_TO_FILTER:
        scatter_lists(ordered, routes, n_branches, target)
    else:
        for branch in range(n_branches):
            if count_rows(routes, branch):
                find_destinations(routes, branch, routes.scratch[: ordered.shape[1]])
                filter_lists(ordered, routes.scratch, target[routes.starts[branch] * len(ordered) :])


@jitable(hot=True)
def partition_in_two(by_position: NDArray[Any], routes: Routes, first: NDArray[Any]) -> None:
    second, n_second = first[routes.starts[1] :], 0
    for position in range(len(by_position)):
        first[unsigned(position - n_second)] = second[unsigned(n_second)] = by_position[position]
        n_second += int(routes.branches[position])


@jitable(inline=False, hot=True)
def partition_lists_in_two(ordered: Integers, routes: Routes, first: Integers, second: Integers) -> None:
    moves, n_second = routes.scratch, 0
    for position in range(ordered.shape[1]):
        branch, n_first = int(routes.branches[position]) & 1, position - n_second
        moves[position] = 2 * (n_first + branch * (n_second - n_first)) + branch
        n_second += branch
    entries, n_first, n_second = ordered.reshape(ordered.size), 0, 0
    for place in range(len(entries)):
        move = int(moves[position_of(entries[place])])
        first[n_first] = second[n_second] = moved_to(entries[place], move >> 1)
        n_second += move & 1
        n_first += 1 - (move & 1)


@jitable(hot=True)
def place_rows(node_rows: NodeRows, routes: Routes, n_branches: int, row_buffer: RowBuffer) -> None:
    for position in range(len(node_rows.rows)):
        row, fraction = node_rows.rows[position], node_rows.fractions[position]
        own_branch = routes.branches[position]
        if own_branch >= 0:
            place = routes.starts[own_branch] + routes.new_positions[position]
            row_buffer.rows[place] = row
            if not row_buffer.is_whole:
                row_buffer.fractions[place] = fraction
        elif own_branch == EVERY_BRANCH:
            for branch in range(n_branches):
                if routes.shares[branch] > 0:
                    place = routes.starts[branch] + routes.new_positions[position]
                    row_buffer.rows[place] = row
                    row_buffer.fractions[place] = fraction * routes.shares[branch]


@jitable(hot=True)
def find_destinations(routes: Routes, branch: int, destinations: Integers) -> None:
    """Fill in each row's position in this branch, or NONE."""
    for position in range(len(destinations)):
        belongs = (routes.branches[position] == branch) | (routes.branches[position] == EVERY_BRANCH)
        destinations[position] = routes.new_positions[position] if belongs else NONE


@jitable(inline=False, hot=True)
def filter_lists(ordered: Integers, destinations: Integers, kept: Integers) -> None:
    """Keep the entries whose rows have a destination. Each is written, and overwritten if it has none."""
    entries, n_kept = ordered.reshape(ordered.size), 0
    for place in range(len(entries)):
        destination = int(destinations[position_of(entries[place])])
        kept[unsigned(n_kept)] = moved_to(entries[place], destination)
        n_kept += int(destination != NONE)


@jitable(hot=True)
def scatter_lists(ordered: Integers, routes: Routes, n_branches: int, target: Integers) -> None:
    cursors, entries = routes.cursors, ordered.reshape(ordered.size)
    for branch in range(n_branches):
        cursors[branch] = routes.starts[branch] * len(ordered)
    for place in range(len(entries)):
        position = position_of(entries[place])
        own_branch = routes.branches[position]
        if own_branch == NONE:
            continue
        entry = moved_to(entries[place], int(routes.new_positions[position]))
        if own_branch >= 0:
            target[cursors[own_branch]] = entry
            cursors[own_branch] += 1
            continue
        for branch in range(n_branches):
            if count_rows(routes, branch):
                target[cursors[branch]] = entry
                cursors[branch] += 1


def _copy_by_loop(target: NDArray[Any], source: NDArray[Any]) -> None:
    for index in range(len(target)):
        target[index] = source[index]


# numba takes seconds to compile an assignment to a slice.
@compiled_as(lambda target, source: _copy_by_loop)
def copy_into(target: NDArray[Any], source: NDArray[Any]) -> None:
    """Fill `target` from the start of `source`."""
    if target.dtype.names:  # NumPy would copy records one field at a time
        target, source = target.view(np.uint8), source.view(np.uint8)
    target[:] = source[: len(target)]
