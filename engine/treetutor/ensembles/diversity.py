"""Why a forest works: its trees are each worse than one tree, but they err in different places."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.ensemble import mean_error, member_predictions, weighted_rows
from treetutor.ensembles.forest import Forest, fit_forest
from treetutor.ensembles.settings import ForestSettings
from treetutor.pruning.size_choice import Progress

_MOST_COUNTS_TRIED = 8


class Diversity(NamedTuple):
    """How alike a forest's trees are in their errors.

    `correlation` is the mean over pairs of trees. It leaves out trees whose errors do not vary, and may be
    NaN.
    """

    max_features: int
    correlation: float
    tree_error: float  # the mean of the trees' own errors
    forest_error: float


def diversity(forest: Forest, held_out: EncodedTable) -> Diversity:
    """Measure the correlation of the trees' errors on the weighted rows of `held_out`."""
    values, targets, weights = weighted_rows(held_out)
    schema, shares = forest.schema, weights / weights.sum()
    standard_sum, n_varying, tree_errors = np.zeros(len(targets)), 0, []
    for tree in forest.trees:
        predicted = member_predictions(tree, values)
        tree_errors.append(mean_error(schema, predicted, targets, weights))
        errors = targets - predicted if schema.is_regression else (predicted != targets).astype(np.float64)
        if np.ptp(errors):
            deviations = errors - shares @ errors
            standard_sum += deviations / math.sqrt(shares @ deviations**2)
            n_varying += 1
    # The variance of a sum of standardised errors is their number plus every ordered pair's correlation.
    n_pairs = n_varying * (n_varying - 1)
    correlation = float(shares @ standard_sum**2 - n_varying) / n_pairs if n_pairs else math.nan
    forest_error = mean_error(schema, forest.predict(values), targets, weights)
    tried = forest.settings.max_features or len(values)
    return Diversity(tried, correlation, float(np.mean(tree_errors)), forest_error)


def diversity_by_attributes_tried(
    table: EncodedTable,
    held_out: EncodedTable,
    settings: ForestSettings,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Diversity]:
    """Measure a forest for each of a few values of `max_features`, from one attribute to all."""
    counts, found = _counts_to_try(len(table.values)), list[Diversity]()

    def report(done: int, n_trees: int) -> None:
        if progress:
            progress(len(found) * n_trees + done, len(counts) * n_trees)

    for count in counts:
        forest = fit_forest(table, replace(settings, max_features=count), n_jobs=n_jobs, progress=report)
        found.append(diversity(forest, held_out))
    return found


def _counts_to_try(n_attributes: int) -> list[int]:
    if n_attributes <= _MOST_COUNTS_TRIED:
        return list(range(1, n_attributes + 1))
    return sorted({round(count) for count in np.geomspace(1, n_attributes, _MOST_COUNTS_TRIED)})
