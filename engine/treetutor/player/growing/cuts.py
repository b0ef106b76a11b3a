"""A numeric candidate in the data pane: its cut across the plot, beside the gain of every other cut."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.player.panes import charts
from treetutor.player.panes.charts import Axis, Place
from treetutor.player.panes.data_pane import DataPane, Plot
from treetutor.player.panes.slots import Slots
from treetutor.player.story import DataView
from treetutor.text.markup import RichText, escape, joined, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number

MAX_POSITIONS = 60
_HEADROOM, _MAX_MARKED = 1.35, 30


class Positions(NamedTuple):
    """The splits that a candidate can be moved to, their gains before any penalty, and which is its own."""

    splits: list[Split]
    gains: list[float]
    best: int = 0
    n_left_out: int = 0

    def answer(self, branch: int, slots: Slots) -> RichText:
        """Return a numeric branch's label, such as "≤ 2.5", to follow the cut."""
        threshold = slots.text(one.conditions[0].written for one in self.splits)
        return joined([self.splits[0].conditions[branch].operator, threshold], " ")

    def condition(self, slots: Slots) -> RichText:
        return joined([self.splits[0].attribute.name, self.answer(0, slots)], " ")


class _Along(NamedTuple):
    """The axis of a plot along which a cut moves."""

    axis: Axis
    is_x: bool

    @classmethod
    def of(cls, plot: Plot, index: int) -> "_Along":
        return cls(plot.x, True) if plot.columns[0] == index else cls(plot.y, False)

    def point(self, along: Place, across: Place) -> tuple[Place, Place]:
        return (along, across) if self.is_x else (across, along)

    def places(self, positions: Positions) -> list[float]:
        return [self.axis.percent(one.conditions[0].threshold) for one in positions.splits]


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


def _spread(thresholds: Floats) -> Integers:
    """Pick by distance, for the pointer, and by rank, for where the rows are dense."""
    if len(thresholds) <= MAX_POSITIONS:
        return np.arange(len(thresholds))
    by_distance = np.searchsorted(thresholds, np.linspace(thresholds[0], thresholds[-1], MAX_POSITIONS // 2))
    return np.union1d(
        by_distance, np.linspace(0, len(thresholds) - 1, MAX_POSITIONS // 2 - 1).astype(np.int64)
    )


def cut_view(pane: DataPane, working: Working, index: int, positions: Positions, slots: Slots) -> DataView:
    """Draw the cut with what each side would predict, and the gain curve along the same axis."""
    plot = pane.plot(working.node, working.rows, index, is_cut=True)
    along = _Along.of(plot, index)
    at = slots.place(along.places(positions), decimals=1)
    left, bottom, right, top = pane.box(working.node, plot)
    (low, near), (high, far) = along.point(left, bottom), along.point(right, top)
    cut, sides = charts.line([along.point(at, near), along.point(at, far)], "cut"), ""
    for side, (start, end) in enumerate([(low, at), (at, high)]):
        totals, box = [one.branches[side] for one in positions.splits], along.point(start, near)
        sides += _side(pane, working, plot, totals, slots, (*box, *along.point(end, far)))
    drags = f'data-drags="{"x" if along.is_x else "y"}"' if positions.splits[1:] else ""
    both = plot._replace(shapes=sides + plot.shapes).html(cut, "", drags) + _gain_curve(
        along, positions, slots, drags
    )
    figure = f'<div class="cutting {"upright" if along.is_x else "level"}">{both}</div>'
    return plot.view(pane.title(working.rows, working.fractions), _hint(positions), figure)


def _gain_curve(along: _Along, positions: Positions, slots: Slots, drags: str) -> str:
    highest = max(positions.gains) if max(positions.gains) > 0 else 1.0
    tick = float(f"{highest:.1g}")  # Rounding adds a third at most, which the headroom holds.
    scale = Axis(tr("Gain"), 0, _HEADROOM * highest, [(0, "0"), (tick, format_short(tick))])
    places, heights = along.places(positions), [scale.percent(gain) for gain in positions.gains]
    points, at = list(map(along.point, places, heights)), slots.place(places, decimals=1)
    here = along.point(at, slots.place(heights))
    shapes = charts.line(points, "curve") + charts.line([along.point(at, 0), here], "cut")
    labels = "".join(charts.dot(*one, "small") for one in points if len(points) <= _MAX_MARKED)
    labels += charts.dot(*points[positions.best], "ring") + charts.dot(*here, "accent handle")
    labels += charts.label(slots.text(map(format_number, positions.gains)), *here, "above accent")
    slider = drags and (
        f'{drags} role="slider" tabindex="0" data-places="{" ".join(map(charts.written, places))}" '
        f'aria-label="{escape(tr("Threshold"))}" aria-valuetext="{positions.condition(slots).html}"'
    )
    shared = along.axis._replace(title="", ticks=())
    x, y = (shared, scale) if along.is_x else (scale, shared)
    return charts.chart(x, y, shapes, labels, "gains", slider)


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
        mean = slots.place((plot.y.percent(one.mean) for one in totals), decimals=1)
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
