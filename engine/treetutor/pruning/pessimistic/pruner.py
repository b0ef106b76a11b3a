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
    Journal,
    heaviest_child,
    is_called_off_at,
    new_journal,
    note_edit,
    prepare_unsorted,
    recount,
    rows_of_children,
    with_room,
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
    added: Floats  # room for the tallies that a raised branch's leaves would gain
    no_last_resort: Integers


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
        no_last_resort=np.full(len(draft.nodes), NONE, np.int64),
    )
    journal = _prune.sized_for(5 * table.n_rows)(pruner, new_journal(steps.start))
    n_decisions, n_edits = journal.filled
    return steps.then_edit(Stage.METHOD, journal.decisions[:n_decisions], journal.edits.first(n_edits))


def _every_row_has_a_branch(draft: TreeArrays, table: EncodedTable) -> bool:
    splits = draft.tests[draft.nodes["first_test"][draft.nodes["n_children"] > 0]]
    if draft.missing_policy == MissingPolicy.SURROGATES and (splits["first_level"] != NONE).any():
        return False  # CART's groups leave out the categories that a node never saw
    has_gap = np.isnan(table.values[np.unique(splits["attribute"])]).any(axis=0)
    return not table.weights[has_gap].any()


@Kernel
def _prune(pruner: PessimisticPruner, journal: Journal) -> Journal:
    draft = pruner.draft
    waiting = [(0, root_rows(pruner.training), False)]
    while waiting:
        place, node_rows, has_pruned_children = waiting.pop()
        node = draft.nodes[place]
        if not node.n_children:
            pruner.estimates[place] = estimate_leaf(pruner, draft.tallies[place])
        elif not has_pruned_children:
            waiting.append((place, node_rows, True))
            children = rows_of_children(pruner.training, draft, place, node_rows)
            for branch in range(len(children) - 1, -1, -1):
                if math.isnan(pruner.estimates[node.first_child + branch]):
                    waiting.append((int(node.first_child) + branch, children[branch], False))
        elif is_called_off_at(node_rows):
            break
        else:
            journal = with_room(journal, len(draft.nodes))
            decision = journal.decisions[journal.filled[0]]
            journal.filled[0] += 1
            weigh(pruner, place, node_rows, decision)
            carry_out(pruner, place, node_rows, decision, journal)
            if decision.outcome == Outcome.RAISED.value:
                waiting.append((place, node_rows, False))
    return journal


@jitable(allocates=True)
def weigh(pruner: PessimisticPruner, place: int, node_rows: NodeRows, decision: Record) -> None:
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
def carry_out(
    pruner: PessimisticPruner, place: int, node_rows: NodeRows, decision: Record, journal: Journal
) -> None:
    draft = pruner.draft
    if decision.outcome == Outcome.KEPT.value:
        pruner.estimates[place] = decision.as_subtree
    elif decision.outcome == Outcome.CUT.value:
        pruner.estimates[place] = decision.as_leaf
        make_leaf(draft.nodes[place])
        note_edit(journal, draft, place)
    else:
        take_split(draft, place, draft.nodes[heaviest_child(draft, place, EPSILON)])
        # Only nodes whose rows have changed are pruned again: the others would be kept again.
        for changed in recount(pruner.training, pruner.choices, draft, place, node_rows):
            pruner.estimates[changed] = math.nan
            note_edit(journal, draft, changed)


@jitable
def estimate_leaf(pruner: PessimisticPruner, tally: Floats) -> float:
    weight = majority = 0.0
    for amount in tally:
        weight, majority = weight + amount, max(majority, amount)
    return estimated_errors(weight, weight - majority, pruner.pessimism)


@jitable(allocates=True)
def estimate_with_rows(pruner: PessimisticPruner, top: int, rows: NodeRows) -> float:
    """The estimated errors of the subtree at `top` if it held these rows."""
    total, waiting = 0.0, [(top, rows)]
    while waiting:
        place, node_rows = waiting.pop()
        node = pruner.draft.nodes[place]
        if not node.n_children:
            total += estimate_leaf(pruner, node_stats(pruner.training, pruner.choices, node_rows).tally)
            continue
        for branch, child_rows in enumerate(
            rows_of_children(pruner.training, pruner.draft, place, node_rows)
        ):
            waiting.append((int(node.first_child) + branch, child_rows))
    return total


@jitable(allocates=True)
def estimate_with_siblings_rows(
    pruner: PessimisticPruner, parent: int, top: int, node_rows: NodeRows
) -> float:
    """The same, sooner: without gaps the branch's own rows stay where they are, and only the rest move."""
    draft, training, node = pruner.draft, pruner.training, pruner.draft.nodes[parent]
    reached = []
    for row in node_rows.rows:
        if node.first_child + branch_at_node(draft, node, training.values, row) != top:
            leaf = descend(draft, pruner.no_last_resort, top, training.values, row)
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
