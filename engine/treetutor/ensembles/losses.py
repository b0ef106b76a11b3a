"""Gradient boosting's losses. Each gives a start, residuals for the trees to fit, and their leaves' values.

Scores have a column for each tree of a round, and so have targets: the number, or 1 for that tree's class.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Schema
from treetutor.ensembles.medians import quantile
from treetutor.ensembles.settings import GradientSettings

# As in scikit-learn, a denominator under this counts as zero.
_SMALLEST_DENOMINATOR = 1e-150


class Gradient(NamedTuple):
    """The rows at the start of a round."""

    differences: Floats  # target less prediction or probability
    residuals: Floats  # the negative gradient
    curvatures: Floats  # what each row adds to its leaf's denominator
    delta: float = math.nan  # Huber's


class LeafRows(NamedTuple):
    """One column of a `Gradient`, for the rows that a tree learned from, with the node of each."""

    nodes: Integers
    weights: Floats
    gradient: Gradient
    n_nodes: int

    def sums(self, amounts: Floats) -> Floats:
        return np.bincount(self.nodes, self.weights * amounts, self.n_nodes).astype(np.float64)

    def by_node(self) -> Iterator[tuple[int, Integers]]:
        order = np.argsort(self.nodes, kind="stable")
        nodes, starts = np.unique(self.nodes[order], return_index=True)
        return zip(nodes.tolist(), np.split(order, starts[1:]), strict=True)


class LeafValues(NamedTuple):
    """By node: value = median + factor × numerator / denominator. A zero denominator adds nothing."""

    medians: Floats  # 0 unless the loss is absolute or Huber
    numerators: Floats
    denominators: Floats
    factor: float = 1.0

    @property
    def values(self) -> Floats:
        counts = self.denominators >= _SMALLEST_DENOMINATOR
        steps = np.divide(self.numerators, self.denominators, out=np.zeros(len(counts)), where=counts)
        return np.asarray(self.medians + self.factor * steps)


@dataclass(frozen=True)
class Loss(ABC):
    settings: GradientSettings

    def columns(self, targets: Floats) -> Floats:
        return targets[:, None]

    def outputs(self, scores: Floats) -> Floats:
        return scores.copy()

    @abstractmethod
    def best_constant(self, targets: Floats, weights: Floats) -> Floats: ...

    @abstractmethod
    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient: ...

    @abstractmethod
    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats: ...

    def leaf_values(self, rows: LeafRows) -> LeafValues:
        """One Newton step, which for squared error is the mean residual."""
        gradient = rows.gradient
        return LeafValues(
            np.zeros(rows.n_nodes), rows.sums(gradient.residuals), rows.sums(gradient.curvatures)
        )


class SquaredError(Loss):
    def best_constant(self, targets: Floats, weights: Floats) -> Floats:
        return np.array([np.average(targets, weights=weights)])

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        differences = self.columns(targets) - scores
        return Gradient(differences, differences, np.ones_like(scores))

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        return (targets - scores[:, 0]) ** 2


class AbsoluteError(Loss):
    def best_constant(self, targets: Floats, weights: Floats) -> Floats:
        return np.array([quantile(targets, weights, 0.5, "middle")])

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        differences = self.columns(targets) - scores
        return Gradient(differences, np.sign(differences), np.ones_like(scores))

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        return np.abs(targets - scores[:, 0])

    def leaf_values(self, rows: LeafRows) -> LeafValues:
        medians, differences = np.zeros(rows.n_nodes), rows.gradient.differences
        for node, own in rows.by_node():
            medians[node] = quantile(differences[own], rows.weights[own], 0.5, self.settings.leaf_median)
        return LeafValues(medians, np.zeros(rows.n_nodes), rows.sums(rows.gradient.curvatures))


class Huber(AbsoluteError):
    """Squared within δ of the target, and absolute beyond."""

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        differences = self.columns(targets) - scores
        delta = quantile(np.abs(differences[:, 0]), weights, self.settings.alpha)
        return Gradient(differences, np.clip(differences, -delta, delta), np.ones_like(scores), delta)

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        misses = np.abs(targets - scores[:, 0])
        return np.where(misses <= delta, misses**2 / 2, delta * (misses - delta / 2))

    def leaf_values(self, rows: LeafRows) -> LeafValues:
        found, delta = super().leaf_values(rows), rows.gradient.delta
        from_median = rows.gradient.differences - found.medians[rows.nodes]
        return found._replace(numerators=rows.sums(np.clip(from_median, -delta, delta)))


@dataclass(frozen=True)
class LogLoss(Loss):
    """`classes` are those that training rows have. Of two, only the first has a score: its log-odds."""

    classes: tuple[int, ...]
    n_declared: int

    @property
    def scored(self) -> tuple[int, ...]:
        return self.classes[:1] if len(self.classes) == 2 else self.classes

    def columns(self, targets: Floats) -> Floats:
        return np.asarray(targets[:, None] == np.array(self.scored), np.float64)

    def outputs(self, scores: Floats) -> Floats:
        probabilities = np.zeros((len(scores), self.n_declared))
        probabilities[:, self.classes] = self._probabilities(scores).T
        return probabilities

    def best_constant(self, targets: Floats, weights: Floats) -> Floats:
        totals = np.bincount(targets.astype(np.intp), weights, self.n_declared)[list(self.classes)]
        return np.asarray(np.log(totals[:1] / totals[1] if len(totals) == 2 else totals / totals.sum()))

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        # Of two classes only the first is needed, and its softmax is the logistic function.
        probabilities = _logistic(scores) if len(self.classes) == 2 else self._probabilities(scores).T
        differences = self.columns(targets) - probabilities
        return Gradient(differences, differences, probabilities * (1 - probabilities))

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        """A class that training never saw has no chance at all; as is usual, its loss is kept finite."""
        own = self.outputs(scores)[np.arange(len(targets)), targets.astype(np.intp)]
        return np.asarray(-np.log(np.maximum(own, np.finfo(np.float64).eps)))

    def leaf_values(self, rows: LeafRows) -> LeafValues:
        count = len(self.classes)
        return super().leaf_values(rows)._replace(factor=(count - 1) / count if count > 2 else 1.0)

    def _probabilities(self, scores: Floats) -> Floats:
        """The softmax, with a row for each class. The second of two classes scores 0."""
        by_class = np.zeros((len(self.classes), len(scores)))
        by_class[: len(self.scored)] = scores.T
        powers = np.exp(by_class - by_class.max(axis=0))
        return np.asarray(powers / powers.sum(axis=0))


def _logistic(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def loss_for(settings: GradientSettings, schema: Schema, classes: tuple[int, ...]) -> Loss:
    if not schema.is_regression:
        return LogLoss(settings, classes, len(schema.classes))
    if settings.loss == "squared_error":
        return SquaredError(settings)
    return Huber(settings) if settings.loss == "huber" else AbsoluteError(settings)
