import math
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from pruning.tables import builtin
from random_tables import random_table
from treetutor.data.encoded import encode
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings
from treetutor.explain.adaboost.loss import RoundLoss
from treetutor.explain.adaboost.rounds import (
    AdaBoostPhase,
    AdaBoostRun,
    AdaBoostWorking,
    adaboost_caption,
    adaboost_ending,
)
from treetutor.explain.adaboost.sections import adaboost_section, adaboost_summary
from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.gradient.captions import gradient_caption, gradient_ending, start_caption
from treetutor.explain.gradient.leaves import leaf_section
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.gradient.sections import gradient_section, gradient_summary, start_section
from treetutor.text.markup import lines

BY_HAND = {"n_estimators": 3, "half": True, "criterion": "error"}
STUMPS = {"max_depth": 1, "learning_rate": 1}
FUNCTIONS = {
    "ln": math.log,
    "exp": math.exp,
    "sign": np.sign,
    "clip": lambda miss, most: np.clip(miss, -most, most),
}


def adaboost_told(table, **settings):
    """Every caption, and all the working."""
    model = fit_adaboost(table, AdaBoostSettings(**settings))
    run = AdaBoostRun(model, model.staged_errors(table))
    steps = [
        (AdaBoostWorking(run, number), phase) for number in range(model.n_rounds) for phase in AdaBoostPhase
    ]
    captions = [*(adaboost_caption(*step) for step in steps), adaboost_ending(run)]
    return captions, lines(*(adaboost_section(*step) for step in steps), adaboost_summary(run))


def gradient_told(table, **settings):
    run = GradientRun(fit_gradient_boosting(table, GradientSettings(**settings)))
    workings = [GradientWorking(run, number) for number in range(len(run.model.trees))]
    steps = [(working, phase) for working in workings for phase in GradientPhase]
    captions = [start_caption(run), *(gradient_caption(*step) for step in steps), gradient_ending(run)]
    leaves = [leaf_section(working, node) for working in workings for node in working.leaves]
    sections = (gradient_section(*step) for step in steps)
    return captions, lines(start_section(run), *sections, *leaves, gradient_summary(run))


def texts(captions):
    return [caption.text for caption in captions]


def evaluate(expression):
    for written, python in (("−", "-"), ("×", "*"), (",", ""), (";", ","), ("²", "**2"), ("^", "**")):
        expression = expression.replace(written, python)
    return eval(expression, dict(FUNCTIONS))


def check_formulas(captions, working):
    assert all(text.endswith(".") and len(text) < 200 for text in texts(captions))
    assert not re.search(r"\b(nan|inf|None)\b|np\.", " ".join([*texts(captions), working.text]))
    formulas = re.findall(r"^  [^=\n]+ = ([^=…\n]+) = (\S+)$", working.text, re.M)
    for expression, result in formulas:
        assert evaluate(expression) == pytest.approx(evaluate(result), abs=0.003, rel=0.006), expression
    assert len(formulas) >= 4


def small(X, y):
    return encode(pd.DataFrame(X), pd.Series(y, name="y"))


def test_li_hangs_adaboost_reads_as_the_book_tells_it():
    captions, working = adaboost_told(builtin("ten-points"), **BY_HAND)
    assert texts(captions)[:7] == [
        "Round 1 starts with the same weight, 0.1, on each of the 10 training rows. "
        "Next, a small tree is grown on them.",
        "Tree 1 is grown on the weighted rows. If x ≤ 2.5, it predicts “1”. Otherwise it predicts “-1”.",
        "Tree 1 misclassifies rows 7, 8 and 9. The sum of their weights is the weighted error, e = 0.3.",
        "Tree 1 gets the weight α = 0.4236. Its weighted error is 0.3. "
        "A tree with an error further below 0.5 gets more weight.",
        "The weights of misclassified rows are multiplied by 1.6667, and the others by 0.7143. "
        "The misclassified rows now have 50.0% of all the weight.",
        "So far, the ensemble is tree 1 alone. It misclassifies 3 of the 10 training rows.",
        "Round 2 starts with the highest weight, 0.1667, on rows 7, 8 and 9. "
        "A row has a high weight if earlier trees predicted it badly.",
    ]
    for formula in (
        "e = 3 × 0.0714 = 0.2143",
        "α₂ = 1/2 × ln((1 − 0.2143)/0.2143) = 0.6496",
        "e = 4 × 0.0455 = 0.1818",
        "f = 0.4236 + 0.6496 − 0.7520 = 0.3213",
    ):
        assert formula in working.text
    assert captions[-1].text.endswith("misclassifies 0 of the 10 training rows.")


def test_the_rent_example_and_li_hangs_boosting_tree():
    captions, working = gradient_told(builtin("rent"), n_estimators=3, **STUMPS)
    for formula in ("F₀ = 7,090/5 = 1,418", "Σr = −258 − 218 − 138 + 32 = −582", "γ₁ = −582/4 = −145.5"):
        assert formula in working.text
    assert re.search(r"1 +750 +1,160 +1,180 +\+15.417 +1,195.417", working.text)
    captions, working = gradient_told(builtin("ten-steps"), n_estimators=6, start="zero", **STUMPS)
    assert captions[3].text.endswith("+6.237 and +8.913.")
    assert captions[-1].text.endswith("The squared errors of the training rows add up to 0.172.")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"half": True, "learning_rate": 0.5},
        {"loss": "linear"},
        {"loss": "square", "learning_rate": 0.5},
        {"loss": "exponential"},
    ],
)
def test_every_adaboost_formula_comes_to_its_printed_result(settings, seed):
    table = random_table(seed, regression="loss" in settings, missing=seed % 2, rows=24)
    check_formulas(*adaboost_told(table, n_estimators=4, max_depth=1 + seed % 2, **settings))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "huber", "log_loss"])
def test_every_gradient_formula_comes_to_its_printed_result(loss, seed):
    table = random_table(seed, regression=loss != "log_loss", missing=seed % 2, rows=15 + seed)
    varied = {"subsample": 0.7 if seed > 3 else 1, "leaf_median": ("lower", "middle")[seed % 2]}
    check_formulas(
        *gradient_told(table, n_estimators=3, loss=loss, learning_rate=0.5, max_depth=1 + seed % 3, **varied)
    )


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize("name", ["ten-points", "iris"])
def test_the_loss_of_a_round_is_the_exponential_loss_and_lowest_at_alpha(name, half):
    table = builtin(name)
    model = fit_adaboost(table, AdaBoostSettings(n_estimators=2, half=half))
    worked, loss, count = model.round(1), RoundLoss.of(model, 1), model.n_classes
    # Zhu and others code a class as 1 in its own place and −1/(C − 1) elsewhere.
    codes = np.where(np.eye(count), 1, -1 / (count - 1))
    agreement = (codes[table.targets.astype(int)] * codes[worked.predicted.astype(int)]).sum(axis=1)
    alphas = np.linspace(0, 6, 6001)
    betas = alphas * (2 if half else 1) * (count - 1) ** 2 / count
    by_rows = np.exp(-np.outer(betas, agreement) / count) @ worked.weights
    assert loss.at(alphas) == pytest.approx(by_rows)
    assert alphas[by_rows.argmin()] == pytest.approx(worked.alpha, abs=0.001) == loss.best_alpha


def test_a_run_that_ends_in_round_one_says_why():
    captions, _ = adaboost_told(small({"x": [1, 2, 3, 4]}, list("aabb")))
    assert captions[-1].text == (
        "Boosting ends because tree 1 predicts every training row correctly. This is the final model. "
        "It misclassifies 0 of the 4 training rows."
    )
    captions, working = adaboost_told(small({"p": [0, 0, 1, 1], "q": [0, 1, 0, 1]}, list("abba")))
    assert captions[3].text.endswith("0.5, is not below 0.5. It is the only tree, so it is still used.")
    assert captions[-1].text == (
        "Boosting ends because tree 1 is no better than random guessing. This is the final model. "
        "It misclassifies 2 of the 4 training rows."
    )
    assert "Why this formula?" not in working.text


def test_early_stopping_and_bins_are_announced():
    random = np.random.default_rng(0)
    table = small(
        {"fine": random.normal(size=300), "coarse": random.integers(9, size=300)}, random.normal(size=300)
    )
    captions, working = gradient_told(table, n_iter_no_change=2, **STUMPS)
    assert captions[-1].text.startswith("Boosting stops early: for 2 rounds, the validation loss")
    assert "“fine” has more than 255 distinct values" in working.text
    assert "255" not in gradient_told(builtin("rent"), n_estimators=1)[1].text


def test_a_row_that_stays_at_a_test_has_a_value_of_its_own():
    _, working = gradient_told(
        small({"x": [1, 2, 3, 4, None]}, [0, 2, 10, 12, 1]), n_estimators=1, start="zero", **STUMPS
    )
    assert re.search(
        r"Leaf 1: x = \?\n.*\n  Σr = 0 \+ 2 \+ 10 \+ 12 \+ 1 = 25\n  γ₁ = 25/5 = 5\n", working.text
    )


def test_rounding_error_is_shown_as_zero():
    table = small({"x": [1, 2, 3]}, [0.1, 0.7, 2.3])
    captions, working = gradient_told(table, n_estimators=3, learning_rate=1)
    assert "already predicted exactly" in captions[5].text
    assert not re.search(r"\de−", " ".join([*texts(captions), working.text]))


@pytest.mark.parametrize("name", ["<b>", "$x$", "[x](y)", "{}", "&amp;"])
@pytest.mark.parametrize("tell", [adaboost_told, gradient_told])
def test_users_text_stays_text(tell, name):
    labels = [name, name, "y", "z", "z", name]
    table = encode(pd.DataFrame({name: [name, name, "u", "u", "v", "v"]}), pd.Series(labels, name=f"{name}!"))
    captions, working = tell(table, n_estimators=2)
    for written in (lines(*captions), working):
        shown = "".join(ElementTree.fromstring(f"<div>{written.html.replace('<wbr>', '')}</div>").itertext())
        assert shown.count(name) == written.text.count(name) > 0


def test_a_probability_near_1_is_not_written_as_1():
    _, working = gradient_told(small({"x": [1, 2]}, ["yes", "no"]), n_estimators=12, learning_rate=1)
    *_, (chance, residual) = re.findall(r"r = 1 − (\S+) = (\S+)", working.text)
    assert 1 - float(chance) == pytest.approx(float(residual), rel=0.01)
    assert float(residual) < 1e-4


def test_zeros_are_dropped_only_from_exact_figures():
    values = (0.1 + 0.2, 0.7520387, 1418.0, -145.5, 0.0, 100.0, 2e-9)
    assert list(map(format_short, values)) == ["0.3", "0.7520", "1,418", "−145.5", "0", "100", "2.000e−09"]


def weighted(targets):
    table = small({"x": [1.0, 2, 3, 4, 5, 6]}, targets)
    return table.with_weights(np.array([5, 1, 0.5, 2, 1, 0.5]))


NUMBERS, TWO_CLASSES = [1.0, 4, 2, 9, 7, 20], list("aababb")


@pytest.mark.parametrize(
    ("targets", "loss", "expected"),
    [
        (NUMBERS, "squared_error", "F₀ = 45/10 = 4.5"),
        (NUMBERS, "huber", "a total weight of 5, and those above it 5."),
        (TWO_CLASSES, "log_loss", "F₀ = ln(8/2) = 1.3863"),
        (list("aabcbc"), "log_loss", "ln(6/10) = −0.5108"),
    ],
)
def test_gradient_boostings_formulas_use_the_row_weights(targets, loss, expected):
    captions, working = gradient_told(weighted(targets), loss=loss, n_estimators=2, max_depth=1)
    check_formulas(captions, working)
    assert expected in working.text


def test_adaboost_starts_from_the_given_weights_and_reports_a_weighted_error():
    captions, working = adaboost_told(weighted(TWO_CLASSES), n_estimators=1)
    check_formulas(captions, working)
    assert "w = 1/6" not in working.text
    assert "error rate is 5.0%" in captions[-1].text
