"""A trial of subtree raising: the counts that a branch would have if it took all its parent's rows.

A complete row goes whole down one path, whatever the other rows do. So the branch's own complete rows stay
where they are, and a trial moves only the rest. Moving them all would take time cubic in the tree's depth.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Floats
from treetutor.growing.buffers.row_buffer import copy_into
from treetutor.growing.stopping import is_empty
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.ancestors import copy_row, new_rows
from treetutor.pruning.pessimistic.complete_rows import (
    CompleteRows,
    all_are_complete,
    with_places,
)
from treetutor.pruning.pessimistic.recounting import rows_of_children
from treetutor.splitting.candidates import clear
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.editing import children_of
from treetutor.tree.routing import branch_at_node


class RaisingTrial(NamedTuple):
    """Each place's counts and estimate as they would be after a raising."""

    tallies: Floats
    estimates: Floats
    is_reached: Flags
    complete: CompleteRows


@jitable(allocates=True)
def new_trial(draft: TreeArrays, complete: CompleteRows) -> RaisingTrial:
    """A trial with room for all the draft's places, which keeps what is known of the complete rows."""
    size = len(draft.nodes)
    return RaisingTrial(
        np.zeros(draft.tallies.shape), np.zeros(size), np.zeros(size, np.bool_), with_places(complete, size)
    )


@jitable(allocates=True)
def try_raising(
    training: Training,
    choices: Choices,
    draft: TreeArrays,
    estimates: Floats,
    top: int,
    parent_rows: NodeRows,
    trial: RaisingTrial,
) -> list[int]:
    """Count its parent's rows into the subtree at `top`.

    Returns the places to estimate again, each before its children. Their other children keep their estimates.
    """
    copy_into(trial.tallies[top], draft.tallies[top])
    trial.estimates[top] = estimates[top]
    moving = moving_rows(training, draft, top, parent_rows, trial.complete)
    if all_are_complete(trial.complete):
        return send_one_by_one(training, draft, estimates, top, moving, trial)
    return send_together(training, choices, draft, estimates, top, moving, trial)


@jitable(allocates=True)
def moving_rows(
    training: Training, draft: TreeArrays, top: int, parent_rows: NodeRows, complete: CompleteRows
) -> NodeRows:
    """The parent's rows, less the complete ones that `top` has already."""
    moving, count = new_rows(len(parent_rows.rows), parent_rows), 0
    for position in range(len(parent_rows.rows)):
        row = parent_rows.rows[position]
        stays = child_for(training, draft, draft.nodes[top].parent, row) == top
        copy_row(parent_rows, position, moving, count)
        count += 1 - int(stays & (all_are_complete(complete) or complete.is_complete[row]))
    return first_rows(moving, count)


@jitable(allocates=True)
def first_rows(node_rows: NodeRows, count: int) -> NodeRows:
    return NodeRows(node_rows.rows[:count], node_rows.fractions[:count], node_rows.ordered, node_rows.used)


@jitable
def child_for(training: Training, draft: TreeArrays, place: int, row: int) -> int:
    node = draft.nodes[place]
    return int(node.first_child) + branch_at_node(draft, node, training.values, row)


@jitable(allocates=True)
def send_one_by_one(
    training: Training, draft: TreeArrays, estimates: Floats, top: int, moving: NodeRows, trial: RaisingTrial
) -> list[int]:
    """`try_raising` where every row is complete, which needs no shares and no arrays."""
    reached = []
    for row in moving.rows:
        place = top
        while True:
            trial.tallies[place, int(training.targets[row])] += training.weights[row]
            if not trial.is_reached[place]:
                trial.is_reached[place] = True
                reached.append(place)
                for child in children_of(draft.nodes[place]):
                    copy_into(trial.tallies[child], draft.tallies[child])
                    trial.estimates[child] = estimates[child]
            if not draft.nodes[place].n_children:
                break
            place = child_for(training, draft, place, row)
    for place in reached:
        trial.is_reached[place] = False
    return reached


@jitable(allocates=True)
def send_together(
    training: Training,
    choices: Choices,
    draft: TreeArrays,
    estimates: Floats,
    top: int,
    moving: NodeRows,
    trial: RaisingTrial,
) -> list[int]:
    """`try_raising` node by node, since where an incomplete row goes depends on all the others."""
    reached, stack, complete = [], [(top, moving)], trial.complete
    while stack:
        place, node_rows = stack.pop()
        tally = trial.tallies[place]
        copy_into(tally, complete.tallies[place])
        for position in range(len(node_rows.rows)):
            row = node_rows.rows[position]
            tally[int(training.targets[row])] += training.weights[row] * node_rows.fractions[position]
        if not len(node_rows.rows) and not complete.n_others[place]:
            trial.estimates[place] = estimates[place]
        elif is_empty(choices, total_of(tally), False):
            clear(tally)
            trial.estimates[place] = 0.0
        else:
            reached.append(place)
            if draft.nodes[place].n_children:
                everything = with_stand_ins(training, draft, complete, place, node_rows)
                for branch, child_rows in enumerate(rows_of_children(training, draft, place, everything)):
                    child, count = int(draft.nodes[place].first_child) + branch, len(child_rows.rows)
                    for weight in complete.tallies[child]:
                        count -= int(weight > 0)
                    stack.append((child, first_rows(child_rows, count)))
    return reached


@jitable(allocates=True)
def with_stand_ins(
    training: Training, draft: TreeArrays, complete: CompleteRows, place: int, moving: NodeRows
) -> NodeRows:
    """The moving rows, then for each child and class one row with the weight of all that stay there."""
    count = len(moving.rows)
    everything = new_rows(count + draft.nodes[place].n_children * training.n_slots, moving)
    for position in range(count):
        copy_row(moving, position, everything, position)
    for child in children_of(draft.nodes[place]):
        for slot in range(training.n_slots):
            if complete.tallies[child, slot] > 0:
                row = everything.rows[count] = complete.examples[child, slot]
                everything.fractions[count] = complete.tallies[child, slot] / training.weights[row]
                count += 1
    return first_rows(everything, count)


@jitable
def total_of(tally: Floats) -> float:
    total = 0.0
    for amount in tally:
        total += amount
    return total
