"""Decision regions and rows drawn as SVG, for the player and for thumbnails."""

import base64
import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.drawing.palette import ACCENT, COLOURS, NEUTRAL, NUMBER_COLOUR, class_styles
from treetutor.drawing.shapes import box, markers, text, width_in_ems
from treetutor.drawing.ticks import axis_ticks
from treetutor.explain.regions import Regions
from treetutor.text.shortening import shorten

MOST_ROWS_DRAWN = 300
_WEAKEST, _STRONGEST = 0.1, 0.42
_JITTER = 0.28
_TEXT = 15
RAMP = (COLOURS[0], NEUTRAL, COLOURS[5])


@dataclass(frozen=True)
class PlotArea:
    left: float
    top: float
    width: float
    height: float


def centred_text(
    content: str, x: float, y: float, size: float, room: float, among: Iterable[str] = (), **style: bool
) -> str:
    """Draw a centred line of text, shortened to `room` but kept distinct from the names `among`."""
    line = shorten(content, among, room / size, width_in_ems)
    return f'<g text-anchor="middle">{text(line, x, y, size, **style)}</g>'


def rows_to_draw(table: EncodedTable, most: int = MOST_ROWS_DRAWN) -> Integers:
    """Return the rows that have weight or, if they are many, a fixed sample of them."""
    rows = np.flatnonzero(table.weights)
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


class RegionPlot:
    """A plot of one or two attributes. With one, the vertical axis is the target.

    `like` gives the axes and their extent. A numeric target's range is the training rows', unless given.
    """

    def __init__(
        self,
        table: EncodedTable,
        like: Regions,
        area: PlotArea,
        target_range: tuple[float, float] | None = None,
    ) -> None:
        self.table, self.area, self.axes = table, area, like.axes
        schema, targets = table.schema, table.targets[table.weights > 0]
        low, high = target_range or (float(targets.min()), float(targets.max()))
        margin = 0.06 * ((high - low) or abs(low) or 1)
        self.target_range = (low - margin, high + margin)
        self.attributes = [schema.attributes[index] for index in like.axes]
        self.ranges = [(float(edges[0]), float(edges[-1])) for edges in like.edges]
        if len(like.axes) == 1 and schema.is_regression:
            self.attributes.append(Attribute(schema.target, "number"))
            self.ranges.append(self.target_range)
        elif len(like.axes) == 1:
            self.attributes.append(Attribute(schema.target, "category", schema.classes))
            self.ranges.append((-0.5, len(schema.classes) - 0.5))

    def x(self, values: Floats) -> Floats:
        low, high = self.ranges[0]
        return self.area.left + self.area.width * (values - low) / (high - low)

    def y(self, values: Floats) -> Floats:
        low, high = self.ranges[1]
        return self.area.top + self.area.height * (high - values) / (high - low)

    def places(self, rows: Integers) -> tuple[Floats, Floats]:
        """Return the rows' x and y, or NaN for a missing value. Categories get a repeatable jitter."""
        columns = [*(self.table.values[index][rows] for index in self.axes), self.table.targets[rows]][:2]
        for axis, stride in enumerate((0.7548776662, 0.5698402910)):
            if self.attributes[axis].is_category and axis < len(self.axes):
                columns[axis] = columns[axis] + _JITTER * (2 * (rows * stride % 1) - 1)
        return self.x(columns[0]), self.y(columns[1])

    def regions(self, regions: Regions) -> str:
        """Draw the regions as shading or, for one attribute and a numeric target, as a step function."""
        area = self.area
        if len(self.axes) == 1 and self.table.schema.is_regression:
            edges, levels = self.x(regions.edges[0]), self.y(regions.outputs[0, :, 0]).round(1)
            levels = levels.clip(area.top, area.top + area.height)
            changes = np.flatnonzero(np.diff(levels)) + 1
            steps = "".join(f"H{edges[cell]:.1f}V{levels[cell]:.1f}" for cell in changes)
            path = f"M{edges[0]:.1f} {levels[0]:.1f}{steps}H{edges[-1]:.1f}"
            return f'<path d="{path}" fill="none" stroke="{ACCENT}" stroke-width="2.5"/>'
        across = _cells_at_pixels(regions.edges[0], area.width)
        has_two = len(self.axes) == 2
        up = _cells_at_pixels(regions.edges[1], area.height)[::-1] if has_two else np.zeros(1, int)
        return _image(*self._shades(regions), up, across, area)

    def looks(self, rows: Integers) -> list[tuple[str, str]]:
        """Return each row's shape and colour: its class's, or a shade for its numeric target."""
        targets = self.table.targets[rows]
        if styles := sorted(class_styles(self.table.schema)):
            return [(styles[int(target)].shape, styles[int(target)].colour) for target in targets]
        colours = [NUMBER_COLOUR] * len(rows) if len(self.axes) == 1 else self.colours(targets)
        return [("circle", colour) for colour in colours]

    def points(self, rows: Integers, radius: float, opacity: float = 1.0) -> str:
        (x, y), styles = self.places(rows), self.looks(rows)
        groups: dict[tuple[str, str], list[tuple[float, float]]] = {}
        for index in np.flatnonzero(~np.isnan(x + y)):
            groups.setdefault(styles[index], []).append((x[index], y[index]))
        drawn = "".join(markers(shape, colour, at, radius) for (shape, colour), at in groups.items())
        return f'<g class="mark" stroke-width="0.5" opacity="{opacity:g}">{drawn}</g>'

    def colours(self, numbers: Floats) -> list[str]:
        ramp = colour_ramp(17)
        return [f"#{bytes(ramp[level]).hex()}" for level in self._levels(numbers, len(ramp))]

    def border(self) -> str:
        area = self.area
        return box(area.left, area.top, area.width, area.height, f'fill="none" stroke="{NEUTRAL}"')

    def frame(self) -> str:
        """Draw the border, axis titles and ticks. They take 40 units below the area and 42 to its left."""
        area, parts = self.area, [self.border()]
        below, middle = area.top + area.height, area.top + area.height / 2
        names = [*self.table.schema.names, self.table.schema.target]
        for place, label in self._ticks(0, area.width):
            parts.append(centred_text(label, float(self.x(place)), below + 17, _TEXT - 1, np.inf, faint=True))
        centre = area.left + area.width / 2
        parts.append(centred_text(self.attributes[0].name, centre, below + 35, _TEXT, area.width, names))
        turned = [centred_text(self.attributes[1].name, -middle, area.left - 26, _TEXT, area.height, names)]
        for place, label in self._ticks(1, area.height):
            along = -float(self.y(place))
            turned.append(centred_text(label, along, area.left - 7, _TEXT - 1, np.inf, faint=True))
        parts.append(f'<g transform="rotate(-90)">{"".join(turned)}</g>')
        return "".join(parts)

    def _ticks(self, axis: int, length: float) -> list[tuple[Floats, str]]:
        ticks = axis_ticks(self.attributes[axis], *self.ranges[axis], length, _TEXT)
        return [(np.asarray(value, float), label) for value, label in ticks]

    def _levels(self, numbers: Floats, n_levels: int) -> Integers:
        low, high = self.target_range
        return np.asarray(((numbers - low) / (high - low) * n_levels).clip(0, n_levels - 1), np.int64)

    def _shades(self, regions: Regions) -> tuple[Integers, Integers]:
        """Return each cell's palette index, and the palette. A higher probability is a stronger colour."""
        schema = self.table.schema
        if regions.outputs.shape[-1] != len(schema.classes):
            return self._levels(regions.outputs[..., 0], 64), np.column_stack(
                [colour_ramp(64), np.full(64, 130)]
            )
        n_levels = 256 // len(COLOURS)
        hues = np.array([COLOURS.index(one.colour) for one in sorted(class_styles(schema))])
        opacities = 255 * np.linspace(_WEAKEST, _STRONGEST, n_levels)
        palette = [[*bytes.fromhex(colour[1:]), opacity] for colour in COLOURS for opacity in opacities]
        levels = (regions.confidence * (n_levels - 1)).round().astype(int)
        return hues[regions.predictions.astype(int)] * n_levels + levels, np.array(palette, np.int64)


def colour_ramp(n_levels: int) -> Integers:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    along = np.linspace(0, len(stops) - 1, n_levels)
    return np.column_stack([np.interp(along, range(len(stops)), part) for part in stops.T]).astype(np.uint8)


def _cells_at_pixels(edges: Floats, length: float) -> Integers:
    count = round(length)
    centres = edges[0] + (edges[-1] - edges[0]) * (np.arange(count) + 0.5) / count
    return np.asarray(np.searchsorted(edges, centres) - 1).clip(0, len(edges) - 2)


def _image(shades: Integers, palette: Integers, up: Integers, across: Integers, area: PlotArea) -> str:
    """Draw the cells as an embedded PNG, which is far smaller than thousands of rectangles."""
    used, cells = np.unique(shades, return_inverse=True)
    image = Image.fromarray(cells.reshape(shades.shape).astype(np.uint8)[np.ix_(up, across)])
    image.putpalette(palette[used].astype(np.uint8).tobytes(), "RGBA")
    image.save(file := io.BytesIO(), "PNG")
    return (
        f'<image x="{area.left:g}" y="{area.top:g}" width="{area.width:g}" height="{area.height:g}" '
        'preserveAspectRatio="none" style="image-rendering:pixelated" '
        f'href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'
    )
