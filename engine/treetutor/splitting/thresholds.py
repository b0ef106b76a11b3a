"""The best cut of a numeric attribute, and where its threshold is placed."""

import math

from treetutor.compiling import jitable_in_place
from treetutor.data.presorting import MISSING_RANK, position_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.splitting.candidates import Verdict, Workspace, clear, reaches
from treetutor.splitting.choices import Choices, Placement, Ranking
from treetutor.splitting.measures import (
    Measure,
    purity_from_terms,
    split_information,
    term,
    with_term_raised,
    x_log_x,
)
from treetutor.splitting.rows import Sample, Training
from treetutor.tree.arrays import NONE

_GUARD_SHARE = 0.1
_GUARD_CEILING = 25.0


@jitable_in_place
def score_numeric(
    training: Training, choices: Choices, sample: Sample, attribute: int, room: Workspace
) -> Verdict:
    """Try a cut between each pair of distinct neighbours, and keep the first of the best."""
    candidate = room.candidates[attribute]
    ordered = sample.ordered[training.order_index[attribute]]
    entries = ordered[: count_known(ordered)]
    if len(entries) == 0:
        return Verdict.ALL_MISSING
    if rank_of(entries[0]) == rank_of(entries[-1]):
        return Verdict.ONE_VALUE

    known_weight = sweep(choices.measure, sample, entries, room.purity_below, room)
    sweep(choices.measure, sample, entries[::-1], room.purity_above, room)
    candidate.minimum = minimum_side(training, choices, known_weight)
    first = rows_to_reach(choices, sample, entries, candidate.minimum) - 1
    last = len(entries) - 1 - rows_to_reach(choices, sample, entries[::-1], candidate.minimum)
    if choices.guards_thresholds and not reaches(choices, len(entries), 2 * candidate.minimum):
        return Verdict.TOO_FEW_ROWS

    column = training.values[attribute]
    unsplit, per_weight = room.purity_below[len(entries) - 1], 1 / sample.weight
    best, gain_to_beat, n_tried, were_too_close = NONE, -math.inf, 0, False
    for cut in range(first, last + 1):
        if rank_of(entries[cut]) == rank_of(entries[cut + 1]):
            continue
        if choices.min_value_gap > 0:
            low, high = value_at(column, sample, entries[cut]), value_at(column, sample, entries[cut + 1])
            if not low + choices.min_value_gap < high:
                were_too_close = True
                continue
        n_tried += 1
        gain = (room.purity_below[cut] + room.purity_above[len(entries) - 2 - cut] - unsplit) * per_weight
        room.cut_gains[cut] = gain
        if gain > gain_to_beat:
            best, gain_to_beat = cut, gain + sample.tolerance
    if best == NONE:
        return Verdict.TOO_CLOSE if were_too_close else Verdict.TOO_FEW_ROWS

    is_penalised = choices.guards_thresholds and choices.measure == Measure.ENTROPY
    candidate.penalty = math.log2(n_tried) / sample.weight if is_penalised else 0.0
    candidate.gain = max(room.cut_gains[best], 0.0) - candidate.penalty
    candidate.low = value_at(column, sample, entries[best])
    candidate.high = value_at(column, sample, entries[best + 1])
    candidate.n_tried, candidate.n_branches = n_tried, 2
    if choices.ranking != Ranking.GAIN:
        below = weight_of(sample, entries[: best + 1])
        sides = x_log_x(below) + x_log_x(known_weight - below)
        candidate.split_information = split_information(sides, sample.weight - known_weight, sample.weight)
    if candidate.penalty > 0 and candidate.gain <= sample.tolerance:
        return Verdict.PENALISED
    return Verdict.VALID


@jitable_in_place
def sweep(measure: Measure, sample: Sample, entries: Integers, purities: Floats, room: Workspace) -> float:
    """Record the purity of the first 1, 2, 3, ... entries, and return their whole weight.

    Each side of a cut has its own sweep. Subtracting one side from the whole would drown light rows.
    """
    tally, slot_terms = room.tally, room.other_tally
    clear(tally)
    clear(slot_terms)
    weight = terms = 0.0
    for index in range(len(entries)):
        position = position_of(entries[index])
        slot = sample.slots[position]
        amount = tally[slot] + sample.amounts[position]
        new_term = term(measure, amount)
        terms = with_term_raised(measure, terms, slot_terms[slot], new_term)
        tally[slot], slot_terms[slot] = amount, new_term
        weight += sample.weights[position]
        purities[index] = purity_from_terms(measure, terms, weight)
    return weight


@jitable_in_place
def count_known(ordered: Integers) -> int:
    count = len(ordered)
    while count > 0 and rank_of(ordered[count - 1]) == MISSING_RANK:
        count -= 1
    return count


@jitable_in_place
def value_at(column: Floats, sample: Sample, entry: int) -> float:
    return float(column[sample.rows[position_of(entry)]])


@jitable_in_place
def weight_of(sample: Sample, entries: Integers) -> float:
    weight = 0.0
    for entry in entries:
        weight += sample.weights[position_of(entry)]
    return weight


@jitable_in_place
def minimum_side(training: Training, choices: Choices, known_weight: float) -> float:
    """C4.5 asks each side for a tenth of the rows per class, up to 25."""
    tenth_per_class = _GUARD_SHARE * known_weight / training.n_slots
    if not choices.guards_thresholds or tenth_per_class <= choices.min_leaf:
        return choices.min_leaf
    return min(tenth_per_class, _GUARD_CEILING)


@jitable_in_place
def rows_to_reach(choices: Choices, sample: Sample, entries: Integers, minimum: float) -> int:
    size = 0.0
    for index in range(len(entries)):
        size += sample.sizes[position_of(entries[index])]
        if reaches(choices, size, minimum):
            return index + 1
    return len(entries)


@jitable_in_place
def place_threshold(training: Training, choices: Choices, attribute: int, low: float, high: float) -> float:
    """A threshold between two neighbouring values."""
    midpoint = low / 2 + high / 2
    if choices.placement == Placement.MIDPOINT_STRICT:
        return midpoint if midpoint > low else high
    midpoint = decimal_midpoint(low, midpoint, high)
    if choices.placement == Placement.MIDPOINT:
        return midpoint
    limit = midpoint + choices.epsilon if midpoint + choices.epsilon < high else midpoint
    return largest_value_up_to(training, attribute, limit)


@jitable_in_place
def decimal_midpoint(low: float, midpoint: float, high: float) -> float:
    """0.38 for 0.37 and 0.39, not a double next to it, so that a row of 0.38 goes where the label says."""
    decimals = 13 - math.floor(math.log10(max(abs(low), abs(high))))
    if 0 <= decimals <= 22:
        scale = math.pow(10.0, decimals)
        rounded = math.floor(midpoint * scale + 0.5) / scale
        if low < rounded < high:
            return rounded
    # The midpoint of neighbouring doubles may round onto the upper one.
    return midpoint if midpoint < high else low


@jitable_in_place
def largest_value_up_to(training: Training, attribute: int, limit: float) -> float:
    """Among all the rows that have any weight: a held-out row must not lend its value to a threshold."""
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
