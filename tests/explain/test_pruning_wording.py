"""Pruning's sentences and formulas, against the books and against sums made here."""

import math
import re

import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.explain.pruning.captions import comparison_caption, outcome_caption
from treetutor.explain.pruning.counts import link_from_counts, pessimistic_from_counts, read_counts
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import limit_working
from treetutor.explain.pruning.sections import full_decision
from treetutor.export.documents.solution import solution_html
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor.pruning.pessimistic.confidence_limits import pessimism_of
from treetutor.pruning.settings import Pruning
from treetutor_app.state.catalogue import load_builtin

WITTEN_FRANK = pessimism_of(Pruning(formula="normal", z=0.69))
QUINLAN, WEKA = pessimism_of(Pruning(formula="binomial")), pessimism_of(Pruning())


def watermelon(**pruning):
    table = load_builtin("watermelon-holdout")
    settings, roles = Settings("id3", tie_order=("脐部",)), table.frame["split"].astype(str).to_numpy()
    return learn(encode(table.X, table.y), settings, Pruning(equal_error="keep", **pruning), roles)


def decisions(learned):
    return [PruningDecision(learned, number) for number in range(len(learned.steps))]


def test_zhou_post_pruning_is_told_with_the_books_figures():
    learned = watermelon(method="reduced_error")
    said = [outcome_caption(one).text for one in decisions(learned)]
    assert said[0] == (
        "The “纹理” subtree is pruned to a leaf that predicts “是”. "
        "The validation accuracy improves from 42.9% to 57.1%."
    )
    assert "纹理 under 色泽 = 乌黑" in full_decision(PruningDecision(learned, 0)).text
    assert "is kept. The validation accuracy is 57.1% either way" in said[1]
    assert said[2].endswith("improves from 57.1% to 71.4%.")
    assert "Leaf = (7 − 2 − 1)/7 = 57.1%" in full_decision(PruningDecision(learned, 0)).text
    assert all(outcome_caption(one).html in solution_html(learned) for one in decisions(learned))


def test_zhou_pre_pruning_is_told_with_the_books_figures():
    root, second, _ = (outcome_caption(one).text for one in decisions(watermelon(early_stopping=True)))
    assert root == "The split on “脐部” is made. The validation accuracy improves from 42.9% to 71.4%."
    assert second.endswith("is not made. It would make the validation accuracy worse, from 71.4% to 57.1%.")


@pytest.mark.parametrize(
    ("pessimism", "errors", "n", "limit"),
    [
        (WITTEN_FRANK, 2, 6, "0.474"),
        (WITTEN_FRANK, 1, 2, "0.719"),
        (QUINLAN, 2, 6, "0.553"),
        (QUINLAN, 0, 9, "0.143"),
        (WEKA, 2, 6, "0.554"),
        (WEKA, 1, 16, "0.155"),
    ],
)
def test_limits_of_the_books(pessimism, errors, n, limit):
    assert f"= {limit}" in limit_working(n, errors, pessimism).text


def test_a_student_who_follows_j48s_printed_formula_gets_the_printed_limit():
    text = limit_working(13, 2, WEKA).text
    f, n, z, limit = map(
        float, re.search(r"= ([\d.]+), N = (\d+), z = ([\d.]+).*= ([\d.]+)$", text, re.S).groups()
    )
    by_hand = (f + z**2 / (2 * n) + z * math.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)
    assert by_hand == pytest.approx(limit, abs=1e-3)


def test_exercises_with_bare_counts():
    witten = pessimistic_from_counts(read_counts("2/6, 1 / 2 2/6"), 5, WITTEN_FRANK).sides.text
    assert all(part in witten for part in ("14 × 0.449", "= 0.509", "is pruned"))
    assert "= 3.273" in pessimistic_from_counts(read_counts("0/6,0/9,0/1"), 1, QUINLAN).sides.text
    assert "(25/100 − 6/100)/(3 − 1) = 0.095" in link_from_counts(100, 25, 6, 3).text
    assert "= 0.160" in link_from_counts(100, 21, 5, 2).text


@pytest.mark.parametrize("typed", ["", "two of six", "7/6", "1/0", "nan/3", "1/inf", "1/2/3", "-1/4"])
def test_impossible_counts_are_refused(typed):
    with pytest.raises(ValueError, match="rows"):
        read_counts(typed)


@pytest.mark.parametrize("method", ["reduced_error", "pessimistic", "cost_complexity", "depth"])
def test_a_users_names_never_become_markup(method):
    table = load_builtin("moons", rows=120, noise=0.4)
    attributes = table.X.rename(columns=lambda name: f"<i>{name}{{}}")
    found = decisions(
        learn(encode(attributes, pd.Series("<i>" + table.y.astype(str))), Settings("cart"), Pruning(method))
    )
    assert found
    for one in found:
        assert "<i>" in comparison_caption(one).text
        assert "<i>" not in full_decision(one).html


def test_a_score_that_changes_is_never_written_the_same_twice():
    table = load_builtin("diabetes")
    learned = learn(encode(table.X, table.y), Settings("cart", max_depth=8), Pruning("reduced_error"))
    changes = re.findall(
        r"from (\S+) to (\S+)\.", " ".join(outcome_caption(one).text for one in decisions(learned))
    )
    assert any(len(before.partition(".")[2]) > 3 for before, _ in changes)
    assert all(before != after for before, after in changes)


def test_counts_can_be_typed_in_full_width():
    assert read_counts("２／６、１/２，0/3") == [(2, 6), (1, 2), (0, 3)]
