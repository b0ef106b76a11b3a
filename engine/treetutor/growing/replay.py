"""Going back to any node of a finished tree, through the grower's own partition and scoring."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.presorting import positions_of
from treetutor.data.schema import Floats, Integers, Records
from treetutor.growing.costs import cost_weights, reweighted, weighs_rows
from treetutor.growing.partition import partition_in_order, rows_at_root
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.jit.compiling import jitable, job_of
from treetutor.properties import cached_property
from treetutor.splitting.best_split import average_gain, best_split, cells_to_search
from treetutor.splitting.candidates import CandidateStatus, Workspace, count_levels, new_workspace
from treetutor.splitting.categories import branches_on_each_value, tally_levels
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.counting import in_order_of
from treetutor.splitting.gain_floor import gain_floor, is_grouped
from treetutor.splitting.merging import MERGE, merge_values
from treetutor.splitting.newton import RIGHT, edges_of, running_sums, score_direction
from treetutor.splitting.rows import NodeRows, NodeStats, Training, node_stats
from treetutor.splitting.thresholds import NO_CUT, count_known, place_threshold, score_sorted
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.decision_rule import DecisionRule
from treetutor.tree.editing import draft_of
from treetutor.tree.tree import Tree

# A full tree reads each cell several times, and one node only once.
_SEARCHES_PER_TREE = 3


class Examination(NamedTuple):
    """All that the grower saw at a node."""

    stats: NodeStats
    candidates: Records
    groups: Integers
    thresholds: Floats
    winner: int
    average_gain: float
    gain_floor: float  # C5.0's


class Replay:
    """Recomputes any node's rows and scores, keeping the rows along one path. Threads may share it."""

    def __init__(self, table: EncodedTable, settings: Settings, tree: Tree) -> None:
        self.table, self.tree = table, tree
        self.settings = settings.resolved(table.schema)
        self.training, self.choices = prepare(table, settings)
        self._root = rows_at_root(self.training, self.choices)
        self._path_rows: list[tuple[int, list[NodeRows]]] = []
        # The grower's functions are compiled for arrays that can be written to.
        self._copy: tuple[Tree, TreeArrays] | None = None
        self._lock = threading.Lock()

    @cached_property
    def weighed_tree(self) -> Tree:
        """The tree with its rows weighted by cost as the grower saw them, not counted plainly."""
        if self.tree.decision_rule.has_costs and weighs_rows(self.tree.schema, self.settings.costs):
            return reweighted(self.tree, cost_weights(self.table, self.settings.costs), DecisionRule())
        return self.tree

    @cached_property
    def grouped(self) -> list[int]:
        """The attributes whose values are merged into groups."""
        return [
            index for index in range(len(self.table.values)) if is_grouped(self.training, self.choices, index)
        ]

    def rows_at(self, node: int) -> NodeRows:
        path, node_rows = self.tree.path(node), self._root
        with self._lock:
            for depth, parent in enumerate(path[:-1]):
                if depth >= len(self._path_rows) or self._path_rows[depth][0] != parent:
                    self._path_rows[depth:] = [(parent, self._children_rows(parent, node_rows))]
                node_rows = self._path_rows[depth][1][path[depth + 1] - self.tree.children(parent).start]
        return node_rows

    def examine(self, node: int) -> Examination:
        training, choices = self.training, self.choices
        with self._searching(node) as (stats, workspace):
            winner = best_split(training, choices, stats, int(self.tree.nodes["origin"][node]), workspace)
        thresholds = np.full(len(workspace.candidates), math.nan)
        for attribute, candidate in enumerate(workspace.candidates):
            if training.order_index[attribute] != NONE and candidate.status <= CandidateStatus.PENALISED:
                low, high = float(candidate.low), float(candidate.high)
                thresholds[attribute] = place_threshold(training, choices, attribute, low, high)
        average = average_gain(training, workspace)
        floor = gain_floor(choices, stats, average, workspace)
        return Examination(stats, workspace.candidates, workspace.groups, thresholds, winner, average, floor)

    def cut_gains(self, node: int, attribute: int, default_branch: int = RIGHT) -> tuple[Floats, Floats]:
        """Each cut that the grower tried on a numeric attribute: its threshold, and its gain.

        In Newton boosting the missing values take `default_branch`, and a gain can be negative.
        """
        training, choices = self.training, self.choices
        if choices.cuts == Cuts.RANDOM:
            found = self.examine(node)
            drawn = [attribute] if found.candidates[attribute].status == CandidateStatus.VALID else []
            return found.thresholds[drawn], found.candidates["gain"][drawn]
        with self._searching(node) as (stats, workspace):
            workspace.cut_gains.fill(NO_CUT)
            if choices.has_exact_sums:
                entries = running_sums(training, choices, stats, 0, attribute, workspace)
                if len(entries):
                    score_direction(choices, stats, entries, default_branch, workspace)
                lowest, highest = edges_of(training, choices, stats, attribute, entries)
            else:
                stats, entries, edges = in_order_of(training, choices, stats, 0, attribute, workspace)
                score_sorted(training, choices, stats, entries, edges, attribute, workspace)
                lowest, highest = (values[stats.rows[positions_of(entries)]] for values in edges)
            cuts = np.flatnonzero(workspace.cut_gains[: max(count_known(entries) - 1, 0)] != NO_CUT)
            lows, highs = highest[cuts], lowest[cuts + 1]
            thresholds = np.empty(len(cuts))
            place_thresholds(training, choices, attribute, lows, highs, thresholds)
        return thresholds, np.maximum(workspace.cut_gains[cuts], NO_CUT if choices.is_newton else 0.0)

    def merges(self, node: int, attribute: int) -> Records:
        """Each merge that C5.0 tried among a categorical attribute's values."""
        training = self.training
        with self._searching(node) as (stats, workspace):
            tally_levels(training, stats, training.values[attribute], attribute, workspace)
            return merge_values(self.choices, stats, count_levels(training, attribute), workspace).view(MERGE)

    @contextmanager
    def _searching(self, node: int) -> Iterator[tuple[NodeStats, Workspace]]:
        training, choices, node_rows = self.training, self.choices, self.rows_at(node)
        workspace = new_workspace(training, choices, len(node_rows.rows), is_for_tree=False)
        with job_of(cells_to_search(training, choices, node_rows) // _SEARCHES_PER_TREE):
            yield node_stats(training, choices, node_rows), workspace

    def _children_rows(self, node: int, node_rows: NodeRows) -> list[NodeRows]:
        if self._copy is None or self._copy[0] is not self.tree:
            self._copy = self.tree, draft_of(self.tree)
        tree, marks_used = self._copy[1], branches_on_each_value(self.choices)
        with job_of(len(node_rows.rows) * len(self.training.values) // _SEARCHES_PER_TREE):
            return partition_in_order(self.training, tree, tree.nodes[node], node_rows, marks_used)


@jitable(hot=True)
def place_thresholds(
    training: Training, choices: Choices, attribute: int, lows: Floats, highs: Floats, thresholds: Floats
) -> None:
    for cut in range(len(thresholds)):
        thresholds[cut] = place_threshold(training, choices, attribute, lows[cut], highs[cut])
