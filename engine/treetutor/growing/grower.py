"""The one grower. Every algorithm is this loop under different `Choices`."""

import math
from typing import NamedTuple

from treetutor.compiling import Kernel, give_way_if_slow, jitable
from treetutor.data.encoded import EncodedTable
from treetutor.growing.partition import partition, root_rows
from treetutor.growing.recording import (
    Sapling,
    harvest,
    plant,
    record_children,
    record_sides,
    record_test,
    record_totals,
    with_room_to_split,
)
from treetutor.growing.settings import Settings
from treetutor.growing.setup import deciding_for, prepare
from treetutor.growing.stopping import stop_after_search, stop_before_search
from treetutor.splitting.candidates import Workspace, new_workspace
from treetutor.splitting.categories import branches_on_each_value
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.choosing import find_winner
from treetutor.splitting.rows import NodeRows, Training, gather
from treetutor.tree.arrays import NONE, Gaps, Stop, TreeArrays
from treetutor.tree.tree import Tree


class Waiting(NamedTuple):
    """A node that has its rows but has not been looked at."""

    node: int
    at: NodeRows
    urgency: float


def grow(table: EncodedTable, settings: Settings, surrogates: Surrogates | None = None) -> Tree:
    """The whole tree, before any pruning. By default CART finds surrogates if its rows have gaps."""
    training, choices = prepare(table, settings)
    if surrogates is not None and settings.surrogates:
        choices = choices._replace(surrogates=surrogates)
    return grow_by(table, settings, training, choices)


def grow_by(table: EncodedTable, settings: Settings, training: Training, choices: Choices) -> Tree:
    """For a caller that has changed what `prepare` gave it."""
    arrays = grow_arrays.sized_for(table.values.size)(training, choices)
    deciding = deciding_for(table.schema, settings, arrays.tallies[0])
    is_weighted = bool(((training.weights != 0) & (training.weights != 1)).any())
    return Tree(table.schema, arrays, choices.measure.name.lower(), deciding, is_weighted)


@Kernel
def grow_arrays(training: Training, choices: Choices) -> TreeArrays:
    root = root_rows(training)
    room = new_workspace(training, len(root.rows))
    return harvest(grow_on(plant(training, choices), [Waiting(0, root, 0.0)], training, choices, room))


@jitable
def grow_on(
    sapling: Sapling, frontier: list[Waiting], training: Training, choices: Choices, room: Workspace
) -> Sapling:
    """Split the waiting nodes, and their children, until all are leaves."""
    turn = sapling.filled[0].nodes - len(frontier)
    while frontier:
        give_way_if_slow()
        index, at, _ = frontier.pop()
        node = sapling.tree.nodes[index]
        sample = gather(training, choices, at)
        record_totals(sapling.tree, index, choices, sample)

        stop, winner = stop_before_search(choices, sample, node.depth), NONE
        if stop == Stop.NOT_STOPPED:
            winner = find_winner(training, choices, sample, index, room)
            stop = stop_after_search(choices, sample, winner, room, sapling.filled[0].leaves)
        node.stop, node.turn = stop.value, turn
        turn += 1
        if stop != Stop.NOT_STOPPED:
            continue

        best = room.candidates[winner]
        sapling = with_room_to_split(sapling, training, best.n_branches)
        node = sapling.tree.nodes[index]
        node.gain = best.gain
        record_test(sapling, node, training, choices, winner, room)
        if choices.gaps == Gaps.SURROGATES and (
            choices.surrogates != Surrogates.NEVER or sapling.tree.strict
        ):
            record_sides(sapling, node, training, choices, sample, room)
        record_children(sapling, index, best.n_branches)

        depth = node.depth + 1
        children = partition(
            training, sapling.tree, node, at, branches_on_each_value(choices), depth < choices.max_depth
        )
        for branch in range(len(children) - 1, -1, -1):
            child, rows = node.first_child + branch, children[branch]
            urgency = promise(training, choices, child, depth, rows, room) if choices.max_leaves else 0.0
            join(frontier, Waiting(child, rows, urgency))
    return sapling


@jitable
def promise(
    training: Training, choices: Choices, index: int, depth: int, at: NodeRows, room: Workspace
) -> float:
    """Best-first growth goes where most impurity can be removed. A node that must stop is settled at once."""
    sample = gather(training, choices, at)
    if stop_before_search(choices, sample, depth) != Stop.NOT_STOPPED:
        return math.inf
    winner = find_winner(training, choices, sample, index, room)
    return math.inf if winner == NONE else float(room.candidates[winner].gain * sample.weight)


@jitable
def join(frontier: list[Waiting], newcomer: Waiting) -> None:
    """The last in the list goes next. With equal urgencies it is a stack, and growth is depth-first."""
    start, end = 0, len(frontier)
    while start < end and frontier[end - 1].urgency > newcomer.urgency:
        middle = (start + end) // 2
        if frontier[middle].urgency > newcomer.urgency:
            end = middle
        else:
            start = middle + 1
    frontier.insert(end, newcomer)
