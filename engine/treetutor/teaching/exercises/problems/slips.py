"""The usual slips in calculating impurity and gain, each recomputed to see what it would give."""

import math
from collections.abc import Callable

from treetutor.explain.growing.terms import IMPURITY_NAMES
from treetutor.explain.working import Split, Totals
from treetutor.teaching.exercises.records import Slip
from treetutor.teaching.impurity.from_counts import impurity_of_counts
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, rich, sentences

BY_SHARES = Message("Weight each branch by its share of the rows.")
_OTHER_CRITERION = {"entropy": "gini", "gini": "entropy"}


def advised(advice: RichText, *slips: Slip) -> tuple[Slip, ...]:
    """End the message of each slip with the same advice."""
    return tuple(one._replace(message=sentences(one.message, advice)) for one in slips)


def wrong_base(bits: float) -> tuple[Slip, ...]:
    return advised(
        rich("Entropy is measured in bits, so use log₂ x = ln x / ln 2."),
        Slip("ln", bits * math.log(2), rich("You may have used the natural logarithm, ln.")),
        log10_slip(bits * math.log10(2)),
    )


def log10_slip(value: float) -> Slip:
    return Slip("log10", value, rich("You may have used log₁₀, which is the log key of a calculator."))


def lost_sign(value: float, advice: RichText) -> Slip:
    return Slip("sign", -value, sentences(rich("The sign is wrong."), advice))


def whole_table(value: float) -> Slip:
    message = rich("That is the value for the whole table. Use only the rows that reach this node.")
    return Slip("whole-table", value, message)


def not_a_share(count: float) -> Slip:
    return Slip("count", count, rich("That is a count. Divide it by the total number of rows."))


def other_criterion(criterion: str, value: float) -> Slip:
    other = _OTHER_CRITERION[criterion]
    message = Message("You may have used {used}, but this question is about {asked}.")
    return Slip(other, value, message.rich(used=IMPURITY_NAMES[other], asked=IMPURITY_NAMES[criterion]))


def squares_only(value: float) -> Slip:
    message = rich("That uses only the sum of the squared shares. Gini impurity is 1 minus that sum.")
    return Slip("squares-only", value, message)


def impurity_slips(criterion: str, totals: Totals) -> list[Slip]:
    impurity = totals.impurity
    if criterion == "variance":
        return _variance_slips(lambda spread: spread(totals), totals.weight)
    slips = [
        other_criterion(criterion, impurity_of_counts(_OTHER_CRITERION[criterion], totals.counts)),
        lost_sign(impurity, rich("An impurity is never negative.")),
    ]
    return [*slips, *(wrong_base(impurity) if criterion == "entropy" else [squares_only(1 - impurity)])]


def _variance_slips(answer_by: Callable[[Callable[[Totals], float]], float], n_rows: float) -> list[Slip]:
    """`answer_by` gives the answer that follows from a way of calculating a variance."""
    by_sample = answer_by(lambda one: one.impurity * one.weight / max(one.weight - 1, 1))
    by_deviation = answer_by(lambda one: math.sqrt(one.impurity))
    by_sum = answer_by(lambda one: one.impurity) * n_rows
    return [
        Slip(
            "n-less-one", by_sample, rich("You may have divided by n − 1. Divide by n, the number of rows.")
        ),
        Slip("deviation", by_deviation, rich("That uses the standard deviation. Variance is its square.")),
        Slip("not-divided", by_sum, rich("That uses the sum of squares. Divide it by the number of rows.")),
    ]


def reduction_by(spread: Callable[[Totals], float], split: Split) -> float:
    """A split's gain, with `spread` in place of the impurity."""
    return spread(split.known) - sum(one.weight * spread(one) for one in split.branches) / split.known.weight


def weighted_impurity_slip(criterion: str, value: float) -> Slip:
    message = rich("That is the weighted {impurity} after the split.", impurity=IMPURITY_NAMES[criterion])
    return Slip("left-over", value, message)


def gain_slips(criterion: str, split: Split) -> list[Slip]:
    before, name = split.known.impurity, IMPURITY_NAMES[criterion]
    gain = before - split.weighted_impurity
    rule = rich("The gain is the {impurity} before the split minus the weighted {impurity}.", impurity=name)
    slips = [
        lost_sign(gain, rule),
        *advised(rule, weighted_impurity_slip(criterion, split.weighted_impurity)),
        *(one._replace(value=before - float(one.value)) for one in unweighted_slips(split)),
    ]
    if criterion == "variance":
        return slips + _variance_slips(lambda spread: reduction_by(spread, split), split.known.weight)
    other = reduction_by(lambda one: impurity_of_counts(_OTHER_CRITERION[criterion], one.counts), split)
    return [*slips, other_criterion(criterion, other), *(wrong_base(gain) if criterion == "entropy" else ())]


def unweighted_slips(split: Split) -> tuple[Slip, ...]:
    return without_weights([one.impurity for one in split.branches if one.weight], BY_SHARES.rich())


def without_weights(values: list[float], advice: RichText) -> tuple[Slip, ...]:
    """The slips of taking a plain mean or sum in place of a weighted mean."""
    return advised(
        advice,
        Slip("averaged", sum(values) / len(values), rich("That uses a mean without weights.")),
        Slip("summed", sum(values), rich("That uses a sum without weights.")),
    )


def gain_slips_below_root(split: Split, at_root: Split) -> list[Slip]:
    """The slips of using the whole table in place of the node's rows: throughout, or in the first term."""
    before = at_root.known.impurity
    message = rich("That starts from the impurity of the whole table. Start from the impurity of this node.")
    return [
        whole_table(before - at_root.weighted_impurity),
        Slip("root-impurity", before - split.weighted_impurity, message),
    ]
