"""CART's search for the best way to put an attribute's categories into two groups."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.compiling import jitable, jitable_in_place
from treetutor.data.schema import Floats, Integers
from treetutor.splitting.candidates import Verdict, Workspace, clear, count_levels, reaches
from treetutor.splitting.choices import Categories, Choices
from treetutor.splitting.measures import Measure, purity, split_information, x_log_x
from treetutor.splitting.rows import Sample, Training
from treetutor.tree.arrays import NONE

MOST_LEVELS_FOR_EVERY_SUBSET = 12


class Search(NamedTuple):
    """Categories move between the two sides one at a time; `room.tally` follows side 0."""

    choices: Choices
    room: Workspace
    attribute: int
    present: Integers
    sides: Integers  # of each category, now
    best_sides: Integers
    moved: Floats  # side 0's weight and size
    known_weight: float
    known_size: float
    known_purity: float
    node_weight: float
    tolerance: float


@jitable
def score_groupings(
    training: Training, choices: Choices, sample: Sample, attribute: int, room: Workspace
) -> Verdict:
    search = new_search(training, choices, sample, attribute, room)
    if choices.categories == Categories.ONE_AGAINST_REST:
        try_each_alone(search)
    elif training.n_slots <= 2:
        # With a mean or two classes, the best subset is a prefix in this order (Breiman et al.).
        try_prefixes(search, 0)
    elif len(search.present) <= MOST_LEVELS_FOR_EVERY_SUBSET:
        try_every_subset(search)
    else:
        for slot in range(training.n_slots):
            if room.known_tally[slot] > 0:
                try_prefixes(search, slot)
    if room.candidates[attribute].n_tried == 0:
        return Verdict.TOO_FEW_ROWS
    finish(search)
    return Verdict.VALID


@jitable
def new_search(
    training: Training, choices: Choices, sample: Sample, attribute: int, room: Workspace
) -> Search:
    n_levels, first = count_levels(training, attribute), training.first_level[attribute]
    present, sides = np.empty(n_levels, np.int64), np.empty(n_levels, np.int64)
    n_present, known_weight, known_size = 0, 0.0, 0.0
    for level in range(n_levels):
        room.groups[first + level] = NONE
        if room.level_weights[level] > 0:
            present[n_present] = level
            n_present += 1
            known_weight += room.level_weights[level]
            known_size += room.level_sizes[level]
    candidate = room.candidates[attribute]
    candidate.gain, candidate.n_tried, candidate.n_branches = -math.inf, 0, 2
    return Search(
        choices=choices,
        room=room,
        attribute=attribute,
        present=present[:n_present],
        sides=sides,
        best_sides=room.groups[first : first + n_levels],
        moved=np.zeros(2),
        known_weight=known_weight,
        known_size=known_size,
        known_purity=purity(choices.measure, room.known_tally, known_weight),
        node_weight=sample.weight,
        tolerance=sample.tolerance,
    )


@jitable_in_place
def try_each_alone(search: Search) -> None:
    restart(search)
    for level in search.present[: 1 if len(search.present) == 2 else len(search.present)]:
        move(search, level)
        consider(search)
        move(search, level)


@jitable
def try_prefixes(search: Search, slot: int) -> None:
    """Order the categories by their mean, or their share of one class, and cut that order at each place."""
    keys = np.empty(len(search.present))
    for index, level in enumerate(search.present):
        keys[index] = search.room.level_tallies[level, slot] / search.room.level_weights[level]
    restart(search)
    for index in np.argsort(keys, kind="mergesort")[:-1]:
        move(search, search.present[index])
        consider(search)


@jitable_in_place
def try_every_subset(search: Search) -> None:
    """In Gray code order, as rpart: each step moves one category, and the last one never moves."""
    restart(search)
    for step in range(1, 1 << (len(search.present) - 1)):
        trailing_zeros = 0
        while not (step >> trailing_zeros) & 1:
            trailing_zeros += 1
        move(search, search.present[trailing_zeros])
        consider(search)


@jitable_in_place
def restart(search: Search) -> None:
    clear(search.room.tally)
    clear(search.moved)
    for level in search.present:
        search.sides[level] = 1


@jitable_in_place
def move(search: Search, level: int) -> None:
    room = search.room
    sign = 1.0 if search.sides[level] == 1 else -1.0
    search.sides[level] = 1 - search.sides[level]
    search.moved[0] += sign * room.level_weights[level]
    search.moved[1] += sign * room.level_sizes[level]
    for slot in range(len(room.tally)):
        room.tally[slot] += sign * room.level_tallies[level, slot]


@jitable_in_place
def consider(search: Search) -> None:
    room, choices, candidate = search.room, search.choices, search.room.candidates[search.attribute]
    weight, size = search.moved[0], search.moved[1]
    if not reaches(choices, min(size, search.known_size - size), choices.min_leaf):
        return
    for slot in range(len(room.tally)):
        room.other_tally[slot] = room.known_tally[slot] - room.tally[slot]
    sides_purity = purity(choices.measure, room.tally, weight) + purity(
        choices.measure, room.other_tally, search.known_weight - weight
    )
    gain = max(sides_purity - search.known_purity, 0.0) / search.node_weight
    candidate.n_tried += 1
    if gain > candidate.gain + search.tolerance:
        candidate.gain = gain
        for level in search.present:
            search.best_sides[level] = search.sides[level]


@jitable_in_place
def finish(search: Search) -> None:
    """Put the side with the lower mean target or class index first, as rpart does."""
    restart(search)
    for level in search.present:
        if search.best_sides[level] == 0:
            move(search, level)
    room, weight = search.room, search.moved[0]
    other_weight = search.known_weight - weight
    total = other_total = 0.0
    for slot in range(len(room.tally)):
        worth = 1 if search.choices.measure == Measure.VARIANCE else slot
        total += worth * room.tally[slot]
        other_total += worth * (room.known_tally[slot] - room.tally[slot])
    if search.choices.categories == Categories.BEST_SUBSET and total * other_weight >= other_total * weight:
        for level in search.present:
            search.best_sides[level] = 1 - search.best_sides[level]
    room.candidates[search.attribute].split_information = split_information(
        x_log_x(weight) + x_log_x(other_weight), search.node_weight - search.known_weight, search.node_weight
    )
