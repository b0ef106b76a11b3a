"""Which of a node's children each of its rows goes to."""

import numpy as np

from treetutor.data.binning import CODES_IN_A_WORD, code_in
from treetutor.data.presorting import position_of
from treetutor.data.schema import Floats, Integers
from treetutor.growing.buffers.row_buffer import (
    EVERY_BRANCH,
    Routes,
    count_rows,
    filter_lists,
    new_routes,
    new_row_buffer,
    number_rows,
    number_two_way,
    partition_lists,
    partition_rows,
    rows_in_buffer,
)
from treetutor.jit.compiling import jitable, job_of, unsigned
from treetutor.splitting.candidates import clear
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.rows import NodeRows, Training
from treetutor.splitting.thresholds import count_known
from treetutor.tree.arrays import NONE, MissingPolicy, Record, TreeArrays
from treetutor.tree.routing import branch_at_node, branch_by_test, branch_by_threshold

_ROWS_PER_CELL = 10


def rows_at_root(training: Training, choices: Choices) -> NodeRows:
    """The root's rows: all that have any weight. Only surrogates need the lists of counted attributes."""
    rows, n_rows = (training.weights > 0).nonzero()[0].astype(np.int32), len(training.weights)
    ordered = training.ordered[: training.n_listed if choices.surrogates == Surrogates.NEVER else None]
    if len(rows) < n_rows:
        kept = np.empty(len(ordered) * len(rows) + 1, np.int64)
        if len(ordered):
            destinations = np.full(n_rows, NONE, np.int32)
            destinations[rows] = np.arange(len(rows), dtype=np.int32)
            with job_of(ordered.size // _ROWS_PER_CELL):
                filter_lists(ordered, destinations, kept)
        ordered = kept[:-1].reshape(len(ordered), len(rows))
    is_out = np.ones(len(training.values), np.bool_)
    is_out[training.preference] = False
    return NodeRows(rows, np.ones(len(rows)), ordered, is_out)


def partition_in_order(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, marks_used: bool
) -> list[NodeRows]:
    """Each child's rows with their sorted lists. `marks_used` bars a tested category further down."""
    n_children, n_lists, used = int(node.n_children), len(node_rows.ordered), node_rows.used
    routes, test = new_routes(len(node_rows.rows), n_children), tree.tests[node.first_test]
    plan_routes(training, tree, node, node_rows, routes)
    if marks_used and test.first_level != NONE:
        used = used.copy()
        used[test.attribute] = True
    row_buffer = new_row_buffer(routes.starts[n_children], n_lists, node_rows, False)
    partition_rows(node_rows, routes, n_children, row_buffer, 0)
    partition_lists(node_rows.ordered, routes, n_children, row_buffer.entries)
    return [
        rows_in_buffer(row_buffer, routes.starts[branch], count_rows(routes, branch), n_lists, used)
        for branch in range(n_children)
    ]


@jitable(pasted=True)
def partition(training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows) -> list[NodeRows]:
    """Each child's rows, without sorted lists."""
    routes, test = new_routes(len(node_rows.rows), node.n_children), tree.tests[node.first_test]
    branches_by_value(tree, test, training.values[test.attribute], node_rows, routes.branches)
    complete_routes(training, tree, node, node_rows, routes)
    return children_by(routes, node_rows, int(node.n_children))


@jitable(allocates=True)
def children_by(routes: Routes, node_rows: NodeRows, n_branches: int) -> list[NodeRows]:
    row_buffer = new_row_buffer(routes.starts[n_branches], 0, node_rows, False)
    partition_rows(node_rows, routes, n_branches, row_buffer, 0)
    children = []
    for branch in range(n_branches):
        start, n_rows = routes.starts[branch], count_rows(routes, branch)
        children.append(rows_in_buffer(row_buffer, start, n_rows, 0, node_rows.used))
    return children


@jitable(pasted=True)
def plan_routes(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, routes: Routes
) -> None:
    """Fill in `routes`: each row's branch, and the size of each child."""
    find_branches(training, tree, node, node_rows, routes.branches[: len(node_rows.rows)])
    complete_routes(training, tree, node, node_rows, routes)


@jitable
def complete_routes(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, routes: Routes
) -> None:
    """Given the branches that the test finds, route the rows that it does not, and size the children."""
    branches = routes.branches[: len(node_rows.rows)]
    if node.n_children == 2 and number_two_way(routes, len(node_rows.rows)):
        return
    if tree.missing_policy == MissingPolicy.DEFAULT_BRANCH:
        send_to_default_branch(branches, int(tree.tests[node.first_test].larger_branch))
    else:
        route_missing(training, tree, node, node_rows, branches, routes.shares[: node.n_children])
    is_two_way = tree.missing_policy != MissingPolicy.FRACTIONS and node.n_children == 2
    if not (is_two_way and number_two_way(routes, len(node_rows.rows))):
        number_rows(routes, len(node_rows.rows), int(node.n_children))


@jitable
def find_branches(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, branches: Integers
) -> None:
    """Fill in each row's branch, or NONE."""
    test = tree.tests[node.first_test]
    column, first_high = training.values[test.attribute], first_bin_above(training, test)
    index = training.order_index[test.attribute]
    counted = index - training.n_listed  # its place among the attributes that are counted by value
    if 0 <= index < len(node_rows.ordered):
        branches_by_order(tree, test, column, node_rows, node_rows.ordered[index], branches)
    elif 0 <= counted < len(training.ranks):
        ranks, values = training.ranks[counted], training.distinct[counted]
        branches_by_rank(tree, test, ranks, values, node_rows.rows, branches)
    elif first_high != NONE:
        branches_by_bin(training, int(test.attribute), first_high, node_rows, branches)
    else:
        branches_by_value(tree, test, column, node_rows, branches)


@jitable(hot=True)
def branches_by_value(
    tree: TreeArrays, test: Record, column: Floats, node_rows: NodeRows, branches: Integers
) -> None:
    """`find_branches` by testing each row's value."""
    if test.first_level == NONE and not tree.strict:
        threshold, low_branch = test.threshold, int(test.low_branch)
        for position in range(len(node_rows.rows)):
            value = column[unsigned(int(node_rows.rows[position]))]
            branches[position] = branch_by_threshold(threshold, False, low_branch, value)
    else:
        for position in range(len(node_rows.rows)):
            branches[position] = branch_by_test(tree, test, column[unsigned(int(node_rows.rows[position]))])


@jitable(hot=True)
def branches_by_order(
    tree: TreeArrays, test: Record, column: Floats, node_rows: NodeRows, entries: Integers, branches: Integers
) -> None:
    """`find_branches` by binary search in a sorted list, where the branch changes at only one place."""
    n_low, end = 0, count_known(entries)
    n_known = end
    while n_low < end:
        middle = (n_low + end) // 2
        value = column[node_rows.rows[position_of(entries[middle])]]
        if branch_by_test(tree, test, value) == test.low_branch:
            n_low = middle + 1
        else:
            end = middle
    for place in range(len(entries)):
        branch = test.low_branch ^ int(place >= n_low)
        branches[position_of(entries[place])] = branch if place < n_known else NONE


@jitable(hot=True)
def branches_by_rank(
    tree: TreeArrays, test: Record, ranks: Integers, values: Floats, rows: Integers, branches: Integers
) -> None:
    """`find_branches` for a counted attribute, whose ranks are more likely to be in the processor's cache."""
    threshold, low_branch = test.threshold, int(test.low_branch)
    for position in range(len(rows)):
        value = values[ranks[unsigned(int(rows[position]))]]
        branches[position] = branch_by_threshold(threshold, tree.strict, low_branch, value)


@jitable
def first_bin_above(training: Training, test: Record) -> int:
    """The first bin above the node's values on the low side, or NONE if the test divides a bin."""
    for code in range(1, training.bin_edges.shape[2] if test.first_level == NONE else 0):
        edges = training.bin_edges[test.attribute]
        if edges[1, code - 1] <= test.low < edges[0, code]:
            return code
    return NONE


@jitable(hot=True)
def branches_by_bin(
    training: Training, attribute: int, first_high: int, node_rows: NodeRows, branches: Integers
) -> None:
    """`find_branches` from bin codes, which unlike the values are still in the processor's cache."""
    block, member = divmod(attribute, CODES_IN_A_WORD)
    words, missing = training.bin_codes[block], training.bin_edges.shape[2]
    for position in range(len(node_rows.rows)):
        branches[position] = code_in(int(words[unsigned(int(node_rows.rows[position]))]), member)
    for position in range(len(node_rows.rows)):
        branches[position] = NONE if branches[position] == missing else int(branches[position] >= first_high)


@jitable(hot=True)
def send_to_default_branch(branches: Integers, default_branch: int) -> None:
    for position in range(len(branches)):
        branches[position] = default_branch if branches[position] == NONE else branches[position]


@jitable(hot=True)
def route_missing(
    training: Training,
    tree: TreeArrays,
    node: Record,
    node_rows: NodeRows,
    branches: Integers,
    shares: Floats,
) -> None:
    """Fill in each branch's share of the known rows, then route the rows whose value is missing."""
    clear(shares)
    known_weight = first = second = 0.0
    for position in range(len(node_rows.rows)):
        branch = branches[position]
        weight = training.weights[unsigned(int(node_rows.rows[position]))] * node_rows.fractions[position]
        # The first two are added up in registers, and without a jump.
        first, second = first + weight * int(branch == 0), second + weight * int(branch == 1)
        known_weight += weight * int(branch != NONE)
        if len(shares) > 2:
            shares[max(branch, 0)] += weight
    shares[min(1, len(shares) - 1)] = second
    shares[0] = first
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / known_weight if known_weight > 0 else 0.0
    if training.second_class_cost != 1 and known_weight > 0:
        share_without_costs(training, node_rows, branches, shares)

    for position in range(len(node_rows.rows)):
        if branches[position] == NONE and tree.missing_policy == MissingPolicy.FRACTIONS:
            branches[position] = EVERY_BRANCH
        elif branches[position] == NONE:
            if node.n_tests > 1:
                branches[position] = branch_at_node(tree, node, training.values, node_rows.rows[position])
            if branches[position] == NONE and shares[0] != shares[1]:
                branches[position] = int(shares[1] > shares[0])


@jitable
def share_without_costs(training: Training, node_rows: NodeRows, branches: Integers, shares: Floats) -> None:
    """Recompute the shares without cost weights: how likely a value is does not depend on costs."""
    clear(shares)
    known_weight = 0.0
    for position in range(len(node_rows.rows)):
        row = node_rows.rows[position]
        if branches[position] != NONE:
            cost = training.second_class_cost if training.targets[row] else 1.0
            weight = training.weights[row] * node_rows.fractions[position] / cost
            shares[branches[position]] += weight
            known_weight += weight
    for branch in range(len(shares)):
        shares[branch] /= known_weight
