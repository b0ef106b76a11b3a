"""C5.0's first pass of pruning. As in C4.5, a node becomes a leaf, stays, or gives way to a branch.

A raised branch that takes on many new rows keeps only its top test, and is grown again below it.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.c50.pruning.estimates import ErrorEstimator, estimate_branches, estimate_leaf
from treetutor.c50.pruning.raising import branch_to_raise, estimate_raising
from treetutor.c50.pruning.regrowing import regrow
from treetutor.data.schema import Floats, Integers
from treetutor.growing.buffers.tree_builder import FILLED, NO_LEAF_RECORD, TreeBuilder, finish, resized
from treetutor.growing.partition import rows_at_root
from treetutor.jit.compiling import Kernel, compile_if_slow, jitable
from treetutor.pruning.pessimistic.ancestors import HeldRows, hold_rows, new_rows, release_rows
from treetutor.pruning.pessimistic.raising import RaisingTrial, new_trial, try_raising
from treetutor.pruning.pessimistic.recounting import (
    StepLog,
    is_cancelled_at,
    log_edit,
    new_step_log,
    recount,
    rows_of_children,
    with_capacity,
)
from treetutor.pruning.pessimistic.summaries import Summaries, summarise
from treetutor.pruning.steps import Outcome, Stage, Steps
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NONE, Record, TreeArrays
from treetutor.tree.decision_rule import majority
from treetutor.tree.editing import make_leaf, take_split

REGROW_BELOW = 0.95
_ROUNDING = 1e-9


class LocalPruner(NamedTuple):
    training: Training
    choices: Choices
    estimator: ErrorEstimator
    raises: bool
    regrows: bool
    collapse_share: float
    summaries: Summaries


class PruningState(NamedTuple):
    """The draft, and what is known about each of its places."""

    builder: TreeBuilder
    estimates: Floats
    is_pruned: Integers
    labels: Integers  # an empty leaf keeps the class that it had, which tidying goes by
    trial: RaisingTrial


def prune_locally(steps: Steps, pruner: LocalPruner) -> Steps:
    draft, filled = steps.draft(), np.zeros(1, FILLED)
    filled[0] = len(draft.nodes), len(draft.tests), len(draft.level_branches), 0
    builder = TreeBuilder(draft, filled, NO_LEAF_RECORD)
    pruner = pruner._replace(training=pruner.training._replace(ordered=pruner.training.ordered[:0]))
    log, last, labels = _prune.sized_for(5 * len(pruner.training.weights))(
        pruner, rows_at_root(pruner.training, pruner.choices), builder, new_step_log(steps.start)
    )
    if len(last.nodes) > steps.start.n_nodes:
        last.nodes[: len(draft.nodes)] = steps.start.nodes
        last.tallies[: len(draft.nodes)] = steps.start.arrays.tallies
        steps = replace(steps, regrown_nodes=replace(steps.start, arrays=last))
    n_decisions, n_edits = log.filled
    steps = replace(steps, labels=labels)
    return steps.then_edit(Stage.METHOD, log.decisions[:n_decisions], log.edits.first(n_edits))


@Kernel
def _prune(
    pruner: LocalPruner, root: NodeRows, given: TreeBuilder, empty: StepLog
) -> tuple[StepLog, TreeArrays, Integers]:
    # Copies, so that a job that gives way can start again.
    builder = TreeBuilder(finish(given), given.filled.copy(), given.leaf_of_row)
    log = StepLog(empty.decisions, empty.edits, empty.filled.copy())
    state = resized_state(
        builder, np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int64), pruner.summaries
    )
    label_new_nodes(state, 0)
    stack = [(0, root, False, pruner.regrows)]
    no_rows = new_rows(0, root)
    ancestors = [HeldRows(no_rows, no_rows.rows, 0)]
    while stack:
        compile_if_slow()
        place, node_rows, has_pruned_children, may_regrow = stack.pop()
        if has_pruned_children:
            node_rows = release_rows(ancestors)
        else:
            summarise(pruner.training, state.builder.tree, state.trial.summaries, place, node_rows)
        draft = state.builder.tree
        node = draft.nodes[place]
        if not node.n_children:
            mark_pruned(state, place, estimate_leaf(pruner.estimator, draft.tallies[place]))
        elif not has_pruned_children:
            stack.append((place, no_rows, True, may_regrow))
            hold_rows(ancestors, node_rows)
            children = rows_of_children(pruner.training, draft, place, node_rows)
            for branch in range(len(children) - 1, -1, -1):
                if not state.is_pruned[node.first_child + branch]:
                    stack.append((int(node.first_child) + branch, children[branch], False, may_regrow))
        elif is_cancelled_at(node_rows):
            break
        else:
            log = with_capacity(log, len(draft.nodes))
            decision = log.decisions[log.filled[0]]
            heaviest = choose_outcome(pruner, state, place, node_rows, may_regrow, decision)
            if decision.outcome == Outcome.REGROWN.value:
                state, edited = raise_and_regrow(pruner, state, place, heaviest, node_rows)
            else:
                edited = apply_decision(pruner, state, place, heaviest, node_rows, decision)
            log = with_capacity(log, len(edited))
            log.filled[0] += 1
            for changed in edited:
                log_edit(log, state.builder.tree, changed)
            if not state.is_pruned[place]:
                stack.append((place, node_rows, False, False))
    return log, finish(state.builder), state.labels


@jitable(pasted=True)
def choose_outcome(
    pruner: LocalPruner,
    state: PruningState,
    place: int,
    node_rows: NodeRows,
    may_regrow: bool,
    decision: Record,
) -> int:
    """Fill in the decision. Returns the place of the branch that could be raised, or NONE."""
    draft, estimator = state.builder.tree, pruner.estimator
    node, heaviest = draft.nodes[place], branch_to_raise(draft, place) if pruner.raises else NONE
    decision.place, decision.node = place, node.origin
    decision.as_leaf = estimate_leaf(estimator, draft.tallies[place])
    decision.as_subtree = estimate_branches(estimator, node, draft.tallies, state.estimates)
    decision.heaviest, decision.as_raised = NONE, math.inf
    if heaviest != NONE:
        training, trial = pruner.training, state.trial
        reached = try_raising(training, pruner.choices, draft, state.estimates, heaviest, node_rows, trial)
        estimate_raising(estimator, draft, reached, trial)
        decision.heaviest, decision.as_raised = draft.nodes[heaviest].origin, trial.estimates[heaviest]

    slack = estimator.pessimism.slack + _ROUNDING
    if decision.as_leaf <= min(decision.as_subtree, decision.as_raised) + slack:
        decision.outcome = Outcome.CUT.value
    elif decision.as_raised <= decision.as_subtree + slack:
        takes_on_many = draft.nodes[heaviest].weight < REGROW_BELOW * node.weight - _ROUNDING
        decision.outcome = (Outcome.REGROWN if may_regrow and takes_on_many else Outcome.RAISED).value
    return heaviest


@jitable(pasted=True)
def apply_decision(
    pruner: LocalPruner, state: PruningState, place: int, heaviest: int, node_rows: NodeRows, decision: Record
) -> list[int]:
    """Keep, cut or raise as decided. Returns the places that were edited."""
    draft, edited = state.builder.tree, [place]
    if decision.outcome == Outcome.KEPT.value:
        mark_pruned(state, place, decision.as_subtree)
        edited.clear()
    elif decision.outcome == Outcome.CUT.value:
        mark_pruned(state, place, decision.as_leaf)
        make_leaf(draft.nodes[place])
    else:
        take_split(draft, place, draft.nodes[heaviest])
        edited = recount(pruner.training, pruner.choices, draft, place, node_rows, state.trial.summaries)
        for changed in edited:
            state.is_pruned[changed] = 0
            if draft.nodes[changed].weight > 0:
                state.labels[changed] = majority(draft.tallies[changed])
            elif draft.nodes[changed].n_children:
                make_leaf(draft.nodes[changed])
    return edited


@jitable(allocates=True)
def raise_and_regrow(
    pruner: LocalPruner, state: PruningState, place: int, heaviest: int, node_rows: NodeRows
) -> tuple[PruningState, list[int]]:
    draft, first = state.builder.tree, state.builder.filled[0].nodes
    take_split(draft, place, draft.nodes[heaviest])
    builder = regrow(state.builder, pruner.training, pruner.choices, pruner.collapse_share, place, node_rows)
    if len(builder.tree.nodes) == len(draft.nodes):
        state = PruningState(builder, state.estimates, state.is_pruned, state.labels, state.trial)
    else:
        state = resized_state(builder, state.estimates, state.is_pruned, state.labels, state.trial.summaries)
    # New empty branches take the class that the raised branch had.
    own_label, state.labels[place] = state.labels[place], state.labels[heaviest]
    label_new_nodes(state, first)
    state.labels[place] = own_label
    edited = [place]
    for new in range(first, builder.filled[0].nodes):
        edited.append(new)
    return state, edited


@jitable(allocates=True)
def resized_state(
    builder: TreeBuilder, estimates: Floats, is_pruned: Integers, labels: Integers, summaries: Summaries
) -> PruningState:
    size = len(builder.tree.nodes)
    return PruningState(
        builder,
        resized(estimates, size),
        resized(is_pruned, size),
        resized(labels, size),
        new_trial(builder.tree, summaries),
    )


@jitable
def mark_pruned(state: PruningState, place: int, estimate: float) -> None:
    state.estimates[place], state.is_pruned[place] = estimate, 1


@jitable(allocates=True)
def label_new_nodes(state: PruningState, first: int) -> None:
    draft = state.builder.tree
    for place in range(first, state.builder.filled[0].nodes):
        if draft.nodes[place].weight > 0:
            state.labels[place] = majority(draft.tallies[place])
        else:
            state.labels[place] = state.labels[draft.nodes[place].parent]
