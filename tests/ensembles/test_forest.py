"""A forest's records against naive counts."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from ensembles.tables import encoded, mixed, numbers
from treetutor.ensembles.diversity import diversity, diversity_by_attributes_tried
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.importance import impurity_importance, permutation_importance
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.working import work_out
from treetutor.splitting.candidates import CandidateStatus


@pytest.mark.parametrize("bootstrap", [True, False])
def test_a_tree_learns_from_its_draws(bootstrap):
    table = mixed(3).keeping(np.arange(120) < 100)
    forest = fit_forest(table, ForestSettings(n_estimators=60, max_samples=70, bootstrap=bootstrap))
    sample = forest.bootstrap(3)
    draws = sample.draws.tolist()
    assert sample.repeats.tolist() == [row in draws[:turn] for turn, row in enumerate(draws)]
    assert set(np.flatnonzero(sample.out_of_bag)) == set(range(100)) - set(draws)
    assert dict(enumerate(forest.trees[3].arrays.tallies[0])) == Counter(table.targets[draws])
    shares = [forest.bootstrap(number).distinct_share for number in range(60)]
    assert np.mean(shares) == pytest.approx(sample.expected_share, abs=0.015)


def test_each_node_has_its_own_attributes_on_offer():
    X, y, _ = numbers(2)
    replay = fit_forest(encoded(X, y), ForestSettings(n_estimators=1)).replay(0)
    workings = [work_out(replay, node) for node in np.flatnonzero(replay.tree.nodes["n_children"])]
    offers = {
        frozenset(one.index for one in working.candidates if one.status != CandidateStatus.NOT_OFFERED)
        for working in workings
    }
    assert {len(offer) for offer in offers} == {2}
    assert len(offers) >= 4


@pytest.mark.parametrize("n_classes", [0, 3])
def test_the_out_of_bag_error_uses_only_trees_that_never_saw_the_row(n_classes):
    table = mixed(n_classes, n_rows=40)
    forest = fit_forest(table, ForestSettings(n_estimators=6))
    judged, said = out_of_bag(forest), {}
    for number, tree in enumerate(forest.trees):
        for row in set(range(40)) - set(forest.bootstrap(number).draws):
            said.setdefault(row, []).append(tree.predict_outputs(table.values)[row])
        means = np.array([np.mean(outputs, axis=0) for outputs in said.values()])
        misses = forest.decide(means) - table.targets[list(said)]
        assert judged.errors[number] == pytest.approx(np.mean(misses != 0 if n_classes else misses**2))
        assert judged.n_rows[number] == len(said)


@pytest.mark.parametrize("n_classes", [0, 2])
def test_the_correlation_is_the_mean_over_pairs_of_trees(n_classes):
    forest, fresh = fit_forest(mixed(n_classes), ForestSettings(n_estimators=5)), mixed(n_classes, seed=1)
    misses = [fresh.targets - tree.predict(fresh.values) for tree in forest.trees]
    pairs = combinations(np.abs(misses) if n_classes else misses, 2)
    found = diversity(forest, fresh)
    assert found.correlation == pytest.approx(np.mean([np.corrcoef(*pair)[0, 1] for pair in pairs]))
    assert found.tree_error == pytest.approx(np.mean(np.square(misses)))


def test_trees_that_try_fewer_attributes_are_less_alike_and_each_worse():
    found = diversity_by_attributes_tried(mixed(0), mixed(0, 1, 500), ForestSettings(n_estimators=30))
    assert [each.max_features for each in found] == [1, 2, 3, 4]
    assert found[0].correlation < found[-1].correlation
    assert found[0].tree_error > found[-1].tree_error > found[-1].forest_error


def test_impurity_likes_many_valued_noise_and_permutation_does_not():
    rng = np.random.default_rng(0)
    signal = rng.integers(2, size=400)
    table = encoded(np.column_stack([signal, rng.normal(size=400)]), signal ^ (rng.random(400) < 0.2))
    forest = fit_forest(table, ForestSettings(n_estimators=40))
    assert impurity_importance(forest).argmax() == 1
    rises = permutation_importance(forest, n_jobs=2).rises
    # A full tree copies a neighbour's label, and is wrong 2 × 0.2 × 0.8 of the time; shuffled, half.
    assert rises == pytest.approx([0.5 - 0.32, 0], abs=0.05)
    assert np.array_equal(rises, permutation_importance(forest).rises)


def test_two_copies_of_a_column_are_equally_important():
    X, y, _ = numbers(2, n_rows=30)
    bagged = fit_forest(encoded(X[:, [0, 0]], y), ForestSettings(method="bagging", n_estimators=200))
    assert impurity_importance(bagged) == pytest.approx([0.5, 0.5], abs=0.1)


def test_extra_trees_use_the_whole_sample_and_stop_at_n_min():
    forest = fit_forest(mixed(0), ForestSettings(method="extra_trees", n_estimators=3, min_samples_split=15))
    for tree in forest.trees:
        assert tree.weight(0) == 120
        assert ((tree.nodes["weight"] >= 15) == (tree.nodes["n_children"] > 0)).all()
    assert np.isnan(out_of_bag(forest).errors).all()
    with pytest.raises(ValueError, match="no row is out of bag"):
        permutation_importance(forest)
