"""CART's search for the best way to put an attribute's categories into two groups."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import CandidateStatus, Workspace, clear, count_levels, reaches
from treetutor.splitting.choices import Categories, Choices
from treetutor.splitting.criteria import Criterion, purity, split_information, x_log_x
from treetutor.splitting.newton import best_default_branch
from treetutor.splitting.rows import NodeStats, Training
from treetutor.tree.arrays import NONE

MOST_LEVELS_FOR_EVERY_SUBSET = 12
# Each split stores a branch for every category, so peeling them off one by one would fill the memory.
MOST_LEVELS_TO_TRY_ALONE = 1000


class Search(NamedTuple):
    """A grouping in progress. Categories change sides one at a time."""

    choices: Choices
    candidates: Records
    attribute: int
    level_tallies: Floats
    level_weights: Floats
    level_sizes: Floats
    known_tally: Floats
    tally: Floats  # side 0's
    other_tally: Floats
    present: Integers
    sides: Integers  # of each category, now
    best_sides: Integers
    moved: Floats  # side 0's weight and size
    known_weight: float
    known_size: float
    known_purity: float
    node_weight: float
    node_total: float  # in regression
    tolerance: float


@jitable(allocates=True, hot=True)
def score_groupings(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace
) -> CandidateStatus:
    search = new_search(training, choices, stats, attribute, workspace)
    n_present, n_common = len(search.present), put_rare_last(search, training.min_level_rows[attribute])
    alone = search.present[n_common:]
    if choices.categories == Categories.ONE_AGAINST_REST:
        try_each_alone(search, search.present[: 1 if n_present == 2 else n_present])
    elif training.n_slots > 2 and n_common == n_present <= MOST_LEVELS_FOR_EVERY_SUBSET:
        try_every_subset(search)
    else:
        # With a mean or two classes, the best subset is a prefix in one order (Breiman et al.).
        for slot in range(training.n_slots if training.n_slots > 2 else 1):
            if training.n_slots <= 2 or workspace.known_tally[slot] > 0:
                try_prefixes(search, slot, n_common)
    if len(alone) and count_levels(training, attribute) <= MOST_LEVELS_TO_TRY_ALONE:
        try_each_alone(search, alone)
    if workspace.candidates[attribute].n_tried == 0:
        return CandidateStatus.TOO_FEW_ROWS
    record_best_grouping(search)
    return CandidateStatus.VALID


@jitable(allocates=True)
def new_search(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace
) -> Search:
    n_levels, first = count_levels(training, attribute), training.first_level[attribute]
    present, sides = np.empty(n_levels, np.int64), np.empty(n_levels, np.int64)
    n_present, known_weight, known_size = 0, 0.0, 0.0
    for level in range(n_levels):
        workspace.groups[first + level] = NONE
        if workspace.level_weights[level] > 0:
            present[n_present] = level
            n_present += 1
            known_weight += workspace.level_weights[level]
            known_size += workspace.level_sizes[level]
    candidate = workspace.candidates[attribute]
    candidate.gain, candidate.n_tried, candidate.n_branches = -math.inf, 0, 2
    return Search(
        choices=choices,
        candidates=workspace.candidates,
        attribute=attribute,
        level_tallies=workspace.level_tallies,
        level_weights=workspace.level_weights,
        level_sizes=workspace.level_sizes,
        known_tally=workspace.known_tally,
        tally=workspace.tally,
        other_tally=workspace.other_tally,
        present=present[:n_present],
        sides=sides,
        best_sides=workspace.groups[first : first + n_levels],
        moved=np.zeros(2),
        known_weight=known_weight,
        known_size=known_size,
        known_purity=purity(choices.criterion, workspace.known_tally, known_weight),
        node_weight=stats.weight,
        node_total=stats.tally[0],
        tolerance=stats.tolerance,
    )


@jitable
def put_rare_last(search: Search, min_rows: int) -> int:
    """Reorder `present`, and return how many categories come before those that must stay together."""
    present, n_common, n_rare = search.present, 0, 0
    if min_rows <= 1 or len(present) <= 2:
        return len(present)
    rare = search.sides  # free until the search starts
    for level in present:
        if search.level_sizes[level] < min_rows:
            rare[n_rare], n_rare = level, n_rare + 1
        else:
            present[n_common], n_common = level, n_common + 1
    for index in range(n_rare):
        present[n_common + index] = rare[index]
    return n_common if n_rare > 1 else len(present)


@jitable
def try_each_alone(search: Search, levels: Integers) -> None:
    restart(search)
    for level in levels:
        move(search, level)
        consider(search)
        move(search, level)


@jitable(allocates=True)
def try_prefixes(search: Search, slot: int, n_common: int) -> None:
    """Order the categories by their mean, or their share of one class, and cut that order at each place.

    The rare ones, which follow the first `n_common`, take one place in the order together.
    """
    present = search.present
    keys, rare_amount, rare_weight = np.empty(min(n_common + 1, len(present))), 0.0, 0.0
    for index, level in enumerate(present[:n_common]):
        keys[index] = search.level_tallies[level, slot] / search.level_weights[level]
    for level in present[n_common:]:
        rare_amount += search.level_tallies[level, slot]
        rare_weight += search.level_weights[level]
    if n_common < len(present):
        keys[n_common] = rare_amount / rare_weight
    restart(search)
    for index in np.argsort(keys, kind="mergesort")[:-1]:
        for level in present[index : index + 1 if index < n_common else len(present)]:
            move(search, level)
        consider(search)


@jitable
def try_every_subset(search: Search) -> None:
    """Try all groupings in Gray code order, as rpart: each step moves one category, never the last."""
    restart(search)
    for step in range(1, 1 << (len(search.present) - 1)):
        trailing_zeros = 0
        while not (step >> trailing_zeros) & 1:
            trailing_zeros += 1
        move(search, search.present[trailing_zeros])
        consider(search)


@jitable
def restart(search: Search) -> None:
    clear(search.tally)
    clear(search.moved)
    for level in search.present:
        search.sides[level] = 1


@jitable
def move(search: Search, level: int) -> None:
    sign = 1.0 if search.sides[level] == 1 else -1.0
    search.sides[level] = 1 - search.sides[level]
    search.moved[0] += sign * search.level_weights[level]
    search.moved[1] += sign * search.level_sizes[level]
    for slot in range(len(search.tally)):
        search.tally[slot] += sign * search.level_tallies[level, slot]


@jitable
def consider(search: Search) -> None:
    """Score the present grouping, and keep it if it is the best so far."""
    choices, candidate = search.choices, search.candidates[search.attribute]
    weight, size = search.moved[0], search.moved[1]
    if not reaches(choices, min(size, search.known_size - size), choices.min_leaf):
        return
    if choices.is_newton:
        node, known = (search.node_total, search.node_weight), (search.known_tally[0], search.known_weight)
        improvement, default_branch = best_default_branch(choices, node, known, (search.tally[0], weight))
    else:
        for slot in range(len(search.tally)):
            search.other_tally[slot] = search.known_tally[slot] - search.tally[slot]
        sides_purity = purity(choices.criterion, search.tally, weight)
        sides_purity += purity(choices.criterion, search.other_tally, search.known_weight - weight)
        improvement, default_branch = max(sides_purity - search.known_purity, 0.0), 0
    gain = improvement / search.node_weight
    candidate.n_tried += int(gain != -math.inf)
    if gain > candidate.gain + search.tolerance:
        candidate.gain, candidate.default_branch = gain, default_branch
        for level in search.present:
            search.best_sides[level] = search.sides[level]


@jitable
def record_best_grouping(search: Search) -> None:
    """Put the side with the lower mean target or class index first, as rpart does."""
    restart(search)
    for level in search.present:
        if search.best_sides[level] == 0:
            move(search, level)
    weight = search.moved[0]
    other_weight = search.known_weight - weight
    total = other_total = 0.0
    for slot in range(len(search.tally)):
        value = 1 if search.choices.criterion == Criterion.VARIANCE else slot
        total += value * search.tally[slot]
        other_total += value * (search.known_tally[slot] - search.tally[slot])
    if search.choices.categories == Categories.BEST_SUBSET and total * other_weight >= other_total * weight:
        for level in search.present:
            search.best_sides[level] = 1 - search.best_sides[level]
        search.candidates[search.attribute].default_branch ^= int(search.choices.is_newton)
    search.candidates[search.attribute].split_information = split_information(
        x_log_x(weight) + x_log_x(other_weight), search.node_weight - search.known_weight, search.node_weight
    )
