"""The formulas of growing: in general, and with a node's own numbers filled in."""

from collections.abc import Iterable, Sequence

from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, lines, note
from treetutor.text.maths import (
    CLOSE,
    EQUALS,
    LESS,
    NEGATIVE,
    ONE,
    OPEN,
    PLUS,
    TIMES,
    TWO,
    bracketed,
    equation,
    group,
)
from treetutor.text.messages import tr
from treetutor.text.numbers import CRITERION_SYMBOLS, MINUS, format_number
from treetutor.tree.tree import Tree

_ROWS = maths.name("S")


def general_impurity(measure: str) -> RichText:
    share = _indexed("p", "k")
    squared_share = RichText("pₖ²", maths.power(share, TWO).html)
    deviation = group(_indexed("y", "i"), LESS, maths.name("ȳ"))
    terms = {
        "entropy": (NEGATIVE, _sum_over("k"), share, RichText(" ", ""), maths.log2(share)),
        "gini": (ONE, LESS, _sum_over("k"), squared_share),
        "error": (ONE, LESS, RichText("max ", '<mo lspace="0">max</mo>'), share),
        "variance": (maths.fraction(ONE, _size(_ROWS)), _sum_over("i"), maths.squared(deviation)),
    }[measure]
    return equation(group(_applied(CRITERION_SYMBOLS[measure], _ROWS), EQUALS), group(*terms))


def general_gain(measure: str) -> RichText:
    symbol, branch = CRITERION_SYMBOLS[measure], _indexed("S", "v")
    share = maths.fraction(_size(branch), _size(_ROWS))
    weighted = group(LESS, _sum_over("v"), share, RichText(" ", ""), _applied(symbol, branch))
    formula = equation(maths.left_side(tr("Gain")), _applied(symbol, _ROWS), weighted)
    return lines(formula, note(tr("S is the node’s rows, and Sᵥ those in branch v.")))


def _indexed(symbol: str, index: str) -> RichText:
    lowered = {"i": "ᵢ", "k": "ₖ", "v": "ᵥ"}[index]
    return RichText(symbol + lowered, f"<msub><mi>{symbol}</mi><mi>{index}</mi></msub>")


def _sum_over(index: str) -> RichText:
    sign = '<mo largeop="false" movablelimits="false" lspace="0.1em" rspace="0.15em" mathsize="1.25em">Σ</mo>'
    return RichText("Σ ", f"<munder>{sign}<mi>{index}</mi></munder>")


def _size(rows: RichText) -> RichText:
    return RichText(f"|{rows.text}|", f"<mrow><mtext>|</mtext>{rows.html}<mtext>|</mtext></mrow>")


def _applied(function: str, argument: RichText) -> RichText:
    return group(maths.name(function), OPEN, argument, CLOSE)


def impurity_formula(tree: Tree, totals: Totals) -> RichText:
    weight = totals.weight
    counts = [totals.counts[index] for index in tree.schema.display_order if totals.counts[index] > 0]
    if tree.criterion == "entropy":
        terms = _entropy_terms(counts, weight)
    elif tree.criterion == "gini":
        squares = [maths.squared(maths.share(count, weight)) for count in counts]
        terms = [ONE, *maths.series(LESS, squares)]
    elif tree.criterion == "error":
        terms = [group(ONE, LESS, maths.share(max(counts), weight))]
    else:
        terms = [maths.fraction(maths.value(totals.impurity * weight), maths.rows(weight))]
    return equation(maths.left_side(CRITERION_SYMBOLS[tree.criterion]), *terms, maths.result(totals.impurity))


def variance_formulas(working: Working) -> RichText:
    """Work out the mean, the sum of squared deviations from it, and the variance."""
    totals, table = working.totals, working.replay.table
    targets, weights = table.targets[working.rows], table.weights[working.rows] * working.fractions
    shown = range(len(targets)) if len(targets) <= 4 else (0, 1, None, -1)

    def precisely(quantity: float) -> RichText:
        return maths.number(format_number(quantity, variance=totals.impurity))

    mean = bracketed(precisely(totals.mean)) if totals.mean < 0 else precisely(totals.mean)
    deviations = [
        maths.DOTS
        if position is None
        else group(
            *([] if weights[position] == 1 else [maths.rows(weights[position]), TIMES]),
            maths.squared(group(maths.number(_shortened(targets[position], totals.impurity)), LESS, mean)),
        )
        for position in shown
    ]
    total = maths.fraction(precisely(totals.mean * totals.weight), maths.rows(totals.weight))
    return lines(
        equation(maths.left_side(tr("Mean")), total, group(EQUALS, precisely(totals.mean))),
        equation(
            maths.left_side(tr("Sum of squares")),
            *maths.series(PLUS, deviations, NOTHING),
            maths.result(totals.impurity * totals.weight),
        ),
        impurity_formula(working.tree, totals),
    )


def gain_formula(working: Working, candidate: Candidate, split: Split) -> RichText:
    filled = [branch for branch in split.branches if branch.weight > 0]
    branches = [(maths.rows(branch.weight), maths.value(branch.impurity)) for branch in filled]
    gain = maths.number(format_number(candidate.gain + candidate.penalty))
    return gain_equation(working, split, branches, gain)


def gain_equation(
    working: Working, split: Split, branches: Sequence[tuple[RichText, RichText]], gain: RichText
) -> RichText:
    """Write a gain from each branch's size and impurity. Only the split's known rows are read."""
    known = split.known
    removed = [
        group(maths.fraction(size, maths.rows(known.weight)), TIMES, value) for size, value in branches
    ]
    terms = [maths.value(known.impurity), *maths.series(LESS, removed)]
    if split.missing_weight:
        scale = maths.share(known.weight, working.totals.weight)
        terms = [group(scale, TIMES, OPEN, terms[0]), *terms[1:-1], group(terms[-1], CLOSE)]
    return equation(maths.left_side(tr("Gain")), *terms, group(EQUALS, gain))


def penalty_formula(candidate: Candidate, cost: RichText) -> RichText:
    before = maths.value(candidate.gain + candidate.penalty)
    return equation(maths.left_side(tr("Net gain")), before, group(LESS, cost), maths.result(candidate.gain))


def split_information_formula(working: Working, candidate: Candidate, split: Split) -> RichText:
    return equation(
        maths.left_side(tr("Split information")),
        *_entropy_terms(_sizes(split), working.totals.weight),
        maths.result(candidate.split_information),
    )


def _sizes(split: Split) -> list[float]:
    return [*(branch.weight for branch in split.branches), split.missing_weight]


def ratio_formulas(working: Working, candidate: Candidate, split: Split) -> RichText:
    information = split_information_formula(working, candidate, split)
    if sum(size > 0 for size in _sizes(split)) == 1:
        return lines(information, equation(group(maths.name(tr("Gain ratio")), EQUALS, maths.number("0"))))
    ratio = maths.fraction(maths.value(candidate.gain), maths.value(candidate.split_information))
    return lines(
        information, equation(maths.left_side(tr("Gain ratio")), ratio, maths.result(candidate.score))
    )


def _entropy_terms(parts: Iterable[float], whole: float) -> list[RichText]:
    shares = [maths.share(part, whole) for part in parts if part > 0]
    return maths.series(
        LESS, [group(share, RichText(" ", ""), maths.log2(share)) for share in shares], NEGATIVE
    )


def _shortened(target: float, variance: float) -> str:
    """Write a target as it stands in the table, or rounded if that is shorter."""
    return min(f"{target:,.15g}".replace("-", MINUS), format_number(target, variance=variance), key=len)
