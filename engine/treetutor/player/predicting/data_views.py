"""What the data pane shows while one row is predicted: that row among the training rows."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.steps import branch_into
from treetutor.player.panes import charts
from treetutor.player.panes.data_pane import DataPane, Plot
from treetutor.player.panes.glyphs import Group
from treetutor.player.panes.listing import MAX_ROWS_LISTED
from treetutor.player.panes.node_rows import RoutedRows
from treetutor.player.panes.partition import tested_attribute
from treetutor.player.story import DataView, Timeline
from treetutor.text.markup import Part, heading, joined, tagged
from treetutor.text.messages import tr


class PredictionViews:
    """The data views of one row's path. `name` is what the row is called on a plot."""

    def __init__(
        self, table: EncodedTable, path: RowPath, timeline: Callable[[int], Timeline], name: str
    ) -> None:
        self._path, self._tree, self._name = path, path.tree, name
        self._pane = DataPane(table, path.tree, timeline)
        self._rows = RoutedRows(table, path.tree, self._pane.rows.rows)

    def opening(self) -> DataView:
        if self._pane.main_column(0) is None:
            return self._pane.at_node(0, self._rows.rows)
        return self._pane.whole(marks=self._mark)

    def at_node(self, node: int) -> DataView:
        """Show the training rows at a node by branch, with the branches that the row takes marked."""
        pane, tree, here = self._pane, self._tree, self._rows.at(node)
        taken, column = self._path.visit(node).children, pane.main_column(node)
        if column is None and not taken:
            return pane.at_node(node, *here)
        # The branches that are taken come first where not all may fit.
        children = sorted(tree.children(node), key=lambda child: child not in taken and len(taken) > 0)
        labels = {child: self._label(child) for child in (children if children[6:] else tree.children(node))}
        if column is None or not len(here.rows):
            tested = tested_attribute(tree, node) if labels else None
            return self._rows.view(pane, pane.title(*here), labels or {node: ""}, MAX_ROWS_LISTED, tested)
        plot = pane.plot(node, here.rows, column)
        next_cells = "".join(
            charts.rectangle(*pane.box(child, plot), 'class="cut"') for child in taken if plot.columns[1:]
        )
        groups = [
            Group(label, self._rows.totals(self._rows.at(one)))
            for one, label in (labels or {node: ""}).items()
        ]
        return plot.view(pane.title(*here), pane.glyphs.bars(groups), plot.html(next_cells, self._mark(plot)))

    def result(self) -> DataView:
        """Show the row in the whole partition, or else the training rows that its prediction came from."""
        ends, tree = self._path.ends, self._tree
        title = heading(tr("Training rows that give this prediction")).html
        if self._pane.main_column(0) is not None and len(ends) == 1:
            return self.opening()
        labels: dict[int, Part] = {
            end: brief_condition(tree.condition_into(end)) if end else tr("Root") for end in ends
        }
        return self._rows.view(self._pane, title, labels, MAX_ROWS_LISTED)

    def _label(self, child: int) -> Part:
        condition = brief_condition(branch_into(self._path, child))
        return tagged("mark", joined(["▸ ", condition])) if child in self._path.places else condition

    def _mark(self, plot: Plot) -> str:
        return row_mark((plot.x, plot.y), plot.columns, self._path.values, self._name)


def row_mark(axes: Sequence[charts.Axis], columns: Sequence[int], values: Floats, name: str) -> str:
    """Mark a row on a plot: as a point or, where only one of its values is on the plot, as a line."""
    values = np.append(values, math.nan)
    x, y = (
        float(np.clip(axis.percent(float(values[column])), 0, 100))
        for axis, column in zip(axes, (*columns, -1), strict=False)
    )
    if math.isnan(x) and math.isnan(y):
        return ""
    if math.isnan(y):
        line = f'<i class="row-line upright" style="left:{x:.1f}%"></i>'
        return line + charts.label(name, x, 100, "accent hanging")
    if math.isnan(x):
        line = f'<i class="row-line level" style="bottom:{y:.1f}%"></i>'
        return line + charts.label(name, 100, y, "accent above")
    side = "above" if y < 85 else "below"
    return charts.dot(x, y, "own-row") + charts.label(name, x, y, f"accent {side}")
