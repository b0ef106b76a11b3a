"""A split while it is being chosen by hand: where it starts, and how it is changed."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from treetutor.data.schema import Floats
from treetutor.explain.working import Working
from treetutor.growing.moves import Move, place_of
from treetutor.splitting.choices import Categories
from treetutor.splitting.thresholds import place_threshold

Form = Literal["threshold", "each value", "two groups", "any groups"]


def split_kind(working: Working, index: int) -> Form:
    """Return the kind of split that the algorithm in use makes of this attribute."""
    if not working.schema.attributes[index].is_category:
        return "threshold"
    if working.replay.choices.categories in (Categories.BEST_SUBSET, Categories.ONE_AGAINST_REST):
        return "two groups"
    return "any groups" if index in working.replay.grouped else "each value"


def distinct_values(working: Working, index: int) -> Floats:
    """Return the node's distinct known values, sorted. A cut lies after each but the last."""
    column = working.column(index)
    return np.unique(column[~np.isnan(column)])


def can_split(working: Working, index: int) -> bool:
    column = working.column(index)
    return bool(np.fmin.reduce(column, initial=math.inf) < np.fmax.reduce(column, initial=-math.inf))


def first_draft(working: Working, index: int, gives_nothing_away: bool) -> Move:
    """Start from the attribute's best split or, to hide that, from one found without the targets."""
    form, best = split_kind(working, index), working.by_attribute[index]
    starts_at_best = best.has_split and not gives_nothing_away
    move = Move("split", place_of(working.tree, working.node), working.schema.names[index])
    if form == "threshold":
        if starts_at_best:
            return with_threshold(working, move, best.threshold)
        return with_cut(working, move, (len(distinct_values(working, index)) - 2) // 2)
    if form == "each value":
        return move
    present = working.levels_present(index)
    if starts_at_best:
        here = set(present)
        groups = [one.levels for one in working.split(index).conditions if here.intersection(one.levels)]
    elif form == "two groups":
        groups = [tuple(present[:1]), tuple(present[1:])]
    else:
        groups = [(level,) for level in present]
    return replace(move, groups=tuple(groups))


def with_threshold(working: Working, move: Move, threshold: float) -> Move:
    return replace(move, threshold=threshold, strict=bool(working.tree.arrays.strict))


def with_cut(working: Working, move: Move, cut: int) -> Move:
    """Move the threshold to cut number `cut`, placed as the algorithm would place it."""
    index, replay = working.schema.index_of(move.attribute), working.replay
    values = distinct_values(working, index)
    cut = min(max(cut, 0), len(values) - 2)
    low, high = values[cut : cut + 2].tolist()
    return with_threshold(working, move, place_threshold(replay.training, replay.choices, index, low, high))


def grouped_values(move: Move) -> dict[str, int]:
    """Map each value to its branch, in an order that regrouping does not change."""
    return dict(sorted((level, branch) for branch, group in enumerate(move.groups) for level in group))


def with_value_moved(move: Move, level: str, branch: int) -> Move:
    """Move a value to a branch. A branch past the last is new, and one left empty is removed."""
    groups = [[each for each in group if each != level] for group in (*move.groups, ())]
    groups[min(max(branch, 0), len(move.groups))].append(level)
    return replace(move, groups=tuple(tuple(group) for group in groups if group))
