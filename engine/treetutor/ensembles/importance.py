"""How much each attribute matters: by the impurity that it removes, and by the harm of shuffling it."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import Ensemble, mean_error, member_predictions
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.members import map_in_threads, member_rng
from treetutor.ensembles.routing import expect_routing
from treetutor.pruning.size_choice import Progress
from treetutor.text.messages import tr
from treetutor.tree.newton import NewtonTree
from treetutor.tree.tree import Tree


class PermutationImportance(NamedTuple):
    """By attribute: how much a tree's out-of-bag error rises, on average, when that column is shuffled."""

    rises: Floats
    standard_errors: Floats  # NaN for a single tree
    n_trees: int  # that had any row out of bag


def impurity_removed(tree: Tree) -> Floats:
    """The impurity that each attribute's splits remove, for each unit of the root's weight."""
    nodes, inner = tree.nodes, np.flatnonzero(tree.nodes["n_children"])
    impurity = nodes["weight"] * nodes["impurity"]
    removed = impurity - np.bincount(nodes["parent"][1:], impurity[1:], tree.n_nodes)
    tested = tree.splits["attribute"]
    if isinstance(tree, NewtonTree):  # XGBoost's "total_gain"
        return np.bincount(tested, tree.gains[inner], len(tree.schema.attributes)).astype(np.float64)
    return np.bincount(tested, np.maximum(removed[inner], 0), len(tree.schema.attributes)) / tree.weight(0)


def as_shares(amounts: Floats) -> Floats:
    return np.asarray(amounts / (amounts.sum() or 1))


def impurity_importance(ensemble: Ensemble) -> Floats:
    """Each attribute's share of the impurity removed, as scikit-learn's `feature_importances_`."""
    removed = [impurity_removed(tree) for tree in ensemble.trees]
    # A tree that is fitted to residuals counts by how much it removes.
    if not ensemble.fits_residuals:
        removed = [as_shares(amounts) for amounts in removed]
    return as_shares(np.average(removed, axis=0, weights=ensemble.tree_weights))


def permutation_importance(
    forest: Forest, *, n_jobs: int | None = None, progress: Progress | None = None
) -> PermutationImportance:
    """Breiman's permutation importance. It needs out-of-bag rows, so extra-trees need `bootstrap=True`."""
    expect_routing(forest.training.values.size * forest.n_rounds)
    rises = []
    with map_in_threads(lambda number: _rises_in_error(forest, number), forest.n_rounds, n_jobs) as results:
        for done, result in enumerate(results, 1):
            rises += [] if result is None else [result]
            if progress:
                progress(done, forest.n_rounds)
    if not rises:
        raise ValueError(tr("Every tree learned from every row, so no row is out of bag."))
    spread = np.std(rises, axis=0, ddof=1) if len(rises) > 1 else np.full(len(rises[0]), math.nan)
    return PermutationImportance(np.mean(rises, axis=0), spread / math.sqrt(len(rises)), len(rises))


def _rises_in_error(forest: Forest, number: int) -> Floats | None:
    table, tree, rows = forest.training, forest.trees[number], forest.bootstrap(number).out_of_bag
    if not rows.any():
        return None
    values, targets, weights = table.values_of(rows), table.targets[rows], table.weights[rows]
    generator = member_rng(forest.settings.random_state, number).spawn(1)[0]
    error = mean_error(table.schema, member_predictions(tree, values), targets, weights)
    rises = np.zeros(len(values))
    for attribute in np.unique(tree.arrays.tests["attribute"]):
        column = values[attribute].copy()
        generator.shuffle(values[attribute])
        rises[attribute] = (
            mean_error(table.schema, member_predictions(tree, values), targets, weights) - error
        )
        values[attribute] = column
    return rises
