"""The values that are labelled along an axis."""

import numpy as np

from treetutor.data.schema import Attribute
from treetutor.drawing.shapes import text_width_px, width_in_ems
from treetutor.text.numbers import MINUS
from treetutor.text.shortening import shorten
from treetutor.tree.conditions import write_value

_MAX_LEVELS_NAMED = 6
_MIN_GROUPED = 100_000
_SECONDS_IN_A_DAY = 86_400


def axis_ticks(
    attribute: Attribute, low: float, high: float, length: float, font_size: float
) -> list[tuple[float, str]]:
    """Return each tick's value and label, for an axis of this `length` in pixels."""
    places = _round_values(low, high)
    if attribute.is_category:
        places = list(range(0, len(attribute.levels), -(-len(attribute.levels) // _MAX_LEVELS_NAMED)))
    elif attribute.kind == "date" and high - low > 4 * _SECONDS_IN_A_DAY:
        days = _round_values(low / _SECONDS_IN_A_DAY, high / _SECONDS_IN_A_DAY)
        places = [day * _SECONDS_IN_A_DAY for day in days]
    named = [(place, write_value(attribute, place)) for place in places]
    if attribute.kind == "number":
        is_long = max(map(abs, places)) >= _MIN_GROUPED and all(map(float.is_integer, places))
        named = [(at, (f"{at:,.0f}" if is_long else label).replace("-", MINUS)) for at, label in named]
    # A name may be cut short, but not a number. A scale needs two numbers.
    while (
        not attribute.is_category
        and len(named) > 2
        and sum(text_width_px(f"{one} ", font_size) for _, one in named) > length
    ):
        named = named[1::2] if len(named) > 3 else named[::2]
    room = max(length / len(named), 30) / (font_size - 1) if attribute.is_category else np.inf
    return [(at, shorten(label, attribute.levels, room, width_in_ems)) for at, label in named]


def _round_values(low: float, high: float) -> list[float]:
    """Return three to seven round numbers between `low` and `high`."""
    rough = (high - low) / 3
    power = 10 ** np.floor(np.log10(rough))
    step = power * max(factor for factor in (1, 2, 5) if factor * power <= rough * (1 + 1e-9))
    multiples = range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    return [float(f"{step * multiple:.15g}") for multiple in multiples]
