"""Choosing how far to prune by cross-validation on the training rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from treetutor.data.schema import Floats, Integers, Records
from treetutor.growing.building import grow_with_moves
from treetutor.growing.setup import has_training_gaps
from treetutor.pruning.plan import Plan
from treetutor.pruning.roles import Role, deal_folds
from treetutor.pruning.scoreboard import follow, rows_in_role
from treetutor.pruning.settings import Choice
from treetutor.pruning.steps import Stage, Steps
from treetutor.splitting.choices import Surrogates
from treetutor.tree.tree import Tree

# Called with the number of folds done and the number in all. It may raise to abandon the work.
Progress = Callable[[int, int], object]
# For a fold's tree: a sequence of cuts, and how many of them each candidate makes.
Candidates = Callable[[Tree], tuple[Records, Integers]]

_RELATIVE_TOLERANCE = 1e-9


class Folding(NamedTuple):
    """`fold_numbers` gives each row's fold, in place of those that the seed would deal."""

    fold_numbers: ArrayLike | None = None
    progress: Progress | None = None


class CrossValidated(NamedTuple):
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


def cross_validate_candidates(plan: Plan, candidates: Candidates, folding: Folding) -> CrossValidated:
    """Each fold's tree is grown once, and its held-out rows are followed along one sequence of cuts."""
    table, fold_numbers = plan.table, _fold_numbers(plan, folding.fold_numbers)
    folds = np.unique(fold_numbers[table.weights > 0])
    sums = []
    for done, fold in enumerate(folds, start=1):
        grown = grow_with_moves(
            table.keeping(fold_numbers != fold), plan.settings, _surrogates_for_folds(plan)
        )
        tree = plan.steps_before_method(grown).tree
        cuts, counts = candidates(tree)
        held_out = (fold_numbers == fold) & (table.weights > 0)
        track = follow(
            Steps.starting_from(tree).then(Stage.METHOD, cuts),
            rows_in_role(table, held_out, table.weights, Role.VALIDATION, plan.costs),
            _larger_sides(tree) if plan.follows_rpart and tree.arrays.strict else None,
        )
        sums.append((track.losses[counts, Role.VALIDATION], track.squared_losses[counts, Role.VALIDATION]))
        if folding.progress:
            folding.progress(done, len(folds))
    (losses, squares), weight = np.sum(sums, axis=0), table.weights.sum()
    spread = np.sqrt(np.maximum(squares - losses**2 / weight, 0.0))
    return CrossValidated(losses / weight, spread / weight, len(folds))


def _fold_numbers(plan: Plan, given: ArrayLike | None) -> Integers:
    if given is None:
        return deal_folds(plan.table, plan.pruning.folds, plan.pruning.seed)
    numbers = np.asarray(given)
    if numbers.shape != (plan.table.n_rows,) or numbers.dtype.kind not in "iu":
        raise ValueError(f"Expected a whole fold number for each of the {plan.table.n_rows} rows.")
    if len(np.unique(numbers[plan.table.weights > 0])) < 2:
        raise ValueError("Cross-validation needs the training rows to be in at least 2 folds.")
    return numbers


def _surrogates_for_folds(plan: Plan) -> Surrogates | None:
    """rpart asks surrogates about a held-out row whose category a node never saw, as if it were a gap."""
    if not plan.follows_rpart:
        return None
    return Surrogates.ALWAYS if has_training_gaps(plan.table) else Surrogates.FOR_UNSEEN_LEVELS


def _larger_sides(tree: Tree) -> Integers:
    """rpart's last resort for held-out rows, which differs from the one that it predicts with."""
    branches, inner = np.zeros(tree.n_nodes, np.int64), tree.nodes["n_children"] > 0
    branches[inner] = tree.arrays.tests["larger_branch"][tree.nodes["first_test"][inner]]
    return branches
