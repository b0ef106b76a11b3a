"""Dates in their usual spellings, with or without a time of day."""

import datetime
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data.cells import SAMPLE, as_mask, blanked, matches
from treetutor.data.options import DATE_ORDERS, DateOrder
from treetutor.data.parsing.values.labels import normalise_width
from treetutor.data.schema import Flags, Floats

Moments = NDArray[np.datetime64]
NO_DATE = np.datetime64("NaT", "us")

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(_MONTHS, 1) for length in (3, 4, len(name))}
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911}
_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_DAY = r"(?P<day>\d\d?)"
_NAME = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_ORDINAL = r"(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CJK_WEEKDAY = r"(?: ?\([^\d()]{1,3}\)| ?.요일| ?.曜日| ?星期.)?"
_TIME = (
    r"(?:(?:t|,? +)(?P<half>오전|오후|午前|午後|上午|下午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<meridiem>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<zone>[+-]\d\d?):?(?P<zone_minute>\d\d)?)?)?"
)
_CLEAR_SPELLINGS = (
    rf"{_YEAR} ?[-/.년年] ?{_MONTH} ?[-/.월月] ?{_DAY} ?[.일日号]?{_CJK_WEEKDAY}",
    rf"(?P<era>{'|'.join(_ERAS)})?(?P<year>\d{{1,3}}) ?[년年] ?{_MONTH} ?[월月] ?{_DAY} ?[일日]",
    rf"{_WEEKDAY}{_DAY}{_ORDINAL}[-/ ]?{_NAME}[-/, ]*{_ANY_YEAR}",
    rf"{_WEEKDAY}{_NAME}[- ]{_DAY}{_ORDINAL}[-, ]+{_ANY_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
    rf"{_YEAR} ?[년年] ?{_MONTH} ?[월月]",
    rf"{_NAME}[- ]{_YEAR}",
    r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
)
_SPELLINGS_BY_ORDER: dict[DateOrder, str] = {
    "dmy": rf"{_DAY}[-/.]{_MONTH}[-/.]{_ANY_YEAR}",
    "mdy": rf"{_MONTH}[-/.]{_DAY}[-/.]{_ANY_YEAR}",
    "ymd": r"(?P<year>\d\d)[-/.](?P<month>\d\d)[-/.](?P<day>\d\d)",
}
# 1.2.10 is a version and 1-2-10 a house number.
_NOT_DATES = r"\d[-.]\d\d?[-.]\d\d|\d\d\.\d\.\d\d"
# A quarter, or a week as pandas writes it, stands for its first day. So does a month, above.
_PERIODS = (
    rf"{_YEAR}[-/ ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]?{_YEAR}",
    rf"{_YEAR}[년年]? ?第?(?P<quarter>[1-4]) ?(?:분기|季度|四半期)",
    rf"{_YEAR}m{_MONTH}",
    rf"{_YEAR}-{_MONTH}-{_DAY}/\d{{4}}-\d\d-\d\d",
)


@dataclass(frozen=True)
class ParsedDates:
    """Texts read in each order of day, month and year; NaT where a text is no date that way."""

    readings: dict[DateOrder, Moments]

    @property
    def orders(self) -> list[DateOrder]:
        """The orders that make dates of the most texts."""
        counts = {order: (~np.isnat(moments)).sum() for order, moments in self.readings.items()}
        return [order for order, count in counts.items() if count == max(counts.values())]

    @property
    def shown_order(self) -> DateOrder | None:
        return self.orders[0] if len(self.orders) == 1 else None

    @property
    def valid(self) -> Flags:
        return ~np.isnat(self.readings[self.orders[0]])

    @property
    def two_ways(self) -> Flags:
        first, *others = (self.readings[order].view(np.int64) for order in self.orders)
        return np.asarray(np.any([first != other for other in (first, *others)], axis=0))

    def filled_from(self, others: Moments) -> "ParsedDates":
        return ParsedDates(
            {order: np.where(np.isnat(own), others, own) for order, own in self.readings.items()}
        )


def _named_numbers(text: pa.Array, numbers: dict[str, int]) -> NDArray[np.int64]:
    positions = pc.index_in(text, pa.array(list(numbers))).fill_null(len(numbers)).to_numpy()
    found: NDArray[np.int64] = np.array([*numbers.values(), 0])[positions]
    return found


def this_year() -> int:
    return datetime.date.today().year


def numbers_or_zero(captured: pa.Array) -> Floats:
    """The numbers that a group of a regular expression captured, with 0 where it captured none."""
    digits = blanked(captured, ~matches(captured, r"[+-]?[\d.]+"))
    return np.asarray(digits.cast(pa.float64()).fill_null(0).to_numpy())


def on_24_hour_clock(hours: Floats, half: pa.Array) -> Floats:
    """Convert the hours that have a word for morning or afternoon in `half`."""
    is_on_dial = matches(half, ".+") & (hours <= 12)
    return np.where(is_on_dial, hours % 12 + 12 * matches(half, "pm|오후|午後|下午"), hours)


def _assemble(parts: dict[str, pa.Array], last_year: int) -> Moments:
    def number(name: str) -> Floats:
        return numbers_or_zero(parts[name])

    year = number("year") + (_named_numbers(parts["era"], _ERAS) if "era" in parts else 0)
    year = np.where(year < 100, last_year - (last_year - year) % 100, year)
    if "quarter" in parts:
        month = 3 * number("quarter") - 2
    else:
        month = number("month") + _named_numbers(parts["month"], _MONTH_NUMBERS)
    day = number("day") if "day" in parts else np.ones_like(month)
    hour, minute, second = number("hour"), number("minute"), number("second")
    half = pc.binary_join_element_wise(parts["half"], parts["meridiem"], "")
    hour = on_24_hour_clock(hour, half)
    zone = number("zone") * 60 + np.copysign(number("zone_minute"), number("zone"))

    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype(np.int64)
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    real &= (hour <= 24) & (minute < 60) & (second < 61)
    microseconds = np.rint(((hour * 60 + minute - zone) * 60 + second) * 1e6).astype(np.int64)
    return np.where(real, days.astype("datetime64[us]") + microseconds, NO_DATE)


def _fill(moments: Moments, text: pa.Array, spelling: str, last_year: int) -> Moments:
    """Read in one spelling the texts that are no dates yet."""
    pattern = f"{spelling}{_TIME}"
    rows = np.flatnonzero(np.isnat(moments))
    rows = rows[matches(text.take(rows), pattern)]
    if not rows.size:
        return moments
    found = pc.extract_regex(text.take(rows), f"^{pattern}$")
    moments = moments.copy()
    moments[rows] = _assemble({field.name: found.field(field.name) for field in found.type}, last_year)
    return moments


def iso_dates(cells: pa.Array) -> Moments | None:
    """The moments, if the file stores them as such or all are written as a program would write them."""
    if not (pa.types.is_string(cells.type) or pa.types.is_temporal(cells.type)):
        return None
    try:
        # A failing cast is slow, so a few cells go first.
        cells[:SAMPLE].cast(pa.timestamp("us"))
        moments: Moments = cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return moments


def are_compact_dates(values: Floats) -> bool:
    """Whether whole numbers all read as dates in the style of 20240131."""
    if not 19_000_000 < np.fmin.reduce(values) <= np.fmax.reduce(values) < 21_000_000:
        return False
    digits = pa.array(np.unique(values[~np.isnan(values)]).astype(np.int64)).cast(pa.string())
    return bool(read_dates(digits).valid.all())


def may_hold_dates(text: pa.Array) -> bool:
    return bool(as_mask(pc.match_substring_regex(text, r"\pN\PN*\pN\PN*\pN")).any())


def have_short_years(text: pa.Array) -> bool:
    """Whether any of these dates leaves its century to be guessed."""
    return not matches(normalise_width(text), rf"(?s).*(?:\d{{4}}|{'|'.join(_ERAS)}).*").all()


def read_dates(distinct: pa.Array, last_year: int | None = None, periods: bool = True) -> ParsedDates:
    """Parse texts as dates. Two-digit years are the hundred up to `last_year`, by default this year."""
    last_year = last_year or this_year()
    text = pc.replace_substring_regex(pc.utf8_lower(normalise_width(distinct)), "[\xa0\u202f]", " ")
    text = blanked(text, matches(text, _NOT_DATES))
    moments: Moments = np.full(len(text), NO_DATE)
    for spelling in _CLEAR_SPELLINGS + _PERIODS * periods:
        moments = _fill(moments, text, spelling, last_year)
    return ParsedDates(
        {order: _fill(moments, text, _SPELLINGS_BY_ORDER[order], last_year) for order in DATE_ORDERS}
    )
