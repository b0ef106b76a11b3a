"""The commonest partition, done in one pass: whole rows, each of which takes one of two branches."""

import numpy as np

from treetutor.compiling import jitable, jitable_in_place, unsigned
from treetutor.data.presorting import moved_to, position_of
from treetutor.data.schema import Integers
from treetutor.splitting.rows import NodeRows


@jitable
def halve(at: NodeRows, branches: Integers, n_lists: int) -> list[NodeRows]:
    """Everything is written to both sides and stays on one, so each array has a spare place at its end."""
    n_second = 0
    for position in range(len(branches)):
        n_second += int(branches[position])
    n_first = len(branches) - n_second
    first_rows, second_rows = np.empty(n_first + 1, np.int32), np.empty(n_second + 1, np.int32)
    deal_rows(at.rows, branches, first_rows, second_rows)
    first = second = at.ordered[:0].reshape(-1)
    if n_lists:
        first, second = np.empty(n_lists * n_first + 1, np.int64), np.empty(n_lists * n_second + 1, np.int64)
        deal_entries(at.ordered, branches, first, second)
    return [child_of(at, first_rows[:-1], first, n_lists), child_of(at, second_rows[:-1], second, n_lists)]


@jitable
def child_of(at: NodeRows, rows: Integers, entries: Integers, n_lists: int) -> NodeRows:
    ordered = entries[: n_lists * len(rows)].reshape(n_lists, len(rows))
    return NodeRows(rows, at.fractions[: len(rows)], ordered, at.used)


@jitable_in_place
def deal_rows(rows: Integers, branches: Integers, first: Integers, second: Integers) -> None:
    """Each of `branches` then holds twice the row's new position, plus its branch."""
    n_second = 0
    for position in range(len(rows)):
        branch, n_first = int(branches[position]) & 1, position - n_second
        first[unsigned(n_first)] = second[unsigned(n_second)] = rows[position]
        branches[position] = 2 * (n_first + branch * (n_second - n_first)) + branch
        n_second += branch


@jitable_in_place
def deal_entries(ordered: Integers, moves: Integers, first: Integers, second: Integers) -> None:
    n_first = n_second = 0
    for index in range(len(ordered)):
        entries = ordered[index]
        for place in range(len(entries)):
            move = int(moves[position_of(entries[place])])
            first[unsigned(n_first)] = second[unsigned(n_second)] = moved_to(entries[place], move >> 1)
            n_second += move & 1
            n_first += 1 - (move & 1)
