"""The calculation at a node of a Newton tree as records, from the grower's own scoring functions."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from treetutor.data.schema import Flags, Floats
from treetutor.explain.working import Candidate, Working
from treetutor.growing.replay import Replay
from treetutor.properties import cached_property
from treetutor.splitting.newton import LEFT, RIGHT, newton_gain, newton_score
from treetutor.tree.arrays import NONE
from treetutor.tree.conditions import Condition


class GradientSums(NamedTuple):
    """Some rows' sum of gradients G, sum of Hessians H, and score G²/(H + λ)."""

    gradient: float
    hessian: float
    score: float


class Direction(NamedTuple):
    """A split with the missing values on one side. Its gain is −∞ if a side is too light."""

    left: GradientSums
    right: GradientSums
    gain: float


class NewtonSplit(NamedTuple):
    """An attribute's best split. `directions` has it with the missing values on the left, then the right."""

    index: int  # type: ignore[assignment]
    conditions: list[Condition]
    default_branch: int
    directions: tuple[Direction, Direction]
    is_right: Flags  # for each of the node's rows
    n_missing: int

    @property
    def chosen(self) -> Direction:
        return self.directions[self.default_branch]

    @property
    def gain(self) -> float:
        return self.chosen.gain

    @property
    def isolates_missing(self) -> bool:
        """Whether it only parts the known values from the missing ones."""
        return self.default_branch == RIGHT and int(self.is_right.sum()) == self.n_missing


class NewtonWorking:
    """One node of a tree, replayed with gradients and Hessians. Gains are XGBoost's, with no ½."""

    def __init__(self, replay: Replay, node: int) -> None:
        self.replay, self.node, self.tree, self.schema = replay, node, replay.tree, replay.tree.schema
        self._working = Working(replay, node)
        self.rows, self.was_searched = self._working.rows, self._working.was_searched
        self.hessians: Floats = replay.table.weights[self.rows]
        self.gradients: Floats = -replay.table.targets[self.rows] * self.hessians
        self.sums = self.sums_of(np.ones(len(self.rows), np.bool_))

    # The wording is built on this module, so it is imported late.
    def __repr__(self) -> str:
        from treetutor.explain.newton.node_text import node_text

        return node_text(self).text

    def sums_of(self, flags: Flags) -> GradientSums:
        """Add up some of the node's rows."""
        gradients, hessian = self.gradients[flags], float(self.hessians[flags].sum())
        total = float(gradients.sum())
        total = total if abs(total) > 1e-12 * np.abs(gradients).sum() else 0.0
        return GradientSums(
            total, hessian, newton_score(self.replay.choices, (total, hessian)) if hessian else 0.0
        )

    @cached_property
    def splits(self) -> list[NewtonSplit]:
        """The best split of each attribute that has one, best first."""
        return [self._best_split(one.index) for one in self._working.candidates if one.has_split]

    @property
    def without_split(self) -> list[Candidate]:
        """The other attributes, whose `status` says why they have no split."""
        return [one for one in self._working.candidates if not one.has_split]

    @property
    def n_tied(self) -> int:
        """How many other attributes gain as much as the best."""
        return len(self._working.tied)

    def direction(self, is_right: Flags) -> Direction:
        """Score any division of the node's rows in two."""
        left, right = self.sums_of(~is_right), self.sums_of(is_right)
        if not (left.hessian and right.hessian):
            return Direction(left, right, -math.inf)
        gain = newton_gain(self.replay.choices, self.sums[:2], left[:2])
        return Direction(left, right, gain if abs(gain) > 1e-12 * self.sums.score else 0.0)

    def cut_gains(self, index: int, default_branch: int) -> tuple[Floats, Floats]:
        """A numeric attribute's thresholds, each with its gain with the missing values on this side."""
        thresholds, gains = self.replay.cut_gains(self.node, index, default_branch)
        return thresholds, gains * self.sums.hessian

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the candidates by attribute, best first."""
        columns = ["attribute", "split", "gain", "missing", "G_left", "H_left", "G_right", "H_right"]
        records = [
            (
                self.schema.names[one.index],
                str(one.conditions[0]),
                one.gain,
                ("left", "right")[one.default_branch],
                *one.chosen.left[:2],
                *one.chosen.right[:2],
            )
            for one in self.splits
        ]
        return pd.DataFrame(records, columns=columns).set_index("attribute")

    def _best_split(self, index: int) -> NewtonSplit:
        split = self._working.split(index)
        branches = self._working.branch_of_rows(split)
        default = int(self._working.examination.candidates[index].default_branch)
        sides = [np.where(branches == NONE, branch, branches) == RIGHT for branch in (LEFT, RIGHT)]
        directions = self.direction(sides[LEFT]), self.direction(sides[RIGHT])
        n_missing = int((branches == NONE).sum())
        return NewtonSplit(index, split.conditions, default, directions, sides[default], n_missing)
