"""What all charts share: safe labels, the classes' markers, axes and sampling."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.export.palette import ACCENT, ClassStyle

MOST_POINTS = 2000
GREY, PURPLE, RED = "#7C8894", "#8877DD", "#D55E00"
# Rows of one role have one colour on every page, and none is the colour of one of the first classes.
TRAINING, VALIDATION, TEST = GREY, PURPLE, RED
_LONGEST_TICK = 28
_JITTER = 0.3


def label(text: str, longest: int | None = None) -> str:
    """plotly reads tags and entities in every label."""
    if longest and len(text) > longest:
        text = text[: longest - 1] + "…"
    return escape(text, quote=False)


def figure_of(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    common = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"size": 15},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 15}},
    }
    return go.Figure(list(traces), common | layout)


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": label(title, 70), "font": {"size": 15}},
        "tickfont": {"size": 14},
        "automargin": True,
        **options,
    }


def named_axis(title: str, names: Sequence[str], **options: Any) -> dict[str, Any]:
    """Places 0, 1, 2, ... with names. A category axis would take "1" for a number and merge equal names."""
    ticks = [label(name, _LONGEST_TICK) for name in names]
    step = max(1, len(names) // 40)
    places = list(range(0, len(names), step))
    return axis(title, tickvals=places, ticktext=ticks[::step], showgrid=False, zeroline=False) | options


def attribute_axis(attribute: Attribute, **options: Any) -> dict[str, Any]:
    if attribute.is_category:
        return named_axis(attribute.name, attribute.levels, **options)
    return axis(attribute.name, zeroline=False, **options)


def on_axis(attribute: Attribute, values: Any) -> Any:
    if attribute.kind == "date":
        return pd.to_datetime(np.round(np.asarray(values) * 1000), unit="ms")
    return values


def jittered(places: Floats, seed: int) -> Floats:
    """Rows that share a category are spread a little, the same way each time."""
    return places + np.random.default_rng(seed).uniform(-_JITTER, _JITTER, len(places))


def sample(count: int) -> Integers:
    if count <= MOST_POINTS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))


def point_size(count: int) -> int:
    return 12 if count <= 40 else 8 if count <= 400 else 5


def class_marker(style: ClassStyle, size: int, **options: Any) -> dict[str, Any]:
    return {"color": style.colour, "symbol": style.shape, "size": size, **options}


def upright_line(x: Any, **line: Any) -> dict[str, Any]:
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
