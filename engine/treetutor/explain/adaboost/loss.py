"""AdaBoost derived from its exponential loss: which tree is best, its α, and the weight update."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.reweighting import alpha_of
from treetutor.explain.adaboost.rounds import AdaBoostWorking
from treetutor.explain.ensembles.boosting import equals, format_short, function_call, indexed, plain
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note, paragraph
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
from treetutor.text.messages import tr

_ALPHA, _ERROR, _ROW_LOSS = maths.name("α"), maths.name("e"), maths.name("ℓ")
_CORRECT = bracketed(ONE, LESS, _ERROR)


@dataclass(frozen=True)
class RoundLoss:
    """L(α) = (1 − e)·exp(−fall × α) + e·exp(rise × α), for an error strictly between 0 and 1.

    It is the loss of Zhu, Zou, Rosset and Hastie, which for two classes is exp(−y·f).
    """

    error: float
    fall: Fraction
    rise: Fraction
    best_alpha: float

    @classmethod
    def of(cls, model: AdaBoost, number: int) -> "RoundLoss":
        rise, error = Fraction(2 if model.settings.half else 1, model.n_classes), model.errors[number]
        best = alpha_of(error, model.n_classes, replace(model.settings, learning_rate=1.0))
        return cls(error, rise * (model.n_classes - 1), rise, best)

    def at(self, alphas: Floats | float) -> Floats:
        right, wrong = np.exp(-float(self.fall) * alphas), np.exp(float(self.rise) * alphas)
        return np.asarray((1 - self.error) * right + self.error * wrong)

    @property
    def falling(self) -> RichText:
        return function_call("exp", NEGATIVE, _times(self.fall, _ALPHA))

    @property
    def rising(self) -> RichText:
        return function_call("exp", _times(self.rise, _ALPHA))


def derivation(working: AdaBoostWorking) -> RichText:
    """Derive a round of classification, with its own figures."""
    loss = RoundLoss.of(working.model, working.number)
    return lines(
        _additive_model(working),
        _best_tree(working, loss),
        _best_alpha(working, loss),
        _update(working, loss),
    )


def _additive_model(working: AdaBoostWorking) -> RichText:
    model, count = working.model, working.number + 1
    scale = Fraction(2 if model.settings.half else 1)
    terms = [group(maths.name(indexed("α", at)), maths.name(indexed("h", at))) for at in range(1, count + 1)]
    total = equation(left_side("f"), *maths.series(PLUS, terms, NOTHING))
    if model.n_classes == 2:
        coding = tr("Write the two classes as +1 and −1. A row's class is y, and a tree's prediction is h.")
        meaning = tr("The model predicts the sign of f. A row's loss ℓ falls as y × f rises:")
        margin = _times(scale / 2, group(maths.name("y"), TIMES, maths.name("f")))
    else:
        coding = tr(
            "Each class has a sum f. A tree's h is 1 for the class that it predicts, and otherwise 0."
        )
        meaning = tr("Let m be the f of a row's own class, minus the mean f of all classes. Its loss ℓ is:")
        margin = _times(scale, maths.name("m"))
    return lines(
        heading(tr("1. The model is a sum of trees")),
        paragraph(coding),
        total,
        paragraph(meaning),
        equation(group(_ROW_LOSS, EQUALS), function_call("exp", NEGATIVE, margin)),
        paragraph(tr("Each round adds one term to lower this exponential loss. Earlier terms never change.")),
    )


def _best_tree(working: AdaBoostWorking, loss: RoundLoss) -> RichText:
    settings = working.model.settings
    is_exact = settings.criterion == "error" and settings.max_depth == 1
    greedy = tr(
        "In practice the tree is grown greedily by impurity, so its e may not be the lowest possible."
    )
    return lines(
        heading(tr("2. The best tree has the lowest weighted error")),
        paragraph(
            tr("A row's weight is its share of the total loss so far."),
            tr(
                "The new term multiplies the loss of a correct row by {down}, and of a misclassified row by "
                "{up}. The misclassified rows have the weight e, so the total loss is multiplied by:",
                down=loss.falling.text,
                up=loss.rising.text,
            ),
        ),
        equation(
            left_side("L"), group(_CORRECT, TIMES, loss.falling), group(PLUS, _ERROR, TIMES, loss.rising)
        ),
        equation(
            left_side("L"),
            loss.falling,
            group(PLUS, _ERROR, TIMES),
            bracketed(loss.rising, LESS, loss.falling),
        ),
        paragraph(
            tr(
                "Only e depends on the tree. For every α above 0, the factor after e is positive. "
                "So the lower e is, the lower the loss. This tree has e = {error}.",
                error=format_short(loss.error),
            )
        ),
        NOTHING if is_exact else note(greedy),
    )


def _best_alpha(working: AdaBoostWorking, loss: RoundLoss) -> RichText:
    odds, best = fraction(group(ONE, LESS, _ERROR), _ERROR), plain(loss.best_alpha)
    lowest = [
        group(plain(1 - loss.error), TIMES, function_call("exp", NEGATIVE, _times(loss.fall, best))),
        group(PLUS, plain(loss.error), TIMES, function_call("exp", _times(loss.rise, best))),
    ]
    rate, alpha = working.model.settings.learning_rate, format_short(working.round.alpha)
    return lines(
        heading(tr("3. The best α")),
        paragraph(tr("The loss L is lowest where its derivative is 0:")),
        equation(
            _times(loss.fall, group(_CORRECT, TIMES, loss.falling)),
            group(EQUALS, _times(loss.rise, group(_ERROR, TIMES, loss.rising))),
        ),
        equation(
            group(function_call("exp", _times(loss.fall + loss.rise, _ALPHA)), EQUALS),
            _times(Fraction(working.model.n_classes - 1), odds),
        ),
        paragraph(
            tr("Taking logarithms gives α = {alpha}. The loss is then:", alpha=format_short(loss.best_alpha))
        ),
        equation(left_side("L"), *lowest, equals(float(loss.at(loss.best_alpha)))),
        NOTHING if rate == 1 else note(tr("With the learning rate: α = {alpha}", alpha=alpha)),
    )


def _update(working: AdaBoostWorking, loss: RoundLoss) -> RichText:
    ratio, alpha = loss.fall + loss.rise, working.round.alpha
    return lines(
        heading(tr("4. The new row weights")),
        paragraph(
            tr(
                "The new weights are the rows' shares of the new loss. Compared with a correct row, "
                "the weight of a misclassified row is multiplied by:"
            )
        ),
        equation(
            fraction(loss.rising, loss.falling),
            group(EQUALS, function_call("exp", _times(ratio, plain(alpha)))),
            equals(float(np.exp(float(ratio) * alpha))),
        ),
    )


def _times(scale: Fraction, piece: RichText) -> RichText:
    if scale == 1:
        return piece
    whole = scale.denominator == 1
    return group(
        maths.rows(scale.numerator) if whole else maths.share(*scale.as_integer_ratio()), TIMES, piece
    )
