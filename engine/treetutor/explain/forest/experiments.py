"""Experiments on a forest's table: the three methods side by side, and columns of pure noise."""

import time
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.settings import ForestMethod, ForestSettings
from treetutor.jit.compiling import always_compiled
from treetutor.pruning.size_choice import Progress
from treetutor.text.messages import tr

METHODS: tuple[ForestMethod, ...] = get_args(ForestMethod)


class MethodResult(NamedTuple):
    """How one method did. `seconds` is one core's processor time, which other work does not add to."""

    settings: ForestSettings
    error: float
    seconds: float
    mean_leaves: float


def single_tree_settings(settings: ForestSettings) -> ForestSettings:
    """Settings for a single tree with the same limits, but every row, attribute and cut."""
    return replace(
        settings, method="bagging", n_estimators=1, bootstrap=False, max_samples=None, max_features=None
    )


def compare_forest_methods(
    training: EncodedTable, test: EncodedTable, settings: ForestSettings, progress: Progress | None = None
) -> list[MethodResult]:
    """Fit and score each method, with its own defaults but the number of trees and limits of `settings`."""
    trials: list[MethodResult] = []

    def report(done: int, n_trees: int) -> None:
        if progress:
            progress(len(trials) * n_trees + done, len(METHODS) * n_trees)

    usual = replace(settings, bootstrap=None, max_samples=None, max_features=None)
    # No method may be charged for compiling, nor be interpreted while another is compiled.
    with always_compiled():
        fit_forest(training, replace(usual, n_estimators=1, max_depth=1))
        for method in METHODS:
            start = time.thread_time()
            forest = fit_forest(training, replace(usual, method=method), progress=report)
            seconds, leaves = time.thread_time() - start, np.mean([tree.n_leaves for tree in forest.trees])
            trials.append(
                MethodResult(forest.settings, float(forest.staged_errors(test)[-1]), seconds, float(leaves))
            )
    return trials


def with_noise_columns(table: EncodedTable, seed: int) -> EncodedTable:
    """Append two columns that say nothing of the target: one with a value for each row, and one with two."""
    generator, schema = np.random.default_rng(seed), table.schema
    noise = [generator.permutation(table.n_rows), generator.integers(2, size=table.n_rows)]
    added = (
        Attribute(tr("Noise: random number"), "number"),
        Attribute(tr("Noise: coin toss"), "category", ("0", "1")),
    )
    schema = replace(schema, attributes=(*schema.attributes, *added))
    return table_of(schema, np.vstack([table.values, *noise]), table.targets, table.weights)
