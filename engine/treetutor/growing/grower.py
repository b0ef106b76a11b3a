"""The one grower. Every algorithm is this loop under different `Choices`."""

from collections.abc import Callable

from treetutor.data.encoded import EncodedTable
from treetutor.growing.buffers.frontier import (
    Frontier,
    count_waiting,
    next_node,
    next_rows,
    pop,
    postpone_if_best_first,
    repacked,
)
from treetutor.growing.buffers.grower_state import (
    Grower,
    can_continue,
    frontier_for,
    new_grower,
    split_node,
    totals_of,
)
from treetutor.growing.buffers.tree_builder import (
    NO_LEAF_RECORD,
    TreeBuilder,
    count_leaves,
    finish,
    new_builder,
    record_leaf_of_rows,
    record_node,
    record_split,
    with_capacity_to_split,
)
from treetutor.growing.partition import rows_at_root
from treetutor.growing.settings import Settings
from treetutor.growing.setup import decision_rule_for, prepare
from treetutor.growing.stopping import stop_after_search, stop_before_search
from treetutor.jit.callbacks import is_cancelled
from treetutor.jit.compiling import ResumableKernel, jitable, job_of, without_enums
from treetutor.splitting.best_split import best_split, cells_to_search
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.criteria import Criterion
from treetutor.splitting.rows import NodeRows, Training, node_stats_in
from treetutor.tree.arrays import NONE, Stop, TreeArrays
from treetutor.tree.tree import Tree


@ResumableKernel
@jitable(inline=False)
def grow_nodes(grower: Grower, builder: TreeBuilder, frontier: Frontier) -> None:
    """The textbook's loop: take a node, stop or find its best split, split it, and go on."""
    training, choices, workspace = grower.training, grower.choices, grower.workspace
    while can_continue(grower, builder, frontier):
        node, node_rows = next_node(frontier), next_rows(frontier)
        totals = totals_of(grower, node, node_rows)
        stats = node_stats_in(grower.stats_buffers, training, choices, node_rows, totals)
        stop, attribute = stop_before_search(choices, stats, builder.tree.nodes[node].depth), NONE
        if stop == Stop.NOT_STOPPED:
            attribute = best_split(training, choices, stats, node, workspace)
            if postpone_if_best_first(frontier, builder.tree, choices, stats, attribute, workspace):
                continue
            stop = stop_after_search(choices, stats, attribute, workspace, count_leaves(builder))
        record_node(builder, node, choices, stats, stop, count_waiting(frontier))
        if stop == Stop.NOT_STOPPED:
            record_split(builder, node, training, choices, stats, attribute, workspace)
            split_node(grower, builder.tree, frontier)
        else:
            record_leaf_of_rows(builder, node, node_rows.rows)
            pop(frontier)


def grow(table: EncodedTable, settings: Settings, surrogates: Surrogates | None = None) -> Tree:
    """Grow the whole tree, unpruned. By default CART finds surrogates if any value is missing."""
    training, choices = prepare(table, settings)
    if surrogates is not None and settings.surrogates:
        choices = choices._replace(surrogates=surrogates)
    return grow_by(table, settings, training, choices)


def grow_by(table: EncodedTable, settings: Settings, training: Training, choices: Choices) -> Tree:
    """Grow a tree from what `prepare` returned, which the caller may have changed."""
    choices = without_enums(choices)
    builder = new_builder(training, choices, NO_LEAF_RECORD)
    arrays = finish(grow_on(builder, 0, rows_at_root(training, choices), training, choices))
    return tree_from(arrays, table, settings, training, choices)


def tree_from(
    arrays: TreeArrays, table: EncodedTable, settings: Settings, training: Training, choices: Choices
) -> Tree:
    decision_rule = decision_rule_for(table.schema, settings, arrays.tallies[0])
    counts = 1.0 if table.repeats is None else table.repeats
    is_weighted = bool(((training.weights != 0) & (training.weights != counts)).any())
    return Tree(table.schema, arrays, Criterion(choices.criterion).name.lower(), decision_rule, is_weighted)


def grow_on(
    builder: TreeBuilder, top: int, node_rows: NodeRows, training: Training, choices: Choices
) -> TreeBuilder:
    """Grow the subtree of the node `top`, which holds these rows and keeps any split that it has."""
    grower = new_grower(training, choices, node_rows)
    builder, frontier = make_room(grower, builder, frontier_for(grower, top, node_rows))
    grow_while_possible = grow_nodes.sized_for(cells_to_search(training, choices, node_rows))
    return grow_with(grow_while_possible, grower, builder, frontier)


def grow_with(
    grow_while_possible: Callable[[Grower, TreeBuilder, Frontier], None],
    grower: Grower,
    builder: TreeBuilder,
    frontier: Frontier,
) -> TreeBuilder:
    """Call `grow_nodes`, compiled or not, until no node waits.

    It allocates nothing, which would cost a small node more than its search. It returns here whenever a
    buffer is full, and now and then so that long work can be cancelled.
    """
    while True:
        grow_while_possible(grower, builder, frontier)
        if not count_waiting(frontier) or is_cancelled():
            return builder
        builder, frontier = make_room(grower, builder, frontier)


def make_room(grower: Grower, builder: TreeBuilder, frontier: Frontier) -> tuple[TreeBuilder, Frontier]:
    """Enlarge any buffer that is full, and divide the next node if its split is chosen but not yet made."""
    builder = with_capacity_to_split(builder, grower.training, len(grower.routes.shares))
    frontier = repacked(frontier)
    if builder.tree.nodes[next_node(frontier)].n_children:
        with job_of(cells_to_search(grower.training, grower.choices, frontier.first)):
            split_node(grower, builder.tree, frontier)
    grower.cells_read[0] = 0
    return builder, frontier
