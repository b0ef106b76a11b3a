"""How many rows a category needs at a node before a member may group it by its own targets.

Among many small categories some grouping always fits the training rows, and it says nothing about others.
"""

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.splitting.groupings import MOST_LEVELS_FOR_EVERY_SUBSET

MinCategoryRows = tuple[tuple[str, int], ...]

# As LightGBM's `cat_smooth` and scikit-learn's `MIN_CAT_SUPPORT`.
MIN_ROWS = 10
# So high a minimum would waste an attribute that is known to matter.
MIN_ROWS_IF_RELATED = 2
SIGNIFICANCE = 0.01


def min_category_rows(table: EncodedTable) -> MinCategoryRows:
    """Choose the minimum for each attribute that has many categories among the training rows."""
    minimums = []
    for attribute, column in zip(table.schema.attributes, table.values, strict=True):
        if len(attribute.levels) <= MOST_LEVELS_FOR_EVERY_SUBSET:
            continue
        rows = (table.weights > 0) & ~np.isnan(column)
        levels = column[rows].astype(np.int64)
        if np.count_nonzero(np.bincount(levels)) > MOST_LEVELS_FOR_EVERY_SUBSET:
            p_value = anova_p_value(levels, table.targets[rows], table.schema.is_regression)
            minimums.append((attribute.name, MIN_ROWS_IF_RELATED if p_value < SIGNIFICANCE else MIN_ROWS))
    return tuple(minimums)


def anova_p_value(levels: Integers, targets: Floats, is_regression: bool) -> float:
    """The F-test of whether the target differs between categories.

    Each class is tested against the rest, and the lowest p-value is multiplied by the number of tests.
    """
    from scipy.special import fdtrc

    sizes = np.bincount(levels)
    n_rows, n_levels = len(levels), np.count_nonzero(sizes)
    if n_rows == n_levels or targets.min() == targets.max():
        return 1.0

    def test(amounts: Floats) -> float:
        deviations = amounts - amounts.mean()
        means = np.bincount(levels, deviations) / np.maximum(sizes, 1)
        between, within = (sizes * means**2).sum(), ((deviations - means[levels]) ** 2).sum()
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = between / (n_levels - 1) / (within / (n_rows - n_levels))
        return float(fdtrc(n_levels - 1, n_rows - n_levels, ratio))

    if is_regression:
        return test(targets)
    classes = np.unique(targets)
    tested = classes[:1] if len(classes) == 2 else classes
    return min(1.0, len(tested) * min(test((targets == each).astype(np.float64)) for each in tested))
