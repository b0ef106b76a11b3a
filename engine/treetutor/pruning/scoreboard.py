"""The errors on some rows, kept up to date while a tree is edited. Only rows below an edit are moved."""

from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.roles import Role
from treetutor.pruning.steps import Steps, TreeEdits
from treetutor.tree.arrays import NONE, MissingPolicy, TreeArrays
from treetutor.tree.deciding import Deciding, class_of
from treetutor.tree.editing import children_of, draft_of
from treetutor.tree.routing import find_ends
from treetutor.tree.tree import Tree

# A row and how much of it: gaps divide a row between branches.
Portions = list[tuple[int, float]]
_WHOLE = 1 - 1e-12


class ScoredRows(NamedTuple):
    """`costs` is by true class, then predicted class; it is empty if all mistakes are equal."""

    values: Floats
    targets: Floats
    weights: Floats
    roles: Integers
    costs: Floats


class Scoreboard(NamedTuple):
    """A row's loss is 1 for a wrong class, or that mistake's cost, or its squared error."""

    draft: TreeArrays
    last_resort: Integers
    rows: ScoredRows
    is_regression: bool
    deciding: Deciding
    outputs: Floats  # each row's class shares or mean
    outside: Floats  # the part of them that comes from outside the subtree looked at last
    losses: Floats
    totals: Floats  # for each role, the weighted sums of the losses and of their squares
    shares: Floats  # room for adding up each row's portions
    ends: Integers  # room for `find_ends`
    end_shares: Floats


class Track(NamedTuple):
    """Entry k is for the tree before step k; the last is for the final tree."""

    leaves: Integers
    losses: Floats  # by step and role
    squared_losses: Floats


def rows_in_role(
    table: EncodedTable, chosen: Flags, weights: Floats, role: Role, costs: Floats
) -> ScoredRows:
    roles = np.full(np.count_nonzero(chosen), role, np.int8)
    return ScoredRows(table.values_of(chosen), table.targets[chosen], weights[chosen], roles, costs)


def new_scoreboard(tree: Tree, rows: ScoredRows, last_resort: Integers | None = None) -> Scoreboard:
    n_rows, n_slots = len(rows.targets), tree.arrays.tallies.shape[1]
    return Scoreboard(
        draft=draft_of(tree),
        last_resort=np.array(tree.last_resort if last_resort is None else last_resort, np.int64),
        rows=rows,
        is_regression=tree.schema.is_regression,
        deciding=tree.deciding,
        outputs=np.zeros((n_rows, n_slots)),
        outside=np.zeros((n_rows, n_slots)),
        losses=np.zeros(n_rows),
        totals=np.zeros((len(Role), 2)),
        shares=np.zeros(n_rows),
        ends=np.zeros(tree.n_nodes, np.int64),
        end_shares=np.zeros(tree.n_nodes),
    )


def cells_moved(board: Scoreboard) -> int:
    return 10 * len(board.losses) + len(board.draft.nodes)


def follow(steps: Steps, rows: ScoredRows, last_resort: Integers | None = None) -> Track:
    """The tree's size and its losses on these rows, step by step."""
    board = new_scoreboard(steps.regrown_nodes or steps.start, rows, last_resort)
    leaves, totals = _follow.sized_for(cells_moved(board))(board, steps.edits, len(steps))
    totals = np.maximum(totals, 0.0)
    track = Track(leaves, totals[:, :, 0], totals[:, :, 1])
    if steps.tidied:
        for figures, last in zip(track, follow(Steps.starting_from(steps.tidied), rows), strict=True):
            figures[-1] = last[0]
    return track


@Kernel
def _follow(board: Scoreboard, edits: TreeEdits, n_steps: int) -> tuple[Integers, Floats]:
    resting = seat_rows(board)
    leaves, totals = np.empty(n_steps + 1, np.int64), np.empty((n_steps + 1, len(board.totals), 2))
    n_leaves, edit = leaves_below(board.draft, 0), 0
    for step in range(n_steps + 1):
        leaves[step] = n_leaves
        for role in range(len(board.totals)):
            totals[step, role, 0], totals[step, role, 1] = board.totals[role, 0], board.totals[role, 1]
        if edit < len(edits.steps) and edits.steps[edit] == step:
            # A step's first edit is at the top of all that it changes.
            top = edits.places[edit]
            n_leaves -= leaves_below(board.draft, top)
            portions = lift(board, resting, top)
            edit = apply_edits_of_one_step(board, edits, edit)
            settle(board, resting, top, portions)
            n_leaves += leaves_below(board.draft, top)
    return leaves, totals


@jitable
def apply_edits_of_one_step(board: Scoreboard, edits: TreeEdits, start: int) -> int:
    draft, end = board.draft, start
    while end < len(edits.steps) and edits.steps[end] == edits.steps[start]:
        draft.nodes[edits.places[end]] = edits.nodes[end]
        for slot in range(draft.tallies.shape[1]):
            draft.tallies[edits.places[end], slot] = edits.tallies[end, slot]
        end += 1
    for place in edits.places[start:end]:
        first = draft.nodes[place].first_child
        if draft.missing_policy == MissingPolicy.SURROGATES and draft.nodes[place].n_children:
            left, right = draft.nodes[first].weight, draft.nodes[first + 1].weight
            board.last_resort[place] = NONE if left == right else int(right > left)
    return end


@jitable(allocates=True)
def seat_rows(board: Scoreboard) -> list[Portions]:
    """Send every row down the tree. Returns the portions that rest at each place."""
    # numba infers a list's type from an example, even in a loop that never runs.
    resting = [[(0, 0.0) for _ in range(0)] for _ in range(len(board.draft.nodes))]
    settle(board, resting, 0, [(row, 1.0) for row in range(len(board.losses))])
    return resting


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
def portions_at(board: Scoreboard, resting: list[Portions], top: int) -> Portions:
    """The rows that reach a place. Fills in `board.outside` for them."""
    rows = []
    for place in subtree(board.draft, top):
        for row, share in resting[place]:
            if not board.shares[row]:
                rows.append(row)
                copy_scaled(board.outside[row], board.outputs[row], 1.0)
            board.shares[row] += share
            add_output(board.draft, place, -share, board.outside[row])
    portions = [(row, min(float(board.shares[row]), 1.0)) for row in rows]
    for row, share in portions:
        board.shares[row] = 0.0
        if share >= _WHOLE:
            copy_scaled(board.outside[row], board.outside[row], 0.0)
    return portions


@jitable(allocates=True)
def lift(board: Scoreboard, resting: list[Portions], top: int) -> Portions:
    """Take the rows out of a subtree that is about to be edited."""
    portions = portions_at(board, resting, top)
    for place in subtree(board.draft, top):
        resting[place].clear()
    return portions


@jitable(allocates=True)
def settle(board: Scoreboard, resting: list[Portions], top: int, portions: Portions) -> None:
    """Send lifted rows down from a place, and score them again."""
    draft, rows = board.draft, board.rows
    for row, share in portions:
        copy_scaled(board.outputs[row], board.outside[row], 1.0)
        n_ends = find_ends(draft, board.last_resort, top, rows.values, row, board.ends, board.end_shares)
        for end in range(n_ends):
            place, end_share = int(board.ends[end]), share * float(board.end_shares[end])
            resting[place].append((row, end_share))
            add_output(draft, place, end_share, board.outputs[row])
        old, new = board.losses[row], loss(board, row, board.outputs[row])
        board.losses[row] = new
        board.totals[rows.roles[row], 0] += rows.weights[row] * (new - old)
        board.totals[rows.roles[row], 1] += rows.weights[row] * (new * new - old * old)


@jitable
def add_output(draft: TreeArrays, place: int, share: float, output: Floats) -> None:
    """An empty leaf answers as its parent does."""
    source = place if draft.nodes[place].weight > 0 else draft.nodes[place].parent
    for slot in range(len(output)):
        output[slot] += share * (draft.tallies[source, slot] / draft.nodes[source].weight)


@jitable
def loss(board: Scoreboard, row: int, output: Floats) -> float:
    if board.is_regression:
        return float((output[0] - board.rows.targets[row]) ** 2)
    actual, predicted = int(board.rows.targets[row]), class_of(board.deciding, output)
    if len(board.rows.costs):
        return float(board.rows.costs[actual, predicted])
    return 0.0 if predicted == actual else 1.0


@jitable
def copy_scaled(target: Floats, source: Floats, factor: float) -> None:
    for slot in range(len(target)):
        target[slot] = factor * source[slot]
