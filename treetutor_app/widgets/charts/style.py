"""What all charts share: safe labels, the classes' markers, axes and sampling."""

from collections.abc import Sequence
from html import escape, unescape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from treetutor.data.schema import Attribute, Floats, Integers, Schema
from treetutor.drawing import palette
from treetutor.drawing.palette import ACCENT, ClassStyle
from treetutor.drawing.shapes import wrap
from treetutor.explain.short_names import short_class, short_column
from treetutor.text.messages import tr
from treetutor.text.shortening import shorten

MOST_POINTS = 2000
GREY, PURPLE, RED = TRAINING, VALIDATION, TEST = palette.TRAINING, palette.VALIDATION, palette.TEST
_LONGEST_TICK, _LONGEST_IN_A_LEGEND, _LONGEST_TITLE = 28, 40, 56
# More names than this crowd an axis.
MOST_NAMES_ACROSS = 15
_TITLE_SIZE, _MOST_TITLE_LINES, _HEIGHT_OFF_AXIS = 15, 3, 70
_JITTER = 0.3


def label(text: str) -> str:
    """Escape text for plotly, which reads tags and entities in every label."""
    return escape(text, quote=False)


def class_label(schema: Schema, one: ClassStyle) -> str:
    """Name a class in a legend. Only the name is shortened, and not the sign after it."""
    sign = one.label.removeprefix(schema.classes[one.code])
    return label(short_class(schema, one.code, _LONGEST_IN_A_LEGEND) + sign)


def column_title(schema: Schema, name: str) -> str:
    return short_column(schema, name, _LONGEST_TITLE)


def figure_of(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    common = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"size": 15},
        "hoverlabel": {"font": {"size": 15}, "namelength": -1},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 15}},
    }
    vertical = {name: _with_title_wrapped(one, height) for name, one in layout.items() if name[:5] == "yaxis"}
    return go.Figure(list(traces), common | layout | vertical)


def _with_title_wrapped(vertical: dict[str, Any], height: int) -> dict[str, Any]:
    """Wrap a vertical axis's title, which plotly would let run off the chart."""
    if not isinstance(title := vertical.get("title"), dict):
        return vertical
    low, high = vertical.get("domain", (0, 1))
    room = max((high - low) * (height - _HEIGHT_OFF_AXIS), 10 * _TITLE_SIZE)
    lines = wrap(unescape(title["text"]), 0.9 * _TITLE_SIZE, room, _MOST_TITLE_LINES)
    return vertical | {"title": title | {"text": "<br>".join(map(label, lines))}}


def curve(x: Any, y: Any, name: str, line: dict[str, Any], mode: str = "lines", **options: Any) -> go.Scatter:
    return go.Scatter(x=x, y=y, name=name, line=line, mode=mode, **options)


def points(x: Any, y: Any, name: str, marker: dict[str, Any], **options: Any) -> go.Scatter:
    return go.Scatter(x=x, y=y, name=name, marker=marker, mode="markers", **options)


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": label(shorten(title, (), 2 * _LONGEST_TITLE)), "font": {"size": _TITLE_SIZE}},
        "tickfont": {"size": 14},
        "automargin": True,
        **options,
    }


def named_axis(
    title: str, names: Sequence[str], most_named: int = 60, longest: int = _LONGEST_TICK, **options: Any
) -> dict[str, Any]:
    """Make an axis that names 0, 1, 2, ... A category axis would take "1" for a number and merge names."""
    step = max(1, -(-len(names) // most_named))
    if step > 1:
        title = tr("{title} (1 label in {n} is shown)", title=title, n=step)
    places = list(range(0, len(names), step))
    ticks = [label(shorten(name, names, longest)) for name in names[::step]]
    return axis(title, tickvals=places, ticktext=ticks, showgrid=False, zeroline=False) | options


def attribute_axis(
    schema: Schema, attribute: Attribute, is_vertical: bool = False, **options: Any
) -> dict[str, Any]:
    title = column_title(schema, attribute.name)
    if attribute.is_category:
        room: dict[str, Any] = {} if is_vertical else {"most_named": MOST_NAMES_ACROSS}
        return named_axis(title, attribute.levels, **room, **options)
    return axis(title, zeroline=False, **options)


def on_axis(attribute: Attribute, values: Any) -> Any:
    if attribute.kind == "date":
        return pd.to_datetime(np.round(np.asarray(values) * 1000), unit="ms")
    return values


def jittered(places: Floats, seed: int) -> Floats:
    """Spread the points that share a category a little, the same way each time."""
    return places + np.random.default_rng(seed).uniform(-_JITTER, _JITTER, len(places))


def sample(count: int) -> Integers:
    if count <= MOST_POINTS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))


def bar_label_margins(texts: Sequence[str]) -> dict[str, int]:
    """The margins of a bar chart whose figures stand beyond the bars. A usual one fits within the axis."""
    return {"l": 8, "r": 8 * max(max(map(len, texts), default=0) - 4, 1), "t": 8, "b": 8}


def point_size(count: int) -> int:
    return 12 if count <= 40 else 8 if count <= 400 else 5


def class_marker(style: ClassStyle, size: int, **options: Any) -> dict[str, Any]:
    return {"color": style.colour, "symbol": style.shape, "size": size, **options}


def vertical_line(x: Any, **line: Any) -> dict[str, Any]:
    """A shape that marks one place along a chart, from bottom to top."""
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": ACCENT, **line},
    }


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
