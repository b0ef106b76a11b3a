"""Weighted medians and quantiles."""

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.settings import MedianRule
from treetutor.jit.compiling import Kernel

# Weights that should add up to exactly half may miss it by this share.
_ROUNDING = 1e-12


def quantile(amounts: Floats, weights: Floats, share: float, rule: MedianRule = "lower") -> float:
    """The lowest amount that has this share of the weight at or below it.

    Where the share is met exactly, "middle" goes halfway to the next amount, as a median by hand does.
    """
    amounts, weights = amounts[weights > 0], weights[weights > 0]
    order = np.argsort(amounts)
    running = np.cumsum(weights[order])
    bounds = share * running[-1] * np.array([1 - _ROUNDING, 1 + _ROUNDING])
    lower, upper = amounts[order[np.minimum(np.searchsorted(running, bounds), len(order) - 1)]]
    return float(lower if rule == "lower" else lower / 2 + upper / 2)


@Kernel
def running_medians(answers: Floats, orders: Integers, weights: Floats) -> Floats:
    """For each row, the weighted median of its first answer, of its first two, and so on.

    `orders` sorts each row's answers. The median moves only a little way with each new one.
    """
    medians, ranks = np.empty_like(answers), np.empty(len(weights), np.int64)
    for row in range(len(answers)):
        order, sorted_weights = orders[row], np.zeros(len(weights))
        for rank in range(len(weights)):
            ranks[order[rank]] = rank
        place, below, half = 0, 0.0, 0.0
        for number in range(len(weights)):
            sorted_weights[ranks[number]] = weights[number]
            below += weights[number] if ranks[number] < place else 0.0
            half += weights[number] / 2 * (1 - _ROUNDING)
            while place > 0 and below >= half:
                place -= 1
                below -= sorted_weights[place]
            while place < len(weights) - 1 and below + sorted_weights[place] < half:
                below += sorted_weights[place]
                place += 1
            medians[row, number] = answers[row, order[place]]
    return medians
