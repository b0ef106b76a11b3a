"""Members must not fit the noise in categories that have few rows, nor waste those that matter."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway

from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.rare_categories import anova_p_value, min_category_rows
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.ensembles.members import member_note
from treetutor.explain.growing.candidates import candidate_section
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.rare_categories import count_rare
from treetutor.explain.working import work_out
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import always_compiled

METHODS = {
    "gradient": GradientSettings(),
    "adaboost": AdaBoostSettings(),
    "bagging": ForestSettings(method="bagging"),
    "forest": ForestSettings(n_estimators=30),
}


def towns(seed, n_rows, n_towns, effect, n_classes=2):
    """The target depends on two numbers, and as far as `effect` says on the town. No classes: a number."""
    rng = np.random.default_rng(seed)
    numbers, town = rng.normal(size=(n_rows, 3)), rng.integers(n_towns, size=n_rows)
    y = numbers @ [1, 0.6, 0] + effect * rng.normal(size=n_towns)[town] + rng.normal(0, 0.6, n_rows)
    X = pd.DataFrame(numbers, columns=["a", "b", "c"]).assign(town=[f"t{each}" for each in town])
    return X, pd.Series(pd.Categorical(pd.qcut(y, n_classes, labels=False)) if n_classes else y)


def accuracy_over_one_hot(settings, n_rows, n_towns, effect):
    leads = []
    for seed in range(10):
        X, y = towns(seed, n_rows + 400, n_towns, effect)
        trains, scores = np.arange(len(y)) < n_rows, []
        for frame in (X, pd.get_dummies(X, dtype=float)):
            table = encode(frame, y)
            predicted = fit_ensemble(table.keeping(trains), settings).predict(table.values)
            scores.append((predicted == table.targets)[~trains].mean())
        leads.append(scores[0] - scores[1])
    return np.mean(leads)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("n_rows", "n_towns"), [(76, 400), (200, 40)])
def test_a_useless_category_costs_no_more_than_it_does_one_hot(method, n_rows, n_towns):
    assert accuracy_over_one_hot(METHODS[method], n_rows, n_towns, effect=0) > -0.015


@pytest.mark.parametrize("method", METHODS)
def test_small_categories_that_matter_do_better_than_one_hot(method):
    assert accuracy_over_one_hot(METHODS[method], 200, 40, effect=1.5) > 0.01


def test_the_minimum_depends_on_the_training_rows_alone():
    assert min_category_rows(encode(*towns(0, 200, 40, 0))) == (("town", 10),)
    X, y = towns(0, 200, 40, 1.5)
    table = encode(X, y)
    assert min_category_rows(table) == (("town", 2),)
    assert min_category_rows(table.keeping(~X.town.duplicated().to_numpy())) == (("town", 10),)
    assert min_category_rows(table.keeping(X.town.isin(X.town.unique()[:12]).to_numpy())) == ()


@pytest.mark.parametrize("seed", range(5))
def test_the_p_value_is_scipys(seed):
    rng = np.random.default_rng(seed)
    levels = rng.integers(30, size=80)
    amounts = rng.normal(size=80) + levels % 3
    classes = np.digitize(amounts, [0.5, 1.5]).astype(float)

    def reference(values):
        return f_oneway(*(values[levels == level] * 1.0 for level in np.unique(levels))).pvalue

    assert anova_p_value(levels, amounts, True) == pytest.approx(reference(amounts))
    assert anova_p_value(levels, (classes > 0) * 1.0, False) == pytest.approx(reference(classes > 0))
    lowest = min(reference(classes == each) for each in range(3))
    assert anova_p_value(levels, classes, False) == pytest.approx(min(1, 3 * lowest))


def allowed_groups(levels, outputs, weights, min_rows):
    """One side of each grouping, as a flag for each row."""
    sizes = pd.Series(levels).value_counts()
    rare = sizes.index[sizes < min_rows]
    pooled = np.where(np.isin(levels, rare), -1, levels)
    groups = [levels == level for level in rare]
    for column in outputs.T:
        means = {v: np.average(column[pooled == v], weights=weights[pooled == v]) for v in np.unique(pooled)}
        order = sorted(means, key=means.get)
        groups += [np.isin(pooled, order[:cut]) for cut in range(1, len(order))]
    return groups


def impurity(outputs, weights):
    """Weight times variance, which for the classes' indicators is weight times Gini."""
    return (weights @ (outputs - np.average(outputs, axis=0, weights=weights)) ** 2).sum()


@pytest.mark.parametrize("effect", [0, 1.5])
@pytest.mark.parametrize(
    ("method", "n_classes"), [("gradient", 2), ("adaboost", 2), ("adaboost", 0), ("bagging", 0)]
)
def test_a_member_takes_the_best_allowed_grouping_and_its_working_says_so(method, n_classes, effect):
    X, y = towns(1, 240, 30, effect, n_classes)
    X["town"] = X.town.mask(X.c > 1.5)
    settings = replace(METHODS[method], n_estimators=3, max_depth=4)
    replay = fit_ensemble(encode(X, y), settings).replay(2)
    table, min_rows, n_checked = replay.table, 2 if effect else 10, 0
    outputs = table.targets[:, None]
    for node in np.flatnonzero(replay.tree.nodes["n_children"]).tolist():
        working = work_out(replay, node)
        assert working.uses_winner
        town, rows = working.by_attribute[3], working.rows[~np.isnan(working.column(3))]
        if not count_rare(working, town):
            continue
        own, weights = outputs[rows], table.weights[rows]
        groups = allowed_groups(table.values[3, rows], own, weights, min_rows)
        left = min(impurity(own[g], weights[g]) + impurity(own[~g], weights[~g]) for g in groups)
        gain = (impurity(own, weights) - left) * (1 if table.schema.is_regression else 2)
        assert town.gain == pytest.approx(gain / working.totals.weight)
        assert town.n_tried == len(groups)
        words = candidate_section(working, town).text
        assert ("fewer than 2 rows" if effect else "fewer than 10 rows") in words
        assert f"the best of the {len(groups)} groupings" in words
        n_checked += 1
    assert n_checked


def test_with_many_classes_rare_values_stay_together_or_go_alone():
    X, y = towns(2, 260, 30, 0, n_classes=3)
    forest = fit_ensemble(encode(X[["town"]], y), ForestSettings(n_estimators=1, bootstrap=False))
    sizes = X.town.value_counts()
    rare = set(sizes.index[sizes < 10])
    assert 1 < len(rare) < len(sizes)
    sides = [set(side.levels) for side in forest.trees[0].conditions(0)]
    assert any(rare <= side or len(side) == 1 for side in sides)
    n_tried = work_out(forest.replay(0), 0).winner.n_tried
    assert n_tried == 3 * (len(sizes) - len(rare)) + len(rare)
    assert "rare categories of “town”" in member_note(forest, forest.replay(0)).text


def test_thousands_of_rare_values_are_not_peeled_off_one_by_one():
    X, y = towns(0, 1500, 100_000, 0)
    with always_compiled():
        forest = fit_ensemble(encode(X, y), ForestSettings(method="bagging", n_estimators=1))
        working = work_out(forest.replay(0), 0)
        assert why_rejected(working, working.by_attribute[3]) == "every category has fewer than 10 rows here"
    assert not len(forest.trees[0].arrays.level_branches)


def test_a_single_tree_and_extra_trees_group_every_value():
    X, y = towns(0, 76, 400, 0)
    table = encode(X[["town"]], y)
    extra = fit_ensemble(table, ForestSettings(method="extra_trees", n_estimators=1))
    for tree in (grow(table, Settings("cart")), extra.trees[0]):
        assert min(len(side.levels) for side in tree.conditions(0)) > 20
