"""The rows of a table that reach each node of a tree, and a view of them by branch."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.explain.working import Totals
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.panes.glyphs import Group
from treetutor.player.panes.listing import RowGroup
from treetutor.player.story import DataView
from treetutor.text.markup import Part, note
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree


class Arrivals(NamedTuple):
    """The rows that reach a node, in order, and how much of each does."""

    rows: Integers
    shares: Floats


class RoutedRows:
    """Sends some `rows` of a table down a tree, once. They need not be training rows."""

    def __init__(self, table: EncodedTable, tree: Tree, rows: Integers) -> None:
        self._table, self._tree, self.rows = table, tree, rows
        self._reached = tree.reached_nodes(table.values_of(rows))

    def at(self, node: int) -> Arrivals:
        reached = self._reached
        is_below = np.isin(reached.nodes, list(self._tree.walk(node))) if node else slice(None)
        shares = np.bincount(reached.rows[is_below], reached.shares[is_below], len(self.rows)).round(9)
        return Arrivals(self.rows[shares > 0], shares[shares > 0].astype(np.float64))

    def totals(self, arrivals: Arrivals) -> Totals:
        """Count rows by class, or give their mean and variance. Row weights play no part."""
        targets, shares = self._table.targets[arrivals.rows], arrivals.shares
        if n_classes := len(self._table.schema.classes):
            counts = np.bincount(targets.astype(np.int64), shares, n_classes)
            return Totals(float(shares.sum()), tuple(counts.tolist()), 0.0, 0.0)
        if not len(shares):
            return Totals(0.0, (), 0.0, 0.0)
        mean = float(np.average(targets, weights=shares))
        return Totals(float(shares.sum()), (), mean, float(np.average((targets - mean) ** 2, weights=shares)))

    def view(
        self, pane: DataPane, title: str, labels: Mapping[int, Part], room: int, column: int | None = None
    ) -> DataView:
        """Show the rows at each labelled node: listed if that takes at most `room` lines, or else as bars."""
        arrived = {node: self.at(node) for node in list(labels)[: room // 2]}
        groups = [Group(labels[node], self.totals(one)) for node, one in arrived.items()]
        if n_more := len(labels) - len(groups):
            more = note(tr("and {n} more", n=n_more))
            return DataView(title + pane.glyphs.bars(groups) + more.html)
        if not 0 < sum(len(one.rows) for one in arrived.values()) <= room - len(groups):
            return DataView(title + pane.glyphs.bars(groups))
        headings = map(pane.group_heading, groups)
        listed = [RowGroup(heading, *one) for heading, one in zip(headings, arrived.values(), strict=True)]
        return pane.table(title, listed, column)
