"""The one grower. Every algorithm is this loop under different `Choices`."""

from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers
from treetutor.growing.buffers.frontier import (
    UNSCORED,
    Frontier,
    join,
    new_frontier,
    next_rows,
    next_waiting,
    repacked,
    reserve,
    take_next,
    using_up,
    wait_again,
)
from treetutor.growing.buffers.row_buffer import Routes, Shelf, count_rows, deal, new_routes, rows_on
from treetutor.growing.buffers.tree_builder import (
    NO_ENDS,
    Sapling,
    harvest,
    has_room_to_split,
    plant,
    record_ends,
    record_split,
    record_totals,
    with_room_to_split,
)
from treetutor.growing.partition import plan_routes, root_rows
from treetutor.growing.settings import Settings
from treetutor.growing.setup import deciding_for, prepare
from treetutor.growing.stopping import stop_after_search, stop_before_search
from treetutor.jit.cancelling import CELLS_BETWEEN_CHECKPOINTS, is_called_off
from treetutor.jit.compiling import (
    Kernel,
    give_way_if_slow,
    jitable,
    jitable_borrowing,
    jitable_in_place,
    without_enums,
)
from treetutor.splitting.best_split import find_winner
from treetutor.splitting.candidates import Workspace, new_workspace
from treetutor.splitting.categories import branches_on_each_value
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.criteria import Measure
from treetutor.splitting.histograms import count_children, is_worth_subtracting
from treetutor.splitting.rows import NodeRows, Training, Tray, gather_on, has_no_weights, new_tray
from treetutor.tree.arrays import NONE, Gaps, Record, Stop, TreeArrays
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


def grow_by(
    table: EncodedTable, settings: Settings, training: Training, choices: Choices, ends: Integers = NO_ENDS
) -> Tree:
    """For a caller that has changed what `prepare` gave it."""
    arrays = run_grower(training, without_enums(choices), ends)
    deciding = deciding_for(table.schema, settings, arrays.tallies[0])
    counts = 1.0 if table.repeats is None else table.repeats
    is_weighted = bool(((training.weights != 0) & (training.weights != counts)).any())
    return Tree(table.schema, arrays, Measure(choices.measure).name.lower(), deciding, is_weighted)


def run_grower(training: Training, choices: Choices, ends: Integers) -> TreeArrays:
    return grow_arrays.sized_for(training.values.size)(training, choices, ends)


@Kernel
def grow_arrays(training: Training, choices: Choices, ends: Integers) -> TreeArrays:
    return harvest(grow_on(plant(training, choices, ends), 0, root_rows(training), training, choices))


@jitable
def grow_on(sapling: Sapling, top: int, at: NodeRows, training: Training, choices: Choices) -> Sapling:
    """Grow from the node `top`, which holds these rows. If it has a split already, it keeps it."""
    n_rows, is_unweighted = len(at.rows), has_no_weights(training, choices)
    # Only counts of whole rows can be subtracted exactly, as they must be for an empty bin to show.
    room = new_workspace(training, choices, n_rows, is_unweighted)
    most_branches = max(2, len(room.level_weights))
    tray, routes = new_tray(training, choices, at, is_unweighted), new_routes(n_rows, most_branches)
    grower = Grower(training, choices, tray, room, routes)
    frontier = new_frontier(top, at, most_branches, choices.gaps == Gaps.SURROGATES)
    cells = 0
    while frontier.filled[0].waiting:
        sapling, frontier = with_room_to_split(sapling, training, most_branches), repacked(frontier)
        cells += grow_while_there_is_room(grower, sapling, frontier)
        if cells >= CELLS_BETWEEN_CHECKPOINTS:
            cells = 0
            if is_called_off():
                break
    return sapling


@jitable_borrowing
def grow_while_there_is_room(grower: Grower, sapling: Sapling, frontier: Frontier) -> int:
    """The textbook's loop. It allocates nothing, which would cost a small node more than its search.

    Returns how many cells it has read, and pauses after very many.
    """
    training, choices, tray, room, routes = grower
    tree, filled, cells = sapling.tree, sapling.filled[0], 0
    while frontier.filled[0].waiting and has_room_to_split(sapling, training, len(routes.shares)):
        give_way_if_slow()
        waiting, at = next_waiting(frontier), next_rows(frontier)
        index, node = int(waiting.node), tree.nodes[waiting.node]
        if not node.n_children:
            sample = gather_on(tray, training, choices, at)
            stop, winner = stop_before_search(choices, sample, node.depth), NONE
            if stop == Stop.NOT_STOPPED:
                winner = find_winner(training, choices, sample, index, room)
                if choices.max_leaves and winner != NONE and waiting.urgency == UNSCORED and index > 0:
                    # Best-first growth goes where most impurity can be removed.
                    urgency = room.candidates[winner].gain * sample.weight
                    wait_again(frontier, urgency, tree.nodes[node.parent].first_child)
                    continue
                stop = stop_after_search(choices, sample, winner, room, filled.leaves)

            node.stop, node.turn = stop.value, filled.nodes - frontier.filled[0].waiting
            record_totals(tree, index, choices, sample)
            if stop != Stop.NOT_STOPPED:
                record_ends(sapling, index, at.rows)
                take_next(frontier)
                continue
            record_split(sapling, index, training, choices, sample, winner, room)
        cells += len(at.rows) * len(training.values) + len(room.groups)
        if not hand_down(grower, tree, frontier, node, at) or cells >= CELLS_BETWEEN_CHECKPOINTS:
            break
    return cells


@jitable_in_place
def hand_down(grower: Grower, tree: TreeArrays, frontier: Frontier, node: Record, at: NodeRows) -> bool:
    """The node's children take its place in the frontier. Returns False if that has no room for them."""
    choices, routes, test = grower.choices, grower.routes, tree.tests[node.first_test]
    plan_routes(grower.training, tree, node, at, routes)
    start = reserve(frontier, node, routes.starts[node.n_children])
    if start == NONE:
        return False
    n_lists = len(at.ordered) if node.depth + 1 < choices.max_depth else 0
    deal(at, routes, int(node.n_children), n_lists, frontier.shelf, start)
    if is_worth_subtracting(grower.room.histograms, node.depth + 1, len(at.rows)):
        count_ahead(grower, int(next_waiting(frontier).node), node, at, frontier.shelf, start)
    used = take_next(frontier)
    if branches_on_each_value(choices) and test.first_level != NONE:
        used = using_up(frontier, used, test.attribute)
    for branch in range(node.n_children - 1, -1, -1):
        join(
            frontier,
            node.first_child + branch,
            start + routes.starts[branch],
            count_rows(routes, branch),
            used,
        )
    return True


@jitable_borrowing
def count_ahead(grower: Grower, index: int, node: Record, at: NodeRows, shelf: Shelf, start: int) -> None:
    """In boosting, both children's histograms come from the rows of the smaller alone."""
    training, choices, tray, room, routes = grower
    sizes = count_rows(routes, 0), count_rows(routes, 1)
    # Rows with a gap stay behind if the two sides are equally large.
    if sizes[0] + sizes[1] == len(at.rows):
        branch = int(sizes[1] < sizes[0])
        smaller = rows_on(shelf, start + routes.starts[branch], sizes[branch], 0, at.used)
        sample = gather_on(tray, training, choices, smaller)
        count_children(training, sample, branch, index, node, room.histograms)
