"""Going back to any node of a finished tree, through the grower's own partition and scoring."""

import math
import threading
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers, Records
from treetutor.growing.costs import cost_weights, reweighted, weighs_rows
from treetutor.growing.partition import partition, root_rows
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.jit.compiling import Kernel, jitable
from treetutor.properties import cached_property
from treetutor.splitting.best_split import average_gain, best_split
from treetutor.splitting.binned import pooled
from treetutor.splitting.candidates import CANDIDATE, CandidateStatus, Workspace, count_levels, new_workspace
from treetutor.splitting.categories import branches_on_each_value, tally_levels
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.gain_floor import gain_floor, is_grouped
from treetutor.splitting.merging import MERGE, merge_values
from treetutor.splitting.rows import NodeRows, NodeStats, Training, node_stats
from treetutor.splitting.thresholds import NO_CUT, place_threshold, score_sorted, value_at
from treetutor.tree.arrays import NONE, TreeArrays
from treetutor.tree.deciding import Deciding
from treetutor.tree.tree import Tree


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
        self._root = _root_rows.sized_for(table.n_rows)(self.training)
        self._path_rows: list[tuple[int, list[NodeRows]]] = []
        self._lock = threading.Lock()

    @cached_property
    def weighed_tree(self) -> Tree:
        """The tree with its rows weighted by cost as the grower saw them, not counted plainly."""
        if self.tree.deciding.has_costs and weighs_rows(self.tree.schema, self.settings.costs):
            return reweighted(self.tree, cost_weights(self.table, self.settings.costs), Deciding())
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
                    split = _children_rows.sized_for(self._cells(node_rows))
                    children = split(self.training, self.choices, self.tree.arrays, parent, node_rows)
                    self._path_rows[depth:] = [(parent, children)]
                node_rows = self._path_rows[depth][1][path[depth + 1] - self.tree.children(parent).start]
        return node_rows

    def examine(self, node: int) -> Examination:
        node_rows, origin = self.rows_at(node), int(self.tree.nodes["origin"][node])
        found = _examine.sized_for(self._cells(node_rows))(self.training, self.choices, origin, node_rows)
        return found._replace(candidates=found.candidates.view(CANDIDATE))

    def cut_gains(self, node: int, attribute: int) -> tuple[Floats, Floats]:
        """Each cut that the grower tried on a numeric attribute: its threshold, and its gain."""
        if self.choices.cuts == Cuts.RANDOM:
            found = self.examine(node)
            drawn = [attribute] if found.candidates[attribute].status == CandidateStatus.VALID else []
            return found.thresholds[drawn], found.candidates["gain"][drawn]
        node_rows = self.rows_at(node)
        return _cut_gains.sized_for(len(node_rows.rows))(self.training, self.choices, attribute, node_rows)

    def merges(self, node: int, attribute: int) -> Records:
        """Each merge that C5.0 tried among a categorical attribute's values."""
        node_rows = self.rows_at(node)
        cells = len(node_rows.rows) + len(self.tree.schema.attributes[attribute].levels) ** 2
        return _merges.sized_for(cells)(self.training, self.choices, attribute, node_rows).view(MERGE)

    def _cells(self, node_rows: NodeRows) -> int:
        return len(node_rows.rows) * len(self.training.values)


_root_rows = Kernel(root_rows)


@Kernel
def _children_rows(
    training: Training, choices: Choices, tree: TreeArrays, node: int, node_rows: NodeRows
) -> list[NodeRows]:
    return partition(training, tree, tree.nodes[node], node_rows, branches_on_each_value(choices), True)


@Kernel
def _examine(training: Training, choices: Choices, origin: int, node_rows: NodeRows) -> Examination:
    stats = node_stats(training, choices, node_rows)
    workspace = new_workspace(training, choices, len(node_rows.rows), False)
    winner = best_split(training, choices, stats, origin, workspace)
    thresholds = np.full(len(workspace.candidates), math.nan)
    for attribute in range(len(thresholds)):
        candidate = workspace.candidates[attribute]
        if training.order_index[attribute] != NONE and candidate.status <= CandidateStatus.PENALISED.value:
            low, high = candidate.low, candidate.high
            thresholds[attribute] = place_threshold(training, choices, attribute, low, high)
    average = average_gain(training, workspace)
    floor = gain_floor(choices, stats, average, workspace)
    return Examination(stats, workspace.candidates, workspace.groups, thresholds, winner, average, floor)


@Kernel
def _merges(training: Training, choices: Choices, attribute: int, node_rows: NodeRows) -> Records:
    stats = node_stats(training, choices, node_rows)
    workspace = new_workspace(training, choices, len(node_rows.rows), False)
    tally_levels(training, stats, training.values[attribute], attribute, workspace)
    return merge_values(choices, stats, count_levels(training, attribute), workspace)


@Kernel
def _cut_gains(
    training: Training, choices: Choices, attribute: int, node_rows: NodeRows
) -> tuple[Floats, Floats]:
    stats = node_stats(training, choices, node_rows)
    workspace = new_workspace(training, choices, len(node_rows.rows), False)
    if choices.cuts == Cuts.BINNED:
        pools = pooled(training, choices, stats, 0, attribute, workspace.histograms)
        edges = training.bin_edges[attribute, 0], training.bin_edges[attribute, 1]
        return _list_cuts(training, choices, pools, pools.ordered[0], edges, attribute, workspace)
    entries, column = node_rows.ordered[training.order_index[attribute]], training.values[attribute]
    return _list_cuts(training, choices, stats, entries, (column, column), attribute, workspace)


@jitable(allocates=True)
def _list_cuts(
    training: Training,
    choices: Choices,
    stats: NodeStats,
    entries: Integers,
    edges: tuple[Floats, Floats],
    attribute: int,
    workspace: Workspace,
) -> tuple[Floats, Floats]:
    workspace.cut_gains.fill(NO_CUT)
    score_sorted(training, choices, stats, entries, edges, attribute, workspace)
    thresholds, n_cuts = np.empty(len(entries)), 0
    for cut in range(len(entries)):
        if workspace.cut_gains[cut] != NO_CUT:
            low, high = value_at(edges[1], stats, entries[cut]), value_at(edges[0], stats, entries[cut + 1])
            thresholds[n_cuts] = place_threshold(training, choices, attribute, low, high)
            workspace.cut_gains[n_cuts] = max(workspace.cut_gains[cut], 0.0)
            n_cuts += 1
    return thresholds[:n_cuts], workspace.cut_gains[:n_cuts]
