"""The weight α of a round's tree, with the formula filled in."""

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.reweighting import Ending
from treetutor.explain.adaboost.loss import derivation
from treetutor.explain.adaboost.rounds import AdaBoostWorking
from treetutor.explain.ensembles.boosting import (
    ONE,
    applied,
    bracketed,
    brief,
    equals,
    indexed,
    one_less,
    plain,
)
from treetutor.text import maths
from treetutor.text.markup import NOTHING, Written, heading, lines, note
from treetutor.text.maths import LESS, PLUS, TIMES, defined, equation, fraction, group


def alpha_section(working: AdaBoostWorking) -> Written:
    worked, model, symbol = working.round, working.model, indexed("α", working.number + 1)
    title = heading(f"The say of tree {working.number + 1}")
    if worked.ending == Ending.PERFECT:
        earlier = plain(sum(model.alphas[: working.number]))
        return lines(
            title,
            note("The formula would divide by e = 0. The tree gets 1 more than all earlier trees together."),
            equation(defined(symbol), earlier, group(PLUS, ONE), equals(worked.alpha)),
        )
    if worked.ending:
        return lines(
            title, note("The formula gives 0 or less at this error."), equation(defined(symbol), plain(0))
        )
    if working.schema.is_regression:
        beta = fraction(plain(worked.error), one_less(worked.error))
        log = applied("ln", fraction(ONE, plain(worked.beta)))
        return lines(
            title,
            note("AdaBoost.R2 takes β = e / (1 − e), and α = ln(1/β) times the learning rate."),
            equation(defined("β"), beta, equals(worked.beta)),
            equation(defined(symbol), *_scales(model), log, equals(worked.alpha)),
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
        else note("The first factor, {}, is the learning rate.", brief(model.settings.learning_rate)),
        derivation(working),
    )


def alpha_formulas(working: AdaBoostWorking) -> Written:
    """Write α for classification: in symbols, and then with this round's error."""
    worked, model = working.round, working.model
    return lines(
        equation(defined("α"), *_alpha_terms(model, maths.name("e"), maths.name("C"))),
        equation(
            defined(indexed("α", working.number + 1)),
            *_alpha_terms(model, plain(worked.error), maths.rows(model.n_classes)),
            equals(worked.alpha),
        ),
    )


def _scales(model: AdaBoost) -> list[Written]:
    rate = model.settings.learning_rate
    half = [maths.share(1, 2)] if model.settings.half and model.n_classes else []
    return [group(scale, TIMES) for scale in [*([] if rate == 1 else [plain(rate)]), *half]]


def _alpha_terms(model: AdaBoost, error: Written, n_classes: Written) -> list[Written]:
    scales, log_odds = _scales(model), applied("ln", fraction(group(ONE, LESS, error), error))
    if model.n_classes <= 2:
        return [*scales, log_odds]
    terms = [log_odds, group(PLUS, applied("ln", n_classes, LESS, ONE))]
    return [*scales, bracketed(*terms)] if scales else terms
