"""Boosting's short cuts, on tables large enough to take them, against searching and routing in full."""

from dataclasses import replace

import numpy as np
import pytest

from ensembles.tables import encoded, mixed, mixed_frame
from treetutor.data.binning import code_in
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.routing import end_nodes
from treetutor.ensembles.settings import GradientSettings
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.tree.routing import descend

EXACT = Settings("cart", surrogates=False, max_depth=6)


def coarse(n_classes, seed, n_rows=6000):
    """Eight columns, so two blocks, and few enough values for bins to lose nothing."""
    X, y = mixed_frame(n_classes, seed, n_rows)
    for column in range(4):
        X[f"extra {column}"] = X["size"] * column + np.random.default_rng([seed, column]).normal(size=n_rows)
    return X.round(1), y


def assert_same_tree(ours, theirs):
    assert [node["branches"] for node in ours.to_dict()["nodes"]] == [
        node["branches"] for node in theirs.to_dict()["nodes"]
    ]
    for field in ("weight", "gain", "impurity"):
        assert ours.nodes[field] == pytest.approx(theirs.nodes[field], rel=1e-9, abs=0)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize(
    "change", [{}, {"min_samples_leaf": 150}, {"max_leaf_nodes": 20, "max_depth": None}, {"max_features": 3}]
)
@pytest.mark.parametrize("weights", [(1,), (0, 1), (0.3, 1, 2)])
def test_subtracted_histograms_give_the_tree_of_sorted_rows(n_classes, change, weights):
    X, y = coarse(n_classes, len(change))
    table = encoded(X, y, np.random.default_rng(0).choice(weights, len(y)))
    settings = replace(EXACT, **change)
    assert_same_tree(grow(table, replace(settings, cuts="binned")), grow(table, settings))


@pytest.mark.parametrize("n_levels", [255, 256, 700])
@pytest.mark.parametrize("n_classes", [0, 2])
def test_categories_are_counted_alike_whether_or_not_they_fit_a_byte(n_levels, n_classes):
    X, y = coarse(n_classes, 2)
    levels = (y.argsort(kind="stable").argsort() * n_levels // len(y) * 11) % n_levels
    X["many"] = levels.astype(str)
    table, settings = encoded(X, y), replace(EXACT, max_depth=3)
    tree = grow(table, settings)
    assert len(table.schema.attributes[-1].levels) == n_levels
    assert len(table.values) - 1 in tree.tested_attributes
    assert_same_tree(grow(table, replace(settings, cuts="binned")), tree)


def test_small_differences_survive_beside_huge_ones():
    X, y = coarse(0, 1)
    X["count"] = X["count"].fillna(0)
    table = encoded(X, np.where(X["count"] == 4, 1e9 * y, 1e-6 * y))
    assert_same_tree(grow(table, replace(EXACT, cuts="binned")), grow(table, EXACT))


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("change", [{}, {"subsample": 0.8}, {"max_features": 2}])
def test_each_boosted_tree_is_what_its_working_shows(n_classes, change):
    model = fit_gradient_boosting(mixed(n_classes, n_rows=5000), GradientSettings(n_estimators=3, **change))
    for number, tree in enumerate(model.trees):
        assert grow(*model.member(number)).to_dict() == tree.to_dict()
        replay, step = Replay(*model.member(number), tree), model.step(number)
        for node in np.flatnonzero(tree.nodes["n_children"]):
            found = replay.examine(node)
            assert found.winner == tree.tests(node)[0].attribute
            assert found.candidates["gain"][found.winner] == pytest.approx(
                tree.nodes["gain"][node], rel=1e-11
            )
        for leaf in np.flatnonzero(tree.nodes["n_children"] == 0):
            rows = step.in_sample & (step.nodes == leaf)
            newton = step.residuals[rows].sum() / step.curvatures[rows].sum()
            assert model.node_values[number][leaf] == pytest.approx(step.leaves.factor * newton)


@pytest.mark.parametrize("seed", range(4))
def test_every_value_lies_in_the_bin_of_its_code(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(1500, 5)) * [1e-3, 1, 30, 100, 1e6]
    X = np.where(random.random(X.shape) < 0.1, np.nan, X.round())
    bins = encoded(X, X[:, 0] > 0).with_bins().bins
    for index, column in enumerate(X.T):
        codes, known = code_in(bins.codes[index // 4], index % 4), ~np.isnan(column)
        lowest, highest = bins.edges[index][:, codes[known]]
        assert ((lowest <= column[known]) & (column[known] <= highest)).all()
        assert (codes[~known] == bins.edges.shape[2]).all()
    assert np.bincount(codes[known]) == pytest.approx(np.full(255, known.sum() / 255), abs=1.5)


@pytest.mark.parametrize("depth", [1, 3, 9])
@pytest.mark.parametrize("order", ["C", "F"])
def test_rows_taken_together_end_where_each_would_alone(depth, order):
    table = mixed(0, depth, 2100)
    tree, values = grow(table, replace(EXACT, max_depth=depth)), table.values.copy(order)
    alone = [descend(tree.arrays, tree.fallback_branch, 0, values, row) for row in range(table.n_rows)]
    assert end_nodes(tree, values).tolist() == alone
    assert tree.predict(values).tolist() == tree.node_predictions[alone].tolist()
