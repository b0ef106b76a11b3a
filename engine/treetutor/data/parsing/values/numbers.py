"""Numbers as people write them: decimal commas, thousands marks, percent and currency signs."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from treetutor.data.cells import SAMPLE, as_mask, blanked, matches, text_buffers
from treetutor.data.options import DecimalMark
from treetutor.data.parsing.values.labels import normalise_width
from treetutor.data.schema import Flags, Floats

_SIGN = re.compile(
    r"%|‰|(?:US|NT|HK|[RAC])?\$|[€£¥₩₹₽]|[万萬만천千]?\s?[원円元]|^\\|\b(?:USD|EUR|GBP|JPY|KRW|CNY|RMB|CHF)\b"
)
_MEASURE = re.compile(r"(?<=[\d ])(?:[kmc]?m|[km]?g|m[lL]|lbs?|km/h|°[CF]?|℃|㎡|m²|[세살歳岁歲명점点분])$")
_SPACING = "[ '’\xa0\u2009\u202f]"


def _spelling(decimal: str, thousands: str) -> str:
    # Groups of two are the Indian lakh and crore.
    grouped = rf"[1-9]\d{{0,2}}({thousands}\d{{3}})+|[1-9]\d?({thousands}\d\d)+,\d{{3}}"
    spaced = rf"[1-9]\d{{0,2}}({_SPACING}\d{{3}})+"
    return rf"[+-]?((\d+|{grouped}|{spaced})({decimal}\d*)?|{decimal}\d+)([eE][+-]?\d+)?"


_CLEARLY_DECIMAL = r".*\.(\d{0,2}|\d{4,}|.*[eE].*)|[+-]?(0\d*|\d{4,})?\..*"
_WITH_POINT = _spelling(r"\.", ",")
_WITH_COMMA = _spelling(",", r"\.")


@dataclass(frozen=True)
class ParsedNumbers:
    """Texts read both ways. Each reading is NaN where the text is no number written that way."""

    with_point: Floats
    with_comma: Floats
    unit: str | None

    @property
    def valid(self) -> Flags:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    @property
    def two_ways(self) -> Flags:
        """Texts such as 1.234, whose value depends on the decimal mark."""
        return (self.with_point < self.with_comma) | (self.with_point > self.with_comma)

    @property
    def shown_mark(self) -> DecimalMark | None:
        """The decimal mark, if some texts fit only it and none fit only the other."""
        point = (self.valid & np.isnan(self.with_comma)).any()
        comma = (self.valid & np.isnan(self.with_point)).any()
        return None if point == comma else "." if point else ","

    @property
    def hints_at_thousands(self) -> bool:
        """Whether points may well mark thousands: 1.200 and 13.000 beside 950, but not 1.125 beside 2."""
        has_point = np.abs(self.with_point) < np.abs(self.with_comma)
        bare = np.abs(self.with_point[self.with_point == self.with_comma])
        if not (has_point.any() and bare.size):
            return False
        # A program that pads 1.2 to 1.200 would pad 950 too.
        is_padded = (self.with_comma[has_point] % 10 == 0).any()
        usual = np.median(np.abs(self.with_point[has_point]))
        return bool(bare.max() >= (max(10, 2 * usual) if is_padded else max(100, 10 * usual)))

    def values(self, mark: DecimalMark | None) -> Floats:
        readings = (self.with_point, self.with_comma)
        first, second = reversed(readings) if mark == "," else readings
        return np.where(np.isnan(first), second, first)


def _floats(values: pa.Array) -> Floats:
    floats: Floats = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return floats


@dataclass(frozen=True)
class PlainNumbers:
    """A column of bare numbers. `is_certain` is false if the mark might be a thousands mark."""

    values: Floats
    mark: DecimalMark | None = None
    is_certain: bool = True


def _with_marks_swapped(text: pa.Array) -> pa.Array:
    validity, offsets, _ = text.buffers()
    places, content = text_buffers(text)
    content = content[: places[-1]]
    # A comma and a point differ in one bit.
    bit = np.uint8(ord(",") ^ ord("."))
    swapped = pa.py_buffer(content ^ ((content | bit) == ord(".")) * bit)
    return pa.Array.from_buffers(text.type, len(text), [validity, offsets, swapped], offset=text.offset)


def plain_numbers(cells: pa.Array) -> PlainNumbers | None:
    """The values, if all are bare numbers with one and the same decimal mark."""
    if not pa.types.is_string(cells.type):
        return None if pa.types.is_temporal(cells.type) else PlainNumbers(_floats(cells))
    mark: DecimalMark = "," if _holds(cells[:SAMPLE], ",") else "."
    text = _with_marks_swapped(cells) if mark == "," else cells
    try:
        # A failing cast is slow, so a few cells go first.
        _floats(text[:SAMPLE])
        values = _floats(text)
    except pa.ArrowInvalid:
        return None
    if are_whole(values) and not _holds(text, "."):
        return PlainNumbers(values)
    at_a_glance = any(cell and re.fullmatch(_CLEARLY_DECIMAL, cell) for cell in text[:10].to_pylist())
    return PlainNumbers(values, mark, at_a_glance or bool(matches(text, _CLEARLY_DECIMAL).any()))


def are_all_numbers(text: pa.Array) -> bool:
    plain = plain_numbers(text)
    return plain is not None and bool(np.isnan(plain.values).sum() == text.null_count)


def _holds(text: pa.Array, mark: DecimalMark) -> bool:
    places, content = text_buffers(text)
    return bool((content[places[0] : places[-1]] == ord(mark)).any())


def _unit(sample: list[str]) -> str | None:
    # A few values such as 5kg and 10kg are names of sizes; many are measurements.
    for pattern in (_SIGN, _MEASURE) if len(sample) > 5 else (_SIGN,):
        if found := Counter(match[0] for text in sample if (match := pattern.search(text))):
            return found.most_common(1)[0][0]
    return None


def _with_plain_signs(text: pa.Array) -> pa.Array:
    if not as_mask(pc.match_substring_regex(text, r"[−–▲△(]|^[+-] |-$")).any():
        return text
    for pattern, plain in (("^[−–▲△]", "-"), (r"^\( *(.*\d) *\)$|^(.*\d)-$", r"-\1\2"), ("^([+-]) +", r"\1")):
        text = pc.replace_substring_regex(text, pattern, plain)
    return text


def _read(text: pa.Array, spelling: str, decimal: str, thousands: str) -> Floats:
    digits = pc.replace_substring(blanked(text, ~matches(text, spelling)), thousands, "")
    if as_mask(pc.match_substring_regex(digits, _SPACING)).any():
        digits = pc.replace_substring_regex(digits, _SPACING, "")
    return _floats(pc.replace_substring(digits, decimal, "."))


def read_numbers(distinct: pa.Array) -> ParsedNumbers:
    text = normalise_width(distinct)
    unit = _unit([cell for cell in text[:SAMPLE].to_pylist() if cell and any(map(str.isdigit, cell))])
    if unit:
        at_an_end = matches(text, rf"[-+−(]? ?\Q{unit}\E.*|.*\Q{unit}\E\)?")
        bare = pc.utf8_trim_whitespace(pc.replace_substring(text, unit, "", max_replacements=1))
        if unit == "%":
            # Beside 45%, a bare 0.5 may be half of one per cent or fifty.
            text = blanked(text, matches(text, r"0?[.,]\d*[1-9]\d*"))
        text = pc.if_else(pa.array(at_an_end), bare, text)
    text = _with_plain_signs(text)
    return ParsedNumbers(_read(text, _WITH_POINT, ".", ","), _read(text, _WITH_COMMA, ",", "."), unit)


def are_whole(values: Floats) -> bool:
    return not any((np.floor(part) < part).any() for part in (values[:SAMPLE], values))


def typical_size(values: ArrayLike) -> float | None:
    """The median size, to two digits, of a sample of the values other than 0."""
    every = np.asarray(values, np.float64)
    sizes = np.abs(every[:: max(1, len(every) // (5 * SAMPLE))])
    sizes = np.sort(sizes[(sizes > 0) & (sizes < 1e300)])
    return float(f"{sizes[len(sizes) // 2]:.2g}") if sizes.size else None


def _first_with_digits(cells: pa.Array, where: Flags) -> str | None:
    if not where.any():
        return None
    text = cells.filter(pa.array(where)).cast(pa.string())
    found = text.filter(matches(text, r"\d{3,}"))
    return str(found[0].as_py()) if len(found) else None


def first_padded(cells: pa.Array, values: Floats) -> str | None:
    """The first whole number that is written with zeros in front, such as 00501."""
    if not pa.types.is_string(cells.type):
        return None
    return _first_with_digits(cells, as_mask(pc.starts_with(cells, "0")) & (values > 0))


def have_too_many_digits(cells: pa.Array, values: Floats) -> bool:
    """Whether whole numbers would lose their last digits as floats."""
    return bool(_first_with_digits(cells, values >= 2**53))
