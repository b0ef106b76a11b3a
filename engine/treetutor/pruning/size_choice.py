"""Choosing how far to prune by cross-validation on the training rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from treetutor.data.schema import Floats, Integers, Records
from treetutor.growing.by_hand.partial_tree import grow_with_moves
from treetutor.growing.setup import has_missing_in_training
from treetutor.growing.weights import Copies
from treetutor.pruning.plan import Plan
from treetutor.pruning.roles import Role, rows_of_folds
from treetutor.pruning.scoreboard import losses_by_step, rows_in_role
from treetutor.pruning.settings import Choice
from treetutor.pruning.steps import Stage, Steps
from treetutor.splitting.choices import Surrogates
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

# Called with the number of folds done and the number in all. It may raise to abandon the work.
Progress = Callable[[int, int], object]
# For a fold's tree: a sequence of cuts, and how many of them each candidate makes.
Candidates = Callable[[Tree], tuple[Records, Integers]]

_RELATIVE_TOLERANCE = 1e-9


class FoldOptions(NamedTuple):
    """How to cross-validate. `fold_numbers` gives each row's fold, in place of those from the seed."""

    fold_numbers: ArrayLike | None = None
    progress: Progress | None = None


class CrossValidatedErrors(NamedTuple):
    """For each candidate, smallest tree first: the held-out error rate, average cost or mean square."""

    errors: Floats
    standard_errors: Floats
    n_folds: int

    @property
    def minimum(self) -> int:
        return self.smallest_within(float(self.errors.min()))

    @property
    def bar(self) -> float:
        """The lowest error plus its standard error."""
        return float(self.errors[self.minimum] + self.standard_errors[self.minimum])

    def smallest_within(self, error: float) -> int:
        return int(np.argmax(self.errors <= error * (1 + _RELATIVE_TOLERANCE)))

    def pick(self, choice: Choice) -> int:
        return self.minimum if choice == "minimum" else self.smallest_within(self.bar)


def cross_validate_candidates(
    plan: Plan, candidates: Candidates, fold_options: FoldOptions
) -> CrossValidatedErrors:
    """Score each candidate size. A fold's tree is grown once, then scored along one sequence of cuts."""
    table, copies = plan.table, Copies(plan.table)
    folds = _folds(plan, copies.rows, fold_options.fold_numbers)
    sums = []
    for done, fold in enumerate(folds, start=1):
        held_out, training = copies.divide(fold)
        grown = grow_with_moves(training, plan.settings, _surrogates_for_folds(plan))
        tree = plan.steps_before_method(grown).tree
        cuts, counts = candidates(tree)
        history = losses_by_step(
            Steps.starting_from(tree).then(Stage.METHOD, cuts),
            rows_in_role(table, held_out.weights > 0, held_out.weights, Role.VALIDATION, plan.costs),
            _larger_sides(tree) if plan.follows_rpart and tree.arrays.strict else None,
        )
        sums.append(
            (history.losses[counts, Role.VALIDATION], history.squared_losses[counts, Role.VALIDATION])
        )
        if fold_options.progress:
            fold_options.progress(done, len(folds))
    (losses, squares), weight = np.sum(sums, axis=0), table.weights.sum()
    spread = np.sqrt(np.maximum(squares - losses**2 / weight, 0.0))
    return CrossValidatedErrors(losses / weight, spread / weight, len(folds))


def _folds(plan: Plan, rows: Integers, given: ArrayLike | None) -> list[Integers]:
    """The training rows of each fold."""
    if given is None:
        return rows_of_folds(plan.table, rows, plan.pruning.folds, plan.pruning.seed)
    numbers, n_rows = np.asarray(given), plan.table.n_rows - plan.n_added_rows
    if numbers.shape != (n_rows,) or numbers.dtype.kind not in "iu":
        raise ValueError(f"Expected a whole fold number for each of the {n_rows} rows.")
    folds = [rows[numbers[rows] == number] for number in np.unique(numbers[rows])]
    if len(folds) < 2:
        raise ValueError(tr("Cross-validation needs the training rows to be in at least 2 folds."))
    return folds


def _surrogates_for_folds(plan: Plan) -> Surrogates | None:
    """The surrogates that a fold needs: rpart treats a category that a node never saw as missing."""
    if not plan.follows_rpart:
        return None
    return Surrogates.ALWAYS if has_missing_in_training(plan.table) else Surrogates.FOR_UNSEEN_LEVELS


def _larger_sides(tree: Tree) -> Integers:
    """rpart's default branches for held-out rows, which differ from those that it predicts with."""
    branches, inner = np.zeros(tree.n_nodes, np.int64), tree.nodes["n_children"] > 0
    branches[inner] = tree.splits["larger_branch"]
    return branches
