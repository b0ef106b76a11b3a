"""The training rows, the part of them that reaches a node, and that part's totals."""

from typing import NamedTuple

import numpy as np

from treetutor.compiling import jitable, jitable_in_place, unsigned
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.splitting.choices import Choices
from treetutor.splitting.measures import Measure, impurity

# Scores within this share of the node's impurity differ only by rounding.
_RELATIVE_TOLERANCE = 1e-11
# Slots are 16-bit, so that more of a node fits in the processor's cache.
MOST_SLOTS = 2**16


class Training(NamedTuple):
    values: Floats
    targets: Floats
    weights: Floats
    ordered: Integers  # empty unless every cut is tried
    bin_codes: Integers  # these two are empty unless the cuts are binned
    bin_ends: Floats
    order_index: Integers  # each attribute's row of `ordered` or of the bins; NONE for categories
    first_level: Integers  # running total of the attributes' numbers of categories
    preference: Integers  # the attributes in use, in the order that settles ties
    many_valued: Flags  # left out of C4.5's average gain, and discarded by C5.0
    n_slots: int  # the length of a tally
    second_class_worth: float = 1.0  # what costs multiplied its rows by, against the first class's


class NodeRows(NamedTuple):
    """A row's place in `rows` is its position; `ordered` holds sorted entries of positions."""

    rows: Integers
    fractions: Floats
    ordered: Integers
    used: Flags  # attributes already split into all their values further up


class Sample(NamedTuple):
    """A node's rows ready for scoring: the row at each position adds `amounts` to slot `slots` of a tally."""

    rows: Integers
    ordered: Integers
    used: Flags
    slots: Integers
    amounts: Floats
    weights: Floats
    sizes: Floats
    tally: Floats
    weight: float
    size: float
    mean: float
    impurity: float
    is_pure: bool
    tolerance: float


@jitable
def gather(training: Training, choices: Choices, at: NodeRows) -> Sample:
    count = len(at.rows)
    slots, weights = np.zeros(count, np.uint16), np.empty(count)
    weight = size = total = 0.0
    is_pure = True
    for position in range(count):
        row = unsigned(int(at.rows[position]))
        weights[position] = training.weights[row] * at.fractions[position]
        weight += weights[position]
        size += at.fractions[position]
        total += weights[position] * training.targets[row]
        is_pure &= training.targets[row] == training.targets[at.rows[0]]

    is_regression = choices.measure == Measure.VARIANCE
    mean = total / weight if weight > 0 else 0.0
    amounts = np.empty(count) if is_regression else weights
    tally, squares = np.zeros(training.n_slots), 0.0
    for position in range(count):
        target = training.targets[unsigned(int(at.rows[position]))]
        if is_regression:
            # Deviations, not targets: squaring large targets would lose the small differences.
            amounts[position] = weights[position] * (target - mean)
            squares += amounts[position] * (target - mean)
        else:
            slots[position] = int(target)
    add_up(slots, amounts, tally)

    node_impurity = 0.0 if is_pure else impurity(choices.measure, tally, weight, squares)
    tolerance = max(0.0 if is_regression else choices.epsilon, _RELATIVE_TOLERANCE * node_impurity)
    return Sample(
        rows=at.rows,
        ordered=at.ordered,
        used=at.used,
        slots=slots,
        amounts=amounts,
        weights=weights,
        sizes=weights if choices.sizes_are_weights else at.fractions,
        tally=tally,
        weight=weight,
        size=weight if choices.sizes_are_weights else size,
        mean=mean,
        impurity=node_impurity,
        is_pure=is_pure,
        tolerance=tolerance,
    )


@jitable_in_place
def add_up(slots: Integers, amounts: Floats, tally: Floats) -> None:
    """Two slots are kept in registers: adding to one place in memory again and again is slow."""
    if len(tally) > 2:
        for position in range(len(slots)):
            tally[slots[position]] += amounts[position]
        return
    first = second = 0.0
    for position in range(len(slots)):
        first += amounts[position] - amounts[position] * slots[position]
        second += amounts[position] * slots[position]
    tally[-1] = second
    tally[0] = first


@jitable_in_place
def add_to_two_slots(
    sample: Sample, position: int, share: float, sums: tuple[float, float, float]
) -> tuple[float, float, float]:
    """Add a share of a row to `sums`, which is a tally's two slots and its weight."""
    amount = share * sample.amounts[position]
    second = amount * sample.slots[position]
    return sums[0] + (amount - second), sums[1] + second, sums[2] + share * sample.weights[position]
