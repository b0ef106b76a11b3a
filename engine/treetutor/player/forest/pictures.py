"""The Forest page's drawings: a tile for each row of a sample, and trees beside what they say together."""

import math

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.drawing.palette import ACCENT, NEUTRAL, class_styles
from treetutor.drawing.plane import PlotArea, RegionPlot, rows_to_draw, title_above
from treetutor.drawing.shapes import box, markers, text
from treetutor.ensembles.bootstrap import Bootstrap
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.regions import Regions
from treetutor.player.ensembles.rounds import NARROW, WIDE, Canvas
from treetutor.text.markup import escape
from treetutor.text.numbers import counted, format_count

_MOST_TILES = {WIDE: 160, NARROW: 90}
_LARGEST_TILE = 110
_MOST_COPIES_DRAWN = 4
_MOST_THUMBNAILS = 3
_TITLE, _TOP = 17, 28


class SampleTiles:
    """The first training rows, each with its number, and a marker for every time that it has been drawn."""

    def __init__(self, training: EncodedTable, wanted: list[int], canvas: Canvas) -> None:
        """Lay out the tiles. A table too long to show whole still has one for each `wanted` row."""
        rows = np.flatnonzero(training.weights)
        others = rows[~np.isin(rows, wanted)][: _MOST_TILES[canvas] - len(set(wanted))]
        self.rows: list[int] = sorted({*wanted, *others.tolist()})
        which = "The" if len(self.rows) == len(rows) else f"{len(self.rows)} of the"
        self._title = (
            f"{which} {counted(len(rows), 'training row')}, with a marker for each time one is drawn"
        )
        self._targets = training.targets
        self._looks = {one.code: (one.shape, one.colour) for one in class_styles(training.schema)}
        self._title_lines = 2 if canvas == NARROW else 1
        top = _TOP + (self._title_lines - 1) * _TITLE
        self._area = area = PlotArea(0, top, canvas.width, canvas.height - top)
        columns = math.ceil(math.sqrt(len(self.rows) * canvas.width / canvas.height))
        lines = math.ceil(len(self.rows) / columns)
        self._width, self._height = (
            min(area.width / columns, _LARGEST_TILE),
            min(area.height / lines, _LARGEST_TILE),
        )
        left = (area.width - columns * self._width) / 2
        self._centres = {
            row: (
                left + (place % columns + 0.5) * self._width,
                top + (place // columns + 0.5) * self._height,
            )
            for place, row in enumerate(self.rows)
        }

    def blank(self) -> str:
        size = min(24, 0.36 * self._height, 1.5 * self._width / len(str(self.rows[-1] + 1)))
        numbers = "".join(
            text(str(row + 1), x, y - 0.08 * self._height, round(size))
            for row, (x, y) in self._centres.items()
        )
        outlines = (
            f'<path fill="none" stroke="{NEUTRAL}" stroke-opacity="0.6" d="{self._outlines(self.rows)}"/>'
        )
        title = title_above(
            self._title, self._area, _TITLE, 1.1 * self._area.width, self._title_lines, faint=True
        )
        return f'{title}{outlines}<g text-anchor="middle">{numbers}</g>'

    def drawn(self, sample: Bootstrap) -> str:
        """Mark the rows of a sample. Tiles of rows that are out of bag stay empty."""
        radius, parts = min(self._width / 9, self._height / 7), []
        by_look: dict[tuple[str, str], list[int]] = {}
        for row in (row for row in self.rows if sample.counts[row]):
            look = self._looks[int(self._targets[row])] if self._looks else ("circle", ACCENT)
            by_look.setdefault(look, []).append(row)
        for (shape, colour), rows in by_look.items():
            parts.append(f'<path fill="{colour}" fill-opacity="0.2" d="{self._outlines(rows)}"/>')
            places = []
            for row in rows:
                (x, y), count = self._centres[row], int(sample.counts[row])
                y += 0.2 * self._height
                if count > _MOST_COPIES_DRAWN:
                    parts.append(
                        text(f"×{count}", x - 1.2 * radius, y + radius, round(2.8 * radius), bold=True)
                    )
                    places.append((x - 2.5 * radius, y))
                else:
                    places += [(x + 2.05 * radius * (copy - (count - 1) / 2), y) for copy in range(count)]
            parts.append(markers(shape, colour, places, 0.95 * radius))
        return "".join(parts)

    def ring(self, row: int) -> str:
        (x, y), look = self._centres[row], f'fill="none" stroke="{ACCENT}" stroke-width="4" rx="4"'
        return box(x - self._width / 2, y - self._height / 2, self._width, self._height, look)

    def _outlines(self, rows: list[int]) -> str:
        width, height = round(self._width - 3), round(self._height - 3)
        corners = (self._centres[row] for row in rows)
        return "".join(
            f"M{x - width / 2:.0f} {y - height / 2:.0f}h{width}v{height}h{-width}z" for x, y in corners
        )


def colour_key(regions: EnsembleRegions, shown: Regions) -> str:
    """An HTML legend for a numeric target over two attributes: the colours of its ends and its middle."""
    training = regions.ensemble.training
    if training.schema.classes or len(regions.axes) == 1:
        return ""
    targets = training.targets[training.weights > 0]
    values = np.unique(np.linspace(targets.min(), targets.max(), 3))
    colours = RegionPlot(training, shown, PlotArea(0, 0, *WIDE)).colours(values)
    entries = (
        f'<span><svg viewBox="0 0 14 14" aria-hidden="true">{markers("circle", colour, [(7, 7)], 6.5)}</svg>'
        f"{format_count(value)}</span>"
        for value, colour in zip(values.tolist(), colours, strict=True)
    )
    return f"<span>{escape(training.schema.target)}</span>{''.join(entries)}"


def tree_beside_forest(regions: EnsembleRegions, of_one_tree: Regions, canvas: Canvas) -> str:
    forest, width = regions.ensemble, (canvas.width - 56) / 2
    pairs = [
        ("One ordinary tree", of_one_tree),
        (f"{counted(forest.n_rounds, 'tree')} together", regions.after(forest.n_rounds)),
    ]
    areas = [PlotArea(44 + place * (width + 12), _TOP, width, canvas.height - 70) for place in range(2)]
    return "".join(
        _with_rows(regions, shown, title, area, up=area is areas[0])
        for area, (title, shown) in zip(areas, pairs, strict=True)
    )


def trees_together(regions: EnsembleRegions, n_trees: int, canvas: Canvas) -> str:
    """The latest trees, each alone, beside all so far. On a phone they are above it."""
    width, height = canvas
    if canvas == NARROW:
        pitch = (width - 34) / _MOST_THUMBNAILS
        small = [PlotArea(44 + place * pitch, _TOP, pitch - 11, 70) for place in range(_MOST_THUMBNAILS)]
        large = PlotArea(44, 130, width - 45, height - 172)
    else:
        pitch = height / _MOST_THUMBNAILS
        small = [PlotArea(1, _TOP + place * pitch, 130, pitch - 36) for place in range(_MOST_THUMBNAILS)]
        large = PlotArea(184, _TOP, width - 185, height - 70)
    parts = []
    for area, number in zip(small, range(max(n_trees - _MOST_THUMBNAILS, 0), n_trees), strict=False):
        own = regions.of_member(number)
        plane = RegionPlot(regions.ensemble.training, own, area)
        title = title_above(
            f"Tree {format_count(number + 1)}", area, _TITLE, area.width, bold=number == n_trees - 1
        )
        parts += [title, plane.regions(own), plane.border()]
    title = f"Trees 1 to {n_trees} together" if n_trees > 1 else "The forest so far"
    return "".join(parts) + _with_rows(regions, regions.after(n_trees), title, large)


def _with_rows(regions: EnsembleRegions, shown: Regions, title: str, area: PlotArea, up: bool = True) -> str:
    training = regions.ensemble.training
    plane, rows = RegionPlot(training, shown, area), rows_to_draw(training)
    return (
        title_above(title, area, _TITLE, area.width, bold=True)
        + plane.regions(shown)
        + plane.points(rows, 7 if len(rows) <= 40 else 3.5)
        + plane.frame(up=up)
    )
