"""Which of a node's children each of its rows goes to."""

import numpy as np

from treetutor.data.binning import CODES_IN_A_WORD, code_in
from treetutor.data.presorting import position_of
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.buffers.row_buffer import (
    EVERY_BRANCH,
    Routes,
    count_rows,
    new_routes,
    new_row_buffer,
    number_halves,
    number_rows,
    partition_rows,
    rows_in_buffer,
)
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import clear
from treetutor.splitting.rows import NodeRows, Training
from treetutor.splitting.thresholds import count_known
from treetutor.tree.arrays import NONE, MissingPolicy, Record, TreeArrays
from treetutor.tree.routing import branch_at_node, branch_by_test, branch_by_threshold


@jitable(allocates=True)
def root_rows(training: Training) -> NodeRows:
    """Every row that has any weight."""
    n_rows = len(training.weights)
    rows, n_counting = np.empty(n_rows, np.int32), 0
    for row in range(n_rows):
        rows[row] = row
        n_counting += int(training.weights[row] > 0)
    is_out = np.ones(len(training.values), np.bool_)
    for attribute in training.preference:
        is_out[attribute] = False
    everything = NodeRows(rows, np.ones(n_rows), training.ordered, is_out)
    if n_counting == n_rows:
        return everything
    routes = new_routes(n_rows, 1)
    for row in range(n_rows):
        routes.branches[row] = 0 if training.weights[row] > 0 else NONE
    routes.shares[0] = 1.0
    number_rows(routes, n_rows, 1)
    return children_by(routes, everything, 1, is_out, len(everything.ordered))[0]


@jitable(allocates=True)
def partition(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, uses_up: bool, keeps_order: bool
) -> list[NodeRows]:
    """`uses_up` bars a tested category further down. Children that will not be searched need no order."""
    routes, used = new_routes(len(node_rows.rows), node.n_children), node_rows.used
    plan_routes(training, tree, node, node_rows, routes)
    if uses_up and tree.tests[node.first_test].first_level != NONE:
        used = used.copy()
        used[tree.tests[node.first_test].attribute] = True
    return children_by(
        routes, node_rows, int(node.n_children), used, len(node_rows.ordered) if keeps_order else 0
    )


@jitable(allocates=True)
def children_by(
    routes: Routes, node_rows: NodeRows, n_branches: int, used: Flags, n_lists: int
) -> list[NodeRows]:
    row_buffer = new_row_buffer(routes.starts[n_branches], n_lists, node_rows, False)
    partition_rows(node_rows, routes, n_branches, n_lists, row_buffer, 0)
    children = []
    for branch in range(n_branches):
        children.append(
            rows_in_buffer(row_buffer, routes.starts[branch], count_rows(routes, branch), n_lists, used)
        )
    return children


@jitable
def plan_routes(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, routes: Routes
) -> None:
    branches = routes.branches[: len(node_rows.rows)]
    ask_split(training, tree, node, node_rows, branches)
    if node.n_children == 2 and number_halves(routes, len(node_rows.rows)):
        return
    assign_unknown(training, tree, node, node_rows, branches, routes.shares[: node.n_children])
    if not (
        tree.missing_policy == MissingPolicy.SURROGATES
        and node.n_children == 2
        and number_halves(routes, len(node_rows.rows))
    ):
        number_rows(routes, len(node_rows.rows), int(node.n_children))


@jitable
def ask_split(
    training: Training, tree: TreeArrays, node: Record, node_rows: NodeRows, branches: Integers
) -> None:
    """Fill in each row's branch, or NONE."""
    test = tree.tests[node.first_test]
    column, first_high = training.values[test.attribute], first_bin_above(training, test)
    if test.first_level == NONE and len(node_rows.ordered):
        ask_in_order(
            tree, test, column, node_rows, node_rows.ordered[training.order_index[test.attribute]], branches
        )
    elif first_high != NONE:
        ask_by_bin(training, int(test.attribute), first_high, node_rows, branches)
    elif test.first_level == NONE and not tree.strict:
        threshold, low_branch = test.threshold, int(test.low_branch)
        for position in range(len(node_rows.rows)):
            value = column[unsigned(int(node_rows.rows[position]))]
            branches[position] = branch_by_threshold(threshold, False, low_branch, value)
    else:
        for position in range(len(node_rows.rows)):
            branches[position] = branch_by_test(tree, test, column[unsigned(int(node_rows.rows[position]))])


@jitable
def ask_in_order(
    tree: TreeArrays, test: Record, column: Floats, node_rows: NodeRows, entries: Integers, branches: Integers
) -> None:
    """The answer changes at one place in a sorted list, so only a few values need be fetched."""
    n_low, end = 0, count_known(entries)
    n_known = end
    while n_low < end:
        middle = (n_low + end) // 2
        if (
            branch_by_test(tree, test, column[node_rows.rows[position_of(entries[middle])]])
            == test.low_branch
        ):
            n_low = middle + 1
        else:
            end = middle
    for place in range(len(entries)):
        branch = test.low_branch ^ int(place >= n_low)
        branches[position_of(entries[place])] = branch if place < n_known else NONE


@jitable
def first_bin_above(training: Training, test: Record) -> int:
    """NONE unless the threshold falls between two bins."""
    for code in range(1, training.bin_edges.shape[2] if test.first_level == NONE else 0):
        ends = training.bin_edges[test.attribute]
        if ends[1, code - 1] <= test.threshold < ends[0, code]:
            return code
    return NONE


@jitable
def ask_by_bin(
    training: Training, attribute: int, first_high: int, node_rows: NodeRows, branches: Integers
) -> None:
    """The codes were read a moment ago, and the values would have to be fetched."""
    block, member = divmod(attribute, CODES_IN_A_WORD)
    words, gap = training.bin_codes[block], training.bin_edges.shape[2]
    for position in range(len(node_rows.rows)):
        branches[position] = code_in(int(words[unsigned(int(node_rows.rows[position]))]), member)
    for position in range(len(node_rows.rows)):
        branches[position] = NONE if branches[position] == gap else int(branches[position] >= first_high)


@jitable
def assign_unknown(
    training: Training,
    tree: TreeArrays,
    node: Record,
    node_rows: NodeRows,
    branches: Integers,
    shares: Floats,
) -> None:
    """Fill in each branch's share of the rows that know the tested value, then place the others."""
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
    if training.second_class_worth != 1 and known_weight > 0:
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
    """How likely a value is does not depend on what its rows' mistakes would cost."""
    clear(shares)
    known_weight = 0.0
    for position in range(len(node_rows.rows)):
        row = node_rows.rows[position]
        if branches[position] != NONE:
            worth = training.second_class_worth if training.targets[row] else 1.0
            weight = training.weights[row] * node_rows.fractions[position] / worth
            shares[branches[position]] += weight
            known_weight += weight
    for branch in range(len(shares)):
        shares[branch] /= known_weight
