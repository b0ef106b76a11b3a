import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from random_tables import random_table
from treetutor.data.encoded import encode, encode_rows
from treetutor.explain.working import Working
from treetutor.growing.buffers import tree_builder
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.splitting.candidates import CandidateStatus
from treetutor.tree.arrays import Stop
from treetutor_app.state.catalogue import load_builtin


def table_of(rows, classes):
    return encode(pd.DataFrame(rows), pd.Series(classes))


def leaf_reasons(tree):
    return {tree.stop(node) for node in tree.walk() if tree.is_leaf(node)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 3, "min_samples_leaf": 8},
        {"max_leaf_nodes": 7, "min_samples_leaf": 8},
        {"min_samples_split": 60, "min_samples_leaf": 12},
        {"min_impurity_decrease": 0.01, "min_samples_leaf": 10},
    ],
    ids=str,
)
def test_cart_equals_scikit_learn_where_nothing_ties(limits, criterion, seed):
    random = np.random.default_rng(seed)
    # Single precision, as scikit-learn reads them. Uneven weights and large leaves rule out ties.
    X, unseen = random.normal(size=(2, 400, 4)).astype(np.float32).astype(float)
    signal, weights = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=400), random.uniform(0.5, 2, 400)
    if criterion == "variance":
        y, peer = pd.Series(signal), DecisionTreeRegressor(**limits)
    else:
        y, peer = (
            pd.Series(np.digitize(signal, [-0.5, 0.5])).astype("category"),
            DecisionTreeClassifier(criterion=criterion, **limits),
        )
    peer.fit(X, y, sample_weight=weights)
    tree = grow(encode(pd.DataFrame(X), y, weights), Settings("cart", criterion, **limits))

    assert (tree.n_leaves, tree.depth) == (peer.get_n_leaves(), peer.get_depth())
    expected = peer.predict(unseen)[:, None] if criterion == "variance" else peer.predict_proba(unseen)
    assert tree.predict_outputs(np.ascontiguousarray(unseen.T)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_interpreted_and_compiled_growers_agree_to_the_last_bit(algorithm, seed, in_both_modes):
    table = random_table(seed, regression=seed % 3 == 0, missing=seed % 2 == 0, weighted=seed > 3)
    settings = Settings(
        algorithm, max_features=2 if seed % 2 else None, max_leaf_nodes=9 if seed == 2 else None
    )
    plain, compiled = in_both_modes(lambda: grow(table, settings))
    assert plain.to_dict() == compiled.to_dict()


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_a_weight_of_two_is_a_row_written_twice_and_zero_is_a_row_left_out(algorithm):
    table = load_builtin("contact-lenses")
    times = np.random.default_rng(0).integers(3, size=len(table.y))
    repeated = np.repeat(np.arange(len(times)), times)
    weighted = grow(encode(table.X, table.y, times), Settings(algorithm))
    written_out = grow(encode(table.X.iloc[repeated], table.y.iloc[repeated]), Settings(algorithm))
    assert weighted.to_dict() == written_out.to_dict()


def test_id3_has_three_ways_to_stop():
    rows = {"a": ["x", "x", "x", "x", "y", "y", "y"], "b": ["p", "p", "p", "q", "p", "q", "r"]}
    tree = grow(table_of(rows, ["no", "no", "yes", "no", "yes", "yes", "yes"]), Settings("id3"))
    leaves = {
        str(tree.condition_into(n)): (tree.stop(n), tree.prediction(n))
        for n in tree.walk()
        if tree.is_leaf(n)
    }
    assert leaves == {
        "b = p": (Stop.NO_ATTRIBUTE_LEFT, "no"),
        "b = q": (Stop.PURE, "no"),
        "b = r": (Stop.EMPTY, "no"),
        "a = y": (Stop.PURE, "yes"),
    }


def test_xor_is_learned_only_by_splitting_at_zero_gain():
    xor = table_of({"a": list("0011"), "b": list("0101")}, list("FTTF"))
    assert grow(xor, Settings("id3")).n_leaves == 4
    assert leaf_reasons(grow(xor, Settings("id3", zero_gain="stop"))) == {Stop.NO_GAIN}


@pytest.mark.parametrize(
    ("limit", "n_leaves", "reason"),
    [
        ({"max_depth": 1}, 3, Stop.MAX_DEPTH),
        ({"min_samples_split": 6}, 3, Stop.TOO_FEW_ROWS),
        ({"min_samples_leaf": 8}, 1, Stop.TOO_FEW_ROWS),
        ({"max_leaf_nodes": 4}, 4, Stop.MAX_LEAVES),
        ({"min_gain": 0.25}, 1, Stop.MIN_GAIN),
    ],
)
def test_each_limit_stops_playtennis_and_says_so(limit, n_leaves, reason):
    table = load_builtin("playtennis")
    tree = grow(encode(table.X, table.y), Settings("id3", **limit))
    assert tree.n_leaves == n_leaves
    assert leaf_reasons(tree) - {Stop.PURE} == {reason}


def test_a_gap_or_an_unseen_category_mixes_the_branches():
    table = load_builtin("playtennis")
    tree = grow(encode(table.X, table.y), Settings("id3"))
    rows = pd.DataFrame({"Outlook": ["Fog", None], "Temperature": "Hot", "Humidity": "High", "Wind": "Weak"})
    # Sunny (5 rows) says No; Overcast (4) and Rain (5) say Yes.
    assert tree.predict_outputs(encode_rows(tree.schema, rows)) == pytest.approx(
        np.array([[9 / 14, 5 / 14]] * 2)
    )


def test_attributes_are_drawn_evenly_and_the_working_shows_the_same_draw():
    table = random_table(1, rows=60)
    offered = np.zeros(4)
    for seed in range(200):
        settings = Settings("cart", max_features=1, max_depth=1, random_state=seed)
        tree = grow(table, settings)
        drawn = [
            c
            for c in Working(Replay(table, settings, tree), 0).by_attribute
            if c.status != CandidateStatus.NOT_OFFERED
        ]
        assert [candidate.attribute for candidate in drawn] == [tree.attribute(0)]
        offered[drawn[0].index] += 1
    assert offered.min() > 30


def test_many_values_and_classes_take_the_shortcut_and_still_separate_a_class():
    values = [f"v{number:02}" for number in range(30)] * 2
    classes = ["big" if int(value[1:]) % 2 else f"small{int(value[1:]) % 4}" for value in values]
    tree = grow(table_of({"value": values}, classes), Settings("cart"))
    assert (tree.n_leaves, leaf_reasons(tree)) == (3, {Stop.PURE})


@pytest.mark.parametrize("threshold", ["midpoint", "observed", "strict"])
@pytest.mark.parametrize("low", [1.0, -1e300, 1e-300, 1.7e9, 0.0])
def test_neighbouring_doubles_are_separated(low, threshold):
    table = table_of({"x": [low, np.nextafter(low, np.inf)]}, ["a", "b"])
    assert grow(table, Settings("cart", threshold=threshold)).predict(table.values).tolist() == [0, 1]


def test_a_row_on_the_printed_threshold_goes_where_the_label_says():
    for low in range(1, 200):
        tree = grow(table_of({"x": [low / 100, (low + 2) / 100]}, ["a", "b"]), Settings("cart"))
        assert tree.conditions(0)[0].written == f"{(low + 1) / 100:g}"
        assert tree.predict(np.array([[(low + 1) / 100]])).tolist() == [0]


def test_large_targets_with_small_differences_split_as_small_ones_do():
    small = random_table(3, regression=True, rows=80)
    X = pd.DataFrame(small.values.T)
    trees = [
        grow(encode(X, pd.Series(np.round(small.targets * 10) + shift)), Settings("cart", max_depth=3))
        for shift in (0, 1e12)
    ]
    assert trees[0].arrays.tests["threshold"].tolist() == trees[1].arrays.tests["threshold"].tolist()


@pytest.mark.slow
def test_a_chain_thousands_of_levels_deep_needs_no_recursion():
    table = table_of({"position": np.arange(2400.0)}, ["dark", "light"] * 1200)
    tree = grow(table, Settings("cart"))
    assert tree.depth == 2399
    assert (tree.predict(table.values) == table.targets).all()
    assert len(Replay(table, Settings("cart"), tree).rows_at(tree.n_nodes - 1).rows) == 1


def test_a_tree_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(tree_builder, "MOST_TREE_BYTES", 5_000)
    table = table_of({"code": [str(number) for number in range(100)]}, ["a", "b"] * 50)
    with pytest.raises(ValueError, match="would not fit in memory"):
        grow(table, Settings("id3"))


@pytest.mark.parametrize("missing", [False, True])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_many_rows_at_once_are_predicted_as_a_few_are(algorithm, missing):
    table = random_table(5, missing=missing, rows=200)
    tree = grow(table, Settings(algorithm))
    few = tree.predict_outputs(table.values)
    assert np.array_equal(tree.predict_outputs(np.tile(table.values, 70)), np.tile(few, (70, 1)))
