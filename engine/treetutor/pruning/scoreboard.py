"""The errors on some rows, kept up to date while a tree is edited. Only rows below an edit are moved."""

from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.roles import Role
from treetutor.pruning.steps import Steps, TreeEdits
from treetutor.tree.arrays import NONE, MissingPolicy, TreeArrays
from treetutor.tree.decision_rule import DecisionRule, class_of
from treetutor.tree.editing import children_of, draft_of
from treetutor.tree.routing import find_reached_nodes
from treetutor.tree.tree import Tree

# A row and how much of it: a missing value divides a row between branches.
RowShares = list[tuple[int, float]]
_WHOLE = 1 - 1e-12


class ScoredRows(NamedTuple):
    """Rows to measure losses on. `costs` is by true, then predicted class; empty if all are equal."""

    values: Floats
    targets: Floats
    weights: Floats
    roles: Integers
    costs: Floats


class LossTracker(NamedTuple):
    """Each row's loss under a draft: 1 for a wrong class, or that mistake's cost, or its squared error."""

    draft: TreeArrays
    fallback_branch: Integers
    rows: ScoredRows
    is_regression: bool
    decision_rule: DecisionRule
    outputs: Floats  # each row's class shares or mean
    outside: Floats  # the part of them that comes from outside the subtree looked at last
    losses: Floats
    totals: Floats  # for each role, the weighted sums of the losses and of their squares
    shares: Floats  # workspace for adding up each row's shares
    reached: Integers  # workspace for `find_reached_nodes`
    reached_shares: Floats


class LossHistory(NamedTuple):
    """Leaves and losses of the tree before each step, and last of the final tree."""

    leaves: Integers
    losses: Floats  # by step and role
    squared_losses: Floats


def rows_in_role(
    table: EncodedTable, chosen: Flags, weights: Floats, role: Role, costs: Floats
) -> ScoredRows:
    roles = np.full(np.count_nonzero(chosen), role, np.int8)
    return ScoredRows(table.values_of(chosen), table.targets[chosen], weights[chosen], roles, costs)


def new_loss_tracker(tree: Tree, rows: ScoredRows, fallback_branch: Integers | None = None) -> LossTracker:
    n_rows, n_slots = len(rows.targets), tree.arrays.tallies.shape[1]
    return LossTracker(
        draft=draft_of(tree),
        fallback_branch=np.array(
            tree.fallback_branch if fallback_branch is None else fallback_branch, np.int64
        ),
        rows=rows,
        is_regression=tree.schema.is_regression,
        decision_rule=tree.decision_rule,
        outputs=np.zeros((n_rows, n_slots)),
        outside=np.zeros((n_rows, n_slots)),
        losses=np.zeros(n_rows),
        totals=np.zeros((len(Role), 2)),
        shares=np.zeros(n_rows),
        reached=np.zeros(tree.n_nodes, np.int64),
        reached_shares=np.zeros(tree.n_nodes),
    )


def job_size(tracker: LossTracker) -> int:
    return 10 * len(tracker.losses) + len(tracker.draft.nodes)


def losses_by_step(steps: Steps, rows: ScoredRows, fallback_branch: Integers | None = None) -> LossHistory:
    """The tree's size and its losses on these rows, step by step."""
    tracker = new_loss_tracker(steps.regrown_nodes or steps.start, rows, fallback_branch)
    leaves, totals = _losses_by_step.sized_for(job_size(tracker))(tracker, steps.edits, len(steps))
    totals = np.maximum(totals, 0.0)
    history = LossHistory(leaves, totals[:, :, 0], totals[:, :, 1])
    if steps.tidied:
        for figures, last in zip(
            history, losses_by_step(Steps.starting_from(steps.tidied), rows), strict=True
        ):
            figures[-1] = last[0]
    return history


@Kernel
def _losses_by_step(tracker: LossTracker, edits: TreeEdits, n_steps: int) -> tuple[Integers, Floats]:
    rows_at = route_all_rows(tracker)
    leaves, totals = np.empty(n_steps + 1, np.int64), np.empty((n_steps + 1, len(tracker.totals), 2))
    n_leaves, edit = leaves_below(tracker.draft, 0), 0
    for step in range(n_steps + 1):
        leaves[step] = n_leaves
        for role in range(len(tracker.totals)):
            totals[step, role, 0], totals[step, role, 1] = tracker.totals[role, 0], tracker.totals[role, 1]
        if edit < len(edits.steps) and edits.steps[edit] == step:
            # A step's first edit is at the top of all that it changes.
            top = edits.places[edit]
            n_leaves -= leaves_below(tracker.draft, top)
            row_shares = remove_rows(tracker, rows_at, top)
            edit = apply_edits_of_one_step(tracker, edits, edit)
            route_rows(tracker, rows_at, top, row_shares)
            n_leaves += leaves_below(tracker.draft, top)
    return leaves, totals


@jitable
def apply_edits_of_one_step(tracker: LossTracker, edits: TreeEdits, start: int) -> int:
    draft, end = tracker.draft, start
    while end < len(edits.steps) and edits.steps[end] == edits.steps[start]:
        draft.nodes[edits.places[end]] = edits.nodes[end]
        for slot in range(draft.tallies.shape[1]):
            draft.tallies[edits.places[end], slot] = edits.tallies[end, slot]
        end += 1
    for place in edits.places[start:end]:
        first = draft.nodes[place].first_child
        if draft.missing_policy == MissingPolicy.SURROGATES and draft.nodes[place].n_children:
            left, right = draft.nodes[first].weight, draft.nodes[first + 1].weight
            tracker.fallback_branch[place] = NONE if left == right else int(right > left)
    return end


@jitable(allocates=True)
def route_all_rows(tracker: LossTracker) -> list[RowShares]:
    """Send every row down the tree. Returns the rows that stop at each place, with their shares."""
    # numba infers a list's type from an example, even in a loop that never runs.
    rows_at = [[(0, 0.0) for _ in range(0)] for _ in range(len(tracker.draft.nodes))]
    route_rows(tracker, rows_at, 0, [(row, 1.0) for row in range(len(tracker.losses))])
    return rows_at


@jitable(allocates=True)
def subtree(draft: TreeArrays, top: int) -> list[int]:
    places, index = [top], 0
    while index < len(places):
        for child in children_of(draft.nodes[places[index]]):
            places.append(child)
        index += 1
    return places


@jitable(allocates=True)
def leaves_below(draft: TreeArrays, top: int) -> int:
    count = 0
    for place in subtree(draft, top):
        count += int(draft.nodes[place].n_children == 0)
    return count


@jitable(allocates=True)
def rows_reaching(tracker: LossTracker, rows_at: list[RowShares], top: int) -> RowShares:
    """The rows that reach a place. Fills in `tracker.outside` for them."""
    rows = []
    for place in subtree(tracker.draft, top):
        for row, share in rows_at[place]:
            if not tracker.shares[row]:
                rows.append(row)
                copy_scaled(tracker.outside[row], tracker.outputs[row], 1.0)
            tracker.shares[row] += share
            add_output(tracker.draft, place, -share, tracker.outside[row])
    row_shares = [(row, min(float(tracker.shares[row]), 1.0)) for row in rows]
    for row, share in row_shares:
        tracker.shares[row] = 0.0
        if share >= _WHOLE:
            copy_scaled(tracker.outside[row], tracker.outside[row], 0.0)
    return row_shares


@jitable(allocates=True)
def remove_rows(tracker: LossTracker, rows_at: list[RowShares], top: int) -> RowShares:
    """Take the rows out of a subtree that is about to be edited."""
    row_shares = rows_reaching(tracker, rows_at, top)
    for place in subtree(tracker.draft, top):
        rows_at[place].clear()
    return row_shares


@jitable(allocates=True)
def route_rows(tracker: LossTracker, rows_at: list[RowShares], top: int, row_shares: RowShares) -> None:
    """Send removed rows down from a place, and score them again."""
    draft, rows = tracker.draft, tracker.rows
    for row, share in row_shares:
        copy_scaled(tracker.outputs[row], tracker.outside[row], 1.0)
        n_reached = find_reached_nodes(
            draft, tracker.fallback_branch, top, rows.values, row, tracker.reached, tracker.reached_shares
        )
        for end in range(n_reached):
            place, leaf_share = int(tracker.reached[end]), share * float(tracker.reached_shares[end])
            rows_at[place].append((row, leaf_share))
            add_output(draft, place, leaf_share, tracker.outputs[row])
        old, new = tracker.losses[row], loss(tracker, row, tracker.outputs[row])
        tracker.losses[row] = new
        tracker.totals[rows.roles[row], 0] += rows.weights[row] * (new - old)
        tracker.totals[rows.roles[row], 1] += rows.weights[row] * (new * new - old * old)


@jitable
def add_output(draft: TreeArrays, place: int, share: float, output: Floats) -> None:
    """Add a share of a node's output to `output`. An empty leaf answers as its parent does."""
    source = place if draft.nodes[place].weight > 0 else draft.nodes[place].parent
    for slot in range(len(output)):
        output[slot] += share * (draft.tallies[source, slot] / draft.nodes[source].weight)


@jitable
def loss(tracker: LossTracker, row: int, output: Floats) -> float:
    if tracker.is_regression:
        return float((output[0] - tracker.rows.targets[row]) ** 2)
    actual, predicted = int(tracker.rows.targets[row]), class_of(tracker.decision_rule, output)
    if len(tracker.rows.costs):
        return float(tracker.rows.costs[actual, predicted])
    return 0.0 if predicted == actual else 1.0


@jitable
def copy_scaled(target: Floats, source: Floats, factor: float) -> None:
    for slot in range(len(target)):
        target[slot] = factor * source[slot]
