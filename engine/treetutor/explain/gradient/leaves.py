"""The values of a gradient boosting tree's leaves, worked out from their rows."""

import numpy as np

from treetutor.explain.ensembles.boosting import (
    conditions_to,
    equals,
    indexed,
    plain,
    probability,
    signed,
    snap_to_zero,
    sum_of_terms,
    term,
    weighted_median_text,
)
from treetutor.explain.gradient.rounds import GradientWorking
from treetutor.explain.scores import row_count
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note, paragraph, tagged
from treetutor.text.maths import LESS, ONE, PLUS, TIMES, TWO, bracketed, equation, fraction, group, left_side
from treetutor.text.messages import Message, rich, tr

_MOST_VALUES_LISTED, _LONGEST_HEADING = 7, 45


def leaves_section(working: GradientWorking) -> RichText:
    """Work out each leaf. Of more than two, one at a time is unfolded."""
    if len(working.leaves) <= 2:
        return lines(*(leaf_section(working, node) for node in working.leaves))

    def folded(number: int, node: int) -> RichText:
        value = f"{indexed('γ', number)} = {signed(working.values[node], working.run.decimals)}"
        summary = tagged("summary", f"{value} · {row_count(len(working.rows_in(node)))}")
        return tagged(
            "details", lines(summary, leaf_section(working, node)), 'name="leaf"' + ' open=""' * (number == 1)
        )

    return lines(*(folded(number, node) for number, node in enumerate(working.leaves, 1)))


def leaf_section(working: GradientWorking, node: int) -> RichText:
    number, loss = working.leaf_number(node), working.model.settings.loss
    way = conditions_to(working.tree, node)
    title = heading(rich("Leaf {number}: {conditions}", number=number, conditions=way))
    if len(way.text) > _LONGEST_HEADING:
        title = lines(heading(tr("Leaf {number}", number=number)), note(way))
    write = _by_median if loss in ("absolute_error", "huber") else _by_sums
    stays = NOTHING
    if not working.tree.is_leaf(node):
        stays = note(
            tr("The branches are equal, so a row with a missing value stops here. The rows of both are used.")
        )
    return lines(title, stays, write(working, node, left_side(indexed("γ", number))))


def _by_sums(working: GradientWorking, node: int, symbol: RichText) -> RichText:
    leaves, rows, decimals = working.step.leaves, working.rows_in(node), working.run.decimals
    residuals, weights, finer = (
        working.residuals[rows],
        working.run.weights_of(rows),
        working.run.sum_decimals,
    )
    total = float(snap_to_zero(working.tidy(leaves.numerators)[node], np.abs(residuals).sum()))
    summed = equation(
        left_side("Σr" if weights is None else "Σrw"),
        *sum_of_terms(residuals, decimals, weights),
        equals(total, finer) if len(rows) > 1 or weights is not None else NOTHING,
    )
    if weights is not None:
        summed = lines(note(tr("w is a row's weight.")), summed)
    ratio = fraction(plain(total, finer), plain(leaves.denominators[node], finer))
    result = equals(working.values[node], decimals)
    if working.schema.is_regression:
        return lines(summed, equation(symbol, ratio, result))
    shown = rows if len(rows) <= 2 else rows[:1]
    chances = [maths.number(probability(chance)) for chance in working.estimates[shown]]
    terms = [group(chance, TIMES, bracketed(ONE, LESS, chance)) for chance in chances]
    if weights is not None:
        terms = [group(one, TIMES, plain(weight)) for one, weight in zip(terms, weights, strict=False)]
    terms += [maths.DOTS] * (len(rows) > len(shown))
    curvature = equation(
        left_side("Σp(1−p)" if weights is None else "Σp(1−p)w"),
        *maths.series(PLUS, terms, NOTHING),
        equals(leaves.denominators[node], finer),
    )
    if not working.values[node] and total:
        return lines(summed, note(tr("Every p here is 0 or 1, so Σp(1−p) is 0 and the leaf adds nothing.")))
    count = len(working.model.classes)
    factor = [group(maths.share(count - 1, count), TIMES)] if count > 2 else []
    step = (
        equation(symbol, *factor, ratio, result) if leaves.denominators[node] else equation(symbol, plain(0))
    )
    return lines(summed, curvature, step)


def _by_median(working: GradientWorking, node: int, symbol: RichText) -> RichText:
    leaves, settings, decimals = working.step.leaves, working.model.settings, working.run.decimals
    rows, finer = working.rows_in(node), working.run.sum_decimals
    differences, weights = np.sort(working.differences[rows]), working.run.weights_of(rows)
    middle = differences[(len(differences) - 1) // 2 : len(differences) // 2 + 1]
    is_short = len(differences) <= _MOST_VALUES_LISTED
    values = ", ".join(signed(one, decimals) for one in (differences if is_short else middle))
    listing = paragraph(
        tr("The differences y − F, in order, are {values}.", values=values)
        if is_short
        else tr(
            "In order, the middle of the {n} differences y − F is at {values}.",
            n=len(differences),
            values=values,
        )
    )
    name = symbol if settings.loss == "absolute_error" else left_side(tr("Median"))
    median = float(working.tidy(leaves.medians)[node])
    found = equation(name, plain(median, decimals))
    if weights is not None:
        balance = weighted_median_text(working.step.differences[rows], weights, leaves.medians[node])
        listing = lines(listing if is_short else NOTHING, paragraph(balance))
    elif len(middle) == 2 and settings.leaf_median == "middle":
        halfway = fraction(group(plain(middle[0], decimals), PLUS, term(middle[1], decimals)), TWO)
        found = equation(name, halfway, equals(median, decimals))
    elif len(middle) == 2:
        found = lines(found, note(tr("The lower of the two middle values is used.")))
    if settings.loss == "absolute_error":
        return lines(listing, found)
    total = float(working.tidy(leaves.numerators)[node])
    mean = fraction(plain(total, finer), plain(leaves.denominators[node], finer))
    distances = Message("Their distances from the median, each limited to ±δ, add up to {total}.")
    if weights is not None:
        distances = Message(
            "Their distances from the median, each limited to ±δ, have a weighted sum of {total}."
        )
    return lines(
        listing,
        found,
        paragraph(distances.tr(total=signed(total, finer))),
        equation(symbol, plain(median, decimals), group(PLUS, mean), equals(working.values[node], decimals)),
    )
