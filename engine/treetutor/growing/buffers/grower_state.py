"""The grower's scratch arrays, when its loop must pause, and how a split node leaves the frontier."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Integers
from treetutor.growing.buffers.frontier import (
    Frontier,
    add_used,
    is_ready,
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
    partition_rows,
    rows_in_buffer,
)
from treetutor.growing.buffers.tree_builder import TreeBuilder, has_capacity_to_split
from treetutor.growing.partition import plan_routes
from treetutor.jit.cancelling import CELLS_BETWEEN_CHECKPOINTS
from treetutor.jit.compiling import compile_if_slow, jitable
from treetutor.splitting.candidates import Workspace, new_workspace
from treetutor.splitting.categories import branches_on_each_value
from treetutor.splitting.choices import Choices
from treetutor.splitting.histograms import count_children, is_worth_subtracting
from treetutor.splitting.rows import (
    NodeRows,
    StatsBuffers,
    Training,
    has_no_weights,
    new_stats_buffers,
    node_stats_in,
)
from treetutor.tree.arrays import NONE, Record, TreeArrays


class Grower(NamedTuple):
    """What serves one node after another: the table, the algorithm, and scratch arrays."""

    training: Training
    choices: Choices
    stats_buffers: StatsBuffers
    workspace: Workspace
    routes: Routes
    cells_read: Integers  # one entry: the work since the last checkpoint


def new_grower(training: Training, choices: Choices, node_rows: NodeRows) -> Grower:
    n_rows, is_unweighted = len(node_rows.rows), has_no_weights(training, choices)
    # For an empty bin to show, weights must subtract exactly. Counts do, and Hessians are rounded to.
    workspace = new_workspace(training, choices, n_rows, is_unweighted or choices.is_newton)
    stats_buffers = new_stats_buffers(training, choices, node_rows, is_unweighted)
    routes = new_routes(n_rows, max(2, len(workspace.level_weights)))
    return Grower(training, choices, stats_buffers, workspace, routes, np.zeros(1, np.int64))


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
    training, choices, _, workspace, routes, cells_read = grower
    node, node_rows = tree.nodes[next_node(frontier)], next_rows(frontier)
    cells_read[0] += len(node_rows.rows) * len(training.values) + len(workspace.groups)
    plan_routes(training, tree, node, node_rows, routes)
    start = reserve(frontier, node, routes.starts[node.n_children])
    if start == NONE:
        return
    n_lists = len(node_rows.ordered) if node.depth + 1 < choices.max_depth else 0
    partition_rows(node_rows, routes, int(node.n_children), n_lists, frontier.row_buffer, start)
    if is_worth_subtracting(workspace.histograms, node.depth + 1, len(node_rows.rows)):
        build_child_histograms(grower, frontier, node, node_rows, start)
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


@jitable(inline=False)
def build_child_histograms(
    grower: Grower, frontier: Frontier, node: Record, node_rows: NodeRows, start: int
) -> None:
    """For boosting: make both children's histograms from the rows of the smaller alone."""
    training, choices, stats_buffers, workspace, routes, _ = grower
    sizes = count_rows(routes, 0), count_rows(routes, 1)
    # Rows with a missing value stay behind if the two sides are equally large.
    if sizes[0] + sizes[1] == len(node_rows.rows):
        branch = int(sizes[1] < sizes[0])
        start += routes.starts[branch]
        smaller = rows_in_buffer(frontier.row_buffer, start, sizes[branch], 0, node_rows.used)
        stats = node_stats_in(stats_buffers, training, choices, smaller)
        count_children(training, stats, branch, next_node(frontier), node, workspace.histograms)
