"""A histogram of a numeric attribute, with the classes stacked in each bar."""

from collections.abc import Sequence

import numpy as np

from treetutor.data.schema import Attribute, Floats
from treetutor.drawing.palette import ClassStyle
from treetutor.player.panes.charts import Axis, axis_of, padded
from treetutor.text.messages import tr

_MAX_BINS, _BAR_SHARE = 32, 0.9


def histogram(
    attribute: Attribute, values: Floats, classes: Floats, counts: Floats, styles: Sequence[ClassStyle]
) -> tuple[Axis, Axis, str]:
    """Return the two axes and the bars, for values of which none is missing."""
    edges = _bin_edges(values)
    bins = np.searchsorted(edges[1:-1], values, "right")
    x = axis_of(attribute, *padded(float(edges[0]), float(edges[-1]), 0.02))
    y = axis_of(Attribute(tr("Rows"), "number"), 0.0, max(1.1 * float(np.bincount(bins, counts).max()), 3.5))
    lefts, width = x.percent(edges[:-1]), x.percent(float(edges[1])) - x.percent(float(edges[0]))
    floor, bars = np.zeros(len(lefts)), []
    for style in styles:
        top = floor + y.percent(np.bincount(bins, counts * (classes == style.code), len(lefts)).astype(float))
        outlines = "".join(
            f"M{lefts[bar] + (1 - _BAR_SHARE) / 2 * width:.1f} {floor[bar]:.1f}h{_BAR_SHARE * width:.1f}"
            f"V{top[bar]:.1f}h{-_BAR_SHARE * width:.1f}z"
            for bar in np.flatnonzero(top > floor)
        )
        bars.append(outlines and f'<path fill="{style.colour}" d="{outlines}"/>')
        floor = top
    return x, y, "".join(bars)


def _bin_edges(values: Floats) -> Floats:
    """Where values lie on a grid, as whole numbers do, every bin holds equally many of its points."""
    distinct = np.unique(values)
    if len(distinct) == 1:
        return np.array(padded(float(distinct[0]), float(distinct[0])))
    span = distinct[-1] - distinct[0]
    grid = max(np.diff(distinct).min(), span * 1e-6)
    n_points = round(span / grid) + 1
    per_bin = -(-n_points // _MAX_BINS)
    return np.asarray(distinct[0] + grid * (per_bin * np.arange(-(-n_points // per_bin) + 1) - 0.5))
