"""CART's surrogate splits: tests on other attributes that send the rows most nearly as the split does."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.presorting import position_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable, jitable_in_place
from treetutor.splitting.candidates import Workspace, count_levels
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.rows import Sample, Training
from treetutor.splitting.thresholds import count_known, value_at
from treetutor.tree.arrays import NONE, Record, TreeArrays
from treetutor.tree.routing import branch_by_test

MOST_SURROGATES = 5
# rpart wants this many rows on each side of a cut, and this many that a grouping gets wrong.
_FEWEST_ROWS = 2
_RELATIVE_TOLERANCE = 1e-12


class Sides(NamedTuple):
    """Where the split sends the row at each position, or NONE, and the weight that each side gets."""

    branches: Integers
    weights: Floats


class Surrogate(NamedTuple):
    """Its cut is in `room.candidates`, or its groups in `room.groups`."""

    attribute: int
    agreeing: float  # the weight of the rows that it sends the same way as the split
    low_branch: int


@jitable_in_place
def needs_surrogates(training: Training, choices: Choices, attribute: int, room: Workspace) -> bool:
    if choices.surrogates == Surrogates.FOR_UNSEEN_LEVELS:
        for index in range(training.first_level[attribute], training.first_level[attribute + 1]):
            if room.groups[index] == NONE:
                return True
    return choices.surrogates == Surrogates.ALWAYS


@jitable
def find_sides(training: Training, tree: TreeArrays, split: Record, sample: Sample) -> Sides:
    sides, column = Sides(np.empty(len(sample.rows), np.int8), np.zeros(2)), training.values[split.attribute]
    for position in range(len(sample.rows)):
        branch = sides.branches[position] = branch_by_test(tree, split, column[sample.rows[position]])
        if branch != NONE:
            sides.weights[branch] += sample.weights[position]
    return sides


@jitable_in_place
def first_side_has_lower_mean(training: Training, sample: Sample, sides: Sides) -> bool:
    """The mean of the target, or of the class index."""
    first = second = 0.0
    offset = training.targets[sample.rows[0]]
    for position in range(len(sample.rows)):
        amount = sample.weights[position] * (training.targets[sample.rows[position]] - offset)
        first += amount if sides.branches[position] == 0 else 0.0
        second += amount if sides.branches[position] == 1 else 0.0
    return bool(first * sides.weights[1] < second * sides.weights[0])


@jitable
def find_surrogates(
    training: Training, sample: Sample, sides: Sides, split_attribute: int, room: Workspace
) -> list[Surrogate]:
    """The best few that beat sending every row to the larger side, best first."""
    tolerance = _RELATIVE_TOLERANCE * sample.weight
    ranked = [Surrogate(NONE, math.inf, 0)]  # an unbeatable first entry ends the search for a rank
    for attribute in range(len(training.values)):
        if attribute == split_attribute:
            continue
        if training.order_index[attribute] == NONE:
            found = best_grouping(training, sample, sides, attribute, room)
        else:
            found = best_cut(training, sample, sides, attribute, room)
        if found.agreeing > max(sides.weights[0], sides.weights[1]) + tolerance:
            rank = len(ranked)
            while found.agreeing > ranked[rank - 1].agreeing + tolerance:
                rank -= 1
            ranked.insert(rank, found)
    return ranked[1 : MOST_SURROGATES + 1]


@jitable_in_place
def best_cut(training: Training, sample: Sample, sides: Sides, attribute: int, room: Workspace) -> Surrogate:
    """A cut may fall between any two of the node's rows, even ones that the split cannot place."""
    ordered = sample.ordered[training.order_index[attribute]]
    entries = ordered[: count_known(ordered)]
    n_rows = total = agreeing = 0.0  # `agreeing` is for small values taking the first branch
    for entry in entries:
        branch = sides.branches[position_of(entry)]
        n_rows += sample.sizes[position_of(entry)] if branch != NONE else 0.0
        total += sample.weights[position_of(entry)] if branch != NONE else 0.0
        agreeing += sample.weights[position_of(entry)] if branch == 1 else 0.0

    best, best_index, n_below = Surrogate(attribute, 0.0, 0), 0, 0.0
    for cut in range(len(entries) - 1):
        position = position_of(entries[cut])
        if sides.branches[position] != NONE:
            n_below += sample.sizes[position]
            agreeing += -sample.weights[position] if sides.branches[position] else sample.weights[position]
        if min(n_below, n_rows - n_below) < _FEWEST_ROWS or rank_of(entries[cut]) == rank_of(
            entries[cut + 1]
        ):
            continue
        either_way = max(agreeing, total - agreeing)
        if either_way > best.agreeing + _RELATIVE_TOLERANCE * total:
            best, best_index = Surrogate(attribute, either_way, int(agreeing < either_way)), cut
    if best.agreeing > 0:
        room.candidates[attribute].low = value_at(training.values[attribute], sample, entries[best_index])
        room.candidates[attribute].high = value_at(
            training.values[attribute], sample, entries[best_index + 1]
        )
    return best


@jitable
def best_grouping(
    training: Training, sample: Sample, sides: Sides, attribute: int, room: Workspace
) -> Surrogate:
    """Each category follows most of its rows. A tie goes to the larger side, or else the second."""
    n_levels, column = count_levels(training, attribute), training.values[attribute]
    weights, counts = np.zeros((n_levels, 2)), np.zeros((n_levels, 2))
    lead_of_first = 0.0
    for position in range(len(sample.rows)):
        value, branch = column[sample.rows[position]], sides.branches[position]
        if branch != NONE and not math.isnan(value):
            weights[int(value), branch] += sample.weights[position]
            counts[int(value), branch] += sample.sizes[position]
            lead_of_first += -sample.weights[position] if branch else sample.weights[position]

    agreeing, n_disagreeing = 0.0, 0.0
    for level in range(n_levels):
        lead = weights[level, 0] - weights[level, 1]
        side = int((lead if lead else lead_of_first) <= 0)
        room.groups[training.first_level[attribute] + level] = side if counts[level, side] else NONE
        agreeing += weights[level, side]
        n_disagreeing += counts[level, 1 - side]
    return Surrogate(attribute, agreeing if n_disagreeing >= _FEWEST_ROWS else 0.0, 0)
