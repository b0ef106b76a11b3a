"""The one grower. Every algorithm is this loop under different `Choices`."""

from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers
from treetutor.growing.buffers.frontier import (
    UNSCORED,
    Frontier,
    new_frontier,
    next_rows,
    peek,
    pop,
    push,
    repacked,
    requeue,
    reserve,
    using_up,
)
from treetutor.growing.buffers.row_buffer import (
    Routes,
    RowBuffer,
    count_rows,
    new_routes,
    partition_rows,
    rows_in_buffer,
)
from treetutor.growing.buffers.tree_builder import (
    NO_LEAF_RECORD,
    TreeBuilder,
    finish,
    has_capacity_to_split,
    new_builder,
    record_leaf_of_rows,
    record_split,
    record_totals,
    with_capacity_to_split,
)
from treetutor.growing.partition import plan_routes, root_rows
from treetutor.growing.settings import Settings
from treetutor.growing.setup import deciding_for, prepare
from treetutor.growing.stopping import stop_after_search, stop_before_search
from treetutor.jit.cancelling import CELLS_BETWEEN_CHECKPOINTS, is_called_off
from treetutor.jit.compiling import Kernel, give_way_if_slow, jitable, without_enums
from treetutor.splitting.best_split import best_split
from treetutor.splitting.candidates import Workspace, new_workspace
from treetutor.splitting.categories import branches_on_each_value
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.criteria import Criterion
from treetutor.splitting.histograms import count_children, is_worth_subtracting
from treetutor.splitting.rows import (
    NodeRows,
    StatsBuffers,
    Training,
    has_no_weights,
    new_stats_buffers,
    node_stats_in,
)
from treetutor.tree.arrays import NONE, MissingPolicy, Record, Stop, TreeArrays
from treetutor.tree.tree import Tree


class Grower(NamedTuple):
    """What stays the same from node to node: the table, the algorithm, and scratch arrays."""

    training: Training
    choices: Choices
    stats_buffers: StatsBuffers
    workspace: Workspace
    routes: Routes


def grow(table: EncodedTable, settings: Settings, surrogates: Surrogates | None = None) -> Tree:
    """The whole tree, before any pruning. By default CART finds surrogates if its rows have gaps."""
    training, choices = prepare(table, settings)
    if surrogates is not None and settings.surrogates:
        choices = choices._replace(surrogates=surrogates)
    return grow_by(table, settings, training, choices)


def grow_by(
    table: EncodedTable,
    settings: Settings,
    training: Training,
    choices: Choices,
    leaf_of_row: Integers = NO_LEAF_RECORD,
) -> Tree:
    """For a caller that has changed what `prepare` gave it."""
    arrays = run_grower(training, without_enums(choices), leaf_of_row)
    deciding = deciding_for(table.schema, settings, arrays.tallies[0])
    counts = 1.0 if table.repeats is None else table.repeats
    is_weighted = bool(((training.weights != 0) & (training.weights != counts)).any())
    return Tree(table.schema, arrays, Criterion(choices.criterion).name.lower(), deciding, is_weighted)


def run_grower(training: Training, choices: Choices, leaf_of_row: Integers) -> TreeArrays:
    return grow_arrays.sized_for(training.values.size)(training, choices, leaf_of_row)


@Kernel
def grow_arrays(training: Training, choices: Choices, leaf_of_row: Integers) -> TreeArrays:
    return finish(
        grow_on(new_builder(training, choices, leaf_of_row), 0, root_rows(training), training, choices)
    )


@jitable(allocates=True)
def grow_on(
    builder: TreeBuilder, top: int, node_rows: NodeRows, training: Training, choices: Choices
) -> TreeBuilder:
    """Grow from the node `top`, which holds these rows. If it has a split already, it keeps it."""
    n_rows, is_unweighted = len(node_rows.rows), has_no_weights(training, choices)
    # Only counts of whole rows can be subtracted exactly, as they must be for an empty bin to show.
    workspace = new_workspace(training, choices, n_rows, is_unweighted)
    most_branches = max(2, len(workspace.level_weights))
    stats_buffers, routes = (
        new_stats_buffers(training, choices, node_rows, is_unweighted),
        new_routes(n_rows, most_branches),
    )
    grower = Grower(training, choices, stats_buffers, workspace, routes)
    frontier = new_frontier(top, node_rows, most_branches, choices.missing_policy == MissingPolicy.SURROGATES)
    cells = 0
    while frontier.filled[0].waiting:
        builder, frontier = with_capacity_to_split(builder, training, most_branches), repacked(frontier)
        cells += grow_while_there_is_room(grower, builder, frontier)
        if cells >= CELLS_BETWEEN_CHECKPOINTS:
            cells = 0
            if is_called_off():
                break
    return builder


@jitable(inline=False)
def grow_while_there_is_room(grower: Grower, builder: TreeBuilder, frontier: Frontier) -> int:
    """The textbook's loop. It allocates nothing, which would cost a small node more than its search.

    Returns how many cells it has read, and pauses after very many.
    """
    training, choices, stats_buffers, workspace, routes = grower
    tree, filled, cells = builder.tree, builder.filled[0], 0
    while frontier.filled[0].waiting and has_capacity_to_split(builder, training, len(routes.shares)):
        give_way_if_slow()
        waiting, node_rows = peek(frontier), next_rows(frontier)
        index, node = int(waiting.node), tree.nodes[waiting.node]
        if not node.n_children:
            stats = node_stats_in(stats_buffers, training, choices, node_rows)
            stop, winner = stop_before_search(choices, stats, node.depth), NONE
            if stop == Stop.NOT_STOPPED:
                winner = best_split(training, choices, stats, index, workspace)
                if choices.max_leaves and winner != NONE and waiting.priority == UNSCORED and index > 0:
                    # Best-first growth goes where most impurity can be removed.
                    priority = workspace.candidates[winner].gain * stats.weight
                    requeue(frontier, priority, tree.nodes[node.parent].first_child)
                    continue
                stop = stop_after_search(choices, stats, winner, workspace, filled.leaves)

            node.stop, node.turn = stop.value, filled.nodes - frontier.filled[0].waiting
            record_totals(tree, index, choices, stats)
            if stop != Stop.NOT_STOPPED:
                record_leaf_of_rows(builder, index, node_rows.rows)
                pop(frontier)
                continue
            record_split(builder, index, training, choices, stats, winner, workspace)
        cells += len(node_rows.rows) * len(training.values) + len(workspace.groups)
        if not split_node(grower, tree, frontier, node, node_rows) or cells >= CELLS_BETWEEN_CHECKPOINTS:
            break
    return cells


@jitable
def split_node(
    grower: Grower, tree: TreeArrays, frontier: Frontier, node: Record, node_rows: NodeRows
) -> bool:
    """The node's children take its place in the frontier. Returns False if that has no room for them."""
    choices, routes, test = grower.choices, grower.routes, tree.tests[node.first_test]
    plan_routes(grower.training, tree, node, node_rows, routes)
    start = reserve(frontier, node, routes.starts[node.n_children])
    if start == NONE:
        return False
    n_lists = len(node_rows.ordered) if node.depth + 1 < choices.max_depth else 0
    partition_rows(node_rows, routes, int(node.n_children), n_lists, frontier.row_buffer, start)
    if is_worth_subtracting(grower.workspace.histograms, node.depth + 1, len(node_rows.rows)):
        count_ahead(grower, int(peek(frontier).node), node, node_rows, frontier.row_buffer, start)
    used = pop(frontier)
    if branches_on_each_value(choices) and test.first_level != NONE:
        used = using_up(frontier, used, test.attribute)
    for branch in range(node.n_children - 1, -1, -1):
        push(
            frontier,
            node.first_child + branch,
            start + routes.starts[branch],
            count_rows(routes, branch),
            used,
        )
    return True


@jitable(inline=False)
def count_ahead(
    grower: Grower, index: int, node: Record, node_rows: NodeRows, row_buffer: RowBuffer, start: int
) -> None:
    """In boosting, both children's histograms come from the rows of the smaller alone."""
    training, choices, stats_buffers, workspace, routes = grower
    sizes = count_rows(routes, 0), count_rows(routes, 1)
    # Rows with a gap stay behind if the two sides are equally large.
    if sizes[0] + sizes[1] == len(node_rows.rows):
        branch = int(sizes[1] < sizes[0])
        smaller = rows_in_buffer(row_buffer, start + routes.starts[branch], sizes[branch], 0, node_rows.used)
        stats = node_stats_in(stats_buffers, training, choices, smaller)
        count_children(training, stats, branch, index, node, workspace.histograms)
