"""C5.0's steps against plain calculations, and its records against what it did."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import stirling2
from scipy.stats import entropy

from pruning.tables import builtin, chain_table, noisy_table
from treetutor.c50.pruning.decision_numbers import GlobalPruningStep, working
from treetutor.c50.winnowing import WinnowOutcome, split_in_half
from treetutor.data.encoded import encode
from treetutor.explain.c50.growing import groupings_of
from treetutor.explain.working import Working
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.pruning.curves import step_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.scores import scores
from treetutor.pruning.settings import Pruning
from treetutor.pruning.states import with_cut_parts
from treetutor.pruning.steps import Outcome, Stage
from treetutor.pruning.working import EstimatedErrors
from treetutor.splitting.merging import grouping_bits

C50 = Settings("c50")
VARIANTS = [
    (C50, {"missing": 0.0}),
    (C50, {"missing": 0.1}),
    (replace(C50, subsets=False), {"missing": 0.1}),
    (replace(C50, costs=(("k0", "k1", 4),)), {"classes": 2, "missing": 0.05}),
    (replace(C50, costs=(("k0", "k1", 4),)), {"classes": 3}),
]


@pytest.mark.parametrize("n_values", [2, 3, 7, 60])
def test_a_grouping_is_charged_the_log_of_a_stirling_number(n_values):
    expected = [math.log2(stirling2(n_values, groups, exact=True)) for groups in range(1, n_values + 1)]
    assert grouping_bits(n_values)[1:] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_each_merge_shown_has_the_gain_of_its_groups_and_the_best_is_the_candidate(seed):
    table = noisy_table(seed, numeric=0, levels=(7,))
    node = Working(Replay(table, C50, learn(table, C50).grown), 0)
    candidate, counts = node.by_attribute[0], pd.crosstab(table.values[0], table.targets)
    groups = {frozenset([f"v{level:.0f}"]): row.to_numpy() for level, row in counts.iterrows()}
    for shown in groupings_of(node, candidate):
        if shown.joined:
            first, second = map(frozenset, shown.joined)
            groups[first | second] = groups.pop(first) + groups.pop(second)
        weighted_impurity = sum(row.sum() * entropy(row, base=2) for row in groups.values()) / table.n_rows
        assert shown.gain == pytest.approx(entropy(counts.sum(), base=2) - weighted_impurity)
        assert shown.split_information == pytest.approx(
            entropy([row.sum() for row in groups.values()], base=2)
        )
        if shown.is_best:
            assert shown.score == pytest.approx(candidate.score)
            assert set(groups) <= {frozenset(each.levels) for each in node.split(0).conditions}


@pytest.mark.parametrize(("rows", "share"), [(1000, 1.0), (1500, 0.5), (2000, 0.0)])
def test_the_floor_moves_from_the_average_gain_to_the_cost_of_naming_a_test(rows, share):
    table, settings = noisy_table(0, rows, classes=2), replace(C50, max_depth=1)
    node = Working(Replay(table, settings, learn(table, settings).grown), 0)
    gains = [one.gain for one in node.candidates if one.gain >= 1e-4]
    expected = share * np.mean(gains) + 0.9 * (1 - share) * math.log2(len(gains)) / rows
    assert node.examination.gain_floor == pytest.approx(expected)


@pytest.mark.parametrize(("settings", "options"), VARIANTS)
def test_the_working_of_each_step_adds_up_to_what_the_pruner_compared(settings, options):
    learned = learn(noisy_table(3, 250, **options), settings)
    for step in list(learned.steps)[: learned.steps.count_before(Stage.TIDYING)]:
        numbers, decision = working(learned, step.number), learned.steps.decisions[step.number]
        if isinstance(numbers, EstimatedErrors):
            assert numbers.as_leaf.estimated_errors == pytest.approx(decision.as_leaf)
            for leaves, total in (
                (numbers.leaves, numbers.as_subtree),
                (numbers.raised_leaves, numbers.as_raised),
            ):
                assert sum(leaf.n * leaf.limit * leaf.worth for leaf in leaves) == pytest.approx(total or 0)
        if isinstance(numbers, GlobalPruningStep):
            assert (numbers.offer.price, numbers.offer.n_leaves) == pytest.approx(
                (decision.alpha, decision.leaves)
            )


@pytest.mark.parametrize("seed", range(5))
def test_global_pruning_adds_at_most_one_standard_error_of_training_errors(seed):
    table = noisy_table(seed, 400)
    local, both = (learn(table, C50, Pruning(global_pruning=on)) for on in (False, True))
    before, after = (int((one.tree.predict(table.values) != table.targets).sum()) for one in (local, both))
    assert before <= after <= before + math.sqrt(before * (1 - before / 400))
    assert both.tree.n_leaves <= local.tree.n_leaves
    last = working(both, both.steps.count_before(Stage.HAND) - 1)
    assert both.steps[both.steps.count_before(Stage.HAND) - 1].outcome == Outcome.KEPT
    assert last.budget.errors == before
    assert last.left == pytest.approx(last.budget.size - (after - before))


@pytest.mark.parametrize(("settings", "options"), VARIANTS)
def test_the_curve_follows_every_step_through_regrowing_and_tidying(settings, options):
    table = noisy_table(1, 300, **options)
    learned = learn(table, settings, roles=split_rows(table, 0, 0.3))
    curve = step_curve(learned)
    for number in range(len(learned.steps) + 1):
        tree = learned.steps.tree_before(number)
        assert curve.leaves[number] == tree.n_leaves
        assert curve.errors[Role.TEST][number] == pytest.approx(scores(learned, tree)[Role.TEST].loss)


def test_a_node_that_pruning_grew_can_be_drawn_and_cut_by_hand():
    table = builtin("german-credit")
    learned = learn(table, C50, Pruning(global_pruning=False))
    assert Outcome.REGROWN in learned.steps.decisions["outcome"]
    tree = learned.tree
    assert set(tree.nodes["origin"]) <= set(with_cut_parts(learned, len(learned.steps) - 1).nodes["origin"])
    origin = int(tree.nodes["origin"][tree.nodes["n_children"] > 0].max())
    assert origin >= learned.grown.n_nodes
    assert learn(table, C50, Pruning(global_pruning=False, cut=(origin,))).tree.n_leaves < tree.n_leaves


@pytest.mark.parametrize("options", [{}, {"rules": True}, {"trials": 4}, {"winnow": True}])
def test_held_out_rows_have_no_say(options):
    table, settings = noisy_table(2, 240, missing=0.05), replace(C50, **options)
    roles = split_rows(table, 0, 0.3)
    trains = roles == Role.TRAINING
    columns = {
        each.name: pd.Categorical.from_codes(np.nan_to_num(cells, nan=-1).astype(int), each.levels)
        if each.levels
        else cells
        for each, cells in zip(table.schema.attributes, table.values_of(trains), strict=True)
    }
    labels = pd.Categorical.from_codes(table.targets[trains].astype(int), table.schema.classes)
    alone = learn(encode(pd.DataFrame(columns), pd.Series(labels)), settings).predictor
    among_others = learn(table, settings, roles=roles).predictor
    assert among_others.predict_outputs(table.values) == pytest.approx(alone.predict_outputs(table.values))


def test_winnowing_deals_each_class_to_both_halves_and_its_findings_decide():
    small = encode(pd.DataFrame({"x": range(7)}), pd.Series(list("aababba")))
    # The list is 0 2 3 5, then 6 4 1 from the back; its first three rows build.
    assert np.flatnonzero(split_in_half(small)[0].weights).tolist() == [0, 2, 3]
    learned = learn(builtin("votes"), replace(C50, winnow=True))
    winnowing, names = learned.winnowing, learned.table.schema.names
    assert winnowing.removed
    assert not {names[index] for index in learned.grown.tested_attributes} & set(winnowing.removed)
    for finding in winnowing.findings:
        assert (finding.errors_without < winnowing.errors) == (
            finding.outcome in (WinnowOutcome.HARMFUL, WinnowOutcome.REPRIEVED)
        )


@pytest.mark.slow
def test_a_very_deep_tree_is_pruned_without_recursion():
    table = chain_table(1200).with_weights(np.full(1200, 1000.0))
    learned = learn(table, C50)
    assert learned.tree.depth > 1000
    assert (learned.tree.predict(table.values) == table.targets).all()


@pytest.mark.parametrize("seed", range(6))
def test_only_the_last_boosted_tree_may_be_a_single_leaf_and_two_trees_are_never_kept(seed):
    trees = learn(noisy_table(seed, 60, numeric=1, levels=(3,)), replace(C50, trials=4)).predictor.trees
    assert len(trees) in (1, 3, 4)
    assert all(tree.n_nodes > 1 for tree in trees[1:3])
