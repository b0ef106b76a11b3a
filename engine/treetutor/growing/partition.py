"""Handing a node's rows to its children, with every sorted list still in order."""

import numpy as np

from treetutor.compiling import jitable, jitable_in_place, unsigned
from treetutor.data.presorting import moved_to, position_of
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.halving import halve
from treetutor.splitting.candidates import clear
from treetutor.splitting.rows import NodeRows, Training
from treetutor.splitting.thresholds import count_known
from treetutor.tree.arrays import NONE, Gaps, Record, TreeArrays
from treetutor.tree.routing import branch_at_node, branch_by_test

EVERY_BRANCH = -2
# A pass for each branch needs no jumps, and beats one pass that scatters to all while branches are few.
_MOST_BRANCHES_TO_SIFT = 4


@jitable
def root_rows(training: Training) -> NodeRows:
    """Every row that has any weight."""
    n_rows = len(training.weights)
    rows, branches = np.empty(n_rows, np.int32), np.zeros(n_rows, np.int32)
    all_count = True
    for row in range(n_rows):
        rows[row] = row
        if training.weights[row] <= 0:
            branches[row], all_count = NONE, False
    is_out = np.ones(len(training.values), np.bool_)
    for attribute in training.preference:
        is_out[attribute] = False
    everything = NodeRows(rows, np.ones(n_rows), training.ordered, is_out)
    if all_count:
        return everything
    return distribute(everything, branches, np.ones(1), everything.used, len(everything.ordered))[0]


@jitable
def partition(
    training: Training, tree: TreeArrays, node: Record, at: NodeRows, uses_up: bool, keeps_order: bool
) -> list[NodeRows]:
    """`uses_up` bars the tested attribute further down. Children that will not be searched need no order."""
    branches, n_lists = np.empty(len(at.rows), np.int32), len(at.ordered) if keeps_order else 0
    n_unknown = ask_split(training, tree, node, at, branches)
    if n_unknown == 0 and node.n_children == 2 and tree.gaps == Gaps.SURROGATES:
        return halve(at, branches, n_lists)
    shares = np.zeros(node.n_children)
    assign_unknown(training, tree, node, at, branches, shares)
    used = at.used
    attribute = tree.tests[node.first_test].attribute
    if uses_up and training.order_index[attribute] == NONE:
        used = used.copy()
        used[attribute] = True
    return distribute(at, branches, shares, used, n_lists)


@jitable_in_place
def ask_split(training: Training, tree: TreeArrays, node: Record, at: NodeRows, branches: Integers) -> int:
    """Fill in each row's branch, or NONE. Returns how many rows have none."""
    test = tree.tests[node.first_test]
    column, n_unknown = training.values[test.attribute], 0
    if test.first_level == NONE and len(at.ordered):
        return ask_in_order(
            tree, test, column, at, at.ordered[training.order_index[test.attribute]], branches
        )
    for position in range(len(at.rows)):
        branch = branches[position] = branch_by_test(tree, test, column[unsigned(int(at.rows[position]))])
        n_unknown += int(branch == NONE)
    return n_unknown


@jitable_in_place
def ask_in_order(
    tree: TreeArrays, test: Record, column: Floats, at: NodeRows, entries: Integers, branches: Integers
) -> int:
    """The answer changes at one place in a sorted list, so only a few values need be fetched."""
    n_low, end = 0, count_known(entries)
    n_known = end
    while n_low < end:
        middle = (n_low + end) // 2
        if branch_by_test(tree, test, column[at.rows[position_of(entries[middle])]]) == test.low_branch:
            n_low = middle + 1
        else:
            end = middle
    for place in range(len(entries)):
        branch = test.low_branch ^ int(place >= n_low)
        branches[position_of(entries[place])] = branch if place < n_known else NONE
    return len(entries) - n_known


@jitable_in_place
def assign_unknown(
    training: Training, tree: TreeArrays, node: Record, at: NodeRows, branches: Integers, shares: Floats
) -> None:
    """Fill in each branch's share of the rows that know the tested value, then place the others."""
    known_weight = 0.0
    for position in range(len(at.rows)):
        if branches[position] != NONE:
            weight = training.weights[at.rows[position]] * at.fractions[position]
            shares[branches[position]] += weight
            known_weight += weight
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / known_weight if known_weight > 0 else 0.0
    if training.second_class_worth != 1 and known_weight > 0:
        share_without_costs(training, at, branches, shares)

    for position in range(len(at.rows)):
        if branches[position] == NONE and tree.gaps == Gaps.FRACTIONS:
            branches[position] = EVERY_BRANCH
        elif branches[position] == NONE:
            branches[position] = branch_at_node(tree, node, training.values, at.rows[position])
            if branches[position] == NONE and shares[0] != shares[1]:
                branches[position] = int(shares[1] > shares[0])


@jitable_in_place
def share_without_costs(training: Training, at: NodeRows, branches: Integers, shares: Floats) -> None:
    """How likely a value is does not depend on what its rows' mistakes would cost."""
    clear(shares)
    known_weight = 0.0
    for position in range(len(at.rows)):
        row = at.rows[position]
        if branches[position] != NONE:
            worth = training.second_class_worth if training.targets[row] else 1.0
            weight = training.weights[row] * at.fractions[position] / worth
            shares[branches[position]] += weight
            known_weight += weight
    for branch in range(len(shares)):
        shares[branch] /= known_weight


@jitable
def distribute(at: NodeRows, branches: Integers, shares: Floats, used: Flags, n_lists: int) -> list[NodeRows]:
    """A row whose branch is NONE stays behind. A row for EVERY_BRANCH is divided by `shares`."""
    n_branches = len(shares)
    new_positions, starts = np.empty(len(branches), np.int32), np.zeros(n_branches + 1, np.int64)
    cursors = np.empty(n_branches, np.int64)
    number_rows(branches, shares, new_positions, starts, cursors)
    total = starts[n_branches]
    rows, fractions = np.empty(total, np.int32), np.empty(total)
    place_rows(at, branches, shares, new_positions, starts, rows, fractions)

    # Each child owns its arrays, so a small one that waits its turn keeps no large buffer alive.
    children = []
    for branch in range(n_branches):
        start, end = starts[branch], starts[branch + 1]
        ordered = np.empty((n_lists, end - start), np.int64)
        children.append(NodeRows(rows[start:end].copy(), fractions[start:end].copy(), ordered, used))

    if n_branches <= _MOST_BRANCHES_TO_SIFT:
        destinations = np.empty(len(branches), np.int32)
        for branch in range(n_branches if n_lists else 0):
            sift(at.ordered, branches, branch, new_positions, destinations, children[branch].ordered)
    else:
        regrouped = np.empty(total, np.int64)
        for index in range(n_lists):
            regroup(at.ordered[index], branches, new_positions, starts, cursors, regrouped)
            for branch in range(n_branches):
                copy_into(children[branch].ordered[index], regrouped[starts[branch] :])
    return children


@jitable_in_place
def number_rows(
    branches: Integers, shares: Floats, new_positions: Integers, starts: Integers, counts: Integers
) -> None:
    """Divided rows come first in each child, so that each has the same position in all of them."""
    n_divided = 0
    for position in range(len(branches)):
        if branches[position] == EVERY_BRANCH:
            new_positions[position] = n_divided
            n_divided += 1
    for branch in range(len(shares)):
        counts[branch] = n_divided if shares[branch] > 0 else 0
    for position in range(len(branches)):
        if branches[position] >= 0:
            new_positions[position] = counts[branches[position]]
            counts[branches[position]] += 1
    for branch in range(len(shares)):
        starts[branch + 1] = starts[branch] + counts[branch]


@jitable_in_place
def place_rows(
    at: NodeRows,
    branches: Integers,
    shares: Floats,
    new_positions: Integers,
    starts: Integers,
    rows: Integers,
    fractions: Floats,
) -> None:
    for position in range(len(branches)):
        if branches[position] >= 0:
            place = starts[branches[position]] + new_positions[position]
            rows[place], fractions[place] = at.rows[position], at.fractions[position]
        elif branches[position] == EVERY_BRANCH:
            for branch in range(len(shares)):
                if shares[branch] > 0:
                    place = starts[branch] + new_positions[position]
                    rows[place], fractions[place] = at.rows[position], at.fractions[position] * shares[branch]


@jitable_in_place
def sift(
    ordered: Integers,
    branches: Integers,
    branch: int,
    new_positions: Integers,
    destinations: Integers,
    kept: Integers,
) -> None:
    """Fill one branch's sorted lists. Each entry is written, and overwritten if it is another's."""
    for position in range(len(branches)):
        belongs = (branches[position] == branch) | (branches[position] == EVERY_BRANCH)
        destinations[position] = new_positions[position] if belongs else NONE
    for index in range(len(kept)):
        entries, target, n_kept = ordered[index], kept[index], 0
        for place in range(len(entries)):
            if n_kept == len(target):
                break
            destination = int(destinations[position_of(entries[place])])
            target[n_kept] = moved_to(entries[place], destination)
            n_kept += int(destination != NONE)


@jitable_in_place
def regroup(
    entries: Integers,
    branches: Integers,
    new_positions: Integers,
    starts: Integers,
    cursors: Integers,
    regrouped: Integers,
) -> None:
    """Write one sorted list out branch after branch."""
    for branch in range(len(cursors)):
        cursors[branch] = starts[branch]
    for index in range(len(entries)):
        position = position_of(entries[index])
        own_branch = branches[position]
        entry = moved_to(entries[index], int(new_positions[position]))
        if own_branch >= 0:
            regrouped[cursors[own_branch]] = entry
            cursors[own_branch] += 1
        elif own_branch == EVERY_BRANCH:
            for branch in range(len(cursors)):
                if starts[branch + 1] > starts[branch]:
                    regrouped[cursors[branch]] = entry
                    cursors[branch] += 1


@jitable_in_place
def copy_into(target: Integers, source: Integers) -> None:
    for index in range(len(target)):
        target[index] = source[index]
