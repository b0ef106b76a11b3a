"""Gradient boosting: each tree is fitted to what the trees before it still get wrong."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, TypeVar

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats
from treetutor.ensembles.ensemble import Ensemble, MemberInputs, checked_number, weighted_rows
from treetutor.ensembles.gradient_boosting.losses import Loss, loss_for
from treetutor.ensembles.gradient_boosting.residual_trees import ResidualTrees
from treetutor.ensembles.gradient_boosting.steps import GradientRound, GradientStep
from treetutor.ensembles.members import (
    TreeList,
    bin_for_boosting,
    count_threads,
    declare_workload,
    map_in_threads,
)
from treetutor.ensembles.routing import add_at_ends
from treetutor.ensembles.settings import GradientSettings
from treetutor.properties import cached_property
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.size_choice import Progress
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

# Beyond this, the grower's sums of squares would overflow.
_LARGEST_RESIDUAL = 1e140
# With fewer, starting a thread takes longer than its part of a round.
CELLS_WORTH_A_THREAD = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class GradientBoosting(Ensemble):
    """A fitted gradient boosting. A row's totals are its scores F, which the trees' `node_values` add to."""

    fewest_rounds = 0
    fits_residuals = True
    leaf_symbol: ClassVar[str] = "γ"

    settings: GradientSettings
    classes: tuple[int, ...]  # that training rows have, in the order of a round's trees; of two, y = 1 first
    start: tuple[float, ...]  # for each tree of a round
    node_values: tuple[Floats, ...] = ()  # for each tree, before the learning rate
    delta: float = math.nan  # Huber's in the first round, which losses are measured with so that they compare
    validation: EncodedTable | None = None  # the rows that early stopping set aside, which `table` then lacks

    @cached_property
    def loss(self) -> Loss:
        return loss_for(self.settings, self.schema, self.classes)

    @property
    def trees_per_round(self) -> int:
        return len(self.start)

    @property
    def classes_of_totals(self) -> list[int]:
        return list(self.classes[: self.trees_per_round])

    @property
    def known_classes(self) -> Flags:
        return np.isin(np.arange(len(self.schema.classes)), self.classes)

    @property
    def stopped_early(self) -> bool:
        return self.n_rounds < self.settings.n_estimators

    def step(self, number: int) -> GradientStep:
        """Recompute the working of `trees[number]`, so that no round's arrays need be kept."""
        return self.round_of(number).step(number % self.trees_per_round, self.trees[number])

    def member(self, number: int) -> MemberInputs:
        return self.round_of(number).member(number % self.trees_per_round)

    def starting_totals(self, n_rows: int) -> Floats:
        return np.tile(self.start, (n_rows, 1))

    def answers(self, number: int) -> Floats:
        return self.node_values[number]

    def additions(self, number: int) -> Floats:
        added = np.zeros((self.trees[number].n_nodes, self.trees_per_round))
        added[:, number % self.trees_per_round] = self.settings.learning_rate * self.node_values[number]
        return added

    def outputs_from(self, totals: Floats, n_rounds: int) -> Floats:
        return self.loss.outputs(totals)

    def staged_losses(self, table: EncodedTable) -> Floats:
        """The mean loss over the rows that have weight. Entry k is after k rounds; 0 is the start's."""
        values, targets, weights = weighted_rows(table)
        first = self.mean_loss(targets, self.starting_totals(len(targets)), weights)
        return np.array(
            [first, *(self.mean_loss(targets, each, weights) for each in self.staged_totals(values))]
        )

    def best_round(self, table: EncodedTable) -> int:
        """The fewest rounds that give the lowest loss on these rows, as a value for `upto`."""
        return int(self.staged_losses(table).argmin())

    def mean_loss(self, targets: Floats, scores: Floats, weights: Floats) -> float:
        return float(np.average(self.loss.of_rows(targets, scores, self.delta), weights=weights))

    def round_of(self, number: int) -> GradientRound:
        """The round that `trees[number]` belongs to."""
        n_before = checked_number(number, len(self.trees), "tree") // self.trees_per_round
        return self.round_from(n_before, self.totals(self.training.values, n_before))

    def round_from(self, number: int, scores: Floats) -> GradientRound:
        return GradientRound.starting_from(self.training, self.loss, number, scores, self.min_category_rows)


BoostingT = TypeVar("BoostingT", bound=GradientBoosting)


def fit_gradient_boosting(
    table: EncodedTable,
    settings: GradientSettings,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> GradientBoosting:
    model = initial_model(GradientBoosting, table, settings, n_jobs)
    return boost(model, n_jobs, progress)


def boost(model: BoostingT, n_jobs: int | None, progress: Progress | None) -> BoostingT:
    """Add round after round to a model with no trees. Threads share the trees of a round."""
    table, settings, n_threads = model.training, model.settings, _threads_for(model.training, n_jobs)
    declare_workload(table, settings.n_estimators * model.trees_per_round)
    scores, trees, node_values = np.asfortranarray(model.starting_totals(table.n_rows)), TreeList(), []
    stopping, residual_trees = _EarlyStopping(model), ResidualTrees()

    def add_tree(this_round: GradientRound, column: int) -> tuple[Tree, Floats]:
        """Grow one tree and add it to its own column of scores, which no other tree of the round reads."""
        tree, node_of_row = residual_trees.grow(this_round, column)
        values = this_round.node_values(column, tree, node_of_row)
        add_at_ends(scores[:, column : column + 1], settings.learning_rate * values[:, None], node_of_row)
        return tree, values

    for number in range(settings.n_estimators):
        this_round = model.round_from(number, scores)
        # Among classes, one score that overflows spoils every class's residual.
        residuals = this_round.gradient.residuals[:, 0]
        if not -_LARGEST_RESIDUAL < residuals.min() <= residuals.max() < _LARGEST_RESIDUAL:
            raise ValueError(
                tr(
                    "The residuals are too large in round {number}. Lower the learning rate.",
                    number=number + 1,
                )
            )
        width = model.trees_per_round
        with map_in_threads(partial(add_tree, this_round), width, min(n_threads, width)) as added:
            for tree, values in added:
                trees.append(tree)
                node_values.append(values)
        if progress:
            progress(number + 1, settings.n_estimators)
        if stopping.should_stop(scores):
            break
    return replace(model, trees=tuple(trees), node_values=tuple(node_values))


def _threads_for(table: EncodedTable, n_jobs: int | None) -> int:
    return min(count_threads(n_jobs), 1 + table.values.size // CELLS_WORTH_A_THREAD)


def initial_model(
    kind: type[BoostingT], table: EncodedTable, settings: GradientSettings, n_jobs: int | None
) -> BoostingT:
    """The model before its first tree. Threads share the binning."""
    settings, n_threads, validation = settings.resolved(table.schema), _threads_for(table, n_jobs), None
    if settings.n_iter_no_change:
        roles = split_rows(table, settings.validation_fraction, 0, settings.random_state)
        table, validation = table.keeping(roles == Role.TRAINING), table.keeping(roles == Role.VALIDATION)
    table, binned = bin_for_boosting(table, settings.cuts, n_threads)
    present = set() if table.schema.is_regression else set(np.unique(table.targets[table.weights > 0]))
    classes = tuple(index for index in table.schema.display_order if index in present)
    loss = loss_for(settings, table.schema, classes)
    start = loss.best_constant(table.targets, table.weights)
    if settings.start == "zero":
        start = np.zeros_like(start)
    return kind(
        schema=table.schema,
        settings=settings,
        trees=(),
        table=table,
        binned=binned,
        classes=classes,
        start=tuple(start.tolist()),
        delta=loss.gradient(table.targets, np.tile(start, (table.n_rows, 1)), table.weights).delta,
        validation=validation,
    )


class _EarlyStopping:
    """Ends the run after `n_iter_no_change` rounds without a new lowest validation loss."""

    def __init__(self, model: GradientBoosting) -> None:
        self.model, self.lowest, self.rounds_waited = model, math.inf, 0

    def should_stop(self, scores: Floats) -> bool:
        validation, settings = self.model.validation, self.model.settings
        if validation is None:
            return False
        rows = np.flatnonzero(validation.weights)
        loss = self.model.mean_loss(validation.targets[rows], scores[rows], validation.weights[rows])
        self.rounds_waited += 1
        if loss < self.lowest - settings.tol:
            self.lowest, self.rounds_waited = loss, 0
        return self.rounds_waited == settings.n_iter_no_change
