import math
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, precision_score, recall_score

from treetutor.data.encoded import encode
from treetutor.teaching.limits import boolean, short_trees
from treetutor.teaching.limits.diagonal import staircase
from treetutor.teaching.limits.formula import formula_of
from treetutor.teaching.limits.imbalance import imbalance
from treetutor.teaching.limits.instability import measure_instability, perturbed_copy
from treetutor.teaching.limits.scoring import UnsuitableTableError, n_wrong
from treetutor.teaching.limits.stopping import stop_or_prune
from treetutor.text.numbers import format_percent
from treetutor_app.state.catalogue import load_builtin


def builtin(slug):
    table = load_builtin(slug)
    return encode(table.X, table.y)


@pytest.mark.parametrize(
    ("function", "leaves"),
    [
        ("and", lambda d: d + 1),
        ("or", lambda d: d + 1),
        ("xor", lambda d: 4),
        ("parity", lambda d: 2**d),
        # Reading until M ones or d − M + 1 zeros have come has C(d + 1, M) endings.
        ("majority", lambda d: math.comb(d + 1, d // 2 + 1)),
        ("m_of_n", lambda d: math.comb(d + 1, 2)),
    ],
)
def test_leaves_follow_the_closed_forms(function, leaves):
    assert boolean.leaves_as_inputs_grow(function, 2) == {d: leaves(d) for d in range(2, 8)}


def test_any_truth_table_is_learned_exactly_and_its_moral_fits():
    for bits in product((False, True), repeat=4):
        outputs = np.array(bits)
        tree = boolean.tree_for(outputs)
        assert n_wrong(tree, boolean.truth_table(outputs)) == 0
        assert ("no smaller" in boolean.size_conclusion(tree)) == (tree.n_leaves == 4)
        assert ("same output" in boolean.size_conclusion(tree)) == (len(set(bits)) == 1)


@pytest.mark.parametrize("n_flipped", [0, 6])
def test_stopping_early_fails_on_xor_where_pruning_does_not(n_flipped):
    found = stop_or_prune("xor", 0.05, n_flipped, 0)
    assert (found.stopped.n_leaves, found.n_right(found.stopped)) == (1, 4)
    assert (found.pruned.n_leaves, found.n_right(found.pruned)) == (4, 8)
    assert "pre-pruning stops there" in found.conclusion.text
    assert stop_or_prune("xor", 0.0, n_flipped, 0).conclusion.text.count("correct on 8") == 2
    assert stop_or_prune("majority", 0.05, 0, 0).conclusion.text.count("correct on 8") == 2


@pytest.mark.parametrize(("function", "n_rows"), [("majority", 40), ("parity", 10), ("xor", 100)])
def test_every_tree_in_the_bias_experiment_fits_its_training_rows(monkeypatch, function, n_rows):
    errors, grow = [], short_trees.grow

    def watched(table, settings):
        errors.append(n_wrong(tree := grow(table, settings), table))
        return tree

    monkeypatch.setattr(short_trees, "grow", watched)
    assert short_trees.short_trees(function, n_rows, 1).n_unseen == 128 - n_rows
    assert errors == [0] * 31


@pytest.mark.parametrize(
    ("greedy", "verdict"),
    [
        ((4, 0.9), "and more accurate"),
        ((4, 0.7), "not a more"),
        ((9, 0.9), "does not give a smaller"),
    ],
)
def test_the_bias_moral_follows_the_figures(greedy, verdict):
    fits = (short_trees.ConsistentTree(8, 0.7), short_trees.ConsistentTree(10, 0.8))
    assert verdict in short_trees.ShortTrees(50, short_trees.ConsistentTree(*greedy), fits).conclusion.text


def test_a_copy_differs_in_just_so_many_training_rows():
    table, random = builtin("iris").keeping(np.arange(150) % 3 > 0), np.random.default_rng(0)
    assert np.count_nonzero(perturbed_copy(table, "drop", 7, random).weights) == 93
    changed = perturbed_copy(table, "relabel", 7, random).targets != table.targets
    assert changed.sum() == changed[table.weights > 0].sum() == 7


def test_forests_steady_the_opening_example():
    table = builtin("moons")
    found = measure_instability(table, "relabel", 5, 0)
    assert not found.training.weights[found.judged].any()
    answers = [tree.predict(table.values)[found.judged] for tree in found.trees]
    differing = sum(int((one != other).sum()) for one, other in combinations(answers, 2))
    assert found.of_trees.disagreement == pytest.approx(differing / (15 * 60))
    assert found.of_forests.disagreement < found.of_trees.disagreement / 2
    assert f"{format_percent(differing / 900)} of the 60 test rows" in found.conclusion.text


def test_a_tree_that_is_not_shaken_is_not_called_unstable():
    table = encode(pd.DataFrame({"a": list("xy" * 10)}), pd.Series(list("pq" * 10)))
    assert "Changing 1 row gives the same tree" in measure_instability(table, "drop", 1, 0).conclusion.text
    assert measure_instability(table, "drop", 30, 0).n_changed == 10
    with pytest.raises(UnsuitableTableError, match="from 2 to 20 classes"):
        measure_instability(encode(pd.DataFrame({"a": range(9)}), pd.Series(["p"] * 9)), "relabel", 1, 0)


def test_weights_find_the_rare_class_that_accuracy_hides():
    found = imbalance(3, 32, 0)
    assert (found.plain.recall, found.plain.precision, found.plain.accuracy) == (0, None, pytest.approx(0.97))
    true, said = found.test.targets == 0, found.weighted.tree.predict(found.test.values) == 0
    assert (found.weighted.accuracy, found.weighted.recall, found.weighted.precision) == pytest.approx(
        [measure(true, said) for measure in (accuracy_score, recall_score, precision_score)]
    )
    assert found.weighted.recall > 0.5
    assert "finds 0.0% of the rare rows" in found.conclusion.text
    assert "changes nothing" in imbalance(40, 1, 0).conclusion.text


def test_stairs_approach_a_slant_and_one_test_follows_an_axis():
    assert (
        staircase(45, 2, 0).accuracy
        < 0.8
        < 0.9
        < staircase(45, 24, 0).accuracy
        < staircase(45, 24, 0).with_distance
    )
    for degrees, attribute in ((0, "x2"), (90, "x1")):
        found = staircase(degrees, 24, 0)
        assert (found.tree.n_leaves, found.tree.attribute(0).name) == (2, attribute)
        assert "steps" not in found.conclusion.text


def test_no_moral_blames_a_refusal_or_stairs_that_are_not_there():
    found = stop_or_prune("xor", 0.0, 24, 0)
    assert (found.stopped.n_leaves, found.n_right(found.stopped), found.n_right(found.pruned)) == (8, 6, 8)
    assert "no better than no pruning" in found.conclusion.text
    assert "steps" not in staircase(45, 2, 0).conclusion.text


def test_playtennis_has_mitchells_formula():
    assert (
        "(Outlook = Sunny ∧ Humidity = Normal)\n∨ (Outlook = Overcast)\n∨ (Outlook = Rain ∧ Wind = Weak)"
        in formula_of(builtin("playtennis"), 3, "").written().text
    )


@pytest.mark.parametrize("slug", ["contact-lenses", "iris", "watermelon-numeric"])
def test_both_forms_of_the_formula_say_what_the_tree_says(slug):
    rows, table = load_builtin(slug).X.to_dict("records"), builtin(slug)

    def holds(rule, row):
        return all(
            (not one.among or row[one.attribute.name] in one.among.levels)
            and (not one.lower or row[one.attribute.name] > one.lower.threshold)
            and (not one.upper or row[one.attribute.name] <= one.upper.threshold)
            for one in rule.clauses
        )

    for code, label in enumerate(table.schema.classes):
        found = formula_of(table, 4, label)
        says = list(found.tree.predict(table.values) == code)
        assert [any(holds(rule, row) for rule in found.terms) for row in rows] == says
        assert [not any(holds(rule, row) for rule in found.others) for row in rows] == says


def test_a_users_text_stays_text_in_a_formula():
    table = encode(pd.DataFrame({"<b>{}": ["<i>", "{0}"]}), pd.Series(["<u>", "z"], name="<s>"))
    html = formula_of(table, 1, "<u>").written().html
    assert "(&lt;b&gt;{} = &lt;i&gt;)" in html
    assert "&lt;s&gt; = &lt;u&gt;" in html
