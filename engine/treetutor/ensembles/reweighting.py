"""One round of AdaBoost, from a tree's mistakes to the next weights: SAMME for classes, R2 for numbers."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats
from treetutor.ensembles.ensemble import member_predictions
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.tree.tree import Tree

# A weight that reached 0 would drop its row for good. scikit-learn has the same floor.
_MIN_WEIGHT = float(np.finfo(np.float64).eps)
_ROUNDING = 1e-12


class StopReason(Enum):
    """Why a run has no more rounds."""

    ALL_ROUNDS = "all_rounds"
    PERFECT = "perfect"  # α would be infinite, so the tree gets 1 more than all the others together
    NO_BETTER_THAN_CHANCE = "no_better_than_chance"  # the tree gets α = 0


@dataclass(frozen=True, eq=False)
class AdaBoostRound:
    """One round's working, row by row: new weight = weight × factor / normaliser.

    A round that ends the run early updates nothing: its factors and its normaliser are 1.
    """

    weights: Floats  # they add up to 1
    predicted: Floats  # by this round's tree
    losses: Floats  # 1 for a wrong class; for numbers, from 0 to 1
    max_residual: float  # what R2 divides the absolute residuals by; NaN for classes
    error: float
    alpha: float
    factors: Floats
    normaliser: float
    new_weights: Floats
    ending: StopReason | None

    @property
    def wrong(self) -> Flags:
        return self.losses > 0

    @property
    def beta(self) -> float:
        return self.error / (1 - self.error) if self.error < 1 else math.inf


def chance_error(n_classes: int) -> float:
    """The error at which a tree is worth nothing. Numbers have no classes, and R2 takes a half."""
    return 1 - 1 / max(n_classes, 2)


def alpha_of(error: float, n_classes: int, settings: AdaBoostSettings) -> float:
    """Compute α = rate × (ln((1 − e)/e) + ln(C − 1)) for 0 < e < 1. `n_classes` is 0 for regression."""
    log_odds = math.log((1 - error) / error) + math.log(max(n_classes - 1, 1))
    return settings.learning_rate * log_odds * (0.5 if settings.half and n_classes else 1.0)


def stop_reason_for(error: float, n_classes: int) -> StopReason | None:
    if error <= 0:
        return StopReason.PERFECT
    return StopReason.NO_BETTER_THAN_CHANCE if error >= chance_error(n_classes) - _ROUNDING else None


def alpha_for_any_error(
    error: float, n_classes: int, settings: AdaBoostSettings, earlier_alphas: float
) -> float:
    """Compute α for any error, with the conventions for a tree that ends the run."""
    if ending := stop_reason_for(error, n_classes):
        return earlier_alphas + 1 if ending == StopReason.PERFECT else 0.0
    return alpha_of(error, n_classes, settings)


def compute_round(
    table: EncodedTable, settings: AdaBoostSettings, n_classes: int, tree: Tree, earlier_alphas: float
) -> AdaBoostRound:
    """Compute a tree's error and α, and the next weights. The table carries this round's weights."""
    weights, predicted = table.weights, member_predictions(tree, table.values)
    losses, max_residual = _losses(table, settings, predicted)
    error = float((weights * losses).sum())
    alpha = alpha_for_any_error(error, n_classes, settings, earlier_alphas)
    if ending := stop_reason_for(error, n_classes):
        factors, normaliser, new_weights = np.ones(len(weights)), 1.0, weights
    else:
        factors = _factors(losses, alpha, n_classes, settings)
        normaliser = float((weights * factors).sum())
        new_weights = np.maximum(weights * factors / normaliser, _MIN_WEIGHT * (weights > 0))
    return AdaBoostRound(
        weights, predicted, losses, max_residual, error, alpha, factors, normaliser, new_weights, ending
    )


def _losses(table: EncodedTable, settings: AdaBoostSettings, predicted: Floats) -> tuple[Floats, float]:
    counts = table.weights > 0
    if not table.schema.is_regression:
        return ((predicted != table.targets) & counts).astype(np.float64), math.nan
    residuals = np.abs(table.targets - predicted) * counts
    # The mean of equal targets can differ from them in the last digit, which is no error.
    residuals[residuals <= 8 * _MIN_WEIGHT * np.abs(table.targets)] = 0.0
    largest = float(residuals.max())
    linear = residuals / (largest or 1)
    if settings.loss == "linear":
        return linear, largest
    return linear**2 if settings.loss == "square" else 1 - np.exp(-linear), largest


def _factors(losses: Floats, alpha: float, n_classes: int, settings: AdaBoostSettings) -> Floats:
    if not n_classes:
        # α is the learning rate times ln(1/β), so at a rate of 1 this is Drucker's β^(1 − loss).
        return np.exp(-alpha * (1 - losses))
    when_right = math.exp(-alpha) if settings.half else 1.0
    return np.array([when_right, math.exp(alpha)]).take(losses.astype(np.intp))
