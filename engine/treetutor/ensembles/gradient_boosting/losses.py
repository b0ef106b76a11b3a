"""Gradient boosting's losses. Each gives a start, residuals for the trees to fit, and their leaves' values.

Scores have a column for each tree of a round, and so have targets: the number, or 1 for that tree's class.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Schema
from treetutor.ensembles.gradient_boosting.leaf_rows import LeafRows
from treetutor.ensembles.medians import quantile
from treetutor.ensembles.settings import GradientSettings
from treetutor.jit.compiling import Kernel

# As in scikit-learn, a denominator under this counts as zero.
_SMALLEST_DENOMINATOR = 1e-150
_LARGEST_EXPONENT = 709.0


class Gradient(NamedTuple):
    """Each row's residual and curvature at the start of a round."""

    differences: Floats  # target less prediction or probability
    residuals: Floats  # the negative gradient
    curvatures: Floats  # what each row adds to its leaf's denominator
    delta: float = math.nan  # Huber's


class LeafValues(NamedTuple):
    """The parts of each node's value: median + factor × numerator / denominator, where x / 0 counts as 0."""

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

    @abstractmethod
    def leaf_values(self, rows: LeafRows, gradient: Gradient, column: int) -> LeafValues: ...


class SquaredError(Loss):
    def best_constant(self, targets: Floats, weights: Floats) -> Floats:
        return np.array([np.average(targets, weights=weights)])

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        differences = self.columns(targets) - scores
        return Gradient(differences, differences, np.broadcast_to(1.0, scores.shape))

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        return (targets - scores[:, 0]) ** 2

    def leaf_values(self, rows: LeafRows, gradient: Gradient, column: int) -> LeafValues:
        """The mean residual."""
        return LeafValues(np.zeros(rows.tree.n_nodes), rows.residual_sums, rows.weight_sums)


class AbsoluteError(Loss):
    def best_constant(self, targets: Floats, weights: Floats) -> Floats:
        return np.array([quantile(targets, weights, 0.5, "middle")])

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        differences = self.columns(targets) - scores
        return Gradient(differences, np.sign(differences), np.broadcast_to(1.0, scores.shape))

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        return np.abs(targets - scores[:, 0])

    def leaf_values(self, rows: LeafRows, gradient: Gradient, column: int) -> LeafValues:
        medians, differences = np.zeros(rows.tree.n_nodes), gradient.differences[rows.pairs[0], column]
        weights = rows.weights[rows.pairs[0]]
        for node, own in rows.by_node():
            medians[node] = quantile(differences[own], weights[own], 0.5, self.settings.leaf_median)
        return LeafValues(medians, np.zeros(len(medians)), rows.weight_sums)


class Huber(AbsoluteError):
    """Squared within δ of the target, and absolute beyond."""

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        differences = self.columns(targets) - scores
        delta = quantile(np.abs(differences[:, 0]), weights, self.settings.alpha)
        return Gradient(
            differences, np.clip(differences, -delta, delta), np.broadcast_to(1.0, scores.shape), delta
        )

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        sizes = np.abs(targets - scores[:, 0])
        return np.where(sizes <= delta, sizes**2 / 2, delta * (sizes - delta / 2))

    def leaf_values(self, rows: LeafRows, gradient: Gradient, column: int) -> LeafValues:
        found, (own, nodes), delta = super().leaf_values(rows, gradient, column), rows.pairs, gradient.delta
        from_median = gradient.differences[own, column] - found.medians[nodes]
        clipped = rows.weights[own] * np.clip(from_median, -delta, delta)
        return found._replace(numerators=np.bincount(nodes, clipped, rows.tree.n_nodes).astype(np.float64))


@dataclass(frozen=True)
class LogLoss(Loss):
    """Log loss over the `classes` that training rows have. Of two, the first has the only score."""

    classes: tuple[int, ...]
    n_declared: int

    @property
    def scored(self) -> tuple[int, ...]:
        return self.classes[:1] if len(self.classes) == 2 else self.classes

    def columns(self, targets: Floats) -> Floats:
        return np.equal.outer(targets, self.scored).astype(np.float64)

    def outputs(self, scores: Floats) -> Floats:
        probabilities = np.zeros((len(scores), self.n_declared))
        probabilities[:, self.classes] = self._probabilities(scores).T
        return probabilities

    def best_constant(self, targets: Floats, weights: Floats) -> Floats:
        totals = np.bincount(targets.astype(np.intp), weights, self.n_declared)[list(self.classes)]
        return np.asarray(np.log(totals[:1] / totals[1] if len(totals) == 2 else totals / totals.sum()))

    def gradient(self, targets: Floats, scores: Floats, weights: Floats) -> Gradient:
        if len(self.classes) == 2:
            powers = np.minimum(-scores.T, _LARGEST_EXPONENT, order="C")
            totals = 1 + np.exp(powers, out=powers)[0]
            powers.fill(1.0)  # so that p = 1 / (1 + e⁻ᶠ)
        else:
            powers = _powers_of(scores.T)
            totals = powers.sum(axis=0)
        differences, scored = np.empty_like(powers), np.array(self.scored, np.float64)
        _compare_with_classes.sized_for(powers.size)(targets, scored, totals, powers, differences)
        return Gradient(differences.T, differences.T, curvatures=powers.T)

    def of_rows(self, targets: Floats, scores: Floats, delta: float) -> Floats:
        """−ln p of each row's class. It is kept finite for a class that training never saw."""
        own = self.outputs(scores)[np.arange(len(targets)), targets.astype(np.intp)]
        return np.asarray(-np.log(np.maximum(own, np.finfo(np.float64).eps)))

    def leaf_values(self, rows: LeafRows, gradient: Gradient, column: int) -> LeafValues:
        """One Newton step."""
        count, curvature_sums = len(self.classes), rows.sums(gradient.curvatures[:, column])
        factor = (count - 1) / count if count > 2 else 1.0
        return LeafValues(np.zeros(rows.tree.n_nodes), rows.residual_sums, curvature_sums, factor)

    def _probabilities(self, scores: Floats) -> Floats:
        """The softmax, with a row for each class. The second of two classes scores 0."""
        by_class = np.zeros((len(self.classes), len(scores)))
        by_class[: len(self.scored)] = scores.T
        powers = _powers_of(by_class)
        powers /= powers.sum(axis=0)
        return powers


def _powers_of(by_class: Floats) -> Floats:
    """The softmax's numerators: e to each score, less the largest of its row so that none overflows."""
    powers: Floats = np.subtract(by_class, by_class.max(axis=0), order="C")
    return np.exp(powers, out=powers)


@Kernel
def _compare_with_classes(
    targets: Floats, classes: Floats, totals: Floats, powers: Floats, differences: Floats
) -> None:
    """With p = power / total, write y − p to `differences`, and p(1 − p) over `powers`.

    It overwrites its input, so it must not reach `compile_if_slow`, which would start it again from the top.
    """
    for index in range(len(classes)):
        own_class, own_powers, own_differences = classes[index], powers[index], differences[index]
        for row in range(len(targets)):
            probability = own_powers[row] / totals[row]
            own_differences[row] = int(targets[row] == own_class) - probability
            own_powers[row] = probability * (1 - probability)


def loss_for(settings: GradientSettings, schema: Schema, classes: tuple[int, ...]) -> Loss:
    if not schema.is_regression:
        return LogLoss(settings, classes, len(schema.classes))
    if settings.loss == "squared_error":
        return SquaredError(settings)
    return Huber(settings) if settings.loss == "huber" else AbsoluteError(settings)
