"""An ensemble's data pane: rows of any size, over the regions or the step function that trees predict."""

from collections import defaultdict

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.drawing.palette import ClassStyle
from treetutor.drawing.plane import PlotArea, RegionPlot
from treetutor.explain.regions import Regions
from treetutor.player.panes import charts
from treetutor.player.panes.glyphs import marker_run
from treetutor.text.markup import Part, escape, heading, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count

_PIXELS, _PIXELS_IN_AN_EM = 300, 12.7


def marker_size(n_drawn: int) -> float:
    """Return the usual width of a marker, in pixels on a small screen."""
    return 15 if n_drawn <= 30 else 10 if n_drawn <= 120 else 7.5


class RowPlot:
    """A plot of some `rows` on the axes of `like`. With one axis, the other is the target."""

    def __init__(
        self,
        table: EncodedTable,
        like: Regions,
        rows: Integers,
        target_range: tuple[float, float] | None = None,
    ) -> None:
        self._plane = plane = RegionPlot(table, like, PlotArea(0, 0, _PIXELS, _PIXELS), target_range)
        self.x, self.y = (
            charts.axis_of(one, *ends) for one, ends in zip(plane.attributes, plane.ranges, strict=True)
        )
        x, y = plane.places(rows)
        is_placed = ~np.isnan(x + y)
        self.rows, self.size = rows[is_placed], marker_size(len(rows))
        self.across, self.up = 100 * x[is_placed] / _PIXELS, 100 - 100 * y[is_placed] / _PIXELS
        self.looks = plane.looks(self.rows)

    def regions(self, regions: Regions) -> str:
        flipped = f"matrix({100 / _PIXELS:.5f} 0 0 {-100 / _PIXELS:.5f} 0 100)"
        return f'<g class="regions" transform="{flipped}">{self._plane.regions(regions)}</g>'

    def points(
        self, sizes: Floats | None = None, ringed: Flags | None = None, faint: Flags | None = None
    ) -> str:
        """Draw the rows. `sizes` follow `self.rows`, and the flags are for the whole table."""
        widths = np.broadcast_to(self.size if sizes is None else sizes, len(self.rows))
        by_colour: dict[str, str] = defaultdict(str)
        for row, x, y, width, (shape, colour) in zip(
            self.rows, self.across, self.up, widths, self.looks, strict=True
        ):
            place = f"--x:{x:.1f};--y:{y:.1f}" + f";--pitch:{width / _PIXELS_IN_AN_EM:.2f}em" * (
                sizes is not None
            )
            kind = shape + " faint" * (faint is not None and bool(faint[row]))
            by_colour[colour] += f'<i class="{kind}" data-row="{row}" style="{place}"></i>'
            if ringed is not None and ringed[row]:
                by_colour[colour] += f'<i class="ring" style="{place}"></i>'
        groups = "".join(f'<div style="--c:{colour}">{marks}</div>' for colour, marks in by_colour.items())
        return f'<div class="marks" style="--pitch:{self.size / _PIXELS_IN_AN_EM:.2f}em">{groups}</div>'

    def figure(self, title: Part, shapes: str, points: str) -> str:
        return heading(title).html + charts.chart(self.x, self.y, shapes, points, "plot")

    def thumbnail(self, title: str, regions: Regions) -> str:
        picture = f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{self.regions(regions)}</svg>'
        return f'<div>{escape(title)}<div class="area">{picture}</div></div>'

    def remarks(self, *more: Part, holds_others: bool = False) -> str:
        """Give the key to a numeric target's colours, and say what the plot leaves out."""
        n_rows = int(np.count_nonzero(self._plane.table.weights))
        drawn = tr("The picture shows {n} of the {total} training rows.", n=len(self.rows), total=n_rows)
        held = tr("The shading fixes other attributes at typical values.")
        said = note(*more, drawn * (len(self.rows) < n_rows), held * holds_others)
        return self._colour_key() + (said.html if said.text else "")

    def _colour_key(self) -> str:
        table = self._plane.table
        if table.schema.classes or len(self._plane.axes) == 1:
            return ""
        targets = table.targets[table.weights > 0]
        values = np.unique(np.linspace(targets.min(), targets.max(), 3))
        entries = "".join(
            f"<span>{marker_run(ClassStyle(0, '', colour, 'circle'))} {format_count(value)}</span>"
            for value, colour in zip(values.tolist(), self._plane.colours(values), strict=True)
        )
        return f'<p class="series"><span class="name">{escape(table.schema.target)}</span>{entries}</p>'
