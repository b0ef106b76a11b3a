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
    Portions,
    Scoreboard,
    ScoredRows,
    add_output,
    cells_moved,
    lift,
    loss,
    new_scoreboard,
    portions_at,
    seat_rows,
    settle,
)
from treetutor.pruning.settings import EqualErrorRule
from treetutor.pruning.steps import DECISION, Outcome, Stage, Steps
from treetutor.tree.arrays import Record
from treetutor.tree.editing import deepest_first

_RELATIVE_TOLERANCE = 1e-9


def prune_by_reduced_error(steps: Steps, validation: ScoredRows, equal_error: EqualErrorRule) -> Steps:
    """The deepest nodes go first, as in the books."""
    board, order = new_scoreboard(steps.tree, validation), deepest_first(steps.tree)
    decisions = _from_the_leaves.sized_for(cells_moved(board))(board, order, equal_error == "prune")
    return steps.then(Stage.METHOD, decisions)


def stop_early(steps: Steps, validation: ScoredRows) -> Steps:
    """The nodes go in the order in which they were grown."""
    tree = steps.tree
    inner = np.flatnonzero(tree.nodes["n_children"])
    order = inner[np.argsort(tree.nodes["turn"][inner])]
    board = new_scoreboard(tree, validation)
    board.draft.nodes["n_children"] = 0
    decisions = _from_the_root.sized_for(cells_moved(board))(board, order, tree.nodes)
    return steps.then(Stage.EARLY_STOPPING, decisions)


@Kernel
def _from_the_leaves(board: Scoreboard, order: Integers, cuts_if_equal: bool) -> Records:
    resting, decisions = seat_rows(board), np.zeros(len(order), DECISION)
    for index, place in enumerate(order):
        judge(board, resting, place, cuts_if_equal, decisions[index])
    return decisions


@Kernel
def _from_the_root(board: Scoreboard, order: Integers, grown: Records) -> Records:
    resting, decisions, count = seat_rows(board), np.zeros(len(order), DECISION), 0
    for place in order:
        if place == 0 or board.draft.nodes[grown[place].parent].n_children:
            set_children(board, resting, place, grown[place].n_children)
            judge(board, resting, place, True, decisions[count])
            count += 1
    return decisions[:count]


@jitable(allocates=True)
def judge(
    board: Scoreboard, resting: list[Portions], place: int, cuts_if_equal: bool, decision: Record
) -> None:
    """A row that gaps send only partly to the node counts as a whole, by the whole tree's answer for it."""
    decision.place = place
    for row, share in portions_at(board, resting, place):
        weight, output_as_leaf = board.rows.weights[row], board.outside[row]
        add_output(board.draft, place, share, output_as_leaf)
        decision.reaching += weight
        decision.as_leaf += weight * loss(board, row, output_as_leaf)
        decision.as_subtree += weight * board.losses[row]
    decision.elsewhere = max(board.totals[Role.VALIDATION.value, 0] - decision.as_subtree, 0.0)

    saved = decision.as_subtree - decision.as_leaf
    is_equal = abs(saved) <= _RELATIVE_TOLERANCE * decision.as_subtree
    if cuts_if_equal if is_equal else saved > 0:
        decision.outcome = Outcome.CUT.value
        set_children(board, resting, place, 0)


@jitable(allocates=True)
def set_children(board: Scoreboard, resting: list[Portions], place: int, n_children: int) -> None:
    portions = lift(board, resting, place)
    board.draft.nodes[place].n_children = n_children
    settle(board, resting, place, portions)
