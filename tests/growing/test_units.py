"""The unit of an attribute, or of a numeric target, changes no tree."""

import math

import numpy as np
import pandas as pd
import pytest

from random_tables import random_table
from treetutor import C45Classifier
from treetutor.data.encoded import encode, table_of
from treetutor.explain.c50.growing import explain_penalty
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning

FACTORS = [1e-30, 1e-9, 1e-6, 1e-3, 1e7, 1e30]


@pytest.mark.parametrize(
    ("algorithm", "regression"),
    [("c50", False), *((name, numbers) for name in ("id3", "c45", "cart") for numbers in (False, True))],
)
@pytest.mark.parametrize("pruning", [Pruning(), Pruning(cp=0.02)], ids=["default", "cp"])
def test_every_unit_gives_the_same_tree(algorithm, regression, pruning):
    for seed, factor in enumerate(FACTORS * 2):
        table = random_table(seed, regression=regression, missing=seed % 2 == 0)
        values = table.values.copy()
        values[table.schema.numeric] *= factor
        of_target = factor if regression else 1
        rescaled = table_of(table.schema, values, table.targets * of_target, None)
        tree, other = (learn(each, Settings(algorithm), pruning).tree for each in (table, rescaled))
        assert other.nodes["weight"] == pytest.approx(tree.nodes["weight"])
        assert other.predict(values) / of_target == pytest.approx(tree.predict(table.values))


@pytest.mark.parametrize("factor", FACTORS)
def test_an_observed_threshold_is_the_last_value_up_to_the_midpoint_in_any_unit(factor):
    # Under "p" the cut falls between 1 and 5. Only "q" has the values between them.
    x = np.array([0, 1, 1, 5, 5, 6, 0, 2, 3, 4, 6, 6]) * factor
    table = encode(pd.DataFrame({"g": list("ppppppqqqqqq"), "x": x}), pd.Series(list("aaabbbcccccc")))
    tree = learn(table, Settings("c45")).tree
    assert tree.tests(1)[0].threshold == 3 * factor


@pytest.mark.parametrize(("mean", "spread"), [(0, 1e-6), (0, 0.01), (5000, 0.01)])
def test_c45_finds_the_cut_among_crowded_values(mean, spread):
    x = np.random.default_rng(0).normal(mean, spread, (5000, 1))
    model = C45Classifier().fit(x, x[:, 0] > mean)
    assert (model.tree_.n_leaves, model.score(x, x[:, 0] > mean)) == (2, 1)


@pytest.mark.parametrize("factor", [1, *FACTORS])
def test_c45_may_cut_between_nearly_equal_values_but_is_not_charged_for_it(factor):
    x = np.array([1.1, 1.2, 1.3, 1.4, 1.51592, 1.51593, 1.6, 1.7, 1.8, 1.9])[:, None] * factor
    working = C45Classifier().fit(x, list("aaaaabbbbb")).explain()
    # Seven cuts leave two rows on each side, and the best of them is the close one.
    assert working.winner.gain == pytest.approx(1 - math.log2(6) / 10)
    assert "among 7 cuts. It counts only 6, because" in explain_penalty(working, working.winner)[0].text


def test_a_tree_grown_on_other_tiny_targets_is_not_reused():
    X, y = pd.DataFrame({"x": range(4)}), pd.Series([1e-12, 1e-12, 3e-12, 3e-12])
    other = learn(encode(X, 2 * y), Settings("cart")).grown
    assert learn(encode(X, y), Settings("cart"), grown=other).tree.prediction(0) / 1e-12 == pytest.approx(2)
