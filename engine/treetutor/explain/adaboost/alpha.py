"""The weight α of a round's tree, with the formula filled in."""

from collections.abc import Iterator

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.reweighting import StopReason
from treetutor.explain.adaboost.loss import derivation
from treetutor.explain.adaboost.rounds import AdaBoostWorking
from treetutor.explain.ensembles.boosting import (
    equals,
    format_short,
    function_call,
    indexed,
    one_minus,
    plain,
)
from treetutor.text import maths
from treetutor.text.markup import RichText, collapsible, heading, lines, note
from treetutor.text.maths import LESS, ONE, PLUS, TIMES, bracketed, equation, fraction, group, left_side
from treetutor.text.messages import tr


def alpha_section(working: AdaBoostWorking) -> RichText:
    return lines(
        heading(tr("The weight α of tree {number}", number=working.number + 1)), *_explained(working)
    )


def _explained(working: AdaBoostWorking) -> Iterator[RichText]:
    worked, model, symbol = working.round, working.model, left_side(indexed("α", working.number + 1))
    if worked.ending == StopReason.PERFECT:
        yield note(
            tr("The formula would divide by e = 0, so α is set to 1 more than the sum of all earlier α.")
        )
        yield equation(
            symbol, plain(sum(model.alphas[: working.number])), group(PLUS, ONE), equals(worked.alpha)
        )
    elif worked.ending:
        yield note(tr("At this error the formula gives 0 or less, so α is set to 0."))
        yield equation(symbol, plain(0))
    elif working.schema.is_regression:
        yield note(tr("AdaBoost.R2 calculates β = e / (1 − e). Then α is ln(1/β) times the learning rate."))
        yield equation(
            left_side("β"), fraction(plain(worked.error), one_minus(worked.error)), equals(worked.beta)
        )
        log = function_call("ln", fraction(ONE, plain(worked.beta)))
        yield equation(symbol, *_scales(model), log, equals(worked.alpha))
    else:
        yield alpha_formulas(working)
        if model.n_classes > 2:
            yield note(
                tr(
                    "There are C = {n} classes. SAMME adds the second term, so that any tree that is better "
                    "than random guessing has a positive α.",
                    n=model.n_classes,
                )
            )
        if (rate := model.settings.learning_rate) != 1:
            yield note(tr("The first factor, {rate}, is the learning rate.", rate=format_short(rate)))
        yield collapsible(tr("Why this formula? It minimises the exponential loss"), derivation(working))


def alpha_formulas(working: AdaBoostWorking) -> RichText:
    """Write α for classification: in symbols, and then with this round's error."""
    worked, model = working.round, working.model
    return lines(
        equation(left_side("α"), *_alpha_terms(model, maths.name("e"), maths.name("C"))),
        equation(
            left_side(indexed("α", working.number + 1)),
            *_alpha_terms(model, plain(worked.error), maths.rows(model.n_classes)),
            equals(worked.alpha),
        ),
    )


def _scales(model: AdaBoost) -> list[RichText]:
    rate = model.settings.learning_rate
    half = [maths.share(1, 2)] if model.settings.half and model.n_classes else []
    return [group(scale, TIMES) for scale in [*([] if rate == 1 else [plain(rate)]), *half]]


def _alpha_terms(model: AdaBoost, error: RichText, n_classes: RichText) -> list[RichText]:
    scales, log_odds = _scales(model), function_call("ln", fraction(group(ONE, LESS, error), error))
    if model.n_classes <= 2:
        return [*scales, log_odds]
    terms = [log_odds, group(PLUS, function_call("ln", n_classes, LESS, ONE))]
    return [*scales, bracketed(*terms)] if scales else terms
