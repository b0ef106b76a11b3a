"""A gradient boosting run and its trees as records."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache, partial

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.boosting import (
    MOST_ROWS_LISTED,
    ROWS_OF_A_LONG_TABLE,
    class_in_prose,
    format_short,
    has_row_weights,
    leaves_of,
    signed,
    snap_to_zero,
)
from treetutor.properties import cached_property
from treetutor.pruning.roles import Role
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, tr

# As the title of an axis, and within a sentence.
_LOSS_NAMES = {
    "squared_error": (Message("Mean squared error"), Message("mean squared error")),
    "absolute_error": (Message("Mean absolute error"), Message("mean absolute error")),
    "huber": (Message("Mean Huber loss"), Message("mean Huber loss")),
    "log_loss": (Message("Mean log loss"), Message("mean log loss")),
}


class GradientPhase(IntEnum):
    """The steps for one tree, in order."""

    RESIDUALS, TREE, LEAVES, UPDATE = range(4)


@dataclass(frozen=True, eq=False)
class GradientRun:
    model: GradientBoosting
    test: EncodedTable | None = None

    @property
    def tables(self) -> dict[Role, EncodedTable]:
        tables = {
            Role.TRAINING: self.model.training,
            Role.VALIDATION: self.model.validation,
            Role.TEST: self.test,
        }
        return {role: table for role, table in tables.items() if table is not None}

    @cached_property
    def losses(self) -> dict[Role, Floats]:
        """The mean loss after 0, 1, 2 … rounds, by the role of the rows that it is measured on."""
        staged = {role: self.model.staged_losses(table) for role, table in self.tables.items()}
        return {role: snap_to_zero(losses, losses[0]) for role, losses in staged.items()}

    @cached_property
    def rows(self) -> Integers:
        return np.flatnonzero(self.model.training.weights)

    @cached_property
    def is_weighted(self) -> bool:
        return has_row_weights(self.model.training)

    def weights_of(self, rows: Integers) -> Floats | None:
        """The weights of these rows, or None if the model was fitted without any."""
        return self.model.training.weights[rows] if self.is_weighted else None

    @cached_property
    def total_weight(self) -> float:
        return float(self.model.training.weights.sum())

    @cached_property
    def sum_decimals(self) -> int:
        """The decimals for a weighted sum, which needs more if the weights are small."""
        return self.decimals + max(0, math.ceil(math.log10(len(self.rows) / self.total_weight)))

    @cached_property
    def scores_after(self) -> Callable[[int], Floats]:
        """A function from a number of rounds to every row's scores, which caches the latest few."""
        return lru_cache(3)(partial(self.model.totals, self.model.training.values))

    @property
    def loss_name(self) -> str:
        return str(_LOSS_NAMES[str(self.model.settings.loss)][1])

    @property
    def loss_title(self) -> str:
        return str(_LOSS_NAMES[str(self.model.settings.loss)][0])

    @cached_property
    def decimals(self) -> int:
        """The decimals to show. Probabilities, and targets that differ little, need one more."""
        return (
            3 if self.model.schema.is_regression and self.model.training.targets[self.rows].std() >= 1 else 4
        )

    def figure(self, value: float) -> str:
        return format_short(value, self.decimals)

    def is_scored(self, column: int) -> Floats:
        """y for every row: the target, or 1 for the class of this column's trees."""
        return self.model.loss.columns(self.model.training.targets)[:, column]

    def estimates(self, scores: Floats, column: int) -> Floats:
        """What y is compared with: the prediction, or the probability of this column's class."""
        outputs = self.model.loss.outputs(scores)
        return outputs[:, self.model.classes[column] if self.model.classes else 0]

    def total_squared_error(self, n_rounds: int) -> float:
        return float(self.losses[Role.TRAINING][n_rounds] * self.total_weight)


class GradientWorking:
    """One tree. `listed` are the rows that its tables show, and `example` has its formulas written out."""

    def __init__(self, run: GradientRun, number: int) -> None:
        self.run, self.model, self.number = run, run.model, number
        self.schema, self.table, self.tree = run.model.schema, run.model.training, run.model.trees[number]
        self.n_before, self.column = divmod(number, run.model.trees_per_round)
        self.step, self.targets = run.model.step(number), run.is_scored(self.column)
        self.leaves = leaves_of(self.tree, self.step.nodes)
        self._scale = float(np.abs(self.targets[run.rows]).max())
        self.values = snap_to_zero(self.step.leaves.values, self._scale)
        self.updates = run.model.settings.learning_rate * self.values[self.step.nodes]
        self.before, self.after = snap_to_zero(np.array([self.step.before, self.step.after]), self._scale)
        is_sign = run.model.settings.loss == "absolute_error"
        self.residuals = self.step.residuals if is_sign else self.tidy(self.step.residuals)
        # A difference that has a sign is shown however small it is.
        self.differences = np.where(
            self.residuals == 0, self.tidy(self.step.differences), self.step.differences
        )
        rows = run.rows
        by_size = rows[np.argsort(-np.abs(self.differences[rows]), kind="stable")]
        self.example = int(by_size[0])
        spread = np.linspace(0, len(rows) - 1, ROWS_OF_A_LONG_TABLE).astype(int)
        self.listed = rows if len(rows) <= MOST_ROWS_LISTED else np.sort(by_size[spread])

    def tidy(self, amounts: Floats) -> Floats:
        """Set amounts that are only rounding error to 0."""
        return snap_to_zero(amounts, self._scale) if self.schema.is_regression else amounts

    def leaf_number(self, node: int) -> int:
        return self.leaves.index(node) + 1

    def adds(self, node: int) -> str:
        return tr(
            "adds {amount}",
            amount=signed(self.model.settings.learning_rate * self.values[node], self.run.decimals),
        )

    def rows_in(self, node: int) -> Integers:
        """The rows that a node's value is worked out from."""
        return np.flatnonzero(self.step.in_sample & np.isin(self.step.nodes, list(self.tree.walk(node))))

    @cached_property
    def scores(self) -> Floats:
        """Every row's score for each class, at the start of the round."""
        return self._scores(self.n_before, self.step.before)

    @cached_property
    def estimates(self) -> Floats:
        return self.run.estimates(self.scores, self.column)

    @cached_property
    def new_estimates(self) -> Floats:
        """Every row's prediction or probability after all the trees of the round."""
        return self.run.estimates(self._scores(self.n_before + 1, self.step.after), self.column)

    def _scores(self, n_rounds: int, own: Floats) -> Floats:
        """All scores after `n_rounds`. With one tree a round they are `own`, and need no recomputing."""
        return own[:, None] if self.model.trees_per_round == 1 else self.run.scores_after(n_rounds)

    @property
    def scored_class(self) -> RichText:
        return class_in_prose(self.schema, self.model.classes[self.column])

    @property
    def closes_round(self) -> bool:
        return self.column == self.model.trees_per_round - 1
