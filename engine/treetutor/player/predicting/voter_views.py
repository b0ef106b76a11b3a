"""The data pane while trees or rules vote on one row: that row among the training rows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats
from treetutor.drawing.plane import rows_to_draw
from treetutor.explain.regions import RegionGrid, attributes_by_importance, uncrowded_first
from treetutor.player.ensembles.paths import RowPaths
from treetutor.player.ensembles.plots import RowPlot
from treetutor.player.panes import charts
from treetutor.player.panes.listing import MAX_ROWS_LISTED, Listing, RowGroup
from treetutor.player.panes.rows import RowStore
from treetutor.player.predicting.data_views import row_mark
from treetutor.player.story import DataView
from treetutor.text.markup import heading
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

_MAX_ROWS_DRAWN, _MAX_CELLS_ALONG = 200, 60

# Both take encoded rows, one in each column.
Covers = Callable[[Floats], Flags]
Predicts = Callable[[Floats], Floats]


class VoterViews:
    """Views of the row with these `values`. A plot holds the attributes off its axes at the row's own."""

    def __init__(self, table: EncodedTable, trees: Sequence[Tree], values: Floats, name: str) -> None:
        self._table, self._trees, self._values, self._name = table, trees, values, name
        self._by_importance = uncrowded_first(table.schema, attributes_by_importance(*trees))
        self._rows = rows_to_draw(table, _MAX_ROWS_DRAWN)
        has_categories = any(attribute.is_category for attribute in table.schema.attributes)
        self._is_listed = has_categories and len(self._rows) <= MAX_ROWS_LISTED

    def opening(self) -> DataView:
        return self.of_voter(tr("Training rows"), self._trees[0], ())

    def of_voter(
        self,
        title: str,
        tree: Tree,
        tested: Iterable[int],
        covers: Covers | None = None,
        predicts: Predicts | None = None,
    ) -> DataView:
        """Show the rows that a leaf or a rule `covers`, by the attributes `tested` on the way to it."""
        table, rows, tested = self._table, self._rows, list(tested)
        is_covered = covers(table.values_of(rows)) if covers else np.ones(len(rows), np.bool_)
        if self._is_listed:
            listing = Listing(RowStore(table, tree), table.schema, self._preferring(tested))
            return listing.table(heading(title).html, [RowGroup("", rows[is_covered])])
        faint = np.ones(table.n_rows, np.bool_)
        faint[rows] = ~is_covered
        grid = RegionGrid([tree], table, self._axes(tested), self._values)
        return RowPaths(table, tree).view(self._plot(title, grid, predicts, covers, faint))

    def result(self, predicts: Predicts) -> DataView:
        """Show what the whole model predicts around the row."""
        grid = RegionGrid(self._trees, self._table, self._axes([]), self._values, _MAX_CELLS_ALONG)
        return DataView(self._plot(tr("What the final model predicts"), grid, predicts))

    def _preferring(self, tested: list[int]) -> list[int]:
        return list(dict.fromkeys([*uncrowded_first(self._table.schema, tested), *self._by_importance]))

    def _axes(self, tested: list[int]) -> tuple[int, ...]:
        return tuple(sorted(self._preferring(tested)[:2]))

    def _plot(
        self,
        title: str,
        grid: RegionGrid,
        predicts: Predicts | None,
        covers: Covers | None = None,
        faint: Flags | None = None,
    ) -> str:
        regions = grid.regions(predicts(grid.values) if predicts else np.zeros((grid.values.shape[1], 1)))
        plot = RowPlot(self._table, regions, self._rows)
        shapes = plot.regions(regions) if predicts else ""
        if covers:
            shapes += _outline(plot, grid, covers(grid.values).reshape(regions.predictions.shape))
        mark = row_mark((plot.x, plot.y), grid.axes, self._values, self._name)
        held = tr("The shading fixes other attributes at this row's values.")
        remarks = plot.remarks(held * bool(predicts and grid.not_shown))
        return plot.figure(title, shapes, plot.points(faint=faint) + mark) + remarks


def _outline(plot: RowPlot, grid: RegionGrid, is_covered: Flags) -> str:
    """Outline the covered cells. They are one box, or several where categories are not neighbours."""
    spans = [[(0.0, 100.0)], [(0.0, 100.0)]]
    for place, (axis, edges) in enumerate(zip((plot.x, plot.y), grid.edges, strict=False)):
        changes = np.flatnonzero(np.diff(is_covered.any(axis=place), prepend=False, append=False))
        ends = axis.percent(edges[changes]).tolist()
        spans[place] = list(zip(ends[::2], ends[1::2], strict=True))
    return "".join(
        charts.rectangle(left, bottom, right, top, 'class="own-cell"')
        for (left, right), (bottom, top) in product(*spans)
    )
