"""The usual slips in calculating impurity and gain, each recomputed to see what it would give."""

import math
from collections.abc import Callable

from treetutor.explain.working import Split, Totals
from treetutor.teaching.exercises.records import Slip
from treetutor.teaching.impurity.from_counts import impurity_of_counts
from treetutor.text.markup import Part, say
from treetutor.text.numbers import MEASURE_NAMES, format_number

_OTHER_MEASURE = {"entropy": "gini", "gini": "entropy"}
_BY_N = "A tree divides by the number of rows itself."


def slip(name: str, value: float | str, template: str, *parts: Part) -> Slip:
    return Slip(name, value, say(template, *parts))


def wrong_base(bits: float) -> list[Slip]:
    advice = "Entropy is measured in bits, so use log₂, which is ln x / ln 2."
    return [
        slip("ln", bits * math.log(2), "That comes from the natural logarithm, ln. {}", advice),
        slip("log10", bits * math.log10(2), "That comes from log₁₀, a calculator's log key. {}", advice),
    ]


def lost_sign(value: float, why: str) -> Slip:
    return slip("sign", -value, "The size is right, but the sign is wrong. {}", why)


def whole_table(value: float) -> Slip:
    return slip(
        "whole-table", value, "That is the figure for the whole table. Use only the rows at this node."
    )


def impurity_slips(measure: str, totals: Totals) -> list[Slip]:
    if measure == "variance":
        return _variance_slips(totals)
    slips = [other_criterion(measure, impurity_of_counts(_OTHER_MEASURE[measure], totals.counts))]
    if measure == "entropy":
        why = "The logarithm of a share is negative, and the minus in the formula makes each term positive."
        return [*slips, *wrong_base(totals.impurity), lost_sign(totals.impurity, why)]
    return [
        *slips,
        lost_sign(totals.impurity, "Subtract the squared shares from 1, not 1 from them."),
        slip(
            "squares-only", 1 - totals.impurity, "That is the sum of the squared shares. Subtract it from 1."
        ),
    ]


def _variance_slips(totals: Totals) -> list[Slip]:
    return [
        slip(
            "n-less-one",
            _sample_variance(totals),
            "That divides by one less than the number of rows. {}",
            _BY_N,
        ),
        slip(
            "deviation",
            math.sqrt(totals.impurity),
            "That is the standard deviation. The variance is its square.",
        ),
        slip("not-divided", totals.impurity * totals.weight, "That is the sum of the squares. {}", _BY_N),
    ]


def _sample_variance(totals: Totals) -> float:
    return totals.impurity * totals.weight / max(totals.weight - 1, 1)


def reduction_by(spread: Callable[[Totals], float], split: Split) -> float:
    """A split's gain, with `spread` in place of the impurity."""
    return spread(split.known) - sum(one.weight * spread(one) for one in split.branches) / split.known.weight


def _reduction_slips(split: Split) -> list[Slip]:
    gain = split.known.impurity - split.weighted_impurity
    return [
        slip(
            "n-less-one",
            reduction_by(_sample_variance, split),
            "Those variances divide by one less than the number of rows. {}",
            _BY_N,
        ),
        slip(
            "deviation",
            reduction_by(lambda one: math.sqrt(one.impurity), split),
            "That is the fall in standard deviation. Use the variances.",
        ),
        slip("not-divided", gain * split.known.weight, "That is the fall in the sum of squares. {}", _BY_N),
    ]


def gain_slips(measure: str, split: Split) -> list[Slip]:
    name, before = MEASURE_NAMES[measure], split.known.impurity
    gain = before - split.weighted_impurity
    slips = [
        lost_sign(gain, f"Subtract the {name} after the split from the {name} before it."),
        slip(
            "left-over",
            split.weighted_impurity,
            "That is the {} that remains after the split. Subtract it from the {} before the split.",
            name,
            name,
        ),
        *(one._replace(value=before - float(one.value)) for one in unweighted_slips(split)),
    ]
    if measure == "variance":
        return slips + _reduction_slips(split)
    other = reduction_by(lambda one: impurity_of_counts(_OTHER_MEASURE[measure], one.counts), split)
    slips.append(other_criterion(measure, other))
    return slips + (wrong_base(gain) if measure == "entropy" else [])


def unweighted_slips(split: Split) -> list[Slip]:
    """The slips of adding or averaging the branches' impurities without their weights."""
    impurities = [branch.impurity for branch in split.branches if branch.weight]
    advice = "Weight each branch by its share of the rows."
    return [
        slip("averaged", sum(impurities) / len(impurities), "That counts every branch equally. {}", advice),
        slip("summed", sum(impurities), "That adds the branches up as they are. {}", advice),
    ]


def gain_slips_below_root(split: Split, at_root: Split) -> list[Slip]:
    """The slips of using the whole table in place of the node's rows: throughout, or in the first term."""
    before = at_root.known.impurity
    return [
        whole_table(before - at_root.weighted_impurity),
        slip(
            "root-impurity",
            before - split.weighted_impurity,
            "That starts from {}, the figure for the whole table. Start from the rows at this node.",
            format_number(before),
        ),
    ]


def other_criterion(measure: str, value: float) -> Slip:
    other = _OTHER_MEASURE[measure]
    message = "That is what {} gives, but this question is about {}."
    return slip(other, value, message, MEASURE_NAMES[other], MEASURE_NAMES[measure])
