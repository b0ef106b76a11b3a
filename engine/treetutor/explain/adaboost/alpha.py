"""The weight α of a round's tree, with the formula filled in."""

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.adaboost_round import StopReason
from treetutor.explain.adaboost.loss import derivation
from treetutor.explain.adaboost.rounds import AdaBoostWorking
from treetutor.explain.ensembles.boosting import (
    ONE,
    bracketed,
    equals,
    format_short,
    function_call,
    indexed,
    one_minus,
    plain,
)
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note
from treetutor.text.maths import LESS, PLUS, TIMES, equation, fraction, group, left_side


def alpha_section(working: AdaBoostWorking) -> RichText:
    worked, model, symbol = working.round, working.model, indexed("α", working.number + 1)
    title = heading(f"The say of tree {working.number + 1}")
    if worked.ending == StopReason.PERFECT:
        earlier = plain(sum(model.alphas[: working.number]))
        return lines(
            title,
            note("The formula would divide by e = 0. The tree gets 1 more than all earlier trees together."),
            equation(left_side(symbol), earlier, group(PLUS, ONE), equals(worked.alpha)),
        )
    if worked.ending:
        return lines(
            title, note("The formula gives 0 or less at this error."), equation(left_side(symbol), plain(0))
        )
    if working.schema.is_regression:
        beta = fraction(plain(worked.error), one_minus(worked.error))
        log = function_call("ln", fraction(ONE, plain(worked.beta)))
        return lines(
            title,
            note("AdaBoost.R2 takes β = e / (1 − e), and α = ln(1/β) times the learning rate."),
            equation(left_side("β"), beta, equals(worked.beta)),
            equation(left_side(symbol), *_scales(model), log, equals(worked.alpha)),
        )
    return lines(
        title,
        alpha_formulas(working),
        note(
            "SAMME's second term lets a tree count if it beats a guess among C = {} classes.",
            str(model.n_classes),
        )
        if model.n_classes > 2
        else NOTHING,
        NOTHING
        if model.settings.learning_rate == 1
        else note("The first factor, {}, is the learning rate.", format_short(model.settings.learning_rate)),
        derivation(working),
    )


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
