"""From class shares to a class: the largest, or under costs the one whose mistakes cost least."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.jit.compiling import jitable

# Shares closer than this are equal, so rounding in fractional rows cannot decide a majority.
TIE_TOLERANCE = 1e-9


class DecisionRule(NamedTuple):
    """How class shares become a class. `favourite` wins any tie that it is in; otherwise the first does."""

    favourite: int = 0
    costs: Floats = np.zeros((0, 0))  # by true class, then predicted class; empty if all mistakes are equal

    @property
    def has_costs(self) -> bool:
        return bool(self.costs.size)

    @property
    def without_favourite(self) -> "DecisionRule":
        return self._replace(favourite=0)

    def best_classes(self, shares: Floats) -> Flags:
        """For each row, which classes tie for the best."""
        # NumPy is slow to find the largest of each of many short rows.
        class_scores = np.ascontiguousarray((-(shares @ self.costs) if self.has_costs else shares).T)
        return np.asarray(class_scores >= class_scores.max(axis=0) - TIE_TOLERANCE).T

    def classes_of(self, shares: Floats) -> Integers:
        is_best = self.best_classes(shares)
        first: Integers = is_best.argmax(axis=1)
        return np.where(is_best[:, self.favourite], self.favourite, first) if self.favourite else first


@jitable
def class_of(decision_rule: DecisionRule, shares: Floats) -> int:
    """One row of `DecisionRule.classes_of`, for compiled code."""
    best, score_to_beat = (
        decision_rule.favourite,
        class_score(decision_rule, shares, decision_rule.favourite) + TIE_TOLERANCE,
    )
    for candidate in range(len(shares)):
        if class_score(decision_rule, shares, candidate) > score_to_beat:
            best, score_to_beat = candidate, class_score(decision_rule, shares, candidate) + TIE_TOLERANCE
    return best


@jitable
def majority(tally: Floats) -> int:
    """The first of the largest classes."""
    best = 0
    for candidate in range(len(tally)):
        if tally[candidate] > tally[best] + TIE_TOLERANCE:
            best = candidate
    return best


@jitable
def class_score(decision_rule: DecisionRule, shares: Floats, predicted: int) -> float:
    """How good it is to predict a class: its share or, under costs, minus its expected cost."""
    if len(decision_rule.costs) == 0:
        return float(shares[predicted])
    cost = 0.0
    for actual in range(len(shares)):
        cost += shares[actual] * decision_rule.costs[actual, predicted]
    return -cost
