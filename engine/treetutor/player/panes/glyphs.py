"""Small pictures of a set of rows, as HTML: a marker for each row, a class bar, or a mean and its spread."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from treetutor.drawing.palette import ClassStyle, class_styles
from treetutor.explain.counts import format_size, format_target
from treetutor.explain.short_names import short_class
from treetutor.explain.working import Totals
from treetutor.player.panes.charts import Axis
from treetutor.text.markup import Part, as_rich_text, escape
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count, format_percent
from treetutor.tree.tree import Tree

MAX_MARKERS = 20
_MAX_CLASSES_COUNTED, _MAX_CLASS_BARS, _ROOM_FOR_A_CLASS = 4, 8, 16


class Group(NamedTuple):
    """Some rows under a label. `values` are the groups that it is made of, if they are to be shown."""

    label: Part
    totals: Totals
    values: tuple["Group", ...] = ()


def marker_run(style: ClassStyle, count: float = 1) -> str:
    """Draw `count` markers in a line. A fraction of a row is a fraction of a marker."""
    return f'<i class="{style.shape}" style="--c:{style.colour};--n:{count:.4g}"></i>'


class Glyphs:
    """Draws sets of a tree's rows. Means and spreads are all drawn along the one axis `target`."""

    def __init__(self, tree: Tree, target: Axis) -> None:
        self._tree, self._target, self.styles = tree, target, class_styles(tree.schema)

    def has_markers(self, whole: Totals) -> bool:
        return bool(self.styles) and whole.weight <= MAX_MARKERS and not self._tree.is_weighted

    def mix(self, totals: Totals, as_markers: bool = False) -> str:
        """Draw the rows' classes or, for a numeric target, the mean ± one standard deviation."""
        if self.styles:
            runs = (marker_run(style, count) for style, count in self._present(totals))
            return f'<span class="mix {"markers" if as_markers else "stacked"}">{"".join(runs)}</span>'
        if not totals.weight:
            return '<span class="mix"></span>'
        mean = self._target.percent(totals.mean)
        spread = self._target.percent(totals.mean + math.sqrt(totals.impurity)) - mean
        return f'<span class="mix range" style="--mean:{mean:.0f}%;--spread:{spread:.0f}%"></span>'

    def counts(self, totals: Totals) -> str:
        """Write each class's count after its marker, or the number of rows and their mean."""
        present, size = self._present(totals), format_size(self._tree, totals.weight)
        if not self.styles and totals.weight:
            size = tr("{rows}, mean {mean}", rows=size, mean=format_target(self._tree, totals.mean))
        if not 0 < len(present) <= _MAX_CLASSES_COUNTED:
            return f'<span class="counts">{escape(size)}</span>'
        counts = (f"<span>{marker_run(style)}{format_count(count)}</span>" for style, count in present)
        return f'<span class="counts">{"".join(counts)}</span>'

    def bars(self, groups: Iterable[Group]) -> str:
        """Draw a bar for each group, as long as it has rows."""
        everything = list(groups)
        longest = max(group.totals.weight for group in everything) or 1

        def bar(group: Group, kind: str) -> str:
            length = 100 * group.totals.weight / longest if self.styles else 100
            label, counts = as_rich_text(group.label).html, self.counts(group.totals)
            return _bar(kind, label, counts, length, self.mix(group.totals))

        bars = (bar(one, "group") + "".join(bar(v, "value") for v in one.values) for one in everything)
        return f'<div class="bars">{"".join(bars)}</div>'

    def class_shares(self, totals: Totals) -> str:
        """Draw a bar for each class's share of the rows. Of many classes, the largest are drawn."""
        present = self._present(totals)
        least = sorted(count for _, count in present)[-_MAX_CLASS_BARS:][0]
        bars = [
            _bar(
                "portion",
                escape(short_class(self._tree.schema, style.code, _ROOM_FOR_A_CLASS)),
                f"{format_count(count)}/{format_count(totals.weight)} = "
                + escape(format_percent(count / totals.weight)),
                100 * count / totals.weight,
                f'<span class="mix stacked">{marker_run(style)}</span>',
            )
            for style, count in present
            if count >= least
        ]
        return f'<div class="bars">{"".join(bars[:_MAX_CLASS_BARS])}</div>'

    def _present(self, totals: Totals) -> list[tuple[ClassStyle, float]]:
        return [(style, totals.counts[style.code]) for style in self.styles if totals.counts[style.code] > 0]


def _bar(kind: str, label: str, figures: str, length: float, mix: str) -> str:
    return (
        f'<div class="{kind}"><span class="name">{label}</span><span>{figures}</span>'
        f'<span class="length" style="width:{length:.1f}%">{mix}</span></div>'
    )
