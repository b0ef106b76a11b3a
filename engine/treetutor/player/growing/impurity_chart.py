"""A node's impurity, and a candidate's branches, as a chart on which the gain is a distance."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from treetutor.data.schema import Attribute
from treetutor.explain.growing.captions import brief_answer
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.explain.short_names import short_class
from treetutor.explain.working import Split, Totals, Working
from treetutor.player.panes import charts
from treetutor.player.panes.charts import Axis, axis_of
from treetutor.player.panes.slots import Slots
from treetutor.splitting.criteria import Criterion, impurity
from treetutor.text.markup import RichText, as_rich_text
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor.text.shortening import shorten

_MAX_BRANCHES_DRAWN, _MAX_BRANCHES_NAMED, _ROOM_FOR_A_NAME = 12, 4, 12
_HEADROOM, _HEIGHT = 1.25, 70
_SHARE_TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


def node_on_curve(working: Working) -> str:
    """Mark the node on the impurity curve. There is none unless it has exactly two classes."""
    if not (classes := _two_classes(working, working.totals)):
        return ""
    (x, y), totals = _curve_axes(working, classes[0]), working.totals
    at = 100 * totals.counts[classes[0]] / totals.weight, y.percent(totals.impurity)
    guide = charts.line([(at[0], 0), at, (0, at[1])], "guide")
    labels = charts.dot(*at, "accent") + charts.label(format_number(totals.impurity), *at, "above accent")
    return charts.chart(x, y, _curve(working.replay.choices.criterion) + guide, labels, "impurity")


def branches_chart(working: Working, splits: Sequence[Split], slots: Slots) -> str:
    """Draw a candidate's branches at each of its positions: on the curve, or else as bars."""
    known = splits[0].known
    branches = [place for place, branch in enumerate(splits[0].branches) if branch.weight > 0]
    if len(branches) > _MAX_BRANCHES_DRAWN or not known.impurity:
        return ""
    classes = _two_classes(working, known)
    x, y = _curve_axes(working, classes[0]) if classes else _bar_axes(working, splits)
    heights = [slots.place(y.percent(one.branches[b].impurity) for one in splits) for b in branches]
    before, after = y.percent(known.impurity), slots.place(y.percent(one.weighted_impurity) for one in splits)
    if classes:
        middle = 100 * known.counts[classes[0]] / known.weight
        places = [slots.place(_share(one.branches[b], classes[0]) for one in splits) for b in branches]
        points = list(zip(places, heights, strict=True))
        shapes = _curve(working.replay.choices.criterion) + charts.line(
            [*points, *points[: len(points) > 2]], "guide"
        )
        labels = "".join(charts.dot(*point) for point in points)
    else:
        edges = (
            100
            * np.array([[0, *(one.branches[b].weight for b in branches)] for one in splits]).cumsum(axis=1)
            / known.weight
        )
        ends, middle = [slots.place(column) for column in edges.T.tolist()], 100.0
        places = [slots.place(column) for column in (edges[:, 1:] / 2 + edges[:, :-1] / 2).T.tolist()]
        shapes = "".join(
            charts.rectangle(ends[i], 0, ends[i + 1], top, 'class="block"') for i, top in enumerate(heights)
        )
        shapes += charts.line([(0, before), (100, before)], "curve") + charts.line(
            [(0, after), (100, after)], "guide"
        )
        points, labels = [(place, "0") for place in places], charts.label(tr("this node"), 0, before, "above")
    if len(branches) <= _MAX_BRANCHES_NAMED:
        names = _branch_names(splits, branches, slots)
        labels += "".join(
            charts.label(name, *point, "above") for name, point in zip(names, points, strict=True)
        )
    shapes += charts.line([(middle, before), (middle, after)], "gain")
    labels += charts.label(tr("gain"), middle, before, "above accent")
    return charts.chart(x, y, shapes, labels, "impurity")


def _branch_names(splits: Sequence[Split], branches: list[int], slots: Slots) -> list[RichText]:
    if not splits[0].attribute.is_category:
        return [slots.text(one.conditions[branch].answer for one in splits) for branch in branches]
    names = [brief_answer(splits[0].conditions[branch]) for branch in branches]
    return [as_rich_text(shorten(name, names, _ROOM_FOR_A_NAME)) for name in names]


def _two_classes(working: Working, totals: Totals) -> list[int]:
    present = [code for code in working.schema.display_order if totals.counts[code] > 0]
    return present if len(present) == 2 else []


def _share(totals: Totals, code: int) -> float:
    return 100 * totals.counts[code] / totals.weight


def _curve_axes(working: Working, code: int) -> tuple[Axis, Axis]:
    top = _impurity_at(working.replay.choices.criterion, 0.5)
    share = tr("Share of {name}", name=short_class(working.schema, code, 2 * _ROOM_FOR_A_NAME))
    title = str(IMPURITY_TITLES[working.tree.measure])
    return Axis(share, 0, 1, _SHARE_TICKS), Axis(title, 0, _HEADROOM * top, ((0, "0"), (top, f"{top:g}")))


def _bar_axes(working: Working, splits: Sequence[Split]) -> tuple[Axis, Axis]:
    top = max(totals.impurity for one in splits for totals in (one.known, *one.branches))
    title = Attribute(str(IMPURITY_TITLES[working.tree.measure]), "number")
    return Axis(tr("Share of the rows"), 0, 1, _SHARE_TICKS), axis_of(title, 0.0, _HEADROOM * top, _HEIGHT)


def _impurity_at(criterion: Criterion, share: float) -> float:
    return float(impurity(criterion, np.array([share, 1 - share]), 1.0, 0.0))


@cache
def _curve(criterion: Criterion) -> str:
    # The points lie closer at the ends, where entropy is steep.
    shares, top = (1 - np.cos(np.linspace(0, np.pi, 25))) / 2, _HEADROOM * _impurity_at(criterion, 0.5)
    return charts.line([(100 * p, 100 * _impurity_at(criterion, p) / top) for p in shares.tolist()], "curve")
