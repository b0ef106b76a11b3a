"""The grower's binned and random cuts."""

from dataclasses import replace

import numpy as np
import pytest

from ensembles.tables import encoded, mixed
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.explain.growing.full_working import working_text
from treetutor.explain.working import work_out
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings

EXACT = Settings("cart", surrogates=False)
RANDOM = replace(EXACT, cuts="random")


def splits(tree):
    return [node["branches"] for node in tree.to_dict()["nodes"]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("n_classes", "criterion"), [(0, None), (2, "gini"), (3, "entropy"), (3, "error")])
def test_bins_are_exact_up_to_255_values(seed, n_classes, criterion):
    table = mixed(n_classes, seed, n_rows=255).with_weights(np.random.default_rng(seed).integers(4, size=255))
    settings = replace(EXACT, criterion=criterion, min_samples_leaf=1 + seed)
    assert splits(grow(table, replace(settings, cuts="binned"))) == splits(grow(table, settings))


def test_the_model_names_the_columns_that_were_binned():
    rows = np.arange(1000.0)
    table = encoded(np.column_stack([rows % 255, rows % 256, rows]), rows.astype(int) % 2)
    assert fit_adaboost(table, AdaBoostSettings(n_estimators=1)).binned == ("1", "2")
    assert fit_adaboost(table, AdaBoostSettings(n_estimators=1, cuts="every")).binned == ()


def test_a_value_that_most_rows_share_does_not_use_up_the_bins():
    column = np.append(np.zeros(9000), np.arange(1.0, 1001))
    sizes = np.bincount(encoded(column[:, None], column).with_bins().bins.codes[0])
    assert sizes[0] == 9000
    assert 250 <= len(sizes) <= 255
    assert sizes[1:].max() <= 5


def test_random_cuts_are_uniform_and_written_in_full():
    table = encoded(np.array([[10.0], [11.0], [30.0]]), np.array([0, 1, 1]))
    roots = [grow(table, replace(RANDOM, random_state=seed)).conditions(0)[0] for seed in range(400)]
    assert all(float(root.written) == root.threshold == round(root.threshold, 2) for root in roots)
    counts = np.histogram([root.threshold for root in roots], 4, (10, 30))[0]
    assert counts.sum() == 400
    assert counts == pytest.approx(100, abs=30)


def test_every_grouping_is_drawn():
    table = encoded(np.array([["a"], ["b"], ["c"], ["d"]]), np.arange(4))
    trees = (grow(table, replace(RANDOM, random_state=seed)) for seed in range(80))
    assert len({frozenset(side.levels for side in tree.conditions(0)) for tree in trees}) == 2**3 - 1


@pytest.mark.parametrize("column", [[-0.0, 0.0, 5e-324], [1.0, 1.0, 1 + 2**-52], [-1e308, -1e308, 1e308]])
def test_a_random_cut_separates_extreme_values(column):
    table = encoded(np.array(column)[:, None], np.array([0, 0, 1]))
    for seed in range(5):
        tree = grow(table, replace(RANDOM, random_state=seed))
        assert tree.predict(table.values).tolist() == [0, 0, 1]
        assert tree.nodes["gain"][0] == pytest.approx(4 / 9)


def test_the_working_says_that_a_cut_was_random_and_that_there_are_no_surrogates():
    table = mixed(2)
    text = working_text(work_out(Replay(table, RANDOM, grow(table, RANDOM)), 0))
    assert "drawn at random" in text
    assert "no surrogate splits" in text


@pytest.mark.parametrize("cuts", ["binned", "random"])
def test_compiled_and_interpreted_trees_are_the_same(cuts, in_both_modes):
    table = mixed(3, n_rows=50)
    settings = replace(EXACT, cuts=cuts, max_features=2)
    interpreted, compiled = in_both_modes(lambda: grow(table, settings).to_dict())
    assert interpreted == compiled


def test_cuts_without_sorted_lists_refuse_what_needs_them():
    with pytest.raises(ValueError, match="no surrogates"):
        Settings("cart", cuts="random")
