"""The books' worked examples."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.bootstrap import LIMIT_OF_DISTINCT_SHARE, expected_distinct_share
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings

BY_HAND = AdaBoostSettings(n_estimators=3, half=True, criterion="error")


def thresholds(ensemble):
    return [tree.conditions(0)[0].threshold for tree in ensemble.trees]


@pytest.mark.parametrize("cuts", ["binned", "every"])
def test_li_hangs_adaboost(cuts):
    table = builtin("ten-points")
    boosted = fit_adaboost(table, replace(BY_HAND, cuts=cuts))
    assert thresholds(boosted) == [2.5, 8.5, 5.5]
    assert boosted.errors == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert boosted.alphas == pytest.approx([0.42364893, 0.64964149, 0.7520387])
    assert boosted.staged_errors(table) == pytest.approx([0.3, 0.3, 0])
    first, second, third = boosted.rounds()
    assert np.flatnonzero(first.wrong).tolist() == [6, 7, 8]
    assert first.normaliser == pytest.approx(2 * np.sqrt(0.3 * 0.7))
    assert first.new_weights[[0, 6]] == pytest.approx([1 / 14, 1 / 6])
    assert second.new_weights[[0, 3, 6]] == pytest.approx([1 / 22, 1 / 6, 7 / 66])
    assert third.new_weights[[0, 3]] == pytest.approx([0.125, 0.10185185])
    assert boosted.error_bounds == pytest.approx(np.cumprod([each.normaliser for each in boosted.rounds()]))
    assert boosted.margins(table)[0] == pytest.approx((0.42364893 + 0.64964149 - 0.7520387) / 1.82532912)


def test_schapires_toy_example():
    table = builtin("boosting-toy")
    boosted = fit_adaboost(table, BY_HAND)
    assert boosted.errors == pytest.approx([0.3, 0.21428571, 0.13636364])
    assert boosted.alphas == pytest.approx([0.42364893, 0.64964149, 0.92291335])
    assert boosted.staged_errors(table)[-1] == 0


def test_the_half_changes_alpha_and_the_normaliser_alone():
    table = builtin("ten-points")
    halved, whole = fit_adaboost(table, BY_HAND), fit_adaboost(table, replace(BY_HAND, half=False))
    assert whole.alphas == pytest.approx(2 * np.array(halved.alphas))
    assert whole.round(0).normaliser == pytest.approx(0.7 + 0.3 * 7 / 3)
    assert whole.round(2).new_weights == pytest.approx(halved.round(2).new_weights)
    assert whole.error_bounds == pytest.approx(halved.error_bounds)
    assert whole.predict_outputs(table.values) == pytest.approx(halved.predict_outputs(table.values))


def test_li_hangs_boosting_tree():
    table = builtin("ten-steps")
    settings = GradientSettings(n_estimators=6, max_depth=1, learning_rate=1, start="zero")
    boosted = fit_gradient_boosting(table, settings)
    assert thresholds(boosted) == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    left, right = np.array([values[1:] for values in boosted.node_values]).T
    assert left == pytest.approx([6.23666667, -0.51333333, 0.14666667, -0.16083333, 0.07148148, -0.15064815])
    assert right == pytest.approx([8.9125, 0.22, -0.22, 0.10722222, -0.10722222, 0.03766204])
    squared_errors = [1.93000833, 0.800675, 0.47800833, 0.30555926, 0.22891523, 0.17217806]
    assert 10 * boosted.staged_losses(table)[1:] == pytest.approx(squared_errors)
    assert boosted.best_round(table) == 6


def test_the_rent_example():
    table = builtin("rent")
    boosted = fit_gradient_boosting(table, GradientSettings(n_estimators=3, max_depth=1, learning_rate=1))
    assert thresholds(boosted) == [925, 825, 925]
    predictions = [boosted.predict(table.values, upto)[0] for upto in range(4)]
    assert predictions == pytest.approx([1418, 1272.5, 1180, 1195.41666667])
    step = boosted.step(0)
    assert step.residuals.tolist() == [-258, -218, -138, 32, 582]
    assert (step.leaves.numerators[1], step.leaves.denominators[1]) == (-582, 4)


def test_the_share_of_distinct_rows_in_a_bootstrap_sample():
    forest = fit_forest(builtin("playtennis"), ForestSettings(n_estimators=1))
    assert forest.bootstrap(0).expected_share == pytest.approx(0.64566469)
    assert expected_distinct_share(10**7, 10**7) == pytest.approx(0.63212056) == LIMIT_OF_DISTINCT_SHARE


def test_a_majority_says_red_where_the_average_says_green():
    table = encode(pd.DataFrame({"x": [0, 0]}), pd.Series(["Green", "Red"]))
    chances = [0.1, 0.15, 0.2, 0.2, 0.55, 0.6, 0.6, 0.65, 0.7, 0.75]
    trees = tuple(grow(table.with_weights([1 - red, red]), Settings("cart")) for red in chances)
    forest = replace(fit_forest(table, ForestSettings(n_estimators=10)), trees=trees)
    assert forest.predict_outputs(table.values)[0] == pytest.approx([0.55, 0.45])
    assert forest.with_voting("majority").predict_outputs(table.values)[0] == pytest.approx([0.4, 0.6])
