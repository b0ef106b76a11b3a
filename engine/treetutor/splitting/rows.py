"""The training rows, the part of them that reaches a node, and that part's totals."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.choices import Choices
from treetutor.splitting.criteria import Criterion, impurity
from treetutor.tree.arrays import MissingPolicy

# Scores within this share of the node's impurity differ only by rounding.
_RELATIVE_TOLERANCE = 1e-11
# Slots are 16-bit, so that more of a node fits in the processor's cache.
MOST_SLOTS = 2**16
_FEWEST_ROWS_TO_PAIR = 256

# A node's weight, size, mean, sum of squared deviations, and whether it is pure.
Totals = tuple[float, float, float, float, bool]


class Training(NamedTuple):
    values: Floats
    targets: Floats
    weights: Floats
    repeats: Floats  # empty unless some row stands for several
    ordered: Integers  # empty unless every cut is tried
    n_listed: int  # nodes keep these first lists. The other attributes are counted, from the next two fields
    ranks: Integers
    distinct: Floats
    bin_codes: Integers  # these two are empty unless the cuts are binned
    bin_edges: Floats
    order_index: Integers  # each attribute's row of `ordered`; NONE for categories
    first_level: Integers  # running total of the attributes' numbers of categories
    min_level_rows: Integers  # by attribute: a category with fewer rows at a node is rare there
    preference: Integers  # the attributes in use, in the order that settles ties
    many_valued: Flags  # left out of C4.5's average gain, and discarded by C5.0
    n_slots: int  # the length of a tally
    second_class_cost: float = 1.0  # the factor that costs put on its rows, relative to the first class
    has_missing: Flags = np.empty(0, np.bool_)  # by attribute; only Newton boosting fills it in


class NodeRows(NamedTuple):
    """The rows at a node. A row's index in `rows` is its position, which `ordered` entries refer to."""

    rows: Integers
    fractions: Floats
    ordered: Integers
    used: Flags  # attributes already split into all their values further up


class NodeStats(NamedTuple):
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
    mean: float  # in regression, what the amounts are deviations from; 0 in Newton boosting
    impurity: float
    is_pure: bool
    tolerance: float
    is_unweighted: bool  # known to have only whole rows of weight 1


class StatsBuffers(NamedTuple):
    """The arrays of a `NodeStats`, long enough to serve one node after another."""

    slots: Integers
    amounts: Floats
    weights: Floats
    sizes: Floats  # empty unless rows are repeated
    tally: Floats
    is_unweighted: bool  # then `weights` is a run of ones, and is never written to


def has_no_weights(training: Training, choices: Choices) -> bool:
    """Whether each row that counts will be whole and weigh 1 at every node."""
    if choices.missing_policy == MissingPolicy.FRACTIONS:
        return False
    return not np.count_nonzero(training.weights != (training.weights > 0))


@jitable(allocates=True)
def new_stats_buffers(
    training: Training, choices: Choices, node_rows: NodeRows, is_unweighted: bool
) -> StatsBuffers:
    n_rows = len(node_rows.rows)
    weights = node_rows.fractions if is_unweighted else np.empty(n_rows)
    amounts = np.empty(n_rows) if choices.criterion == Criterion.VARIANCE else weights
    slots, sizes = np.zeros(n_rows, np.uint16), np.empty(n_rows if len(training.repeats) else 0)
    return StatsBuffers(slots, amounts, weights, sizes, np.empty(training.n_slots), is_unweighted)


@jitable(allocates=True)
def node_stats(training: Training, choices: Choices, node_rows: NodeRows) -> NodeStats:
    stats_buffers = new_stats_buffers(training, choices, node_rows, False)
    totals = sum_rows(stats_buffers, training, choices, node_rows)
    return node_stats_in(stats_buffers, training, choices, node_rows, totals)


@jitable
def sum_rows(
    stats_buffers: StatsBuffers, training: Training, choices: Choices, node_rows: NodeRows
) -> Totals:
    """Fill the buffers from a node's rows, and total them."""
    if choices.is_newton:
        return sum_gradients(stats_buffers, training, node_rows.rows, 0.0)
    if choices.criterion == Criterion.VARIANCE:
        return sum_targets(stats_buffers, training, node_rows)
    are_whole = choices.missing_policy == MissingPolicy.SURROGATES
    return sum_classes(stats_buffers, training, node_rows, are_whole)


@jitable(pasted=True)
def node_stats_in(
    stats_buffers: StatsBuffers, training: Training, choices: Choices, node_rows: NodeRows, totals: Totals
) -> NodeStats:
    count, is_regression = len(node_rows.rows), choices.criterion == Criterion.VARIANCE
    weight, size, mean, squares, is_pure = totals
    node_impurity = 0.0 if is_pure else impurity(choices.criterion, stats_buffers.tally, weight, squares)
    if node_impurity < (choices.target_rounding * mean) ** 2:
        node_impurity, is_pure = 0.0, True
    weights, sizes = stats_buffers.weights[:count], node_rows.fractions
    if len(training.repeats):
        sizes, size = stats_buffers.sizes[:count], gather_repeats(stats_buffers, training, node_rows)
    return NodeStats(
        rows=node_rows.rows,
        ordered=node_rows.ordered,
        used=node_rows.used,
        slots=stats_buffers.slots[:count],
        amounts=stats_buffers.amounts[:count],
        weights=weights,
        sizes=weights if choices.sizes_are_weights else sizes,
        tally=stats_buffers.tally,
        weight=weight,
        size=weight if choices.sizes_are_weights else size,
        mean=mean,
        impurity=node_impurity,
        is_pure=is_pure,
        tolerance=max(0.0 if is_regression else choices.epsilon, _RELATIVE_TOLERANCE * node_impurity),
        is_unweighted=stats_buffers.is_unweighted,
    )


@jitable(hot=True)
def gather_repeats(stats_buffers: StatsBuffers, training: Training, node_rows: NodeRows) -> float:
    """Fill in how many rows each row stands for at this node. Returns their total."""
    size = 0.0
    for position in range(len(node_rows.rows)):
        repeats = training.repeats[unsigned(int(node_rows.rows[position]))]
        stats_buffers.sizes[position] = repeats * node_rows.fractions[position]
        size += stats_buffers.sizes[position]
    return size


@jitable(hot=True)
def sum_classes(
    stats_buffers: StatsBuffers, training: Training, node_rows: NodeRows, rows_are_whole: bool
) -> Totals:
    """Tally the classes. Two are added up in registers, since adding to one address repeatedly is slow."""
    weight = size = first = second = 0.0
    for position in range(len(node_rows.rows)):
        row = unsigned(int(node_rows.rows[position]))
        target, fraction = training.targets[row], 1.0 if rows_are_whole else node_rows.fractions[position]
        own = 1.0
        if not stats_buffers.is_unweighted:
            own = stats_buffers.weights[position] = training.weights[row] * fraction
        stats_buffers.slots[position] = int(target)
        weight, size = weight + own, size + fraction
        first, second = first + (own - own * target), second + own * target
    if len(stats_buffers.tally) > 2:
        for slot in range(len(stats_buffers.tally)):
            stats_buffers.tally[slot] = 0.0
        for position in range(len(node_rows.rows)):
            stats_buffers.tally[stats_buffers.slots[position]] += stats_buffers.weights[position]
    else:
        stats_buffers.tally[-1] = second
        stats_buffers.tally[0] = first
    n_present = 0
    for amount in stats_buffers.tally:
        n_present += int(amount > 0)
    return weight, size, 0.0, 0.0, n_present <= 1


@jitable(inline=False, hot=True)
def sum_gradients(stats_buffers: StatsBuffers, training: Training, rows: Integers, centre: float) -> Totals:
    """Total whole rows in one pass, as deviations from `centre`.

    In Newton boosting that is 0, so the amounts are −g: λ shrinks towards 0, not towards the mean.
    """
    targets = training.targets
    weight = total = squares = 0.0
    for position in range(len(rows)):
        row, own = unsigned(int(rows[position])), 1.0
        if not stats_buffers.is_unweighted:
            own = stats_buffers.weights[position] = training.weights[row]
        target = targets[row] - centre
        amount = stats_buffers.amounts[position] = own * target
        weight, total, squares = weight + own, total + amount, squares + amount * target
    n_alike = 1
    while n_alike < len(rows) and targets[rows[n_alike]] == targets[rows[0]]:
        n_alike += 1
    stats_buffers.tally[0] = total
    return weight, float(len(rows)), centre, squares, n_alike >= len(rows)


@jitable(hot=True)
def sum_targets(stats_buffers: StatsBuffers, training: Training, node_rows: NodeRows) -> Totals:
    """Total a numeric target. Odd and even rows are summed apart, so that no sum waits for the last."""
    count = len(node_rows.rows)
    n_paired = count - count % 2 if count >= _FEWEST_ROWS_TO_PAIR else 0
    even = odd = (0.0, 0.0, 0.0)
    for position in range(0, n_paired, 2):
        even = add_target(stats_buffers, training, node_rows, unsigned(position), even)
        odd = add_target(stats_buffers, training, node_rows, unsigned(position + 1), odd)
    for position in range(n_paired, count):
        even = add_target(stats_buffers, training, node_rows, unsigned(position), even)
    weight, size = (count, count) if stats_buffers.is_unweighted else (even[0] + odd[0], even[1] + odd[1])
    mean = (even[2] + odd[2]) / weight if weight > 0 else 0.0
    n_alike = 1
    while n_alike < count and stats_buffers.amounts[n_alike] == stats_buffers.amounts[0]:
        n_alike += 1

    first = second = (0.0, 0.0)
    for position in range(0, n_paired, 2):
        first = add_deviation(stats_buffers, mean, unsigned(position), first)
        second = add_deviation(stats_buffers, mean, unsigned(position + 1), second)
    for position in range(n_paired, count):
        first = add_deviation(stats_buffers, mean, unsigned(position), first)
    stats_buffers.tally[0] = first[0] + second[0]
    return float(weight), float(size), mean, first[1] + second[1], n_alike >= count


@jitable
def add_target(
    stats_buffers: StatsBuffers,
    training: Training,
    node_rows: NodeRows,
    position: int,
    sums: tuple[float, float, float],
) -> tuple[float, float, float]:
    """Add a row to `sums`: the weight, the size and the weighted total."""
    row = unsigned(int(node_rows.rows[position]))
    target = stats_buffers.amounts[position] = training.targets[row]
    if stats_buffers.is_unweighted:
        return sums[0], sums[1], sums[2] + target
    weight = stats_buffers.weights[position] = training.weights[row] * node_rows.fractions[position]
    return sums[0] + weight, sums[1] + node_rows.fractions[position], sums[2] + weight * target


@jitable
def add_deviation(
    stats_buffers: StatsBuffers, mean: float, position: int, sums: tuple[float, float]
) -> tuple[float, float]:
    """Add a row's weighted deviation and its square to `sums`. Squaring targets would lose digits."""
    deviation = stats_buffers.amounts[position] - mean
    amount = deviation if stats_buffers.is_unweighted else stats_buffers.weights[position] * deviation
    stats_buffers.amounts[position] = amount
    return sums[0] + amount, sums[1] + amount * deviation
