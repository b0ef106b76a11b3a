"""Boosting reuses its buffers and finds totals by subtraction. Neither may show in a tree."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from ensembles.tables import encoded, mixed, numbers
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.newton import fit_newton_boosting
from treetutor.ensembles.newton.trees import grow_newton_tree
from treetutor.ensembles.routing import end_nodes
from treetutor.ensembles.settings import GradientSettings, NewtonSettings
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.splitting.newton import highest
from treetutor.tree.arrays import Stop

METHODS = {
    "gradient": (fit_gradient_boosting, GradientSettings, lambda member: grow(*member)),
    "newton": (fit_newton_boosting, NewtonSettings, grow_newton_tree),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "change", [{}, {"subsample": 0.6}, {"max_depth": 30}, {"max_depth": 30, "max_leaf_nodes": 90}]
)
def test_each_tree_is_the_one_that_new_buffers_give(method, n_classes, change):
    fit, settings, grow_alone = METHODS[method]
    model = fit(mixed(n_classes, n_rows=900), settings(n_estimators=4, **change))
    for number, tree in enumerate(model.trees):
        assert grow_alone(model.member(number)).to_dict() == tree.to_dict()


def test_a_sample_that_happens_to_weigh_1_a_row_does_not_speak_for_the_next():
    X = np.random.default_rng(0).normal(size=(40, 2))
    table = encoded(X, X.sum(axis=1), [5, *[1] * 39])
    has_heavy_row = set()
    for seed in range(4):
        model = fit_gradient_boosting(
            table, GradientSettings(n_estimators=5, subsample=0.5, random_state=seed)
        )
        has_heavy_row.add(model.member(0).table.weights[0] > 0)
        for number, tree in enumerate(model.trees):
            assert tree.weight(0) == model.member(number).table.weights.sum()
    assert has_heavy_row == {False, True}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("seed", range(3))
def test_a_leaf_has_the_totals_of_its_own_rows(method, n_classes, seed):
    """Thirty columns take two passes. Most rows share one target, so a larger child can be pure."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(3000, 30)).round(1)
    y = np.where(X[:, 29] > 0.5, X[:, 0] + X[:, 17] + random.normal(size=3000), 1e3**seed)
    fit, settings, _ = METHODS[method]
    model = fit(encoded(X, y > 0.5 if n_classes else y), settings(n_estimators=2, max_depth=4))
    assert Stop.PURE in model.trees[0].nodes["stop"]
    for number, tree in enumerate(model.trees):
        table = model.member(number).table
        ends = end_nodes(tree, table.values)
        for leaf in np.unique(ends):
            targets, weights = table.targets[ends == leaf], table.weights[ends == leaf]
            mean = np.average(targets, weights=weights)
            variance = np.average((targets - mean) ** 2, weights=weights)
            assert tree.weight(leaf) == weights.sum()
            assert tree.arrays.tallies[leaf, 0] == pytest.approx(mean * weights.sum(), rel=1e-9)
            assert tree.impurity(leaf) == pytest.approx(variance, rel=1e-7, abs=1e-13 * mean**2)
            assert (tree.stop(leaf) == Stop.PURE) == (np.ptp(targets) == 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_small_child_far_from_its_parent_keeps_its_digits(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 30, (2000, 3)).astype(float)
    table = encoded(X, 1e8 * (X[:, 0] > 22) + X[:, 1] + random.normal(size=2000))
    settings = Settings("cart", max_depth=4, surrogates=False)
    binned, exact = (grow(table, replace(settings, cuts=cuts)) for cuts in ("binned", "every"))
    assert binned.arrays.tests.tolist() == exact.arrays.tests.tolist()
    assert binned.nodes["impurity"] == pytest.approx(exact.nodes["impurity"], rel=1e-9)


@pytest.mark.parametrize("cuts", ["binned", "every"])
def test_residuals_that_differ_only_by_rounding_are_not_split(cuts):
    """On paper, every pure leaf of one class gets the same first value, however many rows it has."""
    settings, n_blurred = GradientSettings(n_estimators=3, max_depth=7, learning_rate=1.0, cuts=cuts), 0
    for n_classes, is_weighted in product([2, 4], [False, True]):
        X, y, weights = numbers(n_classes, n_rows=300)
        model = fit_gradient_boosting(encoded(X, y, weights if is_weighted else None), settings)
        for number, tree in enumerate(model.trees):
            replay = Replay(*model.member(number), tree)
            for node in range(tree.n_nodes):
                residuals = replay.table.targets[replay.rows_at(node).rows]
                if 0 < np.ptp(residuals) < 1e-14 * abs(residuals[0]):
                    n_blurred += 1
                    assert (tree.stop(node), tree.impurity(node)) == (Stop.PURE, 0)
                    assert replay.examine(node).stats.is_pure
    assert n_blurred


def test_small_differences_that_are_in_the_table_are_still_split():
    X = np.arange(4.0)[:, None]
    settings = GradientSettings(n_estimators=1, start="zero")
    assert fit_gradient_boosting(encoded(X, 1e12 + X[:, 0]), settings).trees[0].n_leaves == 4
    assert grow(encoded(X, 1e15 + X[:, 0]), Settings("cart")).n_leaves == 4


@pytest.mark.parametrize("offset", [-9, -3, 0, 5])
def test_the_highest_gain_is_found_whatever_its_sign(offset):
    random = np.random.default_rng(0)
    for length in range(1, 40):
        gains = np.where(random.random(length) < 0.3, -np.inf, random.integers(0, 4, length) + offset)
        best = np.flatnonzero(gains == gains.max())
        assert (highest(gains, 1e-9, True), highest(gains, 1e-9, False)) == (best[0], best[-1])
