"""The data pane: the rows at a node as a table, a scatter plot or a histogram."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.explain.regions import attributes_by_importance
from treetutor.explain.working import node_totals
from treetutor.player.panes import charts
from treetutor.player.panes.charts import Axis, axis_of
from treetutor.player.panes.glyphs import Glyphs, Group
from treetutor.player.panes.histogram import histogram
from treetutor.player.panes.listing import MAX_ROWS_LISTED, Listing, RowGroup
from treetutor.player.panes.partition import MAX_CELLS, Cell, child_cell, extent, partition, tested_attribute
from treetutor.player.panes.rows import MAX_POINTS, RowStore
from treetutor.player.story import DataView, Timeline
from treetutor.text.markup import NOTHING, as_rich_text, escape, note
from treetutor.text.messages import all_named, rich, tr
from treetutor.tree.tree import Tree

_MIN_POINTS_AT_A_NODE, _MAX_ATTRIBUTES_FOR_A_SCATTER, _CELLS_AROUND_A_NODE = 100, 50, 24
# A cell, or the rows to be cut, that take less than this share of an axis are magnified, up to a limit.
_SMALLEST_SHARE, _MAX_MAGNIFICATION = 0.08, 200


class Plot(NamedTuple):
    """A plot of a node's rows, which a story may draw more on. `columns` are what its axes show."""

    x: Axis
    y: Axis
    columns: tuple[int, ...]
    shapes: str
    attributes: str
    remark: str
    needs: DataView

    def html(self, shapes: str = "", labels: str = "", attributes: str = "") -> str:
        attributes = f"{self.attributes} {attributes}"
        return charts.chart(self.x, self.y, self.shapes + shapes, labels, "plot", attributes)

    def view(self, title: str, beneath: str = "", figure: str | None = None) -> DataView:
        """Put the plot, or a `figure` made from it, under a title."""
        body = f'{figure or self.html()}<div class="under">{beneath}</div>{self.remark}'
        return self.needs._replace(html=title + body)


class DataPane:
    """Makes the data views of one story.

    `timeline` gives a node's style at each step, as in a `Picture`. The cells of a plot follow it.
    """

    def __init__(
        self,
        table: EncodedTable,
        tree: Tree,
        timeline: Callable[[int], Timeline],
        held_out: Integers | None = None,
        magnifies_below: float = _SMALLEST_SHARE,
    ) -> None:
        self._smallest_share = magnifies_below
        self._table, self._tree, self._timeline, self._schema = table, tree, timeline, table.schema
        self.rows = RowStore(table, tree, held_out)
        self.glyphs = Glyphs(tree, self.rows.axis(self.rows.target))
        self._by_importance = attributes_by_importance(tree)
        self._numeric = [i for i in self._by_importance if not self._schema.attributes[i].is_category]
        self._n_rows = float(table.row_counts.sum())
        self._partition = lru_cache(256)(self._draw_partition)
        self._cell = lru_cache(64)(self._find_cell)
        self.table = Listing(self.rows, table.schema, self._by_importance).table

    def at_node(self, node: int, rows: Integers, fractions: Floats | None = None) -> DataView:
        """Show a node's rows in the way that suits them, with a bar of their classes."""
        title, column = self.title(rows, fractions), self.main_column(node)
        summary = self.glyphs.bars([Group("", node_totals(self._tree, node))])
        if column is not None and len(rows):
            return self.plot(node, rows, column).view(title, summary)
        most = MAX_ROWS_LISTED if len(rows) <= MAX_ROWS_LISTED else MAX_ROWS_LISTED // 2
        return self.table(title + summary, [self.some_rows(rows, fractions, most)], None, len(rows))

    def some_rows(self, rows: Integers, fractions: Floats | None, most: int) -> RowGroup:
        """Pick rows to list at random: in a sorted table, the first ones are all alike."""
        picked, order = self.rows.sample_of(rows, most), np.argsort(rows)
        places = order[np.searchsorted(rows, picked, sorter=order)]
        return RowGroup("", picked, None if fractions is None else fractions[places])

    def whole(self, title: str = "", marks: Callable[[Plot], str] = lambda _: "") -> DataView:
        """Show all the rows, with the partition of the two attributes that matter most."""
        rows = self.rows.rows
        if self.main_column(0) is None:
            return self.at_node(0, rows)
        columns = self._pair(0, self._numeric[0])
        if self._schema.is_regression and len(self._numeric) > 1:
            columns = (self._numeric[0], self._numeric[1])
        plot = self._scatter(0, rows, columns, is_outlined=False)
        others = [self._schema.names[i] for i in self._tree.tested_attributes if i not in columns]
        remark = rich(
            "The tree also splits on {names}, which this plot cannot show.", names=all_named(others, 3)
        )
        shades = self.shades() if self._schema.is_regression and self.rows.target not in columns else ""
        body = (
            (title or self.title(rows))
            + plot.html("", marks(plot))
            + shades
            + plot.remark
            + (note(remark) if others else NOTHING).html
        )
        return plot.needs._replace(html=body)

    def title(self, rows: Integers, fractions: Floats | None = None) -> str:
        n_rows = float((self._table.row_counts[rows] * (1 if fractions is None else fractions)).sum())
        if n_rows == self._n_rows:
            name, share = tr("Training rows"), tr("all {n}", n=n_rows)
        else:
            name, share = tr("Rows at this node"), tr("{n} of {total}", n=n_rows, total=self._n_rows)
        return f"<h3>{escape(name)} <small>{escape(share)}</small></h3>"

    def main_column(self, node: int) -> int | None:
        """Return the numeric attribute to plot a node's rows by, or None if a table shows them better."""
        tree = self._tree
        if len(self._numeric) < len(self._schema.attributes) and len(self.rows.rows) <= MAX_ROWS_LISTED:
            return None
        split = node if not tree.is_leaf(node) else tree.parent(node)
        index = tested_attribute(tree, split) if split >= 0 else self._by_importance[0]
        return index if index in self._numeric else None

    def group_heading(self, group: Group) -> str:
        return f'<span class="name">{as_rich_text(group.label).html}</span>{self.glyphs.counts(group.totals)}'

    def plot(self, node: int, rows: Integers, column: int, is_cut: bool = False) -> Plot:
        """Plot a node's rows with this numeric attribute on one axis, with room to cut it if it `is_cut`."""
        columns = self._pair(node, column)
        if self._schema.classes and self._suits_a_histogram(rows, columns):
            return self._histogram(rows, column)
        return self._scatter(node, rows, columns, cut=column if is_cut else None)

    def _suits_a_histogram(self, rows: Integers, columns: tuple[int, int]) -> bool:
        """Whether the rows or attributes are too many for a scatter plot, or it would hide a class."""
        if len(self._numeric) == 1:
            return len(rows) > 2 * MAX_ROWS_LISTED
        n_attributes = len(self._schema.attributes)
        if n_attributes > _MAX_ATTRIBUTES_FOR_A_SCATTER or (len(rows) > MAX_POINTS and n_attributes > 2):
            return True
        x, y, classes = (self.rows.values(one, rows[:MAX_POINTS]) for one in (*columns, self.rows.target))
        is_mixed = len(rows) > MAX_ROWS_LISTED and np.ptp(classes) > 0
        return bool(is_mixed and len(np.unique(x + 1j * y)) < len(x) / 2)

    def _pair(self, node: int, column: int) -> tuple[int, int]:
        """Choose a plot's columns. They stay as they are at a node, and in a table of two attributes."""
        if self._schema.is_regression or len(self._numeric) == 1:
            return column, self.rows.target
        if len(self._numeric) == 2:
            return min(self._numeric), max(self._numeric)
        path = [above for above in self._tree.path(node) if not self._tree.is_leaf(above)]
        first, second = self._last_tested(path)
        x, y = (first, second) if column in (first, second) else (column, second if path[:-1] else first)
        # The root's columns keep their axes, or the plot would be mirrored from one step to the next.
        across, up = self._last_tested(path[:1])
        return (y, x) if x == up or y == across else (x, y)

    def _last_tested(self, path: Sequence[int]) -> tuple[int, int]:
        """Return the last two numeric attributes that these splits test, or else the most important."""
        tested = [tested_attribute(self._tree, node) for node in reversed(path)]
        first, second, *_ = dict.fromkeys(i for i in (*tested, *self._numeric[:2]) if i in self._numeric)
        return first, second

    def _scatter(
        self,
        node: int,
        rows: Integers,
        columns: tuple[int, int],
        cut: int | None = None,
        is_outlined: bool = True,
    ) -> Plot:
        cell, whole = self._cell(node), [self.rows.axis(column) for column in columns]
        x, y = (self._magnified(cell, rows, column, column == cut) for column in columns)
        window = [
            all_of.percent(end) for all_of, axis in zip(whole, (x, y), strict=True) for end in axis[1:3]
        ]
        drawn = np.intersect1d(rows, self.rows.sample, assume_unique=True)
        is_topped_up = len(drawn) < min(len(rows), _MIN_POINTS_AT_A_NODE)
        drawn = self.rows.sample_of(rows, _MIN_POINTS_AT_A_NODE) if is_topped_up else drawn
        asked = tuple(drawn.tolist()) if is_topped_up else ()
        attributes = (
            f'data-plots="{_spaced(columns)}" data-window="{" ".join(f"{end:.6g}" for end in window)}" '
            + (f'data-rows="{_spaced(asked)}"' if asked else f'data-of="{node}"')
        )
        needs = DataView("", self.rows, self._partition_around(node, columns), columns, rows=asked)
        plot = Plot(x, y, columns, "", attributes, self._remark(rows, len(drawn), columns), needs)
        outline = charts.rectangle(*self.box(node, plot), 'class="own-cell"')
        return plot._replace(shapes=outline) if is_outlined else plot

    def scatter(self, node: int, rows: Integers, column: int) -> Plot:
        """Plot a node's rows as points, however many they are, with no outline."""
        return self._scatter(node, rows, self._pair(node, column), is_outlined=False)

    def box(self, node: int, plot: Plot) -> tuple[float, float, float, float]:
        """Return the left, bottom, right and top of a node's cell on a plot."""
        if len(plot.columns) == 1:
            return 0, 0, 100, 100
        (left, right), (bottom, top) = (
            map(axis.percent, extent(self._cell(node), column, axis))
            for column, axis in zip(plot.columns, (plot.x, plot.y), strict=True)
        )
        return left, bottom, right, top

    def _magnified(self, cell: Cell, rows: Integers, column: int, is_cut: bool) -> Axis:
        axis = whole = self.rows.axis(column)
        spans = [extent(cell, column, whole)]
        if is_cut:
            values = self.rows.values(column, rows)
            spans.append((float(np.nanmin(values)), float(np.nanmax(values))))
        for low, high in spans:
            if high - low < self._smallest_share * (axis.high - axis.low):
                half = max(1.5 * (high - low), (whole.high - whole.low) / _MAX_MAGNIFICATION / 2)
                middle = low / 2 + high / 2
                ends = max(middle - half, whole.low), min(middle + half, whole.high)
                axis = axis_of(self.rows.attributes[column], *ends)
        return axis

    def _histogram(self, rows: Integers, column: int) -> Plot:
        known = rows[~np.isnan(self.rows.values(column, rows))]
        if not len(known):
            return self._scatter(0, rows, (column, self.rows.target))
        values, classes = (self.rows.values(one, known) for one in (column, self.rows.target))
        attribute, counts = self.rows.attributes[column], self._table.row_counts[known]
        x, y, bars = histogram(attribute, values, classes, counts, self.glyphs.styles)
        return Plot(x, y, (column,), bars, "", self._remark(rows, len(rows), (column,)), DataView())

    def _remark(self, rows: Integers, n_drawn: int, columns: Sequence[int]) -> str:
        n_missing = int(np.isnan(sum(self.rows.values(column, rows) for column in columns)).sum())
        remarks = [tr("A random sample of {n:,} rows is drawn.", n=n_drawn)] * (n_drawn < len(rows))
        if n_missing:
            remarks.append(
                tr(
                    "{n} row with a missing value is not drawn.",
                    "{n} rows with a missing value are not drawn.",
                    n=n_missing,
                )
            )
        return note(*remarks).html if remarks else ""

    def shades(self) -> str:
        axis, colours = self.rows.axis(self.rows.target), ",".join(one.colour for one in self.rows.styles)
        ticks = "".join(charts.label(text, axis.percent(value), 0, "below") for value, text in axis.ticks)
        ramp = f'<div style="background:linear-gradient(90deg,{colours})">{ticks}</div>'
        return f'<div class="shades"><span class="name">{escape(axis.title)}</span>{ramp}</div>'

    def colour_of(self, prediction: float) -> str:
        """Return the colour of a class, given by its code, or of a number."""
        return self.rows.styles[int(self.rows.style_numbers(np.array([prediction]))[0])].colour

    def _partition_around(self, node: int, columns: tuple[int, int]) -> str:
        """The nodes of a small tree share their partitions. In a large one, each has the part around it."""
        tree, path = self._tree, self._tree.path(node)[1:]
        if node and tree.n_nodes > (MAX_CELLS if len(self._schema.attributes) <= 2 else MAX_CELLS // 4):
            is_cut_here = not tree.is_leaf(node) and tested_attribute(tree, node) in columns
            through = frozenset((*path, *(tree.children(node) if is_cut_here else ())))
            return self._partition(columns, through, _CELLS_AROUND_A_NODE)
        off_the_axes = (one for one in path if tested_attribute(tree, tree.parent(one)) not in columns)
        return self._partition(columns, frozenset(off_the_axes), MAX_CELLS)

    def _draw_partition(self, columns: tuple[int, int], through: frozenset[int], max_cells: int) -> str:
        axes, predictions = (
            {column: self.rows.axis(column) for column in columns},
            self._tree.node_predictions,
        )
        has_steps = self._schema.is_regression and self.rows.target in columns
        colour = None if has_steps else lambda node: self.colour_of(float(predictions[node]))
        return partition(self._tree, axes, through, self._timeline, colour, max_cells)

    def _find_cell(self, node: int) -> Cell:
        cell: Cell = {}
        for child in self._tree.path(node)[1:]:
            cell = child_cell(self._tree, child, cell)
        return cell


def _spaced(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))
