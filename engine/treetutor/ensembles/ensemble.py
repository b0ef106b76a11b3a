"""The interface of every fitted ensemble. Trees and rounds are numbered from 0; `upto` counts rounds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Schema
from treetutor.ensembles.rare_categories import MinCategoryRows, min_category_rows
from treetutor.ensembles.routing import add_at_ends, end_nodes, end_nodes_in_each
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.tree.tree import Tree, decide


class MemberInputs(NamedTuple):
    """The rows and settings that one tree is grown from."""

    table: EncodedTable
    settings: Settings


class Contribution(NamedTuple):
    """One tree's part in the prediction for one row."""

    member: int
    node: int  # where the row ends
    answer: float  # the tree's class index or number; in gradient boosting, the node's value
    added: Floats  # to the row's totals, which are votes, class shares, a sum or scores


@dataclass(frozen=True, eq=False, kw_only=True)
class Ensemble(ABC):
    """Trees that predict together: each adds to a row's totals, which then give its outputs.

    A round is one tree, or one for each class. `table`, the training rows, is not saved with a model.
    """

    fewest_rounds: ClassVar[int] = 1
    fits_residuals: ClassVar[bool] = False  # its trees predict corrections, and not the target
    is_additive: ClassVar[bool] = True  # its outputs follow from the totals alone
    wording: ClassVar[str] = ""  # as in `methods.METHODS`, for a kind that is not fitted here

    schema: Schema
    settings: EnsembleSettings
    trees: tuple[Tree, ...]
    table: EncodedTable | None = None
    binned: tuple[str, ...] = ()  # the attributes whose cuts were not all tried

    @abstractmethod
    def member(self, number: int) -> MemberInputs:
        """The weights, targets and seed that `trees[number]` was grown from."""

    @abstractmethod
    def additions(self, number: int) -> Floats:
        """For each node of a member, what a row that ends there adds to its totals."""

    @abstractmethod
    def outputs_from(self, totals: Floats, n_rounds: int) -> Floats:
        """The class shares, or the number, that this many rounds' totals stand for."""

    @property
    def trees_per_round(self) -> int:
        return 1

    @property
    def n_rounds(self) -> int:
        return len(self.trees) // self.trees_per_round

    @property
    def tree_weights(self) -> Floats:
        """How much each tree counts beside the others."""
        return np.ones(len(self.trees))

    @property
    def counts_votes(self) -> bool:
        """Whether the outputs for classes are shares of a vote, and not probabilities."""
        return False

    @property
    def classes_of_totals(self) -> list[int]:
        """The class that each of a row's totals belongs to."""
        return list(range(len(self.schema.classes)))

    @property
    def known_classes(self) -> Flags:
        """For each class, whether the trees learned from any row of it."""
        return classes_in(self.trees)

    @property
    def training(self) -> EncodedTable:
        if self.table is None:
            raise ValueError("A saved model holds no training rows, which the working needs. Fit it again.")
        return self.table

    @cached_property
    def min_category_rows(self) -> MinCategoryRows:
        return min_category_rows(self.training)

    def replay(self, number: int) -> Replay:
        """One tree with what it was grown from, so that its working can be shown."""
        return Replay(*self.member(checked_number(number, len(self.trees), "tree")), self.trees[number])

    def starting_totals(self, n_rows: int) -> Floats:
        return np.zeros((n_rows, max(len(self.schema.classes), 1)))

    def totals(self, values: Floats, upto: int | None = None) -> Floats:
        """Each row's votes, sum or scores after `upto` rounds."""
        totals = self.starting_totals(values.shape[1])
        for _ in self._accumulate(totals, values, self.rounds_in(upto)):
            pass
        return totals

    def staged_totals(self, values: Floats) -> Iterator[Floats]:
        """The totals after each round. It is one array throughout, so copy what is to be kept."""
        return self._accumulate(self.starting_totals(values.shape[1]), values, self.n_rounds)

    def predict_outputs(self, values: Floats, upto: int | None = None) -> Floats:
        return self.outputs_from(self.totals(values, upto), self.rounds_in(upto))

    def staged_outputs(self, values: Floats) -> Iterator[Floats]:
        for n_rounds, totals in enumerate(self.staged_totals(values), 1):
            yield self.outputs_from(totals, n_rounds)

    def decide(self, outputs: Floats) -> Floats:
        return decide(self.schema, outputs)

    def predict(self, values: Floats, upto: int | None = None) -> Floats:
        """Class indices or numbers for encoded rows."""
        return self.decide(self.predict_outputs(values, upto))

    def staged_errors(self, table: EncodedTable) -> Floats:
        """The share wrong, or the mean squared error, on the table's weighted rows after each round."""
        values, targets, weights = weighted_rows(table)
        stages = map(self.decide, self.staged_outputs(values))
        return np.array([mean_error(self.schema, predicted, targets, weights) for predicted in stages])

    def contributions(self, values: Floats, row: int = 0) -> list[Contribution]:
        nodes = [int(found[0]) for found in end_nodes_in_each(self.trees, values[:, [row]])]
        return [
            Contribution(number, node, float(self.answers(number)[node]), self.additions(number)[node].copy())
            for number, node in enumerate(nodes)
        ]

    def answers(self, number: int) -> Floats:
        """What each node of a tree predicts by itself."""
        return self.trees[number].node_predictions

    def rounds_in(self, upto: int | None) -> int:
        if upto is not None and not self.fewest_rounds <= upto <= self.n_rounds:
            raise ValueError(f"upto must be from {self.fewest_rounds} to {self.n_rounds}, not {upto}.")
        return self.n_rounds if upto is None else upto

    def _accumulate(self, totals: Floats, values: Floats, n_rounds: int) -> Iterator[Floats]:
        trees = self.trees[: n_rounds * self.trees_per_round]
        for number, nodes in enumerate(end_nodes_in_each(trees, values)):
            add_at_ends(totals, self.additions(number), nodes)
            if (number + 1) % self.trees_per_round == 0:
                yield totals


EnsembleT = TypeVar("EnsembleT", bound=Ensemble, default=Ensemble, covariant=True)


def checked_number(number: int, count: int, noun: str) -> int:
    if not 0 <= number < count:
        raise ValueError(f"There is no {noun} {number}: they are numbered 0 to {count - 1}.")
    return number


def weighted_rows(table: EncodedTable) -> tuple[Floats, Floats, Floats]:
    """The values, targets and weights of the rows that count."""
    counts = table.weights > 0
    return table.values_of(counts), table.targets[counts], table.weights[counts]


def mean_error(schema: Schema, predicted: Floats, targets: Floats, weights: Floats) -> float:
    errors = (predicted - targets) ** 2 if schema.is_regression else predicted != targets
    error = float(np.average(errors, weights=weights))
    # The mean of equal targets differs from them by rounding.
    return 0.0 if schema.is_regression and error**0.5 < 1e-15 * np.abs(targets).max() else error


def member_predictions(tree: Tree, values: Floats) -> Floats:
    return tree.node_predictions.take(end_nodes(tree, values))


def votes_of(tree: Tree) -> Floats:
    """Each node's class, one-hot encoded."""
    return np.asarray(tree.node_predictions[:, None] == np.arange(len(tree.schema.classes)), np.float64)


def classes_in(trees: Sequence[Tree]) -> Flags:
    return np.asarray(sum(np.ones(tree.n_nodes) @ tree.arrays.tallies for tree in trees) != 0)
