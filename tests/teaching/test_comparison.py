import re
import time
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from treetutor.data.encoded import encode
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.working import Working
from treetutor.growing.settings import Settings
from treetutor.pruning.roles import assign_folds
from treetutor.pruning.scores import cross_validate
from treetutor.pruning.settings import Pruning
from treetutor.teaching.comparison import cross_validation, difference_wording
from treetutor.teaching.comparison.baselines import NaiveBayes
from treetutor.teaching.comparison.first_difference import find_first_difference
from treetutor.teaching.comparison.results import SetUpScores, comparison_summary, results_table
from treetutor.teaching.comparison.set_ups import Baseline, TreeSetUp, fit
from treetutor_app.state.catalogue import load_builtin


def table_of(slug):
    table = load_builtin(slug)
    return encode(table.X, table.y)


def mixed_table(seed, missing=0.0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "x": random.integers(0, 9, 40) / 2,
            "c": random.choice(list("pqrs"), 40),
            "z": random.normal(size=40),
        }
    )
    y = (X.x > 2) * 1.0 + (X.c == "p") + random.normal(0, 0.4, 40)
    return encode(X.mask(random.random(X.shape) < missing), y if seed % 4 == 3 else (y > 0.6).astype(str))


def told(table, first, second):
    fits = [fit(set_up, table) for set_up in (first, second)]
    difference = find_first_difference(*(one.trees[0] for one in fits))
    if difference is None:
        return None
    a, b = (
        difference_wording.ComparedTree(name, Working(one.replay, node))
        for name, one, node in zip("AB", fits, difference.nodes, strict=True)
    )
    parts = (
        difference_wording.difference_caption(a, b),
        difference_wording.what_differs(a, b, difference.n_agreed),
        difference_wording.tree_working(a, b),
        difference_wording.tree_working(b, a),
    )
    return "\n".join(part.text for part in parts)


def test_naive_bayes_is_scikit_learns_on_numbers_and_on_categories():
    for slug, reference in (("iris", GaussianNB(var_smoothing=0)), ("titanic", CategoricalNB())):
        table = table_of(slug)
        expected = reference.fit(table.values.T, table.targets).predict_joint_log_proba(table.values.T)
        assert NaiveBayes(table).log_joint(table.values) == pytest.approx(expected, abs=1e-3)


def test_naive_bayes_takes_a_gap_as_no_evidence():
    penguins = load_builtin("penguins")
    whole, fewer = encode(penguins.X, penguins.y), encode(penguins.X.iloc[:, 2:], penguins.y)
    with_gaps = whole.values.copy()
    with_gaps[:2] = np.nan
    assert NaiveBayes(whole).log_joint(with_gaps) == pytest.approx(NaiveBayes(fewer).log_joint(fewer.values))


def test_naive_bayes_copes_with_constant_and_unknown_columns_and_an_absent_class():
    X = pd.DataFrame({"x": [1, 1, 5, 6, 9], "same": 3, "none": np.nan, "half": [1, 2, None, None, 3]})
    table = encode(X, pd.Series(list("aabbc"))).keeping(np.arange(5) < 4)
    assert NaiveBayes(table).predict(table.values).tolist() == [0, 0, 1, 1, 1]


def test_a_trial_predicts_as_the_grow_pages_cross_validation_does():
    table, settings = table_of("penguins"), Settings("c45")
    trial = cross_validation.cross_validate_set_up(TreeSetUp(settings), table, assign_folds(table, 5, 3))
    assert np.array_equal(trial.predictions, cross_validate(table, settings, folds=5, seed=3).predictions)


def test_no_fold_learns_from_its_own_rows():
    table = table_of("rent")
    trial = cross_validation.cross_validate_set_up(Baseline.MEAN, table, assign_folds(table, 10, 0))
    assert trial.predictions == pytest.approx((table.targets.sum() - table.targets) / 4)


def test_the_time_leaves_out_a_slow_first_fold(monkeypatch):
    clock = iter([0, 60, 60, 62, 62, 65])
    monkeypatch.setattr(time, "thread_time", lambda: next(clock))
    table = table_of("rent")
    assert (
        cross_validation.cross_validate_set_up(Baseline.MEAN, table, assign_folds(table, 3, 0)).seconds == 2
    )


def test_a_trial_can_be_abandoned_within_a_fold(monkeypatch):
    monkeypatch.setattr(cross_validation, "_SECONDS_BETWEEN_REPORTS", -1)
    table, reports = table_of("iris"), []

    def give_up(done, total):
        reports.append((done, total))
        if len(reports) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cross_validation.cross_validate_set_up(
            ForestSettings(), table, assign_folds(table, 5, 0), progress=give_up
        )
    assert reports == [(0, 5)] * 3


@pytest.mark.parametrize(
    ("metric", "slug", "reference"),
    [
        ("accuracy", "titanic", metrics.accuracy_score),
        ("balanced", "titanic", metrics.balanced_accuracy_score),
        ("rmse", "diabetes", metrics.root_mean_squared_error),
        ("mae", "diabetes", metrics.mean_absolute_error),
    ],
)
def test_each_metric_is_scikit_learns(metric, slug, reference):
    table = table_of(slug)
    predictions, among = np.random.default_rng(0).permutation(table.targets), np.arange(table.n_rows) % 3 > 0
    expected = reference(table.targets[among], predictions[among])
    assert cross_validation.metric_score(metric, table, predictions, among) == pytest.approx(expected)


def test_a_lead_is_clear_just_past_the_corrected_t_test():
    noise = np.tile([0.01, -0.01], 5)
    needed = t.ppf(0.975, 9) * np.sqrt((1 / 10 + 18 / 162) * noise.var(ddof=1))
    base = np.full(10, 0.5)
    assert cross_validation.compare_folds(base + noise + 1.01 * needed, base, "accuracy").is_clear
    assert not cross_validation.compare_folds(base + noise + 0.99 * needed, base, "accuracy").is_clear
    assert cross_validation.compare_folds(base - 0.1, base, "rmse") == (10, 0, True)


def test_the_spread_is_the_sample_deviation_of_the_folds():
    standing = SetUpScores("A", 0.7, np.array([0.6, 0.7, 0.8]), 1, np.nan, "", 0, False)
    assert "70.0% ± 10.0" in results_table([standing], "accuracy", {}).text


def standing(name, by_fold, is_baseline=False):
    return SetUpScores(name, np.mean(by_fold), np.array(by_fold), 1, np.nan, "", 0, is_baseline)


def test_the_verdict_judges_the_users_set_ups_when_both_baselines_beat_them():
    own = [standing("A", [0.5, 0.8, 0.5]), standing("B", [0.4, 0.8, 0.54])]
    baselines = [standing("Bayes", [0.9, 0.7, 0.8], True), standing("Majority", [0.7] * 3, True)]
    assert comparison_summary(own + baselines, "accuracy").text == (
        "A is the best of your models in cross-validation (Accuracy: 60.0%). "
        "It is better than B in 1 of the 3 folds, and worse in 1. This difference could be due to chance. "
        "The baseline Bayes is better, with 80.0%."
    )
    assert "baseline" not in comparison_summary(own + baselines, "cost").text
    assert comparison_summary(own + baselines, "cost").text.startswith("B is the best")
    assert re.search('class="best".*>A <', results_table(own + baselines, "accuracy", {}).html)


def test_the_verdict_on_ties_and_on_one_set_up():
    tree = standing("A", [0.5, 0.8, 0.5])
    assert comparison_summary([tree, tree._replace(name="B")], "rmse").text.startswith("A and B tie")
    assert comparison_summary([tree, tree._replace(name="Bayes", is_baseline=True)], "accuracy").text == (
        "A was scored by cross-validation (Accuracy: 60.0%). The baseline Bayes is just as good."
    )


def test_id3_and_cart_part_over_the_shape_of_the_split():
    text = told(table_of("playtennis"), TreeSetUp(Settings("id3")), TreeSetUp(Settings("cart")))
    assert "at the root. A splits on “Outlook” into 3 branches. B splits on Outlook = Overcast." in text
    assert "Its gain, 0.247" in text
    assert "B cannot make the same split as A. B divides the categories into two groups" in text


def test_a_tie_and_a_limit_are_given_as_the_cause():
    melons, plain = table_of("watermelon"), TreeSetUp(Settings("id3"))
    text = told(melons, plain, TreeSetUp(Settings("id3", tie_order=("脐部",))))
    assert "where 纹理 = 清晰. A splits on “根蒂”. B splits on “脐部”" in text
    assert "You chose that it wins ties" in text
    assert "the maximum depth, 1" in told(melons, plain, TreeSetUp(Settings("id3", max_depth=1)))


def test_a_threshold_that_is_only_written_differently_is_no_parting():
    observed, midpoint = (TreeSetUp(Settings("c45", threshold=rule)) for rule in ("observed", "midpoint"))
    assert told(table_of("weather-numeric"), observed, midpoint) is None


def rows_by_node(tree, table):
    """For a table without gaps: the rows at each node that has any, with its depth, split and answer."""
    rows = {node: set() for node in range(tree.n_nodes)}
    ends = tree.reached_nodes(table.values)
    for row, end in zip(ends.rows, ends.nodes, strict=True):
        for node in tree.path(int(end)):
            rows[node].add(int(row))

    def deed(node):
        if tree.is_leaf(node):
            return round(float(tree.node_predictions[node]), 9)
        return tree.attribute(node).name, {frozenset(rows[c]) for c in tree.children(node) if rows[c]}

    return {(len(tree.path(n)), frozenset(rows[n])): (n, deed(n)) for n in rows if rows[n]}


SET_UPS = [
    TreeSetUp(Settings("id3")),
    TreeSetUp(Settings("cart")),
    TreeSetUp(Settings("cart", min_samples_leaf=2, threshold="strict")),
    TreeSetUp(Settings("cart", grouping="one_against_rest")),
    TreeSetUp(Settings("c45"), Pruning("none")),
]


@pytest.mark.parametrize("seed", range(8))
def test_the_parting_is_the_shallowest_node_whose_rows_are_treated_differently(seed):
    table = mixed_table(seed)
    for first, second in combinations([fit(set_up, table).trees[0] for set_up in SET_UPS], 2):
        one, other = rows_by_node(first, table), rows_by_node(second, table)
        differing = sorted(
            (at[0], one[at][0], other[at][0])
            for at in one.keys() & other.keys()
            if one[at][1] != other[at][1]
        )
        difference = find_first_difference(first, second)
        assert (difference and len(first.path(difference.nodes[0]))) == (
            differing[0][0] if differing else None
        )
        assert difference is None or difference.nodes in [nodes[1:] for nodes in differing]


@pytest.mark.parametrize("seed", range(4))
def test_any_parting_can_be_worded(seed):
    table = mixed_table(seed, missing=0.1)
    pruned = [TreeSetUp(Settings("cart"), Pruning("reduced_error")), TreeSetUp(Settings("c45"))]
    for pair in combinations([*SET_UPS[:2], *pruned, *[TreeSetUp(Settings("c50"))] * (seed < 3)], 2):
        text = told(table, *pair)
        assert text is None or (text.startswith("The two trees first differ") and " nan" not in text)


def test_a_threshold_that_c50_moved_is_explained():
    table = encode(pd.DataFrame({"x": [1, 2, 3, 4, 11, 12, 13, 14]}), pd.Series(list("aaaabbbb")))
    leaf = TreeSetUp(Settings("cart", max_depth=0))
    said = told(table, TreeSetUp(Settings("c50")), leaf)
    assert "x ≤ 7.5 is the best" in said
    assert "The finished tree has x ≤ 4," in said
    for other in ("id3", "c45", "cart"):
        assert "finished tree" not in told(table, TreeSetUp(Settings(other)), leaf)
