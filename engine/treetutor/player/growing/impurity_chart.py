"""A node's impurity, and a candidate's branches, as a chart on which the gain is a distance."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from treetutor.data.schema import Attribute, Floats
from treetutor.explain.growing.captions import brief_answer
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.explain.short_names import short_class
from treetutor.explain.working import Totals, Working
from treetutor.player.growing.cuts import Positions
from treetutor.player.panes.charts import Axis, axis_of, chart, dot, label, line, rectangle
from treetutor.player.panes.slots import Slots
from treetutor.splitting.criteria import Criterion, impurity
from treetutor.text.markup import Part, joined
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor.text.shortening import shorten

_MAX_BRANCHES_DRAWN, _MAX_BRANCHES_NAMED, _ROOM_FOR_A_NAME = 12, 4, 12
_HEADROOM, _HEIGHT = 1.3, 110
# In percent of the chart: the width that a name takes, and the height of a line of text.
_NAME_WIDTH, _LINE_HEIGHT = 24, 20
_END = 12
_SHARE_TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


def node_on_curve(working: Working) -> str:
    """Mark the node on the impurity curve. There is none unless it has exactly two classes."""
    totals = working.totals
    if (code := _first_of_two_classes(working, totals)) is None:
        return ""
    x, y = _curve_axes(working, code)
    at = _share(totals, code), y.percent(totals.impurity)
    shapes = _curve(working.replay.choices.criterion) + line([(at[0], 0), at, (0, at[1])], "guide")
    labels = dot(*at, "accent") + label(format_number(totals.impurity), *at, "above accent")
    return chart(x, y, shapes, labels, "impurity on-curve")


def branches_chart(working: Working, positions: Positions, slots: Slots) -> str:
    """Draw a candidate's branches at each of its positions: on the curve, or else as bars."""
    split = positions.splits[positions.best]
    branches = [place for place, branch in enumerate(split.branches) if branch.weight > 0]
    if len(branches) > _MAX_BRANCHES_DRAWN or not split.known.impurity:
        return ""
    totals = [[one.branches[branch] for one in positions.splits] for branch in branches]
    names: list[Part] = []
    if not split.attribute.is_category:
        names += [positions.answer(branch, slots) for branch in branches]
    elif len(branches) <= _MAX_BRANCHES_NAMED:
        answers = [brief_answer(split.conditions[branch]) for branch in branches]
        names += [shorten(answer, answers, _ROOM_FOR_A_NAME) for answer in answers]
    after = np.array([one.weighted_impurity for one in positions.splits])
    code = _first_of_two_classes(working, split.known)
    if code is None:
        return _as_bars(working, split.known, totals, after, names, slots)
    x, y = _curve_axes(working, code)
    shares = np.array([[_share(one, code) for one in branch] for branch in totals])
    heights = y.percent(np.array([[one.impurity for one in branch] for branch in totals]))
    points = [(slots.place(across), slots.place(up)) for across, up in zip(shares, heights, strict=True)]
    middle, low = _share(split.known, code), y.percent(after)
    shapes = _curve(working.replay.choices.criterion) + line([*points, *points[: len(points) > 2]], "guide")
    shapes += line([(middle, y.percent(split.known.impurity)), (middle, slots.place(low))], "gain")
    labels = "".join(dot(*point) for point in points) + _names_on_curve(names, shares, heights, slots)
    # Under a short gain, and beside a long one.
    is_low, high = low < 1.5 * _LINE_HEIGHT, y.percent(split.known.impurity)
    height = np.where(is_low, np.maximum((low + high) / 2 - 8, _LINE_HEIGHT), low - _LINE_HEIGHT)
    shift = np.where(is_low, 120 if middle > 50 else -20, 50)
    # At an end of the curve there is no room beside the gain, so its name lies on the axis.
    across = min(max(middle, _END), 100 - _END)
    height = np.where(is_low & (across != middle), 1, height)
    labels += label(tr("gain"), across, slots.place(height), "accent", slots.place(shift))
    return chart(x, y, shapes, labels, "impurity on-curve")


def _names_on_curve(names: Sequence[Part], shares: Floats, heights: Floats, slots: Slots) -> str:
    """Name each point on its side away from the others. Branches at one point share a label."""
    # Near its ends the curve is too steep to write beside, so the outermost names go under the axis.
    outermost = (
        (shares == shares.min(axis=0)) & (shares < _END),
        (shares == shares.max(axis=0)) & (shares > 100 - _END),
    )
    labels, under = [], np.logical_or(*outermost)
    for place, own in enumerate(shares[: len(names)]):
        ahead = shares - own
        together = np.flatnonzero((ahead == 0).all(axis=1)).tolist()
        is_near, is_under = (abs(ahead) < _NAME_WIDTH) & ~under, under[place]
        left, right = ((is_near & (side * ahead > 0)).any(axis=0) for side in (-1, 1))
        # The curve falls away from its middle, so a name goes outwards, as far as the margins let it.
        outwards = np.interp(own, [0, 15, 40, 60, 85, 100], [60, 100, 100, 0, 0, 40])
        shift = np.select([right & (own > 15), left & (own < 85)], [100, 0], outwards)
        if place == together[0] and not (left & right).any():
            name = joined([names[other] for other in together], ", ")
            kind = slots.text(np.where(is_under, "under-axis", "above").tolist()).html
            shift = np.where(is_under, np.interp(own, [0, _END, 100 - _END, 100], [60, 90, 10, 40]), shift)
            y = np.where(is_under, 0, heights[place])
            labels.append(label(name, slots.place(own), slots.place(y), kind, slots.place(shift)))
    return "".join(labels)


def _as_bars(
    working: Working,
    known: Totals,
    totals: list[list[Totals]],
    after: Floats,
    names: Sequence[Part],
    slots: Slots,
) -> str:
    """Draw each branch as wide as its share and as high as its impurity, under the node's own."""
    highest = max(known.impurity, *(one.impurity for branch in totals for one in branch))
    title = Attribute(str(IMPURITY_TITLES[working.tree.criterion]), "number")
    y = axis_of(title, 0.0, _HEADROOM * highest, _HEIGHT)
    widths = 100 / known.weight * np.array([[one.weight for one in branch] for branch in totals])
    rights, shapes, labels = widths.cumsum(axis=0), "", ""
    for right, width, branch in zip(rights, widths, totals, strict=True):
        top = slots.place(y.percent(one.impurity) for one in branch)
        shapes += rectangle(slots.place(abs(right - width)), 0, slots.place(right), top, 'class="block"')
    for name, right, width in zip(names, rights, widths, strict=False):
        labels += label(name, slots.place(right - width / 2), 0) if width.max() > _NAME_WIDTH / 2 else ""
    high, low = y.percent(known.impurity), slots.place(y.percent(after))
    shapes += line([(0, high), (100, high)], "curve") + line([(0, low), (100, low)], "guide")
    shapes += line([(100, high), (100, low)], "gain")
    labels += label(tr("before the split"), 1, high) + label(tr("gain"), 100, high, "accent")
    return chart(Axis(tr("Share of the rows"), 0, 1, _SHARE_TICKS), y, shapes, labels, "impurity")


def _first_of_two_classes(working: Working, totals: Totals) -> int | None:
    present = [code for code in working.schema.display_order if totals.counts[code] > 0]
    return present[0] if len(present) == 2 else None


def _share(totals: Totals, code: int) -> float:
    return 100 * totals.counts[code] / totals.weight


def _curve_axes(working: Working, code: int) -> tuple[Axis, Axis]:
    top = _impurity_at(working.replay.choices.criterion, 0.5)
    share = tr("Share of {name}", name=short_class(working.schema, code, 2 * _ROOM_FOR_A_NAME))
    title = str(IMPURITY_TITLES[working.tree.criterion])
    return Axis(share, 0, 1, _SHARE_TICKS), Axis(title, 0, _HEADROOM * top, ((0, "0"), (top, f"{top:g}")))


def _impurity_at(criterion: Criterion, share: float) -> float:
    return float(impurity(criterion, np.array([share, 1 - share]), 1.0, 0.0))


@cache
def _curve(criterion: Criterion) -> str:
    # The points lie closer at the ends, where entropy is steep.
    shares, top = (1 - np.cos(np.linspace(0, np.pi, 25))) / 2, _HEADROOM * _impurity_at(criterion, 0.5)
    return line([(100 * p, 100 * _impurity_at(criterion, p) / top) for p in shares.tolist()], "curve")
