"""Labels that name ranges of numbers, such as (0, 10], 20-29 and 65+, and their order."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from treetutor.data.parsing.values.markers import is_marker
from treetutor.data.spellings import normalised_text

_NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
_END = r"-?inf|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?"
_UNIT = r"[^\d<>≤≥+~-]{0,12}?"
# pandas writes (0, 10], R (0,10] and Weka (0-10].
_BRACKETED = re.compile(rf"'?[\[(]({_END}) ?[,;-] ?({_END})[\])]'?")
_BETWEEN = re.compile(rf"[$€£¥₩]?({_NUMBER}){_UNIT} ?(?:[-–~〜…]|\.{{2,3}}|to) ?[$€£¥₩]?({_NUMBER})({_UNIT})")
_BELOW = re.compile(r"[<≤]|^~|\b(under|below|less|up to|younger)\b|미만|이하|未満|以下")
_ABOVE = re.compile(r"[>≥]|\d.*[+~]|over|above|more|older|plus|이상|초과|以上")


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def _ends(text: str) -> tuple[float, float] | None:
    if found := _BRACKETED.fullmatch(text) or _BETWEEN.fullmatch(text):
        return _value(found[1]), _value(found[2])
    if len(numbers := re.findall(_NUMBER, text)) != 1:
        return None
    end = _value(numbers[0])
    if _BELOW.search(text):
        return -math.inf, end
    if _ABOVE.search(text):
        return end, math.inf
    return (end, end) if text == numbers[0] else None


def in_interval_order(labels: Sequence[str]) -> list[str] | None:
    """Sort ranges from low to high, with "unknown" last. None unless all are ranges that do not overlap."""
    ends, units = {}, set()
    for label in (label for label in labels if not is_marker(label)):
        text = normalised_text(label).casefold()
        if not (found := _ends(text)) or found[0] > found[1]:
            return None
        ends[label] = found
        if between := _BETWEEN.fullmatch(text):
            units.add(between[3].strip())
    ranges = sorted(ends, key=ends.__getitem__)
    # 1-2 years does not come before 3-6 months.
    if len(units) > 1 or any(ends[low][1] > ends[high][0] for low, high in pairwise(ranges)):
        return None
    return [*ranges, *(label for label in labels if label not in ends)]


def are_intervals(labels: Sequence[str]) -> bool:
    """Whether the labels are ranges, which identify no row even if each occurs once."""
    return bool(in_interval_order(labels)) and any(
        _BRACKETED.fullmatch(label) or _BETWEEN.fullmatch(label) for label in labels
    )
