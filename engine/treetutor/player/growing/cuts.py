"""A numeric candidate in the data pane: its cut across the plot, beside the gain of every other cut."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Attribute, Floats
from treetutor.explain.growing.terms import GAIN_TITLES
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.player.panes import charts
from treetutor.player.panes.charts import Place, axis_of
from treetutor.player.panes.data_pane import DataPane, Plot
from treetutor.player.panes.slots import Slots
from treetutor.player.story import DataView
from treetutor.text.markup import escape, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number

MAX_POSITIONS = 60
_CURVE_HEIGHT, _MAX_MARKED = 70, 30


class Positions(NamedTuple):
    """The splits that a candidate can be moved to, their gains before any penalty, and which is its own."""

    splits: list[Split]
    gains: list[float]
    best: int = 0
    n_left_out: int = 0


def positions_of(working: Working, candidate: Candidate) -> Positions:
    """List the cuts that the grower tried. Of many, take some that are evenly spread."""
    own, gain = working.split(candidate.index), candidate.gain + candidate.penalty
    if candidate.attribute.is_category or candidate.n_tried == 1:
        return Positions([own], [gain])
    thresholds, gains = working.cut_gains(candidate.index)
    kept = np.union1d(_spread(thresholds), np.flatnonzero(thresholds == candidate.threshold))
    best = int(np.searchsorted(thresholds[kept], candidate.threshold))
    found = Positions(working.splits_at(candidate.index, thresholds[kept]), gains[kept].tolist(), best)
    # As the grower scored it, to the last digit.
    found.splits[best], found.gains[best] = own, gain
    noise = working.examination.stats.tolerance
    return found._replace(gains=[g * (g > noise) for g in found.gains], n_left_out=len(gains) - len(kept))


def _spread(thresholds: Floats) -> Floats:
    """Pick by distance, for the pointer, and by rank, for where the rows are dense."""
    if len(thresholds) <= MAX_POSITIONS:
        return np.arange(len(thresholds))
    by_distance = np.searchsorted(thresholds, np.linspace(thresholds[0], thresholds[-1], MAX_POSITIONS // 2))
    return np.union1d(
        by_distance, np.linspace(0, len(thresholds) - 1, MAX_POSITIONS // 2 - 1).astype(np.int64)
    )


def cut_view(pane: DataPane, working: Working, index: int, positions: Positions, slots: Slots) -> DataView:
    plot, splits = pane.plot(working.node, working.rows, index, is_cut=True), positions.splits
    is_upright = plot.columns[0] == index
    axis = plot.x if is_upright else plot.y
    places = [axis.percent(one.conditions[0].threshold) for one in splits]
    at, condition = slots.place(places), slots.text(one.name for one in splits)

    def point(along: Place, across: Place) -> tuple[Place, Place]:
        return (along, across) if is_upright else (across, along)

    left, bottom, right, top = pane.box(working.node, plot)
    (low, near), (high, far) = point(left, bottom), point(right, top)
    shapes = charts.line([point(at, near), point(at, far)], "cut")
    for side, (start, end) in enumerate([(low, at), (at, high)]):
        totals = [one.branches[side] for one in splits]
        shapes += _side(pane, working, plot, totals, slots, (*point(start, near), *point(end, far)))
    drag = f'data-drags="{"x" if is_upright else "y"}"' * (len(splits) > 1)

    title = Attribute(str(GAIN_TITLES[working.tree.measure]) if is_upright else tr("Gain"), "number")
    scale = axis_of(title, 0.0, 1.3 * max(positions.gains) or 1.0, _CURVE_HEIGHT)
    points = [point(place, scale.percent(gain)) for place, gain in zip(places, positions.gains, strict=True)]
    here = point(at, slots.place(map(scale.percent, positions.gains)))
    curve = charts.line(points, "curve") + charts.line([point(at, 0), point(at, 100)], "cut")
    labels = "".join(charts.dot(*one, "small") for one in points if len(points) <= _MAX_MARKED)
    labels += charts.dot(*points[positions.best], "ring") + charts.dot(*here, "accent handle")
    labels += charts.label(slots.text(map(format_number, positions.gains)), *here, "above accent")
    slider = drag and (
        f'{drag} data-places="{" ".join(map(charts.written, places))}" role="slider" tabindex="0" '
        f'aria-label="{escape(tr("Threshold"))}" aria-valuetext="{condition.html}"'
    )
    shared = axis._replace(title="", ticks=())
    gains = charts.chart(
        *((shared, scale) if is_upright else (scale._replace(ticks=()), shared)),
        curve,
        labels,
        "gains",
        slider,
    )
    kind = "upright" if is_upright else "level"
    figure = f'<div class="cutting {kind}">{plot.html(shapes, "", drag)}{gains}</div>'
    return plot.view(pane.title(working.rows), _hint(positions), figure)


def _side(
    pane: DataPane,
    working: Working,
    plot: Plot,
    totals: list[Totals],
    slots: Slots,
    box: tuple[Place, Place, Place, Place],
) -> str:
    """Draw what one side of the cut would predict: its class as a colour, or its mean as a line."""
    if working.schema.is_regression:
        mean = slots.place(plot.y.percent(one.mean) for one in totals)
        return charts.line([(box[0], mean), (box[2], mean)], "mean")
    shares = np.array([one.counts for one in totals]) / np.array([[one.weight] for one in totals])
    colour = slots.text(pane.rows.styles[int(code)].colour for code in working.tree.decide(shares))
    return charts.rectangle(*box, f'class="side" fill="{colour.html}"')


def _hint(positions: Positions) -> str:
    if len(positions.splits) == 1:
        return ""
    n_shown = len(positions.splits)
    some = tr("{n} of {total} cuts are drawn.", n=n_shown, total=n_shown + positions.n_left_out)
    return note(tr("Drag the cut to try another."), some if positions.n_left_out else "").html
