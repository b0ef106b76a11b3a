"""A trial of subtree raising: the counts that a branch would have if it took all its parent's rows.

Sending them all down in every trial would take time cubic in the tree's depth. So a trial moves only the rows
that are new to the branch, and takes the branch's own from its nodes' summaries.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.buffers.row_buffer import copy_into
from treetutor.growing.stopping import is_empty
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.ancestors import copy_row, first_rows, new_rows
from treetutor.pruning.pessimistic.majority import mark_subtree, may_have_turned, rows_by_mark
from treetutor.pruning.pessimistic.recounting import rows_of_children
from treetutor.pruning.pessimistic.stand_ins import with_stand_ins_for_children
from treetutor.pruning.pessimistic.summaries import (
    Summaries,
    child_for,
    rows_go_whole,
    weigh_branch,
    with_places,
)
from treetutor.splitting.candidates import clear
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.editing import children_of


class RaisingTrial(NamedTuple):
    """The counts, estimates, `branch_weights` and `ends` as they would be after a raising."""

    tallies: Floats
    estimates: Floats
    branch_weights: Floats
    ends: Integers
    is_stand_in: Flags  # by row
    marks: Integers  # by place; all 0 between uses
    summaries: Summaries


@jitable(allocates=True)
def new_trial(draft: TreeArrays, summaries: Summaries) -> RaisingTrial:
    """A trial with room for all the draft's places, which keeps the summaries made so far."""
    size, n_rows = len(draft.nodes), len(summaries.groups)
    return RaisingTrial(
        np.zeros(draft.tallies.shape),
        np.zeros(size),
        np.zeros((size, summaries.branch_weights.shape[1])),
        np.zeros(n_rows, np.int64),
        np.zeros(n_rows, np.bool_),
        np.zeros(size, np.int64),
        with_places(summaries, size),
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
    moving = moving_rows(training, draft, top, parent_rows, trial)
    whole = first_rows(moving, len(moving.rows) if rows_go_whole(trial.summaries) else 0)
    sent = send_one_by_one(training, draft, estimates, top, whole, trial)
    reached, stack = without_turned_subtrees(draft, sent, parent_rows, trial)
    if not rows_go_whole(trial.summaries):
        stack.append((top, moving))
    send_together(training, choices, draft, estimates, stack, reached, trial)
    return reached


@jitable(allocates=True)
def moving_rows(
    training: Training, draft: TreeArrays, top: int, parent_rows: NodeRows, trial: RaisingTrial
) -> NodeRows:
    """The parent's rows, less those that the summary of `top` covers, and a stand-in for each group."""
    summaries, parent = trial.summaries, int(draft.nodes[top].parent)
    moving, count = new_rows(len(parent_rows.rows), parent_rows), 0
    group_weights = np.zeros(summaries.group_weights.shape[1])
    for position in range(len(parent_rows.rows)):
        row = parent_rows.rows[position]
        child, group = child_for(training, draft, summaries, parent, row), summaries.groups[row]
        trial.is_stand_in[row] = (group != NONE) & ((child == top) | (child == NONE))
        if trial.is_stand_in[row]:
            group_weights[group] += training.weights[row] * parent_rows.fractions[position]
        else:
            copy_row(parent_rows, position, moving, count)
            count += 1 - int(rows_go_whole(summaries) & (child == top))
        if len(summaries.ends):
            trial.ends[row] = summaries.ends[row]
    for group in range(len(group_weights)):
        if group_weights[group] > 0:
            row = moving.rows[count] = summaries.examples[top, group]
            moving.fractions[count] = group_weights[group] / training.weights[row]
            count += 1
    return first_rows(moving, count)


@jitable(allocates=True)
def send_one_by_one(
    training: Training, draft: TreeArrays, estimates: Floats, top: int, moving: NodeRows, trial: RaisingTrial
) -> list[int]:
    """Send rows that go whole down one path, as if no majority turned. Returns the places reached."""
    reached, summaries = [], trial.summaries
    copy_into(trial.tallies[top], draft.tallies[top])
    trial.estimates[top] = estimates[top]
    for row in moving.rows:
        place = top
        while place != NONE:
            if not trial.marks[place]:
                trial.marks[place] = 1
                reached.append(place)
                copy_into(trial.branch_weights[place], summaries.branch_weights[place])
                for child in children_of(draft.nodes[place]):
                    copy_into(trial.tallies[child], draft.tallies[child])
                    trial.estimates[child] = estimates[child]
            trial.tallies[place, int(training.targets[row])] += training.weights[row]
            if len(summaries.ends):
                weigh_branch(training, draft, place, row, trial.branch_weights[place])
                trial.ends[row] = place
            place = child_for(training, draft, summaries, place, row)
    for place in reached:
        trial.marks[place] = 0
    return reached


@jitable(allocates=True)
def without_turned_subtrees(
    draft: TreeArrays, reached: list[int], parent_rows: NodeRows, trial: RaisingTrial
) -> tuple[list[int], list[tuple[int, NodeRows]]]:
    """The places whose counts are right, and the top of each subtree to count afresh, with its rows."""
    right, turned = [], []
    for place in reached:
        if trial.marks[place]:
            continue
        if may_have_turned(trial.summaries.branch_weights[place], trial.branch_weights[place]):
            turned.append((place, parent_rows))
            mark_subtree(draft, place, trial.marks, len(turned))
        else:
            right.append(place)
    if turned:
        rows = rows_by_mark(parent_rows, trial.ends, trial.marks, len(turned))
        for index in range(len(turned)):
            turned[index] = turned[index][0], rows[index]
            mark_subtree(draft, turned[index][0], trial.marks, 0)
    return right, turned


@jitable(pasted=True)
def send_together(
    training: Training,
    choices: Choices,
    draft: TreeArrays,
    estimates: Floats,
    stack: list[tuple[int, NodeRows]],
    reached: list[int],
    trial: RaisingTrial,
) -> None:
    """Count each stacked place's rows down from it node by node, and add the places to `reached`."""
    while stack:
        place, node_rows = stack.pop()
        tally, is_as_before = trial.tallies[place], True
        clear(tally)
        for position in range(len(node_rows.rows)):
            row = node_rows.rows[position]
            tally[int(training.targets[row])] += training.weights[row] * node_rows.fractions[position]
            is_as_before &= trial.is_stand_in[row] & (trial.summaries.groups[row] < training.n_slots)
        if is_empty(choices, total_of(tally), False):
            clear(tally)
            trial.estimates[place] = 0.0
        elif is_as_before:
            trial.estimates[place] = estimates[place]
        else:
            reached.append(place)
            if draft.nodes[place].n_children:
                node_rows = with_stand_ins_for_children(
                    training, draft, trial.summaries, trial.is_stand_in, place, node_rows
                )
                children = rows_of_children(training, draft, place, node_rows)
                for branch in range(len(children)):
                    stack.append((int(draft.nodes[place].first_child) + branch, children[branch]))


@jitable
def total_of(tally: Floats) -> float:
    total = 0.0
    for amount in tally:
        total += amount
    return total
