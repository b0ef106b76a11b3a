"""Durations and times of day, as numbers of seconds."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import matches
from treetutor.data.parsing.values.dates import numbers_or_zero, on_24_hour_clock
from treetutor.data.parsing.values.labels import normalise_width
from treetutor.data.schema import Floats

UNIT = "seconds"
_SECONDS_IN = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
_WORDS = {
    "days": "d|days?",
    "hours": "h|hrs?|hours?|시간|時間|小时|小時",
    "minutes": "m|mins?|minutes?|분|分|分钟|分鐘",
    "seconds": "s|secs?|seconds?|초|秒",
}
_DAYS = r"(?P<days>-?\d+) days?,? \+?"
_CLOCK = r"(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
# As pandas and Python write a duration, as a clock shows it, and in words: 1h 30min, or PT1H30M in ISO 8601.
_BY_PROGRAM = _DAYS + _CLOCK
_BY_CLOCK = rf"{_CLOCK} ?(?P<meridiem>[ap]m)?"
_IN_WORDS = "p?" + "".join(rf"(?:t?(?P<{part}>\d+(?:\.\d+)?) ?(?:{_WORDS[part]}),? ?)?" for part in _WORDS)
_MOST_NAMED_TIMES = 5


def _seconds(parts: pa.StructArray) -> Floats:
    found = {name: numbers_or_zero(parts.field(name)) for name in parts.type.names if name in _SECONDS_IN}
    if "meridiem" in parts.type.names:
        found["hours"] = on_24_hour_clock(found["hours"], parts.field("meridiem"))
    return np.asarray(sum(values * _SECONDS_IN[name] for name, values in found.items()))


def read_seconds(distinct: pa.Array) -> Floats:
    """Each duration or time of day in seconds, or NaN. As in a spreadsheet, 1:30 is an hour and a half."""
    text = pc.utf8_lower(normalise_width(distinct))
    seconds = np.full(len(text), np.nan)
    if not (may_be_time := matches(text, r"[-p]?t?\d[\d.]* ?[:dhms시분초時小分秒].*")).any():
        return seconds
    for spelling in (_BY_PROGRAM, _BY_CLOCK, _IN_WORDS):
        if (rows := np.flatnonzero(may_be_time & np.isnan(seconds) & matches(text, spelling))).size:
            seconds[rows] = _seconds(pc.extract_regex(text.take(rows), f"^{spelling}$"))
    return seconds


def are_amounts(distinct: pa.Array) -> bool:
    """Whether times are measurements. A few, such as 09:00 and 14:00, name shifts; 20s and 30s are ages."""
    if matches(distinct, _BY_PROGRAM).any():
        return True
    # Beside 1:02:03, 59:30 may be minutes and seconds.
    is_mixed = matches(distinct, r"\d+:\d\d").any() and matches(distinct, r"\d+:\d\d:.*").any()
    return bool(not is_mixed and (~matches(distinct, r"\d+0s")).sum() > _MOST_NAMED_TIMES)
