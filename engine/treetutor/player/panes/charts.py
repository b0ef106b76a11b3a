"""Charts that stretch to any size while their text keeps its own.

Positions are percentages of the chart's area, from its lower left corner. Lines and shading are SVG, which
is stretched. Text and dots are HTML, which is not.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from treetutor.data.schema import Attribute, Floats
from treetutor.drawing.ticks import axis_ticks
from treetutor.text.markup import Part, as_rich_text, escape

Values = TypeVar("Values", float, Floats)
# A percentage, or the HTML of a slot that holds one.
Place = float | str

_FONT_SIZE, _USUAL_LENGTH = 13, 240
_LONGEST_UPRIGHT_TICK = 4


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()

    def percent(self, values: Values) -> Values:
        return 100 * (values - self.low) / (self.high - self.low)


@lru_cache(maxsize=256)
def axis_of(attribute: Attribute, low: float, high: float, length: float = _USUAL_LENGTH) -> Axis:
    """Make an axis with as many ticks as fit in `length` pixels."""
    return Axis(attribute.name, low, high, axis_ticks(attribute, low, high, length, _FONT_SIZE))


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    """Widen a range by a share of its length at each end. It is never empty."""
    margin = max(share * ((high - low) or abs(low) or 1), 1e-12 * abs(low))
    return low - margin, high + margin


def chart(x: Axis, y: Axis, shapes: str, labels: str = "", kind: str = "", attributes: str = "") -> str:
    """Draw `shapes` and `labels` between two axes. `attributes` go on the element that is the area."""
    ticks = "".join(
        f'<span class="tick x" style="left:{x.percent(value):.1f}%">{escape(text)}</span>'
        for value, text in x.ticks
    )
    turned = " turned" * any(len(text) > _LONGEST_UPRIGHT_TICK for _, text in y.ticks)
    ticks += "".join(
        f'<span class="tick y{turned}" style="bottom:{y.percent(value):.1f}%">{escape(text)}</span>'
        for value, text in y.ticks
    )
    return (
        f'<figure class="chart {kind}"><span class="title y">{escape(y.title)}</span>'
        f'<div class="area" {attributes}><svg viewBox="0 0 100 100" preserveAspectRatio="none">{shapes}</svg>'
        f'{ticks}{labels}</div><span class="title x">{escape(x.title)}</span></figure>'
    )


def written(place: Place) -> str:
    return place if isinstance(place, str) else f"{place:.1f}".removesuffix(".0")


def line(points: Sequence[tuple[Place, Place]], kind: str) -> str:
    return f'<path class="{kind}" d="M{"L".join(f"{written(x)} {written(y)}" for x, y in points)}"/>'


def rectangle(left: Place, bottom: Place, right: Place, top: Place, attributes: str) -> str:
    left, bottom, right, top = map(written, (left, bottom, right, top))
    return f'<path {attributes} d="M{left} {bottom}H{right}V{top}H{left}z"/>'


def dot(x: Place, y: Place, kind: str = "") -> str:
    return f'<i class="dot {kind}" style="left:{written(x)}%;bottom:{written(y)}%"></i>'


def label(content: Part, x: Place, y: Place, kind: str = "", shift: Place | None = None) -> str:
    """Write on top of a point. `kind` may be "above" to clear a dot, "below" or "accent".

    The text moves left by `shift` percent of its width. By default that keeps it within the area.
    """
    style = f"--x:{written(x)};--y:{written(y)}" + ("" if shift is None else f";--shift:{written(shift)}")
    return f'<span class="label {kind}" style="{style}">{as_rich_text(content).html}</span>'
