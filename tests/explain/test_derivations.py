"""Each formula of the boosting derivations, evaluated as it is printed, against a naive calculation."""

import math
import re

import numpy as np
import pytest

from pruning.tables import builtin
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings
from treetutor.explain.adaboost.loss import derivation
from treetutor.explain.adaboost.rounds import AdaBoostRun, AdaBoostWorking
from treetutor.explain.gradient.rounds import GradientRun, GradientWorking
from treetutor.explain.gradient.slope import row_losses, slope_derivation


def formulas_in(text):
    """The sides of each displayed equation."""
    return [line.strip().split(" = ") for line in text.text.splitlines() if line.startswith("  ")]


def value_of(side, **symbols):
    code = re.sub(r"\|(.+?)\|", r"abs(\1)", side).replace("1/2(", "1/2*(").replace("1/2δ", "δ/2")
    code = code.translate(str.maketrans({"−": "-", "×": "*", "²": "**2", ",": ""}))
    return eval(code, {"exp": np.exp, "ln": np.log, "sign": np.sign, **symbols})


@pytest.mark.parametrize("rate", [1, 0.5])
@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize("name", ["ten-points", "iris"])
def test_adaboost_follows_from_the_printed_loss(name, half, rate):
    table = builtin(name)
    model = fit_adaboost(table, AdaBoostSettings(n_estimators=3, half=half, learning_rate=rate))
    working, truth = (
        AdaBoostWorking(AdaBoostRun(model, model.staged_errors(table)), 2),
        table.targets.astype(int),
    )
    total, (_, row_loss), split, regrouped, flat, solved, lowest, update = formulas_in(derivation(working))
    assert total == ["f", "α₁h₁ + α₂h₂ + α₃h₃"]
    votes = [np.eye(model.n_classes)[model.round(at).predicted.astype(int)] for at in range(3)]

    def losses(new_votes, alpha):
        sums = model.alphas[0] * votes[0] + model.alphas[1] * votes[1] + alpha * new_votes
        margin = sums[np.arange(len(truth)), truth] - sums.mean(axis=1)
        return value_of(row_loss, y=1 - 2 * truth, f=sums[:, 0] - sums[:, 1], m=margin)

    so_far, after = losses(votes[2], 0), losses(votes[2], model.alphas[2])
    assert so_far / so_far.sum() == pytest.approx(working.round.weights)
    assert after / after.sum() == pytest.approx(working.round.new_weights)

    rng, by_error = np.random.default_rng(0), {}
    for guesses in rng.integers(model.n_classes, size=(20, len(truth))):
        error = working.round.weights[guesses != truth].sum()
        by_error[error] = losses(np.eye(model.n_classes)[guesses], 0.7).sum() / so_far.sum()
        assert [value_of(one[1], e=error, α=0.7) for one in (split, regrouped)] == pytest.approx(
            [by_error[error]] * 2
        )
    assert np.diff([by_error[error] for error in sorted(by_error)]).min() > -1e-12

    best = {"e": model.errors[2], "α": model.alphas[2] / rate}
    for left, right in (flat, solved):
        assert value_of(left, **best) == pytest.approx(value_of(right, **best))
    at_best, *nearby = (losses(votes[2], best["α"] + by).sum() / so_far.sum() for by in (0, -1e-3, 1e-3))
    assert at_best < min(nearby)
    assert list(map(value_of, lowest[1:])) == pytest.approx([at_best] * 2, abs=5e-4)
    growth = after / so_far
    assert [value_of(side, α=model.alphas[2]) for side in update] == pytest.approx(
        [growth.max() / growth.min()] * 3, rel=5e-4
    )


@pytest.mark.parametrize(
    ("name", "loss"),
    [
        ("ten-steps", "squared_error"),
        ("ten-steps", "absolute_error"),
        ("ten-steps", "huber"),
        ("playtennis", "log_loss"),
        ("contact-lenses", "log_loss"),
    ],
)
def test_the_residual_is_minus_the_slope_of_the_printed_loss(name, loss):
    model = fit_gradient_boosting(builtin(name), GradientSettings(n_estimators=2, max_depth=1, loss=loss))
    working = GradientWorking(GradientRun(model), len(model.trees) - 1)
    for row in working.run.rows:
        *general, (_, _, *figures) = formulas_in(slope_derivation(working, row))
        score, own = working.before[row], int(working.table.targets[row])
        known = {"y": working.targets[row], "δ": working.step.delta, "p": working.estimates[row]}
        if model.trees_per_round > 1:
            known["S"] = np.exp(working.scores[row]).sum() - math.exp(score)
            known["c"] = 0 if known["y"] else working.scores[row, model.classes.index(own)]
        if loss == "log_loss":
            assert value_of(general.pop(0)[1], F=score, **known) == pytest.approx(known["p"])
        (_, printed), (_, *slopes) = general[-2:] if abs(known["y"] - score) > known["δ"] else general[:2]
        scores = score + np.array([-1e-7, 1e-7])
        losses = value_of(printed, F=scores, **known)
        assert row_losses(working, row, scores) == pytest.approx(losses)
        slope = np.diff(losses).item() / 2e-7
        assert -working.residuals[row] == pytest.approx(slope, abs=1e-6)
        assert [value_of(one, F=score, **known) for one in slopes] == pytest.approx(
            [slope] * len(slopes), abs=1e-6
        )
        assert list(map(value_of, figures)) == pytest.approx([-slope] * 2, abs=1e-3)
