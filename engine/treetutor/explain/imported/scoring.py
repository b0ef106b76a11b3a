"""An imported node's candidate splits, scored by our grower with the library's criterion."""

import math
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.importers.members import MemberRows, OfferedAttribute, possible_rows
from treetutor.importers.model import ImportedModel
from treetutor.properties import cached_property
from treetutor.splitting.newton import newton_score
from treetutor.tree.arrays import NONE
from treetutor.tree.conditions import Condition

# The libraries add up gradients in single precision, and LightGBM writes six digits.
STORED_PRECISION = 2e-4
_TIE, _ROUNDING, _SPLITS_CHECKED = 1e-6, 1e-14, 8


class Match(Enum):
    """How the given rows compare with the figures that a tree stores."""

    NO_ROWS = auto()
    NOT_SCORED = auto()  # we lack the criterion or the loss
    OTHER = auto()
    SAMPLE = auto()  # the tree may have been grown on a sample of them
    SAME = auto()


class ScoredSplit(NamedTuple):
    """A split with its gain. `missing` is the branch of the node's missing values, if it has any."""

    attribute: int
    conditions: list[Condition]
    missing: int | None
    gain: float
    split: Split
    n_rows: list[int]


class NodeScores:
    """The library's split at a node, and our best split on each attribute."""

    def __init__(self, rows: MemberRows, node: int, with_candidates: bool = True) -> None:
        self.rows, self.node, self.is_newton = rows, node, rows.training.criterion == "newton"
        inputs, self._columns = rows.search(node, with_candidates)
        self.working = Working(Replay(*inputs, grow(*inputs)), 0)

    @cached_property
    def own(self) -> ScoredSplit | None:
        """The library's split, or None if these rows do not allow it."""
        tree, candidate = self.rows.tree, self.working.by_attribute[-1]
        if not candidate.has_split:
            return None
        test = tree.tests(self.node)[0]
        lacks_any = np.isnan(self.rows.table.values[test.attribute, self.rows.rows_at(self.node)]).any()
        column = OfferedAttribute(int(test.attribute), int(test.larger_branch) if lacks_any else None)
        return self._scored(candidate, column)._replace(conditions=tree.conditions(self.node))

    @cached_property
    def candidates(self) -> list[ScoredSplit]:
        """The best split on each attribute that has one, best first."""
        best: dict[int, Candidate] = {}
        for one in self.working.candidates:
            if one.has_split:
                best.setdefault(self._columns[one.index].attribute, one)
        return [self._scored(one, self._columns[one.index]) for at, one in best.items() if at != NONE]

    def equals_own(self, candidate: ScoredSplit) -> bool:
        return self.own is not None and math.isclose(
            candidate.gain, self.own.gain, rel_tol=_TIE, abs_tol=1e-12
        )

    def gradient_sum(self, rows: Totals) -> float:
        """In Newton boosting, G of some rows, whose weight is H and whose mean is −G/H."""
        is_only_rounding = rows.mean**2 < _ROUNDING * self.working.totals.impurity
        return 0.0 if is_only_rounding else -rows.weight * rows.mean

    def score(self, rows: Totals) -> float:
        """In Newton boosting, G²/(H + λ)."""
        return float(newton_score(self.working.replay.choices, (self.gradient_sum(rows), rows.weight)))

    @property
    def gives_stored_gain(self) -> bool:
        if self.own is None:
            return False
        totals, gains = self.working.totals, [self.own.gain]
        if self.is_newton and self.node == 0:  # histogram boosting takes the root's own score to be 0
            gains.append(self.own.gain + self.score(totals))
        stored = float(self.rows.tree.nodes["gain"][self.node])
        return any(math.isclose(gain, stored, rel_tol=STORED_PRECISION, abs_tol=1e-12) for gain in gains)

    def _scored(self, candidate: Candidate, column: OfferedAttribute) -> ScoredSplit:
        split, attribute = (
            self.working.split(candidate.index),
            self.rows.table.schema.attributes[column.attribute],
        )
        conditions, missing = [], column.missing
        for branch, one in enumerate(split.conditions):
            levels = tuple(filter(attribute.levels.__contains__, one.levels))
            missing = branch if levels != one.levels else missing
            is_alone = one.operator == "in" and not levels
            conditions.append(replace(one, attribute=attribute, levels=levels, isolates_missing=is_alone))
        gain = candidate.gain * (self.working.totals.weight if self.is_newton else 1)
        if self.is_newton and abs(gain) < _ROUNDING * self.score(self.working.totals):
            gain = 0.0
        n_rows = np.bincount(self.working.branch_of_rows(split), minlength=2).tolist()
        if missing is not None and not attribute.is_category:
            cells = self.rows.table.values[column.attribute, self.rows.rows_at(self.node)]
            if n_rows[missing] == np.isnan(cells).sum():
                # The threshold lies beside the number that stands in for the missing values.
                known, lacking = (Condition(attribute, sign, isolates_missing=True) for sign in ("≤", ">"))
                conditions = [known, lacking] if missing else [lacking, known]
        return ScoredSplit(column.attribute, conditions, missing, gain, split, n_rows)


def match_rows(model: ImportedModel, number: int) -> tuple[Match, MemberRows | None]:
    """Decide whether the given rows are those that grew a tree, by the figures that it stores."""
    training, tree = model.stored.training, model.trees[number]
    if model.table is None:
        return Match.NO_ROWS, None
    if not training.criterion or (model.fits_residuals and not training.loss):
        return Match.NOT_SCORED, None
    stored = tree.nodes["weight"]
    for rows in possible_rows(model, number):
        weights = rows.table.weights * (rows.hessians if model.stored.size_is_cover else 1)
        counts_rows = training.criterion == "newton" and not model.stored.size_is_cover
        sizes = rows.sums(np.ones(len(weights)) if counts_rows else weights)
        rounding = STORED_PRECISION * stored + 1e-6 * stored[0] if tree.is_weighted else 1e-6
        if (np.abs(sizes - stored) <= rounding).all() and _gives_stored_figures(model, rows):
            return Match.SAME, rows
        if training.rows == "subsample" and (sizes >= stored - rounding).all() and sizes[0] > stored[0]:
            return Match.SAMPLE, rows
        if training.rows == "bootstrap" and sizes.all() and sizes[0] == stored[0]:
            return Match.SAMPLE, rows
    return Match.OTHER, None


def _gives_stored_figures(model: ImportedModel, rows: MemberRows) -> bool:
    tree = rows.tree
    if not model.fits_residuals:
        tallies = tree.arrays.tallies
        return np.allclose(rows.recounted.arrays.tallies, tallies, 1e-9, 1e-9 * np.abs(tallies).max())
    # Some gains include terms that we lack, such as LightGBM's for categories, so one that agrees is enough.
    splits = np.flatnonzero(tree.nodes["n_children"])[:_SPLITS_CHECKED].tolist()
    return not splits or any(NodeScores(rows, node, False).gives_stored_gain for node in splits)
