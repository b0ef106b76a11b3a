"""The best cut of a numeric attribute, and where its threshold is placed."""

import math

import numpy as np

from treetutor.data.presorting import MISSING_RANK, position_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import CandidateStatus, Workspace, clear, reaches
from treetutor.splitting.choices import Choices, Placement, Ranking
from treetutor.splitting.counting import in_order_of
from treetutor.splitting.criteria import (
    Criterion,
    purity_from_terms,
    purity_of_two_slots,
    split_information,
    term,
    update_terms,
    x_log_x,
)
from treetutor.splitting.rows import NodeStats, Training

NO_CUT = -math.inf
_CUTS_TOGETHER = 64
_GUARD_SHARE = 0.1
_GUARD_CEILING = 25.0
_MOST_CLOSE_CUTS = 0.25
_LARGEST_SINGLE = 3e38
# A value is on the midpoint if it is within this share of the distance between the two neighbours.
_MIDPOINT_TOLERANCE = 1e-6


@jitable(pasted=True)
def score_numeric(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    rows, ordered, edges = in_order_of(training, choices, stats, node, attribute, workspace)
    return score_sorted(training, choices, rows, ordered, edges, attribute, workspace)


@jitable(hot=True)
def score_sorted(
    training: Training,
    choices: Choices,
    stats: NodeStats,
    ordered: Integers,
    edges: tuple[Floats, Floats],
    attribute: int,
    workspace: Workspace,
) -> CandidateStatus:
    """Try a cut between each pair of distinct neighbours, and keep the first of the best.

    `edges` has each row's lowest and highest value, which differ only if the row stands for a bin.
    """
    candidate = workspace.candidates[attribute]
    entries = ordered[: count_known(ordered)]
    if len(entries) == 0:
        return CandidateStatus.ALL_MISSING
    if rank_of(entries[0]) == rank_of(entries[-1]):
        return CandidateStatus.ONE_VALUE

    known_weight = sweep(choices.criterion, stats, entries, workspace)
    candidate.minimum = minimum_side(training, choices, known_weight)
    if choices.counts_known_rows and not has_rows(training, choices, stats, entries, 2 * candidate.minimum):
        return CandidateStatus.TOO_FEW_ROWS
    first = rows_to_reach(choices, stats, entries, candidate.minimum) - 1
    end = len(entries) - rows_to_reach(choices, stats, entries[::-1], candidate.minimum)
    n_tried = score_cuts(stats, entries, first, end, workspace) if first < end else 0
    if n_tried == 0:
        return CandidateStatus.TOO_FEW_ROWS
    best = first + first_of_the_highest(workspace.cut_gains[first:end], stats.tolerance)

    candidate.low = value_at(edges[1], stats, entries[best])
    candidate.high = value_at(edges[0], stats, entries[best + 1])
    candidate.n_tried, candidate.n_charged, candidate.n_branches = n_tried, n_tried, 2
    if choices.close_share > 0:
        n_close = count_close_cuts(choices, stats, edges[0], entries[first : end + 1])
        # Where many are close, that is only how the attribute's values are spaced.
        if n_close < _MOST_CLOSE_CUTS * n_tried:
            candidate.n_charged = n_tried - n_close
    if choices.charges_by_span:
        span = value_at(edges[1], stats, entries[-1]) - value_at(edges[0], stats, entries[0])
        if span < n_tried * (candidate.high - candidate.low):
            candidate.n_charged = span / (candidate.high - candidate.low)
    is_penalised = choices.guards_thresholds and choices.criterion == Criterion.ENTROPY
    candidate.penalty = math.log2(candidate.n_charged) / stats.weight if is_penalised else 0.0
    candidate.gain = max(workspace.cut_gains[best], 0.0) - candidate.penalty
    if choices.ranking != Ranking.GAIN:
        below = weight_of(stats, entries[: best + 1])
        sides = x_log_x(below) + x_log_x(known_weight - below)
        candidate.split_information = split_information(sides, stats.weight - known_weight, stats.weight)
    if candidate.penalty > 0 and candidate.gain <= stats.tolerance:
        return CandidateStatus.PENALISED
    return CandidateStatus.VALID


@jitable
def sweep(criterion: Criterion, stats: NodeStats, entries: Integers, workspace: Workspace) -> float:
    """Record the purity of the entries up to each one, and from each one on. Returns their whole weight.

    Each side of a cut is added up from its own end. Subtracting it from the whole would drown light rows.
    """
    if len(stats.tally) <= 2 and criterion in (Criterion.GINI, Criterion.VARIANCE):
        return sweep_two_slots(stats, entries, workspace)
    rising, falling, table = workspace.running[0], workspace.running[1], workspace.x_log_x_table
    for side in range(2):
        clear(workspace.running[side, 0])
        clear(workspace.running[side, 1])
    below = above = (0.0, 0.0)
    for index in range(len(entries)):
        mirror = len(entries) - 1 - index
        below = add_row(criterion, stats, position_of(entries[index]), rising, below, workspace)
        above = add_row(criterion, stats, position_of(entries[mirror]), falling, above, workspace)
        workspace.purity_below[index] = purity_from_terms(criterion, below[0], below[1], table)
        workspace.purity_above[mirror] = purity_from_terms(criterion, above[0], above[1], table)
    return below[1]


@jitable
def sweep_two_slots(stats: NodeStats, entries: Integers, workspace: Workspace) -> float:
    """`sweep` for Gini with two classes and for variance."""
    below = above = (0.0, 0.0, 0.0)
    for index in range(len(entries)):
        mirror = unsigned(len(entries) - 1 - index)
        below = add_to_two_slots(stats, position_of(entries[index]), below)
        above = add_to_two_slots(stats, position_of(entries[mirror]), above)
        workspace.purity_below[index] = purity_of_two_slots(below[0], below[1], below[2])
        workspace.purity_above[mirror] = purity_of_two_slots(above[0], above[1], above[2])
    return below[2]


@jitable
def add_to_two_slots(
    stats: NodeStats, position: int, sums: tuple[float, float, float]
) -> tuple[float, float, float]:
    """Add a row to `sums`: a tally's two slots and its weight."""
    amount = stats.amounts[position]
    second = amount * stats.slots[position]
    return sums[0] + (amount - second), sums[1] + second, sums[2] + stats.weights[position]


@jitable
def add_row(
    criterion: Criterion,
    stats: NodeStats,
    position: int,
    running: Floats,
    sums: tuple[float, float],
    workspace: Workspace,
) -> tuple[float, float]:
    """Add a row to `running` (a tally and its terms) and to `sums` (the terms' total and the weight)."""
    slot = stats.slots[position]
    amount = running[0, slot] + stats.amounts[position]
    new_term = term(criterion, amount, workspace.x_log_x_table)
    terms = update_terms(criterion, sums[0], running[1, slot], new_term)
    running[0, slot], running[1, slot] = amount, new_term
    return terms, sums[1] + stats.weights[position]


@jitable
def score_cuts(stats: NodeStats, entries: Integers, first: int, end: int, workspace: Workspace) -> int:
    """The gain of a cut after each entry from `first` up to `end`. Returns how many cuts there are."""
    unsplit, per_weight = workspace.purity_below[len(entries) - 1], 1 / stats.weight
    gains = workspace.cut_gains[first:end]
    below, above = workspace.purity_below[first:], workspace.purity_above[first + 1 :]
    lower, upper = entries[first:], entries[first + 1 :]
    n_cuts = 0
    for cut in range(len(gains)):
        is_cut = rank_of(lower[cut]) != rank_of(upper[cut])
        gain = (below[cut] + above[cut] - unsplit) * per_weight
        gains[cut] = gain if is_cut else NO_CUT
        n_cuts += int(is_cut)
    return n_cuts


@jitable
def count_close_cuts(choices: Choices, stats: NodeStats, column: Floats, entries: Integers) -> int:
    """The cuts between values that are nearly equal for their size."""
    n_close, low = 0, value_at(column, stats, entries[0])
    for cut in range(len(entries) - 1):
        if rank_of(entries[cut]) != rank_of(entries[cut + 1]):
            high = value_at(column, stats, entries[cut + 1])
            n_close += int(high - low < choices.close_share * abs(high))
            low = high
    return n_close


@jitable
def first_of_the_highest(gains: Floats, tolerance: float) -> int:
    best, gain_to_beat = 0, NO_CUT
    for start in range(0, len(gains), _CUTS_TOGETHER):
        # Most stretches hold nothing better, and counting finds that out several cuts at a time.
        stretch, n_better = gains[start : start + _CUTS_TOGETHER], 0
        for cut in range(len(stretch)):
            n_better += int(stretch[cut] > gain_to_beat)
        for cut in range(len(stretch) if n_better else 0):
            if stretch[cut] > gain_to_beat:
                best, gain_to_beat = start + cut, stretch[cut] + tolerance
    return best


@jitable
def count_known(ordered: Integers) -> int:
    count = len(ordered)
    while count > 0 and rank_of(ordered[count - 1]) == MISSING_RANK:
        count -= 1
    return count


@jitable
def value_at(column: Floats, stats: NodeStats, entry: int) -> float:
    return float(column[stats.rows[position_of(entry)]])


@jitable
def weight_of(stats: NodeStats, entries: Integers) -> float:
    weight = 0.0
    for entry in entries:
        weight += stats.weights[position_of(entry)]
    return weight


@jitable
def minimum_side(training: Training, choices: Choices, known_weight: float) -> float:
    """The size that each side of a cut must reach. C4.5 asks for a tenth of the rows per class, to 25."""
    tenth_per_class = _GUARD_SHARE * known_weight / training.n_slots
    if not choices.guards_thresholds or tenth_per_class <= choices.min_leaf:
        return choices.min_leaf
    return min(tenth_per_class, _GUARD_CEILING)


@jitable
def has_rows(
    training: Training, choices: Choices, stats: NodeStats, entries: Integers, minimum: float
) -> bool:
    """Whether there are enough rows, counting a fraction as a whole row and each repeat as another."""
    count = float(len(entries))
    if len(training.repeats) and count < minimum:
        for entry in entries:
            count += training.repeats[stats.rows[position_of(entry)]] - 1
    return reaches(choices, count, minimum)


@jitable
def rows_to_reach(choices: Choices, stats: NodeStats, entries: Integers, minimum: float) -> int:
    size = 0.0
    for index in range(len(entries)):
        size += stats.sizes[position_of(entries[index])]
        if reaches(choices, size, minimum):
            return index + 1
    return len(entries)


@jitable
def place_threshold(training: Training, choices: Choices, attribute: int, low: float, high: float) -> float:
    """A threshold between two neighbouring values. A random cut is given as both, and stays where it is."""
    if low == high:
        return low
    midpoint = low / 2 + high / 2
    if choices.placement == Placement.MIDPOINT_STRICT and not choices.is_newton:
        return midpoint if midpoint > low else high
    midpoint = decimal_midpoint(low, midpoint, high)
    if choices.placement == Placement.MIDPOINT_STRICT:
        return midpoint if midpoint > low else high
    if choices.placement == Placement.MIDPOINT:
        return midpoint
    if choices.placement == Placement.MIDPOINT_SINGLE:
        return as_in_single_precision(low, midpoint, high)
    limit = midpoint + _MIDPOINT_TOLERANCE * (high - low)
    return largest_value_up_to(training, attribute, limit if limit < high else midpoint)


@jitable
def decimal_midpoint(low: float, midpoint: float, high: float) -> float:
    """The midpoint as a short decimal, so that a row of 0.38 between 0.37 and 0.39 goes as labelled."""
    decimals = 13 - math.floor(math.log10(max(abs(low), abs(high))))
    if 0 <= decimals <= 22:
        scale = math.pow(10.0, decimals)
        rounded = math.floor(midpoint * scale + 0.5) / scale
        if low < rounded < high:
            return rounded
    # The midpoint of neighbouring doubles may round onto the upper one.
    return midpoint if midpoint < high else low


@jitable
def as_in_single_precision(low: float, midpoint: float, high: float) -> float:
    """The midpoint, or a hair under it if in single precision a value on the midpoint would lie above."""
    if midpoint == low or max(abs(low), abs(high)) > _LARGEST_SINGLE:
        return midpoint
    rounded = np.float32((float(np.float32(low)) + float(np.float32(high))) / 2)
    return midpoint if np.float32(midpoint) <= rounded else max(midpoint - abs(midpoint) * 1e-15, low)


@jitable
def largest_value_up_to(training: Training, attribute: int, limit: float) -> float:
    """The largest training value within the limit. A held-out row must not supply a threshold."""
    column, entries = training.values[attribute], training.ordered[training.order_index[attribute]]
    within, beyond = 0, len(entries)
    while beyond - within > 1:
        middle = (within + beyond) // 2
        if column[position_of(entries[middle])] <= limit:
            within = middle
        else:
            beyond = middle
    while training.weights[position_of(entries[within])] <= 0:
        within -= 1
    return float(column[position_of(entries[within])])
