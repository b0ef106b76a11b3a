"""Settings, roles, cross-validation and the comparison of methods."""

import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from pruning.tables import builtin, chain_table, noisy_table
from treetutor.data.encoded import encode
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.pruning.compare_methods import METHODS, compare_methods, why_methods_do_not_apply
from treetutor.pruning.curves import size_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, TooFewRowsError, roles_from_labels, split_rows
from treetutor.pruning.scores import cross_validate, scores
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import working


@pytest.mark.parametrize(
    "fields",
    [
        {"method": "magic"},
        {"confidence": 0.6},
        {"confidence": float("nan")},
        {"cp": -1},
        {"cp": 0.1, "ccp_alpha": 0.1},
        {"folds": 1},
        {"cut": (-1,)},
        {"cut": 3},
        {"validation_share": 1},
        {"early_stopping": "yes"},
    ],
)
def test_a_bad_setting_is_named(fields):
    with pytest.raises(ValueError, match=next(iter(fields))):
        Pruning(**fields)


def test_settings_survive_json():
    pruning, adapter = Pruning("depth", cp=0.1, cut=[3, 4], choice="minimum"), TypeAdapter(Pruning)
    assert {adapter.validate_json(adapter.dump_json(pruning))} == {pruning}


def test_a_split_has_its_sizes_and_each_class_in_proportion():
    table = noisy_table(0, rows=200, classes=4)
    roles = split_rows(table, 0.2, 0.3, seed=1)
    assert pd.crosstab(table.targets, roles).to_numpy().tolist() == [[25, 10, 15]] * 4
    assert np.array_equal(roles == Role.TEST, split_rows(table, 0.05, 0.3, seed=1) == Role.TEST)
    assert not np.array_equal(roles, split_rows(table, 0.2, 0.3, seed=2))


def test_roles_are_read_from_labels():
    labels = [
        " Train",
        "훈련용",
        "训练集",
        "学習データ",
        "VAL",
        "검증",
        "验证集",
        "検証用",
        "test_set",
        "테스트",
        "测试",
        "テスト",
    ]
    assert roles_from_labels(labels).tolist() == [0] * 4 + [1] * 4 + [2] * 4
    for bad, message in [("maybe", "“maybe”"), (np.nan, "empty"), (3, "“3”")]:
        with pytest.raises(ValueError, match=message):
            roles_from_labels(["train", bad])
    with pytest.raises(ValueError, match="No row is marked train"):
        roles_from_labels(["test"])


def test_a_table_too_small_to_split_keeps_the_other_methods():
    table = chain_table(2)
    with pytest.raises(TooFewRowsError, match="too small"):
        learn(table, Settings(), Pruning("reduced_error"))
    assert {name for name, reason in why_methods_do_not_apply(table).items() if reason} == {
        "reduced_error",
        "early_stopping",
    }


@pytest.mark.parametrize("rows", [1, 2, 3, 5])
@pytest.mark.parametrize("classes", [0, 2])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_a_method_fails_on_a_tiny_table_exactly_when_it_has_an_obstacle(rows, classes, algorithm):
    table = noisy_table(0, rows=8, classes=classes, missing=0.3).keeping(np.arange(8) < rows)
    for method, cp in itertools.product(METHODS, [None, 0.01]):
        pruning = Pruning(method, cp=cp)
        if reason := why_methods_do_not_apply(table, pruning=pruning)[method]:
            with pytest.raises(ValueError, match=reason[:20]):
                learn(table, Settings(algorithm), pruning)
            continue
        learned = learn(table, Settings(algorithm), pruning)
        assert size_curve(learned).leaves[-1] == 1
        assert all(working(learned, step.number) for step in learned.steps)
        if rows > 1:
            assert np.isfinite(cross_validate(table, Settings(algorithm), pruning).predictions[:rows]).all()


def test_cross_validation_predicts_each_row_from_a_table_without_it():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=41).round(1), "c": pd.Categorical(rng.choice(list("abc"), 41))})
    y = pd.Series(pd.Categorical(["rare", *np.where(X["x"][1:] + rng.normal(size=40) > 0, "up", "down")]))
    table, calls = encode(X, y), []
    found = cross_validate(table, Settings("c45"), folds=4, progress=lambda *done: calls.append(done))
    assert calls == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert np.ptp(pd.crosstab(table.targets, found.fold_numbers).to_numpy(), axis=1).max() == 1
    for fold in range(4):
        held_out = found.fold_numbers == fold
        tree = learn(encode(X[~held_out], y[~held_out]), Settings("c45")).tree
        assert np.array_equal(found.predictions[held_out], tree.predict(table.values_of(held_out)))
    assert found.score.score == pytest.approx(np.mean(found.predictions == table.targets))


def test_methods_are_compared_on_one_grown_tree():
    table = noisy_table(1, classes=0)
    roles = split_rows(table)
    results = compare_methods(table, Settings("cart"), Pruning(folds=3), roles)
    assert [result.method for result in results] == [
        "none",
        "none",
        "reduced_error",
        "cost_complexity",
        "depth",
    ]
    assert len({id(result.learned.grown) for result in results}) == 1
    for result in results:
        alone = learn(table, Settings("cart"), result.learned.pruning, roles)
        assert (result.leaves, result.scores) == (alone.tree.n_leaves, scores(alone))


def test_a_grown_tree_is_reused_only_if_it_fits():
    table, settings = noisy_table(2), Settings("cart")
    first = learn(table, settings)
    for grown in (first, first.grown):
        assert learn(table, settings, Pruning("pessimistic"), grown=grown).grown is first.grown
        for pruning in (Pruning("reduced_error"), Pruning(cp=0.01)):
            again = learn(table, settings, pruning, grown=grown)
            assert again.tree.to_dict() == learn(table, settings, pruning).tree.to_dict()


@pytest.mark.parametrize("pruning", [Pruning("reduced_error"), Pruning(cp=0.0)])
def test_replay_finds_each_split_from_what_was_learned(pruning):
    learned = learn(noisy_table(3, missing=0.5), Settings("cart", class_weight="balanced"), pruning)
    replay, tree = Replay(learned.table, learned.settings, learned.tree), learned.tree
    assert np.ptp(tree.arrays.tallies[0]) < 1e-9
    for node in np.flatnonzero(tree.nodes["n_children"]):
        found = replay.examine(node)
        assert found.winner == tree.tests(node)[0].attribute
        assert found.candidates["gain"][found.winner] == tree.nodes["gain"][node]


def test_cp_makes_cart_follow_rpart_unless_told_otherwise():
    table = builtin("iris")
    assert learn(table, Settings("cart"), Pruning(cp=0.01)).tree.conditions(0)[0].operator == "<"
    own = learn(table, Settings("cart", threshold="midpoint"), Pruning(cp=0.01))
    assert own.tree.conditions(0)[0].operator == "≤"


@pytest.mark.slow
def test_a_textbook_table_needs_no_slow_import():
    script = """
import sys, pandas as pd
from treetutor.data.encoded import encode
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
table = encode(pd.DataFrame({"x": range(14), "c": list("abcabcaabbccab")}), pd.Series(list("yynnynyynyynyn")))
for method in ("pessimistic", "reduced_error", "cost_complexity", "depth"):
    learn(table, Settings("c45"), Pruning(method, formula="binomial"))
print(sorted({"numba", "scipy", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
