"""Dates as a spreadsheet stores them: 45000 is 15 March 2023, and a fraction is the time of day."""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from treetutor.data.cells import matches
from treetutor.data.parsing.values.dates import NO_DATE, Moments
from treetutor.data.parsing.values.numbers import read_numbers
from treetutor.data.schema import Flags, Floats
from treetutor.text.messages import named, sentences, tr

_DAY_ZERO = {1900: np.datetime64("1899-12-30", "us"), 1904: np.datetime64("1904-01-01", "us")}
_SECONDS_A_DAY = 86_400
# Excel counts a 29 February 1900 that never was, so its first sixty days agree with no other program's.
_FIRST, _END = 61, 100_000
# From 1927 to 2099. A smaller number is likelier to be a year or a count.
_USUAL = (10_000, 73_051)
_NAMES_A_DATE = re.compile(r"(?<![a-z])[dD]ate|[a-z]Date|DATE|日$|日[付期時时]|날짜|일[자시]?$")


def read_days(distinct: pa.Array) -> Floats:
    """Each text's day number, or NaN. Of the two readings of 45,000, only the larger can be meant."""
    found = read_numbers(distinct)
    days = np.fmax(found.with_point, found.with_comma)
    # No spreadsheet pads them: 050312 is a date written in six digits.
    is_padded = matches(distinct, "[0０].*")
    return np.where((days >= _FIRST) & (days < _END) & ~is_padded, days, np.nan)


def are_usual(days: Floats) -> Flags:
    return (days >= _USUAL[0]) & (days < _USUAL[1])


def days_to_datetimes(days: Floats, date_system: int | None = None) -> Moments:
    """Day numbers as dates and times, rounded to the second since a fraction of a day is never exact."""
    seconds = np.rint(np.nan_to_num(days) * _SECONDS_A_DAY).astype("timedelta64[s]")
    return np.where(np.isnan(days), NO_DATE, _DAY_ZERO[date_system or 1900] + seconds)


def look_like_days(name: str, values: Floats) -> bool:
    """Whether numbers may be dates. Prices lie in the same range, so the name must say so too."""
    if not _NAMES_A_DATE.search(name):
        return False
    known = values[~np.isnan(values)]
    return bool(known.size and are_usual(known).mean() > 0.9)


def span(moments: Moments) -> dict[str, Any]:
    """Return the slots `first` and `last` for a message about these dates."""
    ends = {"first": np.nanmin(moments), "last": np.nanmax(moments)}
    return {slot: str(end.astype("datetime64[D]")) for slot, end in ends.items()}


def reading_note(name: str, moments: Moments, date_system: int | None) -> str:
    note = tr(
        "In {column}, numbers are read as a spreadsheet's days since {year}, so its dates run from {first} "
        "to {last}.",
        column=named(name),
        year=date_system or 1900,
        **span(moments),
    )
    doubt = tr(
        "If the spreadsheet counts from 1904, they are four years and a day too early. In that case, format "
        "the column as dates in the spreadsheet."
    )
    return note if date_system else sentences(note, doubt).text
