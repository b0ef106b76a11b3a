"""An answer as people type it: with a point or a comma, as a fraction or a percentage, on any keyboard."""

import math
import re
import unicodedata
from typing import NamedTuple

import pyarrow as pa

from treetutor.data.numbers import read_numbers

LONGEST_ANSWER = 60

# What Chinese, Japanese and Arabic keyboards put in place of a point, a comma, a minus and a slash.
_PLAIN_SIGNS = str.maketrans(
    {
        "。": ".",
        "٫": ".",
        "·": ".",
        "、": ",",
        "٪": "%",
        **dict.fromkeys("⁄∕÷", "/"),
        **dict.fromkeys("−–—‐ー", "-"),
    }
)
_ABOUT, _UNITS = "~|about|약|[约約]", "bits?|rows?|errors?|비트|ビット|比特|[개행个個行件]"
_AROUND = re.compile(rf"^.*[=≈≤]|^ *(?:{_ABOUT})|(?:{_UNITS})? *\.? *$", re.IGNORECASE)
_MIXED = re.compile(r"([+-]?)(\d+) +(\d+) */ *(\d+)")


class Reading(NamedTuple):
    """`rounding` is how far the writer's own figure may lie from the value: 0.005 for 0.94."""

    value: float
    rounding: float


def readings_of(typed: str) -> list[Reading]:
    """None if it is no number, and two if it reads both ways, as 1,234 does."""
    if len(typed) > LONGEST_ANSWER:
        return []
    text = _AROUND.sub("", "".join(map(_plain, typed)).translate(_PLAIN_SIGNS)).strip()
    if text.endswith("%"):
        return [Reading(value / 100, rounding / 100) for value, rounding in _number(text[:-1])]
    if mixed := _MIXED.fullmatch(text):
        sign, whole, top, bottom = mixed.groups()
        text = f"{sign}{int(whole) * int(bottom) + int(top)}/{bottom}"
    top, slash, bottom = text.partition("/")
    if not slash:
        return _number(text)
    quotients = (
        above.value / below.value for above in _number(top) for below in _number(bottom) if below.value
    )
    return [Reading(quotient, 0.0) for quotient in quotients if math.isfinite(quotient)]


def _plain(character: str) -> str:
    """One at a time: as a whole, 1½ would become 11/2, and 3² would become 32."""
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if character.isdecimal():
        return str(int(character))
    if kind in ("<super>", "<sub>") or not character.isprintable():
        return " " if character.isspace() else "?"
    return " " * (kind == "<fraction>") + unicodedata.normalize("NFKC", character)


def _number(text: str) -> list[Reading]:
    # In a table, brackets mean a negative amount. Here they only group.
    text = text.strip(" ()")
    numbers = read_numbers(pa.array([text]))
    if numbers.unit in ("%", "‰"):
        return []
    found = {}
    for mark, value in ((".", float(numbers.with_point[0])), (",", float(numbers.with_comma[0]))):
        if math.isfinite(value):
            digits, _, exponent = text.lower().partition("e")
            decimals = sum(map(str.isdigit, digits.partition(mark)[2]))
            found[value] = Reading(value, 0.0 if exponent else 0.5 * 10.0**-decimals)
    return list(found.values())
