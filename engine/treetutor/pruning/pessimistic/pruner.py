"""C4.5's error-based pruning: from the leaves up, take whichever of three has the fewest estimated errors.

The three are the node as a leaf, its subtree, and its heaviest branch raised into its place.
"""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.growing.partition import rows_at_root
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.pessimistic.ancestors import HeldRows, hold_rows, new_rows, release_rows
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, estimated_errors, pessimism_of
from treetutor.pruning.pessimistic.raising import RaisingTrial, new_trial, try_raising
from treetutor.pruning.pessimistic.recounting import (
    StepLog,
    heaviest_child,
    is_cancelled_at,
    log_edit,
    new_step_log,
    prepare_unsorted,
    recount,
    rows_of_children,
    with_capacity,
)
from treetutor.pruning.pessimistic.summaries import no_summaries, summaries_for, summarise
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome, Stage, Steps
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.text.messages import Message
from treetutor.tree.arrays import NONE, Record, TreeArrays
from treetutor.tree.editing import children_of, make_leaf, take_split

EPSILON = 1e-6
NEEDS_CLASSES = Message("Pessimistic pruning counts misclassified rows, so it needs classes, not numbers.")


class PessimisticPruner(NamedTuple):
    training: Training
    choices: Choices
    draft: TreeArrays
    pessimism: Pessimism
    raises: bool
    estimates: Floats  # of each subtree that is pruned already; NaN for the others
    trial: RaisingTrial


def prune_pessimistically(steps: Steps, table: EncodedTable, settings: Settings, pruning: Pruning) -> Steps:
    if table.schema.is_regression:
        raise ValueError(NEEDS_CLASSES.tr())
    draft, (training, choices) = steps.draft(), prepare_unsorted(table, settings)
    splits = draft.tests[draft.nodes["first_test"][draft.nodes["n_children"] > 0]]
    if pruning.subtree_raising:
        has_subsets = bool((splits["first_level"] != NONE).any())
        summaries = summaries_for(training, choices, np.unique(splits["attribute"]), has_subsets)
    else:
        summaries = no_summaries(training, 0, True)
    pruner = PessimisticPruner(
        training=training,
        choices=choices,
        draft=draft,
        pessimism=pessimism_of(pruning),
        raises=bool(pruning.subtree_raising),
        estimates=np.full(len(draft.nodes), math.nan),
        trial=new_trial(draft, summaries),
    )
    log = _prune.sized_for(5 * table.n_rows)(
        pruner, rows_at_root(training, choices), new_step_log(steps.start)
    )
    n_decisions, n_edits = log.filled
    return steps.then_edit(Stage.METHOD, log.decisions[:n_decisions], log.edits.first(n_edits))


@Kernel
def _prune(pruner: PessimisticPruner, root: NodeRows, log: StepLog) -> StepLog:
    draft = pruner.draft
    stack = [(0, root, False)]
    no_rows = new_rows(0, root)
    ancestors = [HeldRows(no_rows, no_rows.rows, 0)]
    while stack:
        place, node_rows, has_pruned_children = stack.pop()
        if has_pruned_children:
            node_rows = release_rows(ancestors)
        else:
            summarise(pruner.training, draft, pruner.trial.summaries, place, node_rows)
        node = draft.nodes[place]
        if not node.n_children:
            pruner.estimates[place] = estimate_leaf(pruner, draft.tallies[place])
        elif not has_pruned_children:
            stack.append((place, no_rows, True))
            hold_rows(ancestors, node_rows)
            children = rows_of_children(pruner.training, draft, place, node_rows)
            for branch in range(len(children) - 1, -1, -1):
                if math.isnan(pruner.estimates[node.first_child + branch]):
                    stack.append((int(node.first_child) + branch, children[branch], False))
        elif is_cancelled_at(node_rows):
            break
        else:
            log = with_capacity(log, len(draft.nodes))
            decision = log.decisions[log.filled[0]]
            log.filled[0] += 1
            choose_outcome(pruner, place, node_rows, decision)
            apply_decision(pruner, place, node_rows, decision, log)
            if decision.outcome == Outcome.RAISED.value:
                stack.append((place, node_rows, False))
    return log


@jitable(pasted=True)
def choose_outcome(pruner: PessimisticPruner, place: int, node_rows: NodeRows, decision: Record) -> None:
    draft, heaviest = pruner.draft, heaviest_child(pruner.draft, place, EPSILON)
    decision.place, decision.node = place, draft.nodes[place].origin
    decision.as_leaf = estimate_leaf(pruner, draft.tallies[place])
    for child in children_of(draft.nodes[place]):
        decision.as_subtree += pruner.estimates[child]

    # Raising a leaf would be the same as cutting.
    decision.heaviest, decision.as_raised = NONE, math.inf
    if pruner.raises and draft.nodes[heaviest].n_children:
        decision.heaviest = draft.nodes[heaviest].origin
        decision.as_raised = estimate_raising(pruner, heaviest, node_rows)

    slack = pruner.pessimism.slack + EPSILON
    if decision.as_leaf < min(decision.as_subtree, decision.as_raised) + slack:
        decision.outcome = Outcome.CUT.value
    elif decision.as_raised < decision.as_subtree + slack:
        decision.outcome = Outcome.RAISED.value


@jitable(pasted=True)
def apply_decision(
    pruner: PessimisticPruner, place: int, node_rows: NodeRows, decision: Record, log: StepLog
) -> None:
    draft = pruner.draft
    if decision.outcome == Outcome.KEPT.value:
        pruner.estimates[place] = decision.as_subtree
    elif decision.outcome == Outcome.CUT.value:
        pruner.estimates[place] = decision.as_leaf
        make_leaf(draft.nodes[place])
        summarise(pruner.training, draft, pruner.trial.summaries, place, node_rows)
        log_edit(log, draft, place)
    else:
        take_split(draft, place, draft.nodes[heaviest_child(draft, place, EPSILON)])
        # Only nodes whose rows have changed are pruned again: the others would be kept again.
        for changed in recount(
            pruner.training, pruner.choices, draft, place, node_rows, pruner.trial.summaries
        ):
            pruner.estimates[changed] = math.nan
            log_edit(log, draft, changed)


@jitable
def estimate_leaf(pruner: PessimisticPruner, tally: Floats) -> float:
    weight = majority = 0.0
    for amount in tally:
        weight, majority = weight + amount, max(majority, amount)
    return estimated_errors(weight, weight - majority, pruner.pessimism)


@jitable(pasted=True)
def estimate_raising(pruner: PessimisticPruner, top: int, parent_rows: NodeRows) -> float:
    """The estimated errors of the subtree at `top` if it held its parent's rows."""
    draft, trial = pruner.draft, pruner.trial
    reached = try_raising(pruner.training, pruner.choices, draft, pruner.estimates, top, parent_rows, trial)
    while reached:
        place = reached.pop()
        node = draft.nodes[place]
        trial.estimates[place] = 0.0 if node.n_children else estimate_leaf(pruner, trial.tallies[place])
        for child in children_of(node):
            trial.estimates[place] += trial.estimates[child]
    return float(trial.estimates[top])
