"""Why a residual is the negative gradient: one row's loss as its score F varies, and the derivative."""

import numpy as np

from treetutor.data.schema import Floats
from treetutor.explain.ensembles.boosting import equals, function_call, plain, term
from treetutor.explain.gradient.rounds import GradientWorking
from treetutor.text import maths
from treetutor.text.markup import RichText, heading, lines, note, paragraph
from treetutor.text.maths import (
    EQUALS,
    LESS,
    NEGATIVE,
    ONE,
    PLUS,
    TIMES,
    bracketed,
    equation,
    fraction,
    group,
    left_side,
)
from treetutor.text.messages import rich, tr

_Y, _F, _P, _DELTA = map(maths.name, "yFpδ")
_HALF, _BAR = maths.share(1, 2), RichText("|", '<mo stretchy="false" lspace="0" rspace="0">|</mo>')
_DIFFERENCE = group(_Y, LESS, _F)
_SIZE, _SIGN = group(_BAR, _DIFFERENCE, _BAR), function_call("sign", _DIFFERENCE)
_DERIVATIVE = fraction(maths.text("∂L"), maths.text("∂F"))


def row_losses(working: GradientWorking, row: int, scores: Floats) -> Floats:
    """Return a row's loss at each of these scores. Its scores for any other classes stay as they are."""
    model, every = working.model, np.tile(working.scores[row], (len(scores), 1))
    every[:, working.column] = scores
    losses = model.loss.of_rows(np.full(len(scores), working.table.targets[row]), every, working.step.delta)
    return losses / 2 if model.settings.loss == "squared_error" else losses


def slope_derivation(working: GradientWorking, row: int) -> RichText:
    """Differentiate the model's loss, and fill in a row's figures."""
    decimals, residual = working.run.decimals, float(working.residuals[row])
    derive = {
        "squared_error": _squared_error,
        "absolute_error": _absolute_error,
        "huber": _huber,
        "log_loss": _log_loss,
    }[str(working.model.settings.loss)]
    difference = group(plain(working.targets[row], decimals), LESS, term(working.estimates[row], decimals))
    formulas, filled = derive(working, row, difference)
    effect = tr("The residual is 0, so this row gives no reason to change F.")
    if residual > 0:
        effect = tr("The slope is negative, so raising F lowers this row's loss.")
    elif residual < 0:
        effect = tr("The slope is positive, so lowering F lowers this row's loss.")
    return lines(
        heading(tr("The residual is the negative gradient")),
        formulas,
        paragraph(tr("For row {row}:", row=row + 1)),
        equation(left_side("r"), group(NEGATIVE, _DERIVATIVE, EQUALS), filled, equals(residual, decimals)),
        paragraph(effect, tr("A tree that is fitted to the residuals takes a step of gradient descent.")),
    )


def _loss_and_slope(loss: RichText, slope: RichText) -> RichText:
    return lines(equation(left_side("L"), loss), equation(group(_DERIVATIVE, EQUALS), slope))


def _parabola() -> RichText:
    return _loss_and_slope(group(_HALF, maths.squared(_DIFFERENCE)), group(NEGATIVE, bracketed(_DIFFERENCE)))


def _squared_error(working: GradientWorking, row: int, difference: RichText) -> tuple[RichText, RichText]:
    half = tr("The ½ cancels the 2 of the derivative. The mean squared error is reported without it.")
    return lines(_parabola(), note(half)), difference


def _absolute_error(working: GradientWorking, row: int, difference: RichText) -> tuple[RichText, RichText]:
    corner = tr("At F = y the loss has a corner and no derivative. There, the residual is set to 0.")
    return lines(_loss_and_slope(_SIZE, group(NEGATIVE, _SIGN)), note(corner)), function_call(
        "sign", difference
    )


def _huber(working: GradientWorking, row: int, difference: RichText) -> tuple[RichText, RichText]:
    delta = working.step.delta
    straight = group(_DELTA, TIMES, bracketed(_SIZE, LESS, _HALF, _DELTA))
    formulas = lines(
        paragraph(tr("If F is within δ = {delta} of y:", delta=working.run.figure(delta))),
        _parabola(),
        paragraph(tr("If F is further from y:")),
        _loss_and_slope(straight, group(NEGATIVE, _DELTA, TIMES, _SIGN)),
    )
    if abs(working.differences[row]) <= delta:
        return formulas, difference
    return formulas, group(plain(delta, working.run.decimals), TIMES, function_call("sign", difference))


def _log_loss(working: GradientWorking, row: int, difference: RichText) -> tuple[RichText, RichText]:
    power, name = function_call("exp", _F), working.scored_class
    if working.model.trees_per_round == 1:
        others = ONE
        scores = rich("F is the log-odds of {name}, and p is its probability.", name=name)
        own_score = group(_Y, TIMES, _F)
    else:
        others = maths.name("S")
        scores = rich(
            "F is the score of {name}, and p is its probability. S is the sum of exp(score) over the other "
            "classes. If the row has one of those classes, c is its score, and otherwise c is 0.",
            name=name,
        )
        own_score = group(_Y, TIMES, _F, LESS, maths.name("c"))
    total = group(others, PLUS, power)
    formulas = lines(
        paragraph(scores, rich("y is 1 for {name}, and otherwise 0.", name=name)),
        equation(left_side("p"), fraction(power, total)),
        paragraph(tr("The log loss is −ln of the probability of the row's own class:")),
        _loss_and_slope(
            group(function_call("ln", total), LESS, own_score),
            group(fraction(power, total), LESS, _Y, EQUALS, _P, LESS, _Y),
        ),
    )
    return formulas, difference
