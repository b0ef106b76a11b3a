"""C4.5's error-based pruning: from the leaves up, take whichever of three has the fewest estimated errors.

The three are the node as a leaf, its subtree, and its heaviest branch raised into its place.
"""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.growing.partition import root_rows
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, estimated_errors, pessimism_of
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
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome, Stage, Steps
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training, node_stats
from treetutor.tree.arrays import NONE, MissingPolicy, Record, TreeArrays
from treetutor.tree.editing import children_of, make_leaf, take_split
from treetutor.tree.routing import branch_at_node, descend

EPSILON = 1e-6
NEEDS_CLASSES = "Pessimistic pruning counts wrongly classified rows, so it needs classes, not numbers."


class PessimisticPruner(NamedTuple):
    training: Training
    choices: Choices
    draft: TreeArrays
    pessimism: Pessimism
    raises: bool
    rows_stay_whole: bool  # every test has a branch for every row
    estimates: Floats  # of each subtree that is pruned already; NaN for the others
    added: Floats  # workspace for the tallies that a raised branch's leaves would gain
    no_default_branch: Integers


def prune_pessimistically(steps: Steps, table: EncodedTable, settings: Settings, pruning: Pruning) -> Steps:
    if table.schema.is_regression:
        raise ValueError(NEEDS_CLASSES)
    draft = steps.draft()
    pruner = PessimisticPruner(
        *prepare_unsorted(table, settings),
        draft=draft,
        pessimism=pessimism_of(pruning),
        raises=bool(pruning.subtree_raising),
        rows_stay_whole=_every_row_has_a_branch(draft, table),
        estimates=np.full(len(draft.nodes), math.nan),
        added=np.zeros(draft.tallies.shape),
        no_default_branch=np.full(len(draft.nodes), NONE, np.int64),
    )
    log = _prune.sized_for(5 * table.n_rows)(pruner, new_step_log(steps.start))
    n_decisions, n_edits = log.filled
    return steps.then_edit(Stage.METHOD, log.decisions[:n_decisions], log.edits.first(n_edits))


def _every_row_has_a_branch(draft: TreeArrays, table: EncodedTable) -> bool:
    splits = draft.tests[draft.nodes["first_test"][draft.nodes["n_children"] > 0]]
    if draft.missing_policy == MissingPolicy.SURROGATES and (splits["first_level"] != NONE).any():
        return False  # CART's groups leave out the categories that a node never saw
    has_missing = np.isnan(table.values[np.unique(splits["attribute"])]).any(axis=0)
    return not table.weights[has_missing].any()


@Kernel
def _prune(pruner: PessimisticPruner, log: StepLog) -> StepLog:
    draft = pruner.draft
    stack = [(0, root_rows(pruner.training), False)]
    while stack:
        place, node_rows, has_pruned_children = stack.pop()
        node = draft.nodes[place]
        if not node.n_children:
            pruner.estimates[place] = estimate_leaf(pruner, draft.tallies[place])
        elif not has_pruned_children:
            stack.append((place, node_rows, True))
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


@jitable(allocates=True)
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
        if pruner.rows_stay_whole:
            decision.as_raised = estimate_with_siblings_rows(pruner, place, heaviest, node_rows)
        else:
            decision.as_raised = estimate_with_rows(pruner, heaviest, node_rows)

    slack = pruner.pessimism.slack + EPSILON
    if decision.as_leaf < min(decision.as_subtree, decision.as_raised) + slack:
        decision.outcome = Outcome.CUT.value
    elif decision.as_raised < decision.as_subtree + slack:
        decision.outcome = Outcome.RAISED.value


@jitable(allocates=True)
def apply_decision(
    pruner: PessimisticPruner, place: int, node_rows: NodeRows, decision: Record, log: StepLog
) -> None:
    draft = pruner.draft
    if decision.outcome == Outcome.KEPT.value:
        pruner.estimates[place] = decision.as_subtree
    elif decision.outcome == Outcome.CUT.value:
        pruner.estimates[place] = decision.as_leaf
        make_leaf(draft.nodes[place])
        log_edit(log, draft, place)
    else:
        take_split(draft, place, draft.nodes[heaviest_child(draft, place, EPSILON)])
        # Only nodes whose rows have changed are pruned again: the others would be kept again.
        for changed in recount(pruner.training, pruner.choices, draft, place, node_rows):
            pruner.estimates[changed] = math.nan
            log_edit(log, draft, changed)


@jitable
def estimate_leaf(pruner: PessimisticPruner, tally: Floats) -> float:
    weight = majority = 0.0
    for amount in tally:
        weight, majority = weight + amount, max(majority, amount)
    return estimated_errors(weight, weight - majority, pruner.pessimism)


@jitable(allocates=True)
def estimate_with_rows(pruner: PessimisticPruner, top: int, rows: NodeRows) -> float:
    """The estimated errors of the subtree at `top` if it held these rows."""
    total, stack = 0.0, [(top, rows)]
    while stack:
        place, node_rows = stack.pop()
        node = pruner.draft.nodes[place]
        if not node.n_children:
            total += estimate_leaf(pruner, node_stats(pruner.training, pruner.choices, node_rows).tally)
            continue
        for branch, child_rows in enumerate(
            rows_of_children(pruner.training, pruner.draft, place, node_rows)
        ):
            stack.append((int(node.first_child) + branch, child_rows))
    return total


@jitable(allocates=True)
def estimate_with_siblings_rows(
    pruner: PessimisticPruner, parent: int, top: int, node_rows: NodeRows
) -> float:
    """`estimate_with_rows` for whole rows, and quicker: the branch's own stay, and only the rest move."""
    draft, training, node = pruner.draft, pruner.training, pruner.draft.nodes[parent]
    reached = []
    for row in node_rows.rows:
        if node.first_child + branch_at_node(draft, node, training.values, row) != top:
            leaf = descend(draft, pruner.no_default_branch, top, training.values, row)
            pruner.added[leaf, int(training.targets[row])] += training.weights[row]
            reached.append(leaf)
    total = float(pruner.estimates[top])
    for leaf in reached:
        total += take_added_rows(pruner, leaf)
    return total


@jitable
def take_added_rows(pruner: PessimisticPruner, leaf: int) -> float:
    """How much a leaf's estimate rises with the rows added to it, which are then forgotten."""
    tally, added_weight = pruner.added[leaf], 0.0
    for slot in range(len(tally)):
        added_weight += tally[slot]
        tally[slot] += pruner.draft.tallies[leaf, slot]
    rise = estimate_leaf(pruner, tally) - pruner.estimates[leaf] if added_weight else 0.0
    for slot in range(len(tally)):
        tally[slot] = 0.0
    return float(rise)
