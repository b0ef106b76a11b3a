"""Counting a column's rows by value gives the trees and the gains that its sorted list gives."""

import numpy as np
import pytest

from random_tables import random_table
from treetutor.data import presorting
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.splitting.choices import Surrogates

SETTINGS = {
    "surrogates": Settings("cart"),
    "large leaves": Settings("cart", min_samples_leaf=7, surrogates=False),
    "drawn attributes": Settings("cart", max_features=2, surrogates=False),
    "observed thresholds": Settings("id3", threshold="observed"),
    "C4.5": Settings("c45"),
    "C5.0": Settings("c50"),
}


def with_and_without_counting(monkeypatch, work):
    """With no column counted, then with one, then with both."""
    for few in (0, 6, 256):
        monkeypatch.setattr(presorting, "few_values", lambda *_, few=few: few)
        yield work()


def assert_alike(tree, other):
    for field in ("attribute", "threshold", "low_branch"):
        np.testing.assert_array_equal(tree.arrays.tests[field], other.arrays.tests[field])
    np.testing.assert_array_equal(tree.nodes["stop"], other.nodes["stop"])
    np.testing.assert_allclose(tree.nodes["gain"], other.nodes["gain"], atol=1e-12)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", SETTINGS)
def test_the_tree_is_the_same(name, seed, monkeypatch):
    def learning():
        table = random_table(seed, missing=seed % 2 == 0, weighted=seed >= 2, rows=120)
        held_out = np.arange(table.n_rows) % 5 == 0
        return learn(table.with_weights(table.weights * ~held_out), SETTINGS[name])

    listed, *counted = with_and_without_counting(monkeypatch, learning)
    assert listed.grown.n_leaves > 2
    for learned in counted:
        assert_alike(learned.grown, listed.grown)
        assert_alike(learned.tree, listed.tree)


def test_surrogates_that_only_the_caller_asks_for_are_the_same(monkeypatch):
    def growing():
        return grow(random_table(1, rows=80), Settings("cart"), Surrogates.ALWAYS)

    listed, *counted = with_and_without_counting(monkeypatch, growing)
    assert listed.nodes["n_tests"].max() > 1
    for tree in counted:
        assert_alike(tree, listed)


@pytest.mark.parametrize("regression", [False, True])
def test_a_replay_shows_the_same_cuts(regression, monkeypatch):
    def replaying():
        table, settings = random_table(2, regression=regression, missing=True, rows=80), Settings("id3")
        replay = Replay(table, settings, grow(table, settings))
        return np.hstack([replay.cut_gains(node, attribute) for node in (0, 1) for attribute in (0, 2)])

    listed, *counted = with_and_without_counting(monkeypatch, replaying)
    assert listed.size > 50
    for cuts in counted:
        np.testing.assert_allclose(cuts, listed, atol=1e-12)
