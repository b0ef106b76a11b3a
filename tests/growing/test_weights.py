"""In a single tree, whole-number weights are repeated rows, and any other weights are relative."""

import re

import numpy as np
import pandas as pd
import pytest

from random_tables import random_table
from treetutor import C45Classifier, C50Classifier, CARTClassifier, ID3Classifier
from treetutor.data.encoded import encode, table_of
from treetutor.explain.growing.full_working import full_working
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role
from treetutor.pruning.settings import Pruning
from treetutor_app.state.catalogue import load_builtin

ESTIMATORS = [ID3Classifier, C45Classifier, C50Classifier, CARTClassifier]
VARIANTS = {
    "defaults": ({}, Pruning()),
    "minimum sizes": ({"min_samples_leaf": 4, "min_samples_split": 11}, Pruning()),
    "reduced error": ({}, Pruning("reduced_error")),
    "cost-complexity": ({}, Pruning("cost_complexity", folds=3)),
    "early stopping, depth": ({}, Pruning("depth", early_stopping=True, folds=3)),
}
CASES = {
    f"{algorithm}, {name}{', numbers' * regression}": (Settings(algorithm, **limits), pruning, regression)
    for algorithm in ("id3", "c45", "c50", "cart")
    for name, (limits, pruning) in VARIANTS.items()
    for regression in ([False] if algorithm == "c50" else [False, True])
} | {
    "id3, pessimistic": (Settings("id3"), Pruning("pessimistic"), False),
    "c45, balanced": (Settings("c45", class_weight="balanced"), Pruning(), False),
    "cart, balanced": (Settings("cart", min_samples_leaf=3, class_weight="balanced"), Pruning(), False),
    "cart, cp": (Settings("cart"), Pruning(cp=0.02), False),
    "c50, no subsets": (Settings("c50", subsets=False), Pruning(), False),
    "c50, winnowing": (Settings("c50", winnow=True), Pruning(), False),
    "c50, rules": (Settings("c50", rules=True), Pruning(), False),
    "c50, boosting": (Settings("c50", trials=5), Pruning(), False),
    "c50, costs": (Settings("c50", costs=(("c0", "c1", 3),)), Pruning(), False),
}


def assert_same_model(learned, other, values):
    assert learned.tree.nodes["weight"] == pytest.approx(other.tree.nodes["weight"])
    assert learned.tree.arrays.tests["attribute"].tolist() == other.tree.arrays.tests["attribute"].tolist()
    assert learned.predictor.predict_outputs(values) == pytest.approx(other.predictor.predict_outputs(values))


def penguins_with_missing_values(seed):
    table, random = load_builtin("penguins"), np.random.default_rng(seed)
    rows = random.choice(len(table.y), 40, replace=False)
    return table.X.iloc[rows].mask(random.random((40, table.X.shape[1])) < 0.15), table.y.iloc[rows]


@pytest.mark.parametrize("case", CASES)
def test_whole_weights_give_the_model_of_repeated_rows(case):
    settings, pruning, regression = CASES[case]
    for seed in range(8):
        table = random_table(seed, regression=regression, missing=seed % 4 > 0)
        times = np.random.default_rng(seed).integers(5, size=table.n_rows)
        rows = np.repeat(np.arange(table.n_rows), times)
        written_out = table_of(table.schema, table.values_of(rows), table.targets[rows], None)
        weighted, repeated = (
            learn(one, settings, pruning) for one in (table.with_weights(times), written_out)
        )
        assert_same_model(weighted, repeated, table.values)
        assert weighted.tree.is_weighted == repeated.tree.is_weighted


@pytest.mark.parametrize("case", CASES)
def test_scaling_other_weights_changes_no_model(case):
    settings, pruning, regression = CASES[case]
    for seed, factor in enumerate([1e-12, 0.013, 3.7, 1e200] * 2):
        table, random = random_table(seed, regression=regression, missing=True), np.random.default_rng(seed)
        # A few distinct weights make many ties.
        weights = random.choice([0, 0.1, 0.2, 0.3, 0.7] if seed < 4 else random.random(99), table.n_rows)
        given, scaled = (learn(table.with_weights(weights * by), settings, pruning) for by in (1, factor))
        assert_same_model(given, scaled, table.values)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_equal_weights_that_sum_to_one_give_the_unweighted_tree(estimator):
    X, y = penguins_with_missing_values(0)
    plain = estimator().fit(X, y)
    assert plain.tree_.n_leaves > 1
    assert estimator().fit(X, y, np.full(len(y), 1 / len(y))).export("rules") == plain.export("rules")
    by_class = estimator(class_weight=dict.fromkeys(y, 0.01)).fit(X, y)
    assert by_class.export("rules") == plain.export("rules")


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize(
    "parameters", [{}, {"min_samples_leaf": 0.06}, {"min_samples_split": 12, "class_weight": {"Gentoo": 2}}]
)
def test_exports_and_working_count_repeated_rows(estimator, parameters):
    X, y = penguins_with_missing_values(1)
    times = np.random.default_rng(1).integers(4, size=len(y))
    rows = np.repeat(np.arange(len(y)), times)
    weighted = estimator(**parameters).fit(X, y, times)
    repeated = estimator(**parameters).fit(X.iloc[rows], y.iloc[rows])
    for name in ("text", "rules"):
        assert weighted.export(name) == repeated.export(name)
    for node in range(repeated.tree_.n_nodes):
        assert full_working(weighted.explain(node), 8).text == full_working(repeated.explain(node), 8).text


def test_the_worked_solution_lists_each_rows_weight():
    X = pd.DataFrame({"x": list("pqr")})
    page = ID3Classifier().fit(X, list("aab"), [17, 0, 23]).export("html")
    listing = re.search(r"(?s)<h2>Training rows</h2>(.*?)</table>", page)[1]
    assert "grown from 40 training rows" in page
    assert all(f">{cell}<" in listing for cell in ("Weight", 17, 23))


def test_a_whole_class_weight_repeats_no_rows():
    X, y = [[0], [1], [2], [3]], list("abbb")
    by_class = CARTClassifier(min_samples_leaf=2, class_weight={"a": 5}).fit(X, y).tree_
    by_row = CARTClassifier(min_samples_leaf=2).fit(X, y, [5, 1, 1, 1]).tree_
    assert by_class.nodes["weight"].tolist() == [8, 6, 2]
    assert by_row.nodes["weight"].tolist() == [8, 5, 3]


@pytest.mark.parametrize("weights", [[1, 2, 3], [0.5, 1.25]])
def test_the_weights_of_test_rows_change_nothing(weights):
    table = random_table(2, missing=True, rows=60)
    roles, given = np.where(np.arange(60) % 4, Role.TRAINING, Role.TEST), np.resize(weights, 60)
    other = np.where(roles == Role.TEST, 1000.1, given)
    one, another = (learn(table.with_weights(each), Settings("c45"), roles=roles) for each in (given, other))
    assert one.tree.to_dict() == another.tree.to_dict()


@pytest.mark.parametrize("method", ["reduced_error", "cost_complexity"])
def test_billions_of_repeated_rows_are_divided_without_being_written_out(method):
    X, y = pd.DataFrame({"x": list("ppqq")}), pd.Series(list("abab"))
    learned = learn(encode(X, y, [9e9, 1e9, 2e9, 8e9]), Settings("cart"), Pruning(method, folds=3))
    share = 2 / 3 if method == "reduced_error" else 1
    assert learned.tree.arrays.tallies[1:] == pytest.approx(np.array([[9e9, 1e9], [2e9, 8e9]]) * share, 0.02)
    assert learned.given_weights.sum() == pytest.approx(2e10)


def test_given_folds_keep_a_rows_copies_together():
    table = random_table(3, rows=40)
    times, numbers = np.arange(40) % 3 + 1, np.arange(40) % 4
    rows = np.repeat(np.arange(40), times)
    written_out = table_of(table.schema, table.values_of(rows), table.targets[rows], None)
    for pruning in (Pruning("cost_complexity"), Pruning("cost_complexity", early_stopping=True)):
        weighted = learn(table.with_weights(times), Settings("cart"), pruning, fold_numbers=numbers)
        repeated = learn(written_out, Settings("cart"), pruning, fold_numbers=numbers[rows])
        assert weighted.path.cross_validated.errors == pytest.approx(repeated.path.cross_validated.errors)
