"""Rows along one attribute, each with an arrow from what is predicted to what is true."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.drawing.palette import ACCENT, NEUTRAL, NUMBER_COLOUR, class_styles
from treetutor.drawing.plane import PlotArea, RegionPlot, rows_to_draw
from treetutor.drawing.shapes import INK, markers
from treetutor.explain.regions import RegionGrid
from treetutor.player.ensembles.boosting import radius

_MOST_ARROWS = 60


def arrow_rows(table: EncodedTable) -> Integers:
    """Choose the rows to draw. Arrows crowd a chart sooner than points do."""
    rows = rows_to_draw(table)
    return np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_ARROWS])


class ArrowChart:
    """A chart with room for `truths` and all `levels`, which have an entry for every row of the table."""

    def __init__(
        self,
        table: EncodedTable,
        grid: RegionGrid,
        area: PlotArea,
        rows: Integers,
        name: str,
        truths: Floats,
        levels: Sequence[Floats],
    ) -> None:
        self.grid, self.rows, self._table = grid, rows, table
        shown = np.array([heights[rows] for heights in (truths, *levels)])
        upright = replace(table, schema=Schema(table.schema.attributes, name), targets=truths)
        flat = grid.regions(np.zeros((grid.values.shape[1], 1)))
        self.plane = RegionPlot(upright, flat, area, (float(shown.min()), float(shown.max())))
        x, y = self.plane.places(rows)
        placed = ~np.isnan(x)
        self._placed, self._x, self._y = rows[placed], x[placed], y[placed]
        self._size = 0.65 * radius(len(rows))

    def points(self) -> str:
        styles, codes = class_styles(self._table.schema), self._table.targets[self._placed]
        places = np.column_stack([self._x, self._y])
        if not styles:
            return markers("circle", NUMBER_COLOUR, places, self._size)
        return "".join(
            markers(one.shape, one.colour, places[codes == one.code], self._size) for one in styles
        )

    def step_line(self, by_cell: Floats) -> str:
        return self.plane.regions(self.grid.regions(by_cell[:, None]))

    def dashes(self, heights: Floats) -> str:
        """Draw a dash for each row, for a level that depends on other attributes and so is not a line."""
        levels = self.plane.y(heights[self._placed])
        path = "".join(f"M{x - 5:.1f} {y:.1f}h10" for x, y in zip(self._x, levels, strict=True))
        return f'<path stroke="{ACCENT}" stroke-width="3" d="{path}"/>'

    def zero_line(self) -> str:
        area, y = self.plane.area, float(self.plane.y(np.zeros(())))
        return f'<path stroke="{NEUTRAL}" d="M{area.left:g} {y:.1f}h{area.width:g}"/>'

    def arrows(self, starts: Floats, counted: Flags | None = None) -> str:
        """Draw arrows to the truths. Rows not `counted` are faint; without it, arrows stop at the points."""
        is_few, paths = len(self.rows) <= 30, {True: "", False: ""}
        tails, inset = self.plane.y(starts[self._placed]), self._size if counted is None else 0
        heads = self._y + (tails - self._y).clip(-inset, inset)
        for row, x, start, end in zip(self._placed, self._x, tails, heads, strict=True):
            head = np.sign(start - end) * min(7 if is_few else 4, abs(start - end))
            tip = f"m{-head / 2:.1f} {head:.1f}l{head / 2:.1f} {-head:.1f}l{head / 2:.1f} {head:.1f}"
            paths[counted is None or bool(counted[row])] += f"M{x:.1f} {start:.1f}V{end:.1f}{tip}"
        width, strong = (1.8, 0.9) if is_few else (1, 0.6)
        return "".join(
            f'<path class="mark" fill="none" stroke="{INK}" stroke-width="{width}" '
            f'opacity="{strong if counts else 0.2}" d="{path}"/>'
            for counts, path in paths.items()
            if path
        )
