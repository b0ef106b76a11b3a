"""Newton boosting's trees and calculations, against sums that are made naively from the rows."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest

import treetutor
from treetutor import NewtonBoostingClassifier, NewtonBoostingRegressor
from treetutor.ensembles.routing import end_nodes
from treetutor.explain.newton.growth import cuts_between_bins, level_wise_and_leaf_wise
from treetutor.explain.newton.node_text import node_text

AREAS, RENTS = [[750], [800], [850], [900], [950]], [1160, 1200, 1280, 1450, 2000]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]], [0, 10, 10, 0, 0]


def one_tree(X, y, **parameters):
    usual = {"n_estimators": 1, "learning_rate": 1, "max_depth": 1, "tree_method": "exact"}
    return NewtonBoostingRegressor(**usual | parameters).fit(X, y)


def mixed_table(seed, n_rows):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"number": rng.normal(size=n_rows).round(1), "kind": rng.choice(list("abcde"), n_rows)})
    y = X["number"] + 2 * X["kind"].isin(["b", "d"]) + rng.normal(size=n_rows) > 1
    return X.mask(rng.random(X.shape) < 0.15), y.astype(int), rng.uniform(0.5, 2, n_rows)


def test_a_round_by_hand():
    # F₀ = 1418, so g = 258, 218, 138, −32, −582.
    model = one_tree(AREAS, RENTS)
    assert model.predict(AREAS) == pytest.approx([1418 - 582 / 5] * 4 + [1418 + 582 / 2])
    assert model.explain().splits[0].gain == pytest.approx(582**2 / 5 + 582**2 / 2)
    assert "Left = 582²/(4 + 1) = 67744.8" in node_text(model.explain()).text.replace(",", "")


def test_a_value_on_the_threshold_goes_right_as_in_xgboost():
    assert one_tree([[0.37], [0.39]], [0, 1], reg_lambda=0).predict([[0.38]]) == pytest.approx([1])


@pytest.mark.parametrize(
    ("method", "gamma", "n_leaves"), [("exact", 10, 4), ("exact", 60, 3), ("exact", 70, 1), ("hist", 10, 1)]
)
def test_a_weak_split_stays_above_a_strong_one_only_in_the_exact_method(method, gamma, n_leaves):
    # The root gains 3.33, and its children 50 and 66.67.
    model = one_tree(*XOR, max_depth=2, reg_lambda=0, gamma=gamma, tree_method=method)
    assert model.estimators_[0].n_leaves == n_leaves


@pytest.mark.parametrize(("seed", "method"), [(0, "exact"), (1, "hist"), (2, "exact"), (3, "hist")])
def test_every_candidate_is_the_best_of_all_divisions(seed, method):
    X, y, weights = mixed_table(seed, 60)
    parameters = {"reg_lambda": 0, "min_child_weight": 0, "tree_method": method}
    model = NewtonBoostingClassifier(n_estimators=2, max_depth=2, **parameters).fit(X, y, weights)
    p = next(model.staged_predict_proba(X))[:, 1]
    g, h, tree = weights * (p - y.to_numpy()), weights * p * (1 - p), model.estimators_[1]
    for node in np.flatnonzero(tree.nodes["n_children"]):
        working = model.explain(node, member=1)
        own = np.isin(np.arange(len(X)), working.rows)
        for split in working.splits:
            column = X.iloc[:, split.index]
            values = column[own].dropna().unique()
            lefts = (
                [column <= value for value in values]
                if split.index == 0
                else [
                    column.isin(values[list(flags)])
                    for flags in product([True, False], repeat=len(values))
                    if 0 < sum(flags) < len(values)
                ]
            )
            sides = [(own & left, own & ~left) for known in lefts for left in (known, known | column.isna())]
            scores = [
                sum(g[one].sum() ** 2 / h[one].sum() for one in pair) for pair in sides if all(map(any, pair))
            ]
            assert split.gain == pytest.approx(max(scores) - g[own].sum() ** 2 / h[own].sum())
        assert tree.gains[node] == pytest.approx(working.splits[0].gain)


def test_subtracted_histograms_give_the_exact_method_s_partition():
    X, y, weights = mixed_table(4, 5000)
    exact, binned = (
        NewtonBoostingClassifier(n_estimators=3, max_depth=4, tree_method=method).fit(X, y, weights)
        for method in ("exact", "hist")
    )
    assert binned.predict_proba(X) == pytest.approx(exact.predict_proba(X))


def test_sampled_trees_hold_the_sums_of_their_own_rows_and_attributes():
    X, y, weights = mixed_table(5, 80)
    model = NewtonBoostingClassifier(n_estimators=6, max_depth=2, subsample=0.5, colsample_bytree=0.5)
    ensemble = model.fit(X, y, weights).ensemble_
    for number, tree in enumerate(ensemble.trees):
        table, is_leaf = ensemble.member(number).table, tree.nodes["n_children"] == 0
        sums = np.bincount(end_nodes(tree, table.values), table.weights * table.targets, tree.n_nodes)
        assert np.count_nonzero(table.weights) == 40
        assert -sums[is_leaf] == pytest.approx(tree.gradient_sums[is_leaf])
    assert {tuple(tree.tested_attributes) for tree in ensemble.trees} - {()} == {(0,), (1,)}


@pytest.mark.parametrize("labels", [("no", "yes"), (2, 10), (0, 1)])
def test_base_score_is_the_probability_of_the_second_class(labels):
    model = NewtonBoostingClassifier(n_estimators=1, base_score=0.2, min_child_weight=100)
    assert model.fit([[0], [1]], list(labels)).predict_proba([[0]])[0] == pytest.approx([0.8, 0.2])


def test_saved_and_pickled_models_keep_default_branches_and_parameters():
    X, y, weights = mixed_table(6, 80)
    model = NewtonBoostingClassifier(
        n_estimators=3, max_leaves=4, reg_alpha=0.2, tree_method="exact", random_state=0
    )
    saved = model.fit(X, y, weights).export("json").encode()
    for copy in (treetutor.load_model(saved), pickle.loads(pickle.dumps(model))):
        assert copy.get_params() == model.get_params()
        assert (copy.predict_proba(X) == model.predict_proba(X)).all()
        assert copy.feature_importances_ == pytest.approx(model.feature_importances_)


@pytest.mark.parametrize(
    "wrong",
    [
        {"reg_lambda": -1},
        {"tree_method": "approx"},
        {"max_leaves": 1},
        {"colsample_bytree": 0},
        {"base_score": 1.0},
    ],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        NewtonBoostingClassifier(**wrong).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("known", [np.datetime64("9999-12-31", "s"), 1.5e308])
def test_missing_values_are_parted_from_the_largest_values(known):
    X = pd.DataFrame({"x": [known, known, None, None]})
    model = one_tree(X, [0, 0, 1, 1], reg_lambda=0)
    assert treetutor.load_model(model.export("json").encode()).predict(X) == pytest.approx([0, 0, 1, 1])


def test_leaf_wise_growth_goes_deeper_where_the_gain_is():
    model = one_tree([[x] for x in range(8)], [0, 0, 1, 1, 100, 110, 130, 170], reg_lambda=0)
    by_level, by_leaf = level_wise_and_leaf_wise(model.ensemble_.member(0), 2)
    assert (by_level.n_leaves, by_level.depth, by_leaf.n_leaves, by_leaf.depth) == (4, 2, 4, 3)


def test_bins_hold_equally_many_rows():
    assert cuts_between_bins(np.arange(12.0), np.arange(11) + 0.5, 3).tolist() == [3.5, 7.5]
