"""C5.0's estimate of the errors that a leaf or a subtree would make on new rows."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats
from treetutor.jit.compiling import jitable
from treetutor.pruning.pessimistic.confidence_limits import Pessimism, estimated_errors
from treetutor.pruning.pessimistic.raising import total_of
from treetutor.splitting.candidates import clear
from treetutor.splitting.choices import Choices
from treetutor.tree.arrays import Record
from treetutor.tree.decision_rule import majority
from treetutor.tree.editing import children_of


class ErrorEstimator(NamedTuple):
    pessimism: Pessimism
    worth: Floats  # what costs multiplied each class's rows by
    pooled_below: float
    pool: Floats  # workspace for the tally of the light branches


def error_estimator_for(pessimism: Pessimism, worth: Floats, choices: Choices) -> ErrorEstimator:
    return ErrorEstimator(pessimism, worth, choices.min_leaf - 1e-9, np.zeros(len(worth)))


@jitable
def leaf_figures(estimator: ErrorEstimator, tally: Floats) -> tuple[float, float, float]:
    """A leaf's rows, its wrong rows, and what each error counts for."""
    label = majority(tally)
    n = errors = 0.0
    for slot in range(len(tally)):
        n += tally[slot] / estimator.worth[slot]
        errors += tally[slot] / estimator.worth[slot] if slot != label else 0.0
    return n, errors, float(estimator.worth[1 - label]) if len(tally) == 2 else 1.0


@jitable
def estimate_leaf(estimator: ErrorEstimator, tally: Floats) -> float:
    n, errors, worth = leaf_figures(estimator, tally)
    return worth * estimated_errors(n, errors, estimator.pessimism)


@jitable
def estimate_branches(estimator: ErrorEstimator, node: Record, tallies: Floats, estimates: Floats) -> float:
    """The children's estimates added up. Those too light to be a leaf are pooled into one."""
    total = 0.0
    clear(estimator.pool)
    for child in children_of(node):
        if total_of(tallies[child]) >= estimator.pooled_below:
            total += estimates[child]
        else:
            for slot in range(len(estimator.pool)):
                estimator.pool[slot] += tallies[child, slot]
    return total + estimate_leaf(estimator, estimator.pool)
