"""What is shown of a pruning agrees with trees that are counted and scored from scratch."""

import itertools
import pickle

import numpy as np
import pytest

from pruning import naive
from pruning.tables import noisy_table
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.pruning.curves import size_curve, step_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.scores import scores
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome, Stage
from treetutor.pruning.working import node_from, working
from treetutor.tree.arrays import Stop

PRUNINGS = {
    "pessimistic": Pruning("pessimistic", cut=(2,), restored=(9, 14)),
    "binomial": Pruning("pessimistic", formula="binomial", early_stopping=True),
    "reduced_error": Pruning("reduced_error", restored=(12,)),
    "cost_complexity": Pruning("cost_complexity", folds=3),
    "cp": Pruning(cp=0.02),
    "depth": Pruning("depth", folds=3),
}
KINDS = list(itertools.product(["id3", "c45", "cart"], [0, 0.1]))
every_tree = pytest.mark.parametrize(("algorithm", "missing"), KINDS)


def learned_with(algorithm, missing, pruning, classes=3):
    seed = 46 if algorithm == "cart" else 42  # with these, pessimistic pruning raises a branch
    table = noisy_table(seed, rows=250, classes=classes, missing=missing)
    return learn(table, Settings(algorithm, max_depth=6), pruning, split_rows(table))


def assert_counts_are_true(learned, tree):
    replay, table = Replay(learned.table, learned.settings, tree), learned.table
    for node in tree.walk():
        at = replay.rows_at(node)
        counts = np.bincount(table.targets[at.rows].astype(int), table.weights[at.rows] * at.fractions, 3)
        np.testing.assert_allclose(tree.arrays.tallies[node], counts, atol=1e-9)
        assert all(tree.parent(child) == node for child in tree.children(node))
        assert tree.nodes["depth"][node] == len(tree.path(node)) - 1


def assert_curve_is_true(learned, curve):
    for index, number in enumerate(curve.numbers):
        tree = curve.steps.tree_before(number)
        assert curve.leaves[index] == tree.n_leaves
        for role, score in scores(learned, tree).items():
            assert curve.errors[role][index] == pytest.approx(score.error, abs=1e-9)


@every_tree
@pytest.mark.parametrize("name", PRUNINGS)
def test_curves(algorithm, missing, name):
    learned = learned_with(algorithm, missing, PRUNINGS[name])
    assert_curve_is_true(learned, step_curve(learned))
    curve = size_curve(learned)
    assert_curve_is_true(learned, curve)
    by_method = learned.steps.tree_before(learned.steps.count_before(Stage.HAND))
    assert curve.leaves[[0, curve.chosen, -1]].tolist() == [learned.grown.n_leaves, by_method.n_leaves, 1]


@every_tree
def test_regression_curves(algorithm, missing):
    learned = learned_with(algorithm, missing, Pruning("reduced_error"), classes=0)
    assert_curve_is_true(learned, size_curve(learned))


@every_tree
def test_pessimistic_working_adds_up_to_what_was_compared(algorithm, missing):
    learned = learned_with(algorithm, missing, Pruning("pessimistic"))
    for step in list(learned.steps)[learned.steps.count_before(Stage.METHOD) :]:
        numbers = working(learned, step.number)
        assert numbers.as_leaf.estimated_errors == pytest.approx(
            learned.steps.decisions["as_leaf"][step.number]
        )
        assert sum(leaf.estimated_errors for leaf in numbers.leaves) == pytest.approx(numbers.as_subtree)
        raised = sum(leaf.estimated_errors for leaf in numbers.raised_leaves)
        assert raised == pytest.approx(numbers.as_raised or 0)
        if step.outcome == Outcome.RAISED:
            assert_counts_are_true(learned, learned.steps.tree_before(step.number + 1))
    assert_counts_are_true(learned, learned.tree)


@every_tree
def test_validation_working_gives_the_whole_trees_errors(algorithm, missing):
    learned = learned_with(algorithm, missing, Pruning("reduced_error"))
    for step in list(learned.steps)[learned.steps.count_before(Stage.METHOD) :]:
        numbers, before = working(learned, step.number), learned.steps.tree_before(step.number)
        cut = naive.with_leaves_at(before, [node_from(before, step.node)])
        assert numbers.overall_as_subtree == pytest.approx(scores(learned, before)[Role.VALIDATION].error)
        assert numbers.overall_as_leaf == pytest.approx(scores(learned, cut)[Role.VALIDATION].error)


@every_tree
def test_the_weakest_link_goes_until_it_is_stronger_than_alpha(algorithm, missing):
    learned = learned_with(algorithm, missing, Pruning(ccp_alpha=0.01))
    for step in list(learned.steps)[learned.steps.count_before(Stage.METHOD) :]:
        numbers = working(learned, step.number)
        assert numbers.link.strength == pytest.approx(numbers.leaf_from)
        assert all(rival.strength >= numbers.link.strength - 1e-12 for rival in numbers.rivals)
        assert (step.outcome == Outcome.CUT) == (numbers.link.strength <= 0.01)
    assert learned.steps[-1].outcome == Outcome.KEPT


def test_a_collapse_saves_no_training_errors():
    learned = learned_with("c45", 0, Pruning("none"))
    assert {step.stage for step in learned.steps} == {Stage.COLLAPSE}
    for step in learned.steps:
        numbers = working(learned, step.number)
        assert numbers.as_leaf.errors == numbers.as_subtree
        assert learned.tree.stop(node_from(learned.tree, step.node)) == Stop.PRUNED


@every_tree
def test_any_split_can_be_restored_even_after_raising(algorithm, missing):
    first = learned_with(algorithm, missing, Pruning("pessimistic"))
    table, splits = first.table.with_weights(first.given_weights), naive.splits(first.grown)
    raised = [step.node for step in first.steps if step.outcome == Outcome.RAISED]
    assert raised
    for origin in raised[:3] + splits[::9]:
        learned = learn(
            table, first.settings, Pruning("pessimistic", restored=(origin,)), first.roles, grown=first
        )
        assert learned.tree.conditions(node_from(learned.tree, origin)) == first.grown.conditions(origin)
        assert_counts_are_true(learned, learned.tree)

    whole = learn(table, first.settings, Pruning("pessimistic", restored=splits), first.roles, grown=first)
    assert whole.tree.to_dict() == first.grown.to_dict()


def test_cutting_by_hand_skips_nodes_that_are_gone_and_refuses_unknown_ones():
    learned = learned_with("cart", 0, Pruning(cut=(0, 1)))
    assert [(step.stage, step.node) for step in learned.steps] == [(Stage.HAND, 0)]
    assert learned.tree.n_nodes == 1
    with pytest.raises(ValueError, match="no node 9999"):
        learned_with("cart", 0, Pruning(cut=(9999,)))


def test_a_pickled_result_shows_the_same_working():
    learned = learned_with("c45", 0.1, PRUNINGS["binomial"])
    copy = pickle.loads(pickle.dumps(learned))
    assert [working(copy, step.number) for step in copy.steps] == [
        working(learned, step.number) for step in learned.steps
    ]
