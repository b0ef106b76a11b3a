"""Which branch C5.0 would raise into its parent's place, and the errors that it would then make."""

from typing import NamedTuple

import numpy as np

from treetutor.c50.pruning.estimates import ErrorEstimator, estimate_branches, estimate_leaf
from treetutor.data.schema import Flags, Floats
from treetutor.growing.buffers.row_buffer import copy_into
from treetutor.growing.stopping import is_empty
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.recounting import rows_of_children
from treetutor.splitting.candidates import clear
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.editing import children_of
from treetutor.tree.routing import branch_at_node

LEAST_SHARE_TO_RAISE = 0.1
_ROUNDING = 1e-9


class RaisingEstimate(NamedTuple):
    """Each place's counts and estimate as they would be after a raising."""

    tallies: Floats
    estimates: Floats
    is_reached: Flags


@jitable(allocates=True)
def new_raising_estimate(draft: TreeArrays) -> RaisingEstimate:
    return RaisingEstimate(
        np.zeros(draft.tallies.shape), np.zeros(len(draft.nodes)), np.zeros(len(draft.nodes), np.bool_)
    )


@jitable
def branch_to_raise(draft: TreeArrays, place: int) -> int:
    """The first of the heaviest children that have a split, unless it cuts the same number again."""
    node = draft.nodes[place]
    test = draft.tests[node.first_test]
    best, weight_to_beat = NONE, LEAST_SHARE_TO_RAISE * node.weight - _ROUNDING
    for index in children_of(node):
        child = draft.nodes[index]
        is_heavier = child.n_children > 0 and child.weight > weight_to_beat
        if is_heavier and (
            test.first_level != NONE or draft.tests[child.first_test].attribute != test.attribute
        ):
            best, weight_to_beat = index, child.weight + _ROUNDING
    return best


@jitable(allocates=True)
def try_all_rows(
    training: Training, choices: Choices, draft: TreeArrays, top: int, rows: NodeRows, trial: RaisingEstimate
) -> list[int]:
    """Count these rows into the subtree at `top`. Returns the places reached, each before its children."""
    reached, stack = [top], [(top, rows)]
    while stack:
        place, node_rows = stack.pop()
        tally, weight = trial.tallies[place], 0.0
        clear(tally)
        for position in range(len(node_rows.rows)):
            amount = training.weights[node_rows.rows[position]] * node_rows.fractions[position]
            tally[int(training.targets[node_rows.rows[position]])] += amount
            weight += amount
        if is_empty(choices, weight, False):
            clear(tally)
        elif draft.nodes[place].n_children:
            for branch, child_rows in enumerate(rows_of_children(training, draft, place, node_rows)):
                reached.append(int(draft.nodes[place].first_child) + branch)
                stack.append((reached[-1], child_rows))
    return reached


@jitable(allocates=True)
def try_siblings_rows(
    training: Training,
    draft: TreeArrays,
    estimates: Floats,
    parent: int,
    top: int,
    node_rows: NodeRows,
    trial: RaisingEstimate,
) -> list[int]:
    """`try_all_rows` for whole rows, and quicker: the branch's own stay, and only the rest move."""
    reached = [top]
    copy_into(trial.tallies[top], draft.tallies[top])
    for row in node_rows.rows:
        if child_for(training, draft, parent, row) == top:
            continue
        place, slot = top, int(training.targets[row])
        trial.tallies[top, slot] += training.weights[row]
        while draft.nodes[place].n_children:
            if not trial.is_reached[place]:
                trial.is_reached[place] = True
                reached.append(place)
                for child in children_of(draft.nodes[place]):
                    copy_into(trial.tallies[child], draft.tallies[child])
                    trial.estimates[child] = estimates[child]
            place = child_for(training, draft, place, row)
            trial.tallies[place, slot] += training.weights[row]
        if not trial.is_reached[place]:
            trial.is_reached[place] = True
            reached.append(place)
    if len(reached) == 1:
        trial.estimates[top] = estimates[top]
    return reached[1:]


@jitable
def child_for(training: Training, draft: TreeArrays, place: int, row: int) -> int:
    node = draft.nodes[place]
    return int(node.first_child) + branch_at_node(draft, node, training.values, row)


@jitable(allocates=True)
def estimate_raising(
    estimator: ErrorEstimator, draft: TreeArrays, reached: list[int], trial: RaisingEstimate
) -> None:
    for index in range(len(reached) - 1, -1, -1):
        place = reached[index]
        trial.is_reached[place] = False
        if draft.nodes[place].n_children:
            node = draft.nodes[place]
            trial.estimates[place] = estimate_branches(estimator, node, trial.tallies, trial.estimates)
        else:
            trial.estimates[place] = estimate_leaf(estimator, trial.tallies[place])
