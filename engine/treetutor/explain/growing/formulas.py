"""The formulas of growing, with a node's own numbers filled in."""

from collections.abc import Iterable

from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, lines
from treetutor.text.maths import CLOSE, EQUALS, LESS, NEGATIVE, OPEN, PLUS, TIMES, equation, group
from treetutor.text.numbers import MEASURE_SYMBOLS, MINUS, format_number
from treetutor.tree.tree import Tree


def impurity_formula(tree: Tree, totals: Totals) -> RichText:
    weight = totals.weight
    counts = [totals.counts[index] for index in tree.schema.display_order if totals.counts[index] > 0]
    if tree.measure == "entropy":
        terms = _entropy_terms(counts, weight)
    elif tree.measure == "gini":
        squares = [maths.squared(maths.share(count, weight)) for count in counts]
        terms = [maths.number("1"), *maths.series(LESS, squares)]
    elif tree.measure == "error":
        terms = [group(maths.number("1"), LESS, maths.share(max(counts), weight))]
    else:
        terms = [maths.fraction(maths.value(totals.impurity * weight), maths.rows(weight))]
    return equation(maths.left_side(MEASURE_SYMBOLS[tree.measure]), *terms, maths.result(totals.impurity))


def variance_formulas(working: Working) -> RichText:
    """Work out the mean, the sum of squared deviations from it, and the variance."""
    totals, table = working.totals, working.replay.table
    targets, weights = table.targets[working.rows], table.weights[working.rows] * working.fractions
    shown = range(len(targets)) if len(targets) <= 4 else (0, 1, None, -1)

    def precisely(quantity: float) -> RichText:
        return maths.number(format_number(quantity, variance=totals.impurity))

    mean = group(OPEN, precisely(totals.mean), CLOSE) if totals.mean < 0 else precisely(totals.mean)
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
        equation(maths.left_side("Mean"), total, group(EQUALS, precisely(totals.mean))),
        equation(
            maths.left_side("Squares"),
            *maths.series(PLUS, deviations, NOTHING),
            maths.result(totals.impurity * totals.weight),
        ),
        impurity_formula(working.tree, totals),
    )


def gain_formula(working: Working, candidate: Candidate, split: Split) -> RichText:
    known = split.known
    removed = [
        group(maths.share(branch.weight, known.weight), TIMES, maths.value(branch.impurity))
        for branch in split.branches
        if branch.weight > 0
    ]
    terms = [maths.value(known.impurity), *maths.series(LESS, removed)]
    if split.missing_weight:
        scale = maths.share(known.weight, working.totals.weight)
        terms = [group(scale, TIMES, OPEN, terms[0]), *terms[1:-1], group(terms[-1], CLOSE)]
    return equation(maths.left_side("Gain"), *terms, maths.result(candidate.gain + candidate.penalty))


def penalty_formula(candidate: Candidate, cost: RichText) -> RichText:
    before = maths.value(candidate.gain + candidate.penalty)
    return equation(maths.left_side("Net gain"), before, group(LESS, cost), maths.result(candidate.gain))


def split_information_formula(working: Working, candidate: Candidate, split: Split) -> RichText:
    return equation(
        maths.left_side("Split info"),
        *_entropy_terms(_sizes(split), working.totals.weight),
        maths.result(candidate.split_information),
    )


def _sizes(split: Split) -> list[float]:
    return [*(branch.weight for branch in split.branches), split.missing_weight]


def ratio_formulas(working: Working, candidate: Candidate, split: Split) -> RichText:
    information = split_information_formula(working, candidate, split)
    if sum(size > 0 for size in _sizes(split)) == 1:
        return lines(information, equation(group(maths.name("Ratio"), EQUALS, maths.number("0"))))
    ratio = maths.fraction(maths.value(candidate.gain), maths.value(candidate.split_information))
    return lines(information, equation(maths.left_side("Ratio"), ratio, maths.result(candidate.score)))


def _entropy_terms(parts: Iterable[float], whole: float) -> list[RichText]:
    shares = [maths.share(part, whole) for part in parts if part > 0]
    return maths.series(
        LESS, [group(share, RichText(" ", ""), maths.log2(share)) for share in shares], NEGATIVE
    )


def _shortened(target: float, variance: float) -> str:
    """Write a target as it stands in the table, or rounded if that is shorter."""
    return min(f"{target:,.15g}".replace("-", MINUS), format_number(target, variance=variance), key=len)
