import math

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from treetutor.teaching.limits import bias_variance
from treetutor.teaching.limits.bias_variance import GRID, depth_conclusion, draw_samples, sine, trees_by_depth
from treetutor.teaching.limits.extrapolation import PLACES, extrapolation

pytestmark = pytest.mark.slow
OPENING = (60, 0.3, 0)


@pytest.fixture(scope="module")
def by_depth():
    return trees_by_depth(*OPENING)


def fitted(make):
    return [make().fit(one.values.T, one.targets) for one in draw_samples(sine, *OPENING)]


def naive_parts(models):
    """Bias² and variance from their definitions, one x at a time."""
    squared_bias = variance = 0
    for x, said in zip(
        GRID, zip(*(model.predict(GRID[:, None]) for model in models), strict=True), strict=True
    ):
        mean = sum(said) / len(said)
        squared_bias += (mean - math.sin(2 * math.pi * x)) ** 2 / len(GRID)
        variance += sum((one - mean) ** 2 for one in said) / len(said) / len(GRID)
    return squared_bias, variance


@pytest.mark.parametrize("depth", [1, 3, 8])
def test_the_parts_are_those_of_scikit_learns_trees_and_add_up_to_the_error_on_new_rows(by_depth, depth):
    trees, found = fitted(lambda: DecisionTreeRegressor(max_depth=depth)), by_depth[depth]
    assert (found.squared_bias, found.variance) == pytest.approx(naive_parts(trees))
    rng = np.random.default_rng(1)
    x = rng.uniform(size=50_000)
    y = np.sin(2 * np.pi * x) + rng.normal(0, 0.3, len(x))
    assert found.error == pytest.approx(
        np.mean([(tree.predict(x[:, None]) - y) ** 2 for tree in trees]), rel=0.02
    )


def test_shallow_trees_underfit_and_deep_ones_overfit(by_depth):
    verdicts = [depth_conclusion(by_depth, depth).text for depth in (1, 3, 8)]
    assert all(word in text for word, text in zip(("underfit", "balances", "overfit"), verdicts, strict=True))
    assert "overfit" not in depth_conclusion(trees_by_depth(20, 0, 0), 8).text


def test_bagging_lowers_variance_and_boosting_lowers_bias():
    found = bias_variance.ensemble_effects(*OPENING)
    boosted = fitted(lambda: GradientBoostingRegressor(max_depth=1, n_estimators=10, learning_rate=0.5))
    assert (found.boosting.squared_bias, found.boosting.variance) == pytest.approx(naive_parts(boosted))
    assert found.boosting.squared_bias < found.stump.squared_bias / 3
    assert found.bagging.variance < 0.7 * found.full_tree.variance
    assert found.bagging.squared_bias == pytest.approx(found.full_tree.squared_bias, abs=0.005)


def test_beyond_its_rows_a_full_tree_repeats_the_last_one_and_a_line_goes_on():
    found = extrapolation(8, 20, 0, 3)
    assert found.tree[PLACES > 1] == pytest.approx(3 * found.training.values.max())
    assert found.line == pytest.approx(3 * PLACES)
