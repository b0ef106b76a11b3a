"""The grower's scratch arrays, when its loop must pause, and how a split node leaves the frontier."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Integers
from treetutor.growing.buffers.frontier import (
    Frontier,
    add_used,
    is_ready,
    new_frontier,
    next_node,
    next_rows,
    pop,
    push,
    reserve,
)
from treetutor.growing.buffers.row_buffer import (
    Routes,
    count_rows,
    new_routes,
    partition_lists,
    partition_rows,
)
from treetutor.growing.buffers.tree_builder import TreeBuilder, has_capacity_to_split
from treetutor.growing.partition import plan_routes
from treetutor.jit.cancelling import CELLS_BETWEEN_CHECKPOINTS
from treetutor.jit.compiling import compile_if_slow, jitable
from treetutor.splitting.binned import searches_only_bins
from treetutor.splitting.candidates import Workspace, new_workspace
from treetutor.splitting.categories import branches_on_each_value
from treetutor.splitting.choices import Choices
from treetutor.splitting.histograms import (
    SCRATCH_PAGE,
    count_children,
    is_worth_subtracting,
    kept_totals,
    page_of,
)
from treetutor.splitting.rows import (
    NodeRows,
    StatsBuffers,
    Totals,
    Training,
    has_no_weights,
    new_stats_buffers,
    sum_rows,
)
from treetutor.tree.arrays import NONE, MissingPolicy, Record, TreeArrays


class Grower(NamedTuple):
    """What serves one node after another: the table, the algorithm, and scratch arrays."""

    training: Training
    choices: Choices
    stats_buffers: StatsBuffers
    workspace: Workspace
    routes: Routes
    cells_read: Integers  # one entry: the work since the last checkpoint
    needs_only_bins: bool  # so a node whose histograms were kept can be searched without reading its rows


def new_grower(training: Training, choices: Choices, node_rows: NodeRows) -> Grower:
    n_rows, is_unweighted = len(node_rows.rows), not choices.is_newton and has_no_weights(training, choices)
    workspace = new_workspace(training, choices, n_rows, is_for_tree=True)
    stats_buffers = new_stats_buffers(training, choices, node_rows, is_unweighted)
    routes = new_routes(n_rows, max(2, len(workspace.level_weights)))
    needs_only_bins = choices.has_exact_sums and searches_only_bins(training, choices)
    return Grower(training, choices, stats_buffers, workspace, routes, np.zeros(1, np.int64), needs_only_bins)


def frontier_for(grower: Grower, top: int, node_rows: NodeRows) -> Frontier:
    is_whole = grower.choices.missing_policy != MissingPolicy.FRACTIONS
    return new_frontier(top, node_rows, len(grower.routes.shares), is_whole)


@jitable(pasted=True)
def totals_of(grower: Grower, node: int, node_rows: NodeRows) -> Totals:
    """Add up a node's rows, unless boosting found its totals when it split the parent."""
    histograms = grower.workspace.histograms
    page = page_of(histograms, node) if grower.needs_only_bins else NONE
    # The scratch page holds a node only once it has been searched, with totals that came from its rows.
    if page > SCRATCH_PAGE:
        return kept_totals(histograms.labels[page], len(node_rows.rows), grower.stats_buffers)
    return sum_rows(grower.stats_buffers, grower.training, grower.choices, node_rows)


@jitable(pasted=True)
def can_continue(grower: Grower, builder: TreeBuilder, frontier: Frontier) -> bool:
    """Whether a node is waiting, no buffer is full, and no checkpoint is due."""
    compile_if_slow()
    has_capacity = has_capacity_to_split(builder, grower.training, len(grower.routes.shares))
    return has_capacity and is_ready(frontier) and grower.cells_read[0] < CELLS_BETWEEN_CHECKPOINTS


@jitable(pasted=True)
def split_node(grower: Grower, tree: TreeArrays, frontier: Frontier) -> None:
    """Divide the next node's rows by its test, and put its children in its place in the frontier.

    If the frontier is full, the node stays there, to be split again once the frontier has been repacked.
    """
    training, choices, _, workspace, routes, cells_read, _ = grower
    node, node_rows = tree.nodes[next_node(frontier)], next_rows(frontier)
    cells_read[0] += len(node_rows.rows) * len(training.values) + len(workspace.groups)
    plan_routes(training, tree, node, node_rows, routes)
    start = reserve(frontier, node, routes.starts[node.n_children])
    if start == NONE:
        return
    partition_rows(node_rows, routes, int(node.n_children), frontier.row_buffer, start)
    if node.depth + 1 < choices.max_depth:
        entries = frontier.row_buffer.entries[start * len(node_rows.ordered) :]
        partition_lists(node_rows.ordered, routes, int(node.n_children), entries)
    if is_worth_subtracting(workspace.histograms, node.depth + 1, len(node_rows.rows)):
        build_child_histograms(grower, frontier, node, len(node_rows.rows), start)
    used, test = pop(frontier), tree.tests[node.first_test]
    if branches_on_each_value(choices) and test.first_level != NONE:
        used = add_used(frontier, used, test.attribute)
    for branch in range(node.n_children - 1, -1, -1):
        push(
            frontier,
            node.first_child + branch,
            start + routes.starts[branch],
            count_rows(routes, branch),
            used,
        )


@jitable(pasted=True)
def build_child_histograms(grower: Grower, frontier: Frontier, node: Record, n_rows: int, start: int) -> None:
    """For boosting: find both children's histograms and totals from the rows of the smaller alone."""
    training, choices, stats_buffers, workspace, routes, _, _ = grower
    sizes = count_rows(routes, 0), count_rows(routes, 1)
    # Rows with a missing value stay behind if the two sides are equally large.
    if sizes[0] + sizes[1] == n_rows:
        branch, parent = int(sizes[1] < sizes[0]), next_node(frontier)
        rows = frontier.row_buffer.rows[start + routes.starts[branch] :][: sizes[branch]]
        count_children(training, choices, stats_buffers, rows, branch, parent, node, workspace.histograms)
