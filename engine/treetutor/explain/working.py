"""A node's working (the arithmetic behind its split) as records: totals, candidates and branches."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.growing.moves import move_at
from treetutor.growing.replay import Examination, Replay
from treetutor.properties import cached_property
from treetutor.splitting.candidates import CandidateStatus
from treetutor.splitting.choices import Ranking
from treetutor.splitting.criteria import impurity
from treetutor.tree.arrays import NONE, Stop
from treetutor.tree.conditions import Condition, level_conditions, threshold_conditions
from treetutor.tree.tree import Tree

STOPS_BEFORE_SEARCH = (
    Stop.EMPTY,
    Stop.PURE,
    Stop.NO_ATTRIBUTE_LEFT,
    Stop.MAX_DEPTH,
    Stop.TOO_FEW_ROWS,
    Stop.NEARLY_PURE,
    Stop.LEAF_RATIO,
)
# A share of the node's impurity below which a difference is only rounding.
_ROUNDING_NOISE = 1e-11


@dataclass(frozen=True)
class Totals:
    """The statistics of a set of rows. `counts` is by class; regression has a `mean` instead."""

    weight: float
    counts: tuple[float, ...]
    mean: float
    impurity: float


def node_totals(tree: Tree, node: int) -> Totals:
    counts = () if tree.schema.is_regression else tuple(tree.arrays.tallies[node].tolist())
    return Totals(tree.weight(node), counts, float(tree.outputs[node, 0]), tree.impurity(node))


@dataclass(frozen=True)
class Split:
    """One way to split a node. `known` totals the rows whose value of the attribute is not missing."""

    attribute: Attribute
    conditions: list[Condition]
    branches: list[Totals]
    known: Totals
    missing_weight: float

    @property
    def name(self) -> str:
        """The attribute's name, with the threshold if it is numeric."""
        return self.attribute.name if self.attribute.is_category else str(self.conditions[0])

    @property
    def weighted_impurity(self) -> float:
        """The weighted mean of the branches' impurities."""
        return sum(branch.weight * branch.impurity for branch in self.branches) / self.known.weight


@dataclass(frozen=True)
class Candidate:
    """An attribute's best split at a node, as the grower scored it. With no split, its scores are NaN."""

    index: int
    attribute: Attribute
    status: CandidateStatus
    gain: float
    penalty: float
    split_information: float
    score: float
    threshold: float
    minimum: float
    n_tried: int
    n_charged: float

    @property
    def has_split(self) -> bool:
        return self.status <= CandidateStatus.PENALISED


class Working:
    """The arithmetic at one node, recomputed on request by the grower's own scoring functions."""

    def __init__(self, replay: Replay, node: int) -> None:
        self.replay, self.node = replay, node
        self.tree: Tree = replay.weighed_tree
        self.schema = replay.tree.schema
        self.stop = self.tree.stop(node)
        node_rows = replay.rows_at(node)
        self.rows: Integers = node_rows.rows
        self.fractions: Floats = node_rows.fractions
        self.repeats: Floats = replay.table.row_counts[node_rows.rows]
        self._splits: dict[int, Split] = {}
        self._cut_gains: dict[int, tuple[Floats, Floats]] = {}

    # The wording is built on this module, so it is imported late.
    def __repr__(self) -> str:
        from treetutor.explain.growing.full_working import working_text

        return working_text(self)

    def _repr_html_(self) -> str:
        from treetutor.explain.growing.full_working import working_html

        return working_html(self)

    @property
    def was_searched(self) -> bool:
        return self.stop not in STOPS_BEFORE_SEARCH

    @property
    def uses_ratio(self) -> bool:
        return self.replay.choices.ranking != Ranking.GAIN

    @property
    def has_floor(self) -> bool:
        return self.replay.choices.ranking == Ranking.RATIO_ABOVE_FLOOR

    @cached_property
    def is_by_hand(self) -> bool:
        """Whether a person, not the algorithm, chose the split or left the node a leaf."""
        if self.tree.is_leaf(self.node):
            return self.stop == Stop.BY_HAND
        move = move_at(self.tree, self.replay.settings.moves, self.node)
        return move is not None and move.kind == "split"

    @property
    def uses_winner(self) -> bool:
        """Whether the node's test is the winner's. It is not at a leaf, or after subtree raising."""
        if self.winner is None or self.tree.is_leaf(self.node):
            return False
        own, best = self.tree.conditions(self.node), self.split(self.winner.index).conditions
        if own[0].attribute == best[0].attribute and own[0].operator != "in":
            # C5.0 moves a threshold after growing, without changing the split.
            column = self.column(self.winner.index)
            if np.array_equal(column > own[0].threshold, column > best[0].threshold) and self.has_floor:
                return True
        # rpart may put the high side first.
        return sorted(map(str, own)) == sorted(map(str, best))

    @cached_property
    def examination(self) -> Examination:
        return self.replay.examine(self.node)

    @cached_property
    def totals(self) -> Totals:
        return node_totals(self.tree, self.node)

    @cached_property
    def by_attribute(self) -> list[Candidate]:
        if self.stop == Stop.EMPTY:
            return []
        return [self._candidate(index) for index in range(len(self.schema.attributes))]

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The winner, the other splits from best to worst, then the attributes that have none."""
        order = [self.by_attribute[i] for i in self.replay.training.preference] if self.by_attribute else []
        return sorted(
            order,
            key=lambda one: (
                one is not self.winner,
                one.status,
                -float(f"{one.score:.10g}") if one.has_split else 0,
            ),
        )

    @property
    def winner(self) -> Candidate | None:
        """The best candidate, whether or not a stopping rule then kept it from being used."""
        if self.stop == Stop.EMPTY or self.examination.winner == NONE:
            return None
        return self.by_attribute[self.examination.winner]

    @cached_property
    def tied(self) -> list[Candidate]:
        """The other candidates that score as well as the winner."""
        if self.winner is None:
            return []
        floor = self.winner.score - self.examination.stats.tolerance
        return [
            one for one in self.candidates[1:] if one.status == CandidateStatus.VALID and one.score >= floor
        ]

    @cached_property
    def top_score(self) -> float:
        """The highest score of any split, whether or not it may win."""
        return max((one.score for one in self.candidates if one.has_split), default=0.0)

    def any_is(self, status: CandidateStatus) -> bool:
        return any(candidate.status == status for candidate in self.by_attribute)

    def cut_gains(self, index: int) -> tuple[Floats, Floats]:
        if index not in self._cut_gains:
            self._cut_gains[index] = self.replay.cut_gains(self.node, index)
        return self._cut_gains[index]

    def column(self, index: int) -> Floats:
        column: Floats = self.replay.table.values[index, self.rows]
        return column

    def split(self, index: int) -> Split:
        """Return the branches of an attribute's candidate."""
        if index not in self._splits:
            found, first = self.examination, self.replay.training.first_level
            record = found.candidates[index]
            if self.schema.attributes[index].is_category:
                groups = found.groups[first[index] : first[index + 1]]
                self._splits[index] = self._split_by_groups(index, groups, int(record.n_branches))
            else:
                neighbours = (float(record.low), float(record.high))
                self._splits[index] = self.split_at(index, float(found.thresholds[index]), neighbours)
        return self._splits[index]

    def split_at(self, index: int, threshold: float, neighbours: tuple[float, float] | None = None) -> Split:
        """Split at any threshold, whether or not the grower would choose it."""
        column, strict = self.column(index), self.tree.arrays.strict
        branches = np.where(np.isnan(column), NONE, column >= threshold if strict else column > threshold)
        attribute = self.schema.attributes[index]
        conditions = threshold_conditions(attribute, threshold, neighbours or (threshold, threshold), strict)
        return self._total_up(attribute, conditions, branches)

    def splits_at(self, index: int, thresholds: Floats) -> list[Split]:
        """Split at each of these rising thresholds, in one pass. Each must have rows on both sides."""
        attribute, column, strict = self.schema.attributes[index], self.column(index), self.tree.arrays.strict
        is_known = ~np.isnan(column)
        bands = np.where(is_known, np.searchsorted(thresholds, column, "right" if strict else "left"), NONE)
        sums = self._sums(bands, len(thresholds) + 1)
        # Each side is added up from its own end, as the grower does.
        below, above = sums[1:].cumsum(axis=0), sums[:0:-1].cumsum(axis=0)[::-1]
        known, values = self._totals(below[-1]), np.sort(column[is_known])
        firsts = np.searchsorted(values, thresholds, "left" if strict else "right")
        neighbours = zip(values[firsts - 1].tolist(), values[firsts].tolist(), strict=True)
        return [
            Split(
                attribute,
                threshold_conditions(attribute, float(threshold), pair, strict),
                [self._totals(below[cut]), self._totals(above[cut + 1])],
                known,
                float(sums[0, 0]),
            )
            for cut, (threshold, pair) in enumerate(zip(thresholds, neighbours, strict=True))
        ]

    def branch_of_rows(self, split: Split) -> Integers:
        """Return the branch that each of the node's rows takes, or NONE if its value is missing."""
        column, first = self.column(self.schema.index_of(split.attribute.name)), split.conditions[0]
        if split.attribute.is_category:
            branch_of = {level: i for i, one in enumerate(split.conditions) for level in one.levels}
            branches = np.array([*(branch_of.get(level, NONE) for level in split.attribute.levels), NONE])
            return np.asarray(branches[np.nan_to_num(column, nan=NONE).astype(np.int64)])
        is_high = column >= first.threshold if self.tree.arrays.strict else column > first.threshold
        return np.where(np.isnan(column), NONE, is_high)

    def split_by_value(self, index: int) -> Split:
        """Give each value of a categorical attribute its own branch."""
        n_levels = len(self.schema.attributes[index].levels)
        return self._split_by_groups(index, np.arange(n_levels), n_levels)

    @cached_property
    def own_split(self) -> Split:
        """The branches of the test that the node has."""
        test, n_branches = self.tree.tests(self.node)[0], len(self.tree.children(self.node))
        if test.first_level == NONE:
            return self.split_at(test.attribute, float(test.threshold), (float(test.low), float(test.high)))
        groups = self.tree.arrays.level_branches[test.first_level :]
        n_levels = len(self.tree.attribute(self.node).levels)
        return self._split_by_groups(test.attribute, groups[:n_levels], n_branches)

    def split_off(self, index: int, levels: Collection[str]) -> Split:
        """Split any group of categories from the others that the node holds."""
        present = set(self.levels_present(index))
        declared = self.schema.attributes[index].levels
        groups = [NONE if level not in present else int(level not in levels) for level in declared]
        return self._split_by_groups(index, np.array(groups), 2)

    def levels_present(self, index: int) -> list[str]:
        column, levels = self.column(index), self.schema.attributes[index].levels
        return [levels[int(code)] for code in np.unique(column[~np.isnan(column)])]

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the candidates by attribute, best first."""
        records = {}
        for one in self.candidates:
            ratio = {"split_information": one.split_information, "gain_ratio": one.score}
            records[one.attribute.name] = {
                "gain": one.gain,
                "left_over": self.split(one.index).weighted_impurity if one.has_split else math.nan,
                **(ratio if self.uses_ratio else {}),
                "threshold": one.threshold,
                "verdict": "winner" if one is self.winner else self._verdict_name(one),
            }
        columns = None if records else ["gain", "left_over", "threshold", "verdict"]
        return pd.DataFrame.from_dict(records, orient="index", columns=columns).rename_axis("attribute")

    def _verdict_name(self, candidate: Candidate) -> str:
        if candidate.status == CandidateStatus.BELOW_AVERAGE and self.has_floor:
            return "below floor"
        return candidate.status.name.lower().replace("_", " ")

    def _candidate(self, index: int) -> Candidate:
        record = self.examination.candidates[index].item()
        found = dict(zip(self.examination.candidates.dtype.names or (), record, strict=True))
        status = CandidateStatus(found["status"])
        figures = {name: found[name] for name in ("gain", "penalty", "split_information", "score")}
        if status > CandidateStatus.PENALISED:
            figures = dict.fromkeys(figures, math.nan)
        elif abs(figures["gain"]) <= _ROUNDING_NOISE * self.totals.impurity:
            figures |= {"gain": 0.0, "score": 0.0}
        elif abs(figures["gain"] + figures["penalty"]) <= _ROUNDING_NOISE * self.totals.impurity:
            figures["gain"] = -figures["penalty"]
        return Candidate(
            index=index,
            attribute=self.schema.attributes[index],
            status=status,
            threshold=float(self.examination.thresholds[index]),
            minimum=found["minimum"],
            n_tried=found["n_tried"],
            n_charged=found["n_charged"],
            **figures,
        )

    def _split_by_groups(self, index: int, groups: Integers, n_branches: int) -> Split:
        attribute, column = self.schema.attributes[index], self.column(index)
        branches = np.append(groups, NONE)[np.nan_to_num(column, nan=NONE).astype(np.int64)]
        return self._total_up(attribute, level_conditions(attribute, groups.tolist(), n_branches), branches)

    def _total_up(self, attribute: Attribute, conditions: list[Condition], branches: Integers) -> Split:
        sums = self._sums(branches, len(conditions))
        totals, known = [self._totals(row) for row in sums[1:]], self._totals(sums[1:].sum(axis=0))
        return Split(attribute, conditions, totals, known, float(sums[0, 0]))

    def _sums(self, branches: Integers, n_branches: int) -> Floats:
        """Add up the weight, the squares and the tally: of the rows with no branch, then of each branch."""
        stats, n_slots = self.examination.stats, self.replay.training.n_slots
        bins, n_bins = branches + 1, n_branches + 1
        sums = np.zeros((n_bins, 2 + n_slots))
        sums[:, 0] = np.bincount(bins, stats.weights, n_bins)
        if self.schema.is_regression:
            sums[:, 1] = np.bincount(bins, stats.amounts**2 / stats.weights, n_bins)
        tallies = np.bincount(bins * n_slots + stats.slots, stats.amounts, n_bins * n_slots)
        sums[:, 2:] = tallies.reshape(n_bins, n_slots)
        return sums

    def _totals(self, sums: Floats) -> Totals:
        weight, squares, tally = float(sums[0]), float(sums[1]), sums[2:]
        measured = float(impurity(self.replay.choices.criterion, tally, weight, squares))
        if measured <= _ROUNDING_NOISE * self.totals.impurity:
            measured = 0.0
        if not self.schema.is_regression:
            return Totals(weight, tuple(tally.tolist()), math.nan, measured)
        mean = self.examination.stats.mean + (tally[0] / weight if weight else 0.0)
        return Totals(weight, (), float(mean), measured)


def work_out(replay: Replay, node: int) -> Working:
    """Return a node's working. Raises ValueError if the tree has no such node."""
    if not 0 <= node < replay.tree.n_nodes:
        raise ValueError(f"There is no node {node}: the tree has nodes 0 to {replay.tree.n_nodes - 1}.")
    return Working(replay, node)
