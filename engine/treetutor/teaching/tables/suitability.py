"""Whether drawn rows make a good exercise.

Many draws are turned down for each one kept, so sets of rows are bit masks here, and a draw is
dropped at its first fault without growing its tree. The criteria are the grower's own.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treetutor.splitting.criteria import Criterion, purity, split_information, x_log_x
from treetutor.teaching.tables.rules import Rule
from treetutor.teaching.tables.themes import Row, Theme

DEEPEST = 3
CLEAR_LEAD = 0.03  # in bits, gain ratio, or as a share of the variance
CLEAR_GINI_LEAD = 0.015
DISTINCT = 0.003  # what keeps two losers apart at three decimals, however they were rounded
LEAST_SCORE = 0.01  # three decimals say too little about less


class SimpleSplit(NamedTuple):
    attribute: int
    branches: tuple[int, ...]


Score = Callable[[SimpleSplit], float]


class DrawnRows:
    """A random draw of rows, with a bit mask for each value of each attribute."""

    def __init__(self, theme: Theme, rows: Sequence[Row], outcomes: Sequence[int]) -> None:
        self.scales, self.outcomes = theme.scales, outcomes
        self.all_rows = (1 << len(rows)) - 1
        self.favourable = sum(1 << place for place, outcome in enumerate(outcomes) if outcome)
        self.with_rank = [[0] * len(scale.values) for scale in theme.scales]
        for place, row in enumerate(rows):
            for masks, rank in zip(self.with_rank, row, strict=True):
                masks[rank] |= 1 << place

    def teaches(self, rule: Rule) -> bool:
        """Whether the tree is two or three levels deep, clear at each node, and what the hidden rule says."""
        if not 1 / 3 <= self.favourable.bit_count() / len(self.outcomes) <= 2 / 3:
            return False
        worst, best = (0,) * len(self.scales), tuple(scale.top for scale in self.scales)
        waiting, deepest = [(self.all_rows, worst, best, 0)], 0
        while waiting:
            rows, worst, best, depth = waiting.pop()
            favourable = (rows & self.favourable).bit_count()
            if favourable in (0, rows.bit_count()):
                # A rule never falls as ranks rise, so two corners settle it for all between them.
                if not rows or rule(worst) != rule(best):
                    return False
                deepest = max(deepest, depth)
                continue
            if depth == DEEPEST or 2 * favourable == rows.bit_count():
                return False
            if not (winner := _clear_winner(self._splits(rows), self._gain, CLEAR_LEAD)):
                return False
            for rank, branch in enumerate(winner.branches):
                if self.scales[winner.attribute].is_number:
                    corners = self._corners(branch)
                else:
                    corners = _with(worst, winner.attribute, rank), _with(best, winner.attribute, rank)
                waiting.append((branch, *corners, depth + 1))
        return deepest >= 2 and self._root_is_clear()

    def has_clear_variance(self) -> bool:
        """Whether the best split stands out, also when categories are split in two as boosting does."""
        total = len(self.outcomes) * float(np.var(self.outcomes))
        splits = self._splits(self.all_rows)
        if not all(all(split.branches) for split in splits):
            return False

        def share(split: SimpleSplit) -> float:
            return sum(self._squared_sum(branch) for branch in split.branches) / total

        in_two = [half for split in splits for half in self._in_two(split)]
        return (
            _clear_winner(splits, share, CLEAR_LEAD) is not None
            and _clear_winner(in_two, share, CLEAR_LEAD) is not None
            and self._attributes_differ(splits, share, CLEAR_LEAD)
        )

    def _root_is_clear(self) -> bool:
        splits, gini_gain = self._splits(self.all_rows), partial(self._gain, measure=Criterion.GINI)
        return (
            all(all(split.branches) for split in splits)
            and self._attributes_differ(splits, self._gain, CLEAR_LEAD)
            and self._attributes_differ(splits, gini_gain, CLEAR_GINI_LEAD)
            and _clear_winner(splits, gini_gain, CLEAR_GINI_LEAD) is not None
            and _clear_winner(splits, self._gain_ratio, CLEAR_LEAD) is not None
        )

    def _attributes_differ(self, splits: list[SimpleSplit], score: Score, lead: float) -> bool:
        """Whether each attribute has a clear best split, and no two of those score alike."""
        scores = []
        for attribute in range(len(self.scales)):
            best = _clear_winner([split for split in splits if split.attribute == attribute], score, lead)
            if best is None:
                return False
            scores.append(score(best))
        is_apart = all(higher - lower >= DISTINCT for lower, higher in pairwise(sorted(scores)))
        return is_apart and min(scores) >= LEAST_SCORE

    def _splits(self, rows: int) -> list[SimpleSplit]:
        splits = []
        for attribute, (scale, masks) in enumerate(zip(self.scales, self.with_rank, strict=True)):
            if not scale.is_number:
                splits.append(SimpleSplit(attribute, tuple(mask & rows for mask in masks)))
                continue
            below = 0
            for mask in masks:
                below |= mask & rows
                if mask & rows and below != rows:
                    splits.append(SimpleSplit(attribute, (below, rows ^ below)))
        return splits

    def _corners(self, rows: int) -> tuple[Row, Row]:
        """The lowest and the highest rank of each attribute among these rows."""
        held = [[rank for rank, mask in enumerate(masks) if mask & rows] for masks in self.with_rank]
        return tuple(ranks[0] for ranks in held), tuple(ranks[-1] for ranks in held)

    def _in_two(self, split: SimpleSplit) -> Iterator[SimpleSplit]:
        for branch in split.branches[: 1 if len(split.branches) == 2 else None]:
            yield SimpleSplit(split.attribute, (branch, self.all_rows ^ branch))

    def _gain(self, split: SimpleSplit, measure: Criterion = Criterion.ENTROPY) -> float:
        after, size, favourable = 0.0, 0, 0
        for branch in split.branches:
            here, favourable_here = branch.bit_count(), (branch & self.favourable).bit_count()
            after += _purity(measure, favourable_here, here)
            size, favourable = size + here, favourable + favourable_here
        return (after - _purity(measure, favourable, size)) / size

    def _gain_ratio(self, split: SimpleSplit) -> float:
        terms = sum(x_log_x(branch.bit_count()) for branch in split.branches)
        return self._gain(split) / split_information(terms, 0.0, len(self.outcomes))

    def _squared_sum(self, rows: int) -> float:
        mean = sum(self.outcomes) / len(self.outcomes)
        deviation = sum(outcome - mean for place, outcome in enumerate(self.outcomes) if rows >> place & 1)
        return purity(Criterion.VARIANCE, np.array([deviation]), rows.bit_count())


@cache
def _purity(measure: Criterion, favourable: int, size: int) -> float:
    return float(purity(measure, np.array([favourable, size - favourable], float), size))


def _clear_winner(splits: list[SimpleSplit], score: Score, lead: float) -> SimpleSplit | None:
    scores = [score(split) for split in splits]
    ranked = sorted(scores, reverse=True)
    if not ranked or (len(ranked) > 1 and ranked[0] - ranked[1] < lead):
        return None
    return splits[scores.index(ranked[0])]


def _with(row: Row, attribute: int, rank: int) -> Row:
    return (*row[:attribute], rank, *row[attribute + 1 :])
