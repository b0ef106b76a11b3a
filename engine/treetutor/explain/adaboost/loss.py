"""Where α and the weight update come from: the exponential loss of one round, as α varies."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.adaboost_round import alpha_of
from treetutor.explain.adaboost.rounds import AdaBoostWorking
from treetutor.explain.ensembles.boosting import ONE, bracketed, equals, format_short, function_call, plain
from treetutor.text import maths
from treetutor.text.markup import RichText, collapsible, paragraph
from treetutor.text.maths import EQUALS, LESS, NEGATIVE, PLUS, TIMES, equation, fraction, group, left_side
from treetutor.text.messages import tr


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


def derivation(working: AdaBoostWorking) -> RichText:
    model, loss = working.model, RoundLoss.of(working.model, working.number)
    alpha, error, n_others = maths.name("α"), maths.name("e"), model.n_classes - 1
    falling, rising = (
        function_call("exp", NEGATIVE, _times(loss.fall, alpha)),
        function_call("exp", _times(loss.rise, alpha)),
    )
    right = bracketed(ONE, LESS, error)
    odds = fraction(group(ONE, LESS, error), error)
    best = plain(loss.best_alpha)
    lowest = [
        group(plain(1 - loss.error), TIMES, function_call("exp", NEGATIVE, _times(loss.fall, best))),
        group(PLUS, plain(loss.error), TIMES, function_call("exp", _times(loss.rise, best))),
    ]
    return collapsible(
        tr("Why this formula? It minimises the exponential loss"),
        paragraph(
            tr(
                "A row's weight is its share of the exponential loss so far. The new tree lowers the loss of "
                "the correct rows, whose total weight is 1 − e. "
                "It raises the loss of the misclassified rows, "
                "whose total weight is e."
            )
        ),
        equation(left_side("L"), group(right, TIMES, falling), group(PLUS, error, TIMES, rising)),
        paragraph(tr("The loss L is lowest where its derivative is 0:")),
        equation(
            _times(loss.fall, group(right, TIMES, falling)),
            group(EQUALS, _times(loss.rise, group(error, TIMES, rising))),
        ),
        equation(
            group(function_call("exp", _times(loss.fall + loss.rise, alpha)), EQUALS),
            _times(Fraction(n_others), odds),
        ),
        paragraph(
            tr("Taking logarithms gives α = {alpha}. The loss is then:", alpha=format_short(loss.best_alpha))
        ),
        equation(left_side("L"), *lowest, equals(float(loss.at(loss.best_alpha)))),
        paragraph(
            tr(
                "The new weights are the rows' new losses, scaled to add up to 1. So the weight of a "
                "misclassified row grows {factor} times as much as that of a correct row.",
                factor="exp(2α)" if model.settings.half else "exp(α)",
            )
        ),
    )


def _times(scale: Fraction, piece: RichText) -> RichText:
    if scale == 1:
        return piece
    whole = scale.denominator == 1
    return group(
        maths.rows(scale.numerator) if whole else maths.share(*scale.as_integer_ratio()), TIMES, piece
    )
