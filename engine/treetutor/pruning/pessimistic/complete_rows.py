"""Complete rows: those for which every test has a branch, so that each goes whole down one path."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.buffers.tree_builder import resized
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import clear
from treetutor.splitting.rows import NodeRows, Training


class CompleteRows(NamedTuple):
    """Which rows are complete, and what each place of a draft holds of them."""

    is_complete: Flags  # by row; empty if all are, and then nothing is counted
    tallies: Floats
    examples: Integers  # by place and class: one of these rows
    n_others: Integers


def complete_rows_of(training: Training, is_complete: Flags, n_places: int) -> CompleteRows:
    shape = (n_places, training.n_slots)
    flags = is_complete[:0] if is_complete[training.weights > 0].all() else is_complete
    return CompleteRows(flags, np.zeros(shape), np.zeros(shape, np.int64), np.zeros(n_places, np.int64))


@jitable(allocates=True)
def with_places(old: CompleteRows, n_places: int) -> CompleteRows:
    tallies, examples = resized(old.tallies, n_places), resized(old.examples, n_places)
    return CompleteRows(old.is_complete, tallies, examples, resized(old.n_others, n_places))


@jitable
def all_are_complete(complete: CompleteRows) -> bool:
    return len(complete.is_complete) == 0


@jitable
def count_complete_rows(training: Training, complete: CompleteRows, place: int, node_rows: NodeRows) -> None:
    clear(complete.tallies[place])
    complete.n_others[place] = 0
    for position in range(0 if all_are_complete(complete) else len(node_rows.rows)):
        row = node_rows.rows[position]
        if complete.is_complete[row]:
            complete.tallies[place, int(training.targets[row])] += training.weights[row]
            complete.examples[place, int(training.targets[row])] = row
        else:
            complete.n_others[place] += 1
