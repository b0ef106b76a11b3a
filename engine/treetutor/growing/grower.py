"""The one grower. Every algorithm is this loop under different `Choices`."""

import math
from typing import NamedTuple

from treetutor.compiling import (
    Kernel,
    give_way_if_slow,
    jitable,
    jitable_borrowing,
    jitable_in_place,
    without_enums,
)
from treetutor.data.encoded import EncodedTable
from treetutor.growing.dealing import Routes, count_rows, deal, new_routes, rows_on
from treetutor.growing.frontier import (
    Frontier,
    join,
    new_frontier,
    next_rows,
    repacked,
    reserve,
    take_next,
    using_up,
)
from treetutor.growing.partition import plan_routes, root_rows
from treetutor.growing.recording import (
    Sapling,
    harvest,
    has_room_to_split,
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
from treetutor.splitting.measures import Measure
from treetutor.splitting.rows import NodeRows, Training, Tray, gather_on, new_tray
from treetutor.tree.arrays import NONE, Gaps, Stop, TreeArrays
from treetutor.tree.tree import Tree


class Grower(NamedTuple):
    """What stays the same from node to node: the table, the algorithm, and scratch arrays."""

    training: Training
    choices: Choices
    tray: Tray
    room: Workspace
    routes: Routes


def grow(table: EncodedTable, settings: Settings, surrogates: Surrogates | None = None) -> Tree:
    """The whole tree, before any pruning. By default CART finds surrogates if its rows have gaps."""
    training, choices = prepare(table, settings)
    if surrogates is not None and settings.surrogates:
        choices = choices._replace(surrogates=surrogates)
    return grow_by(table, settings, training, choices)


def grow_by(table: EncodedTable, settings: Settings, training: Training, choices: Choices) -> Tree:
    """For a caller that has changed what `prepare` gave it."""
    arrays = grow_arrays.sized_for(table.values.size)(training, without_enums(choices))
    deciding = deciding_for(table.schema, settings, arrays.tallies[0])
    is_weighted = bool(((training.weights != 0) & (training.weights != 1)).any())
    return Tree(table.schema, arrays, Measure(choices.measure).name.lower(), deciding, is_weighted)


@Kernel
def grow_arrays(training: Training, choices: Choices) -> TreeArrays:
    return harvest(grow_on(plant(training, choices), 0, root_rows(training), training, choices))


@jitable
def grow_on(sapling: Sapling, top: int, at: NodeRows, training: Training, choices: Choices) -> Sapling:
    """Grow from the node `top`, which holds these rows. If it has a split already, it keeps it."""
    n_rows, room = len(at.rows), new_workspace(training, choices, len(at.rows))
    most_branches = max(2, len(room.level_weights))
    tray, routes = new_tray(training, choices, n_rows), new_routes(n_rows, most_branches)
    grower = Grower(training, choices, tray, room, routes)
    frontier = new_frontier(top, at, most_branches, choices.gaps == Gaps.SURROGATES)
    while frontier.filled[0].waiting:
        sapling, frontier = with_room_to_split(sapling, training, most_branches), repacked(frontier)
        grow_while_there_is_room(grower, sapling, frontier)
    return sapling


@jitable_borrowing
def grow_while_there_is_room(grower: Grower, sapling: Sapling, frontier: Frontier) -> None:
    """The textbook's loop. It allocates nothing, which would cost a small node more than its search."""
    training, filled = grower.training, frontier.filled[0]
    while filled.waiting and has_room_to_split(sapling, training, len(grower.routes.shares)):
        give_way_if_slow()
        index, at = int(frontier.waiting[filled.waiting - 1].node), next_rows(frontier)
        node = sapling.tree.nodes[index]
        if not node.n_children:
            node.turn = sapling.filled[0].nodes - filled.waiting
            split_or_stop(grower, sapling, index, at)
        if not node.n_children:
            take_next(frontier)
            continue
        plan_routes(training, sapling.tree, node, at, grower.routes)
        start = reserve(frontier, node, grower.routes.starts[node.n_children])
        if start == NONE:
            return
        hand_down(grower, sapling.tree, frontier, index, at, start)


@jitable_in_place
def split_or_stop(grower: Grower, sapling: Sapling, index: int, at: NodeRows) -> None:
    training, choices, room, node = grower.training, grower.choices, grower.room, sapling.tree.nodes[index]
    sample = gather_on(grower.tray, training, choices, at)
    record_totals(sapling.tree, index, choices, sample)

    stop, winner = stop_before_search(choices, sample, node.depth), NONE
    if stop == Stop.NOT_STOPPED:
        winner = find_winner(training, choices, sample, index, room)
        stop = stop_after_search(choices, sample, winner, room, sapling.filled[0].leaves)
    node.stop = stop.value
    if stop != Stop.NOT_STOPPED:
        return

    best = room.candidates[winner]
    node.gain = best.gain
    record_test(sapling, node, training, choices, winner, room)
    if choices.gaps == Gaps.SURROGATES and (choices.surrogates != Surrogates.NEVER or sapling.tree.strict):
        record_sides(sapling, node, training, choices, sample, room)
    record_children(sapling, index, best.n_branches)


@jitable_in_place
def hand_down(
    grower: Grower, tree: TreeArrays, frontier: Frontier, index: int, at: NodeRows, start: int
) -> None:
    """The node's children take its place in the frontier, with their rows on the shelf from `start` on."""
    choices, routes, node = grower.choices, grower.routes, tree.nodes[index]
    depth, n_lists, test = node.depth + 1, len(at.ordered), tree.tests[node.first_test]
    deal(at, routes, int(node.n_children), n_lists if depth < choices.max_depth else 0, frontier.shelf, start)
    used = take_next(frontier)
    if branches_on_each_value(choices) and test.first_level != NONE:
        used = using_up(frontier, used, test.attribute)
    for branch in range(node.n_children - 1, -1, -1):
        child, first, n_rows = (
            node.first_child + branch,
            start + routes.starts[branch],
            count_rows(routes, branch),
        )
        urgency = 0.0
        if choices.max_leaves:
            rows = rows_on(frontier.shelf, first, n_rows, n_lists, frontier.used[used])
            urgency = promise(grower, child, depth, rows)
        join(frontier, child, first, n_rows, used, urgency)


@jitable_borrowing
def promise(grower: Grower, index: int, depth: int, at: NodeRows) -> float:
    """Best-first growth goes where most impurity can be removed. A node that must stop is settled at once."""
    sample = gather_on(grower.tray, grower.training, grower.choices, at)
    if stop_before_search(grower.choices, sample, depth) != Stop.NOT_STOPPED:
        return math.inf
    winner = find_winner(grower.training, grower.choices, sample, index, grower.room)
    return math.inf if winner == NONE else float(grower.room.candidates[winner].gain * sample.weight)
