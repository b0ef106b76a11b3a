"""Judging each split by the validation rows: from the leaves up (reduced-error pruning), or from the root
down (early stopping).

The grower never looks ahead, so walking down the grown tree refuses the same splits as stopping while
growing would, and the tree need not be grown again when early stopping is turned off.
"""

import numpy as np

from treetutor.data.schema import Integers, Records
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.roles import Role
from treetutor.pruning.scoreboard import (
    LossTracker,
    RowShares,
    ScoredRows,
    add_output,
    job_size,
    loss,
    new_loss_tracker,
    remove_rows,
    route_all_rows,
    route_rows,
    rows_reaching,
)
from treetutor.pruning.settings import EqualErrorRule
from treetutor.pruning.steps import DECISION, Outcome, Stage, Steps
from treetutor.tree.arrays import Record
from treetutor.tree.editing import deepest_first

_RELATIVE_TOLERANCE = 1e-9


def prune_by_reduced_error(steps: Steps, validation: ScoredRows, equal_error: EqualErrorRule) -> Steps:
    """Cut each subtree that a leaf beats on the validation rows, deepest first as in the books."""
    tracker, order = new_loss_tracker(steps.tree, validation), deepest_first(steps.tree)
    decisions = _from_the_leaves.sized_for(job_size(tracker))(tracker, order, equal_error == "prune")
    return steps.then(Stage.METHOD, decisions)


def stop_early(steps: Steps, validation: ScoredRows) -> Steps:
    """Refuse each split that does not lower the validation error, in the order of growing."""
    tree = steps.tree
    inner = np.flatnonzero(tree.nodes["n_children"])
    order = inner[np.argsort(tree.nodes["turn"][inner])]
    tracker = new_loss_tracker(tree, validation)
    tracker.draft.nodes["n_children"] = 0
    decisions = _from_the_root.sized_for(job_size(tracker))(tracker, order, tree.nodes)
    return steps.then(Stage.EARLY_STOPPING, decisions)


@Kernel
def _from_the_leaves(tracker: LossTracker, order: Integers, cuts_if_equal: bool) -> Records:
    rows_at, decisions = route_all_rows(tracker), np.zeros(len(order), DECISION)
    for index, place in enumerate(order):
        compare_with_leaf(tracker, rows_at, place, cuts_if_equal, decisions[index])
    return decisions


@Kernel
def _from_the_root(tracker: LossTracker, order: Integers, grown: Records) -> Records:
    rows_at, decisions, count = route_all_rows(tracker), np.zeros(len(order), DECISION), 0
    for place in order:
        if place == 0 or tracker.draft.nodes[grown[place].parent].n_children:
            set_children(tracker, rows_at, place, grown[place].n_children)
            compare_with_leaf(tracker, rows_at, place, True, decisions[count])
            count += 1
    return decisions[:count]


@jitable(allocates=True)
def compare_with_leaf(
    tracker: LossTracker, rows_at: list[RowShares], place: int, cuts_if_equal: bool, decision: Record
) -> None:
    """Decide whether to cut a node. A row that only partly reaches it counts whole, as the tree answers."""
    decision.place = place
    for row, share in rows_reaching(tracker, rows_at, place):
        weight, output_as_leaf = tracker.rows.weights[row], tracker.outside[row]
        add_output(tracker.draft, place, share, output_as_leaf)
        decision.reaching += weight
        decision.as_leaf += weight * loss(tracker, row, output_as_leaf)
        decision.as_subtree += weight * tracker.losses[row]
    decision.elsewhere = max(tracker.totals[Role.VALIDATION.value, 0] - decision.as_subtree, 0.0)

    saved = decision.as_subtree - decision.as_leaf
    is_equal = abs(saved) <= _RELATIVE_TOLERANCE * decision.as_subtree
    if cuts_if_equal if is_equal else saved > 0:
        decision.outcome = Outcome.CUT.value
        set_children(tracker, rows_at, place, 0)


@jitable(pasted=True)
def set_children(tracker: LossTracker, rows_at: list[RowShares], place: int, n_children: int) -> None:
    row_shares = remove_rows(tracker, rows_at, place)
    tracker.draft.nodes[place].n_children = n_children
    route_rows(tracker, rows_at, place, row_shares)
