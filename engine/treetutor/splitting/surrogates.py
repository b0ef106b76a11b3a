"""CART's surrogate splits: tests on other attributes that send the rows most nearly as the split does."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.presorting import position_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import Workspace, count_levels
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.rows import NodeStats, Training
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
    """A surrogate split. Its cut is in `workspace.candidates`, or its groups in `workspace.groups`."""

    attribute: int
    agreeing: float  # the weight of the rows that it sends the same way as the split
    low_branch: int


@jitable
def needs_surrogates(training: Training, choices: Choices, attribute: int, workspace: Workspace) -> bool:
    if choices.surrogates == Surrogates.FOR_UNSEEN_LEVELS:
        for index in range(training.first_level[attribute], training.first_level[attribute + 1]):
            if workspace.groups[index] == NONE:
                return True
    return choices.surrogates == Surrogates.ALWAYS


@jitable(allocates=True)
def find_sides(training: Training, tree: TreeArrays, split: Record, stats: NodeStats) -> Sides:
    sides, column = Sides(np.empty(len(stats.rows), np.int8), np.zeros(2)), training.values[split.attribute]
    for position in range(len(stats.rows)):
        branch = sides.branches[position] = branch_by_test(tree, split, column[stats.rows[position]])
        if branch != NONE:
            sides.weights[branch] += stats.weights[position]
    return sides


@jitable
def first_side_has_lower_mean(training: Training, stats: NodeStats, sides: Sides) -> bool:
    """Compare the two sides by their mean target, or mean class index."""
    first = second = 0.0
    offset = training.targets[stats.rows[0]]
    for position in range(len(stats.rows)):
        amount = stats.weights[position] * (training.targets[stats.rows[position]] - offset)
        first += amount if sides.branches[position] == 0 else 0.0
        second += amount if sides.branches[position] == 1 else 0.0
    return bool(first * sides.weights[1] < second * sides.weights[0])


@jitable(allocates=True)
def find_surrogates(
    training: Training, stats: NodeStats, sides: Sides, split_attribute: int, workspace: Workspace
) -> list[Surrogate]:
    """The best few that beat sending every row to the larger side, best first."""
    tolerance = _RELATIVE_TOLERANCE * stats.weight
    ranked = [Surrogate(NONE, math.inf, 0)]  # an unbeatable first entry ends the search for a rank
    for attribute in range(len(training.values)):
        if attribute == split_attribute:
            continue
        if training.order_index[attribute] == NONE:
            found = best_grouping(training, stats, sides, attribute, workspace)
        else:
            found = best_cut(training, stats, sides, attribute, workspace)
        if found.agreeing > max(sides.weights[0], sides.weights[1]) + tolerance:
            rank = len(ranked)
            while found.agreeing > ranked[rank - 1].agreeing + tolerance:
                rank -= 1
            ranked.insert(rank, found)
    return ranked[1 : MOST_SURROGATES + 1]


@jitable
def best_cut(
    training: Training, stats: NodeStats, sides: Sides, attribute: int, workspace: Workspace
) -> Surrogate:
    """The cut that agrees most with the split. It may fall beside rows that the split cannot place."""
    ordered = stats.ordered[training.order_index[attribute]]
    entries = ordered[: count_known(ordered)]
    n_rows = total = agreeing = 0.0  # `agreeing` is for small values taking the first branch
    for entry in entries:
        branch = sides.branches[position_of(entry)]
        n_rows += stats.sizes[position_of(entry)] if branch != NONE else 0.0
        total += stats.weights[position_of(entry)] if branch != NONE else 0.0
        agreeing += stats.weights[position_of(entry)] if branch == 1 else 0.0

    best, best_index, n_below = Surrogate(attribute, 0.0, 0), 0, 0.0
    for cut in range(len(entries) - 1):
        position = position_of(entries[cut])
        if sides.branches[position] != NONE:
            n_below += stats.sizes[position]
            agreeing += -stats.weights[position] if sides.branches[position] else stats.weights[position]
        is_cut = rank_of(entries[cut]) != rank_of(entries[cut + 1])
        if not is_cut or min(n_below, n_rows - n_below) < _FEWEST_ROWS:
            continue
        either_way = max(agreeing, total - agreeing)
        if either_way > best.agreeing + _RELATIVE_TOLERANCE * total:
            best, best_index = Surrogate(attribute, either_way, int(agreeing < either_way)), cut
    if best.agreeing > 0:
        candidate, column = workspace.candidates[attribute], training.values[attribute]
        candidate.low = value_at(column, stats, entries[best_index])
        candidate.high = value_at(column, stats, entries[best_index + 1])
    return best


@jitable(allocates=True)
def best_grouping(
    training: Training, stats: NodeStats, sides: Sides, attribute: int, workspace: Workspace
) -> Surrogate:
    """Send each category where most of its rows go. A tie goes to the larger side, or else the second."""
    n_levels, column = count_levels(training, attribute), training.values[attribute]
    weights, counts = np.zeros((n_levels, 2)), np.zeros((n_levels, 2))
    lead_of_first = 0.0
    for position in range(len(stats.rows)):
        value, branch = column[stats.rows[position]], sides.branches[position]
        if branch != NONE and not math.isnan(value):
            weights[int(value), branch] += stats.weights[position]
            counts[int(value), branch] += stats.sizes[position]
            lead_of_first += -stats.weights[position] if branch else stats.weights[position]

    agreeing, n_disagreeing = 0.0, 0.0
    for level in range(n_levels):
        lead = weights[level, 0] - weights[level, 1]
        side = int((lead if lead else lead_of_first) <= 0)
        workspace.groups[training.first_level[attribute] + level] = side if counts[level, side] else NONE
        agreeing += weights[level, side]
        n_disagreeing += counts[level, 1 - side]
    return Surrogate(attribute, agreeing if n_disagreeing >= _FEWEST_ROWS else 0.0, 0)
