"""Finding the row of column names, under any titles, or finding that there is none."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median_high

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from treetutor.data.formats.layout.names import name_key
from treetutor.data.parsing.values.markers import is_marker

Row = Sequence[str | None]
Rows = NDArray[np.int64]  # places in a sheet, from 0
_NUMERIC = re.compile(r"[-+−(]?[$€£¥₩]? ?[-+]?[.,]?\d[\d.,:/' -]*(e[-+]?\d+)? ?[%€원円元)]?", re.IGNORECASE)
_RULE = re.compile(r":?[-=]{3,}:?")
COLUMNS_TO_JUDGE = 50
_WORD_OVER_NUMBERS = 6.0


def rows_at(columns: Sequence[pa.Array], indices: Rows) -> list[Row]:
    return list(zip(*(column.take(indices).to_pylist() for column in columns), strict=True))


def is_number(cell: str) -> bool:
    """Whether the cell looks like a number, a date, a time or an amount of money."""
    return bool(_NUMERIC.fullmatch(cell))


def are_numbers(values: Sequence[str]) -> bool:
    return sum(map(is_number, values)) > 0.8 * len(values)


def without_markers(cells: Sequence[str]) -> list[str]:
    # No marker ends in a digit, which is far quicker to tell.
    return [cell for cell in cells if cell[-1].isdigit() or not is_marker(cell)]


def _filled(row: Row) -> int:
    return len(row) - row.count(None)


def _is_comment(row: Row) -> bool:
    return (row[0] or "").startswith(("# ", "//"))


def has_no_words(row: Row) -> bool:
    return all(is_marker(cell) or is_number(cell) for cell in row if cell)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _evidence(cell: str | None, below: list[str]) -> float:
    """Roughly the log odds that the cell names the values below it and is not one of them."""
    values = without_markers(below)
    if cell is None or not values or (is_marker(cell) and not cell.isalpha()):
        return 0.0
    counts = Counter(value.casefold() for value in below)
    if cell.casefold() in counts:
        # A column called A may well hold A, B and C.
        return -0.5 if len(cell) == 1 and cell.isascii() and cell.isalpha() else -3.0
    if are_numbers(values):
        if is_number(cell):
            return -1.0 if re.fullmatch(r"(19|20)\d\d", cell) else -3.0
        return 0.0 if cell in ("NA", "NaN", "nan", "NULL", "null") else _WORD_OVER_NUMBERS
    if _shape(cell) != cell and any(_shape(cell) == _shape(value) for value in values):
        return -1.0
    # Good and Turing: a new value is about as likely as the share of values seen only once.
    seen_once = sum(count == 1 for count in counts.values())
    return -math.log((seen_once + 0.5) / (len(below) + 0.5))


def _counts_up(row: Row) -> bool:
    """Whether the columns are called 0, 1, 2 or 2020, 2021, 2022."""
    numbers = [int(cell) for cell in row if cell and cell.isascii() and cell.isdigit() and len(cell) < 5]
    starts_well = len(numbers) >= 3 and (numbers[0] <= 1 or numbers[0] > 1900)
    return starts_well and all(later == earlier + 1 for earlier, later in pairwise(numbers))


def header_evidence(rows: Sequence[Row]) -> list[float]:
    """For each cell of the first row, the log odds that it names the values below it."""
    first, *rest = rows
    filled = [column for column, cell in enumerate(first) if cell]
    judged = filled[: COLUMNS_TO_JUDGE - 1] + filled[COLUMNS_TO_JUDGE - 1 :][-1:]
    return [_evidence(first[column], [cell for row in rest if (cell := row[column])]) for column in judged]


def is_subheading(rows: Sequence[Row]) -> bool:
    """Whether the first row under a header holds units, more headings or a ruled line, rather than data."""
    if len(rows) > 1 and _filled(rows[0]) > 1 and all(_RULE.fullmatch(cell) for cell in rows[0] if cell):
        return True
    if len(rows) < 4:
        return False
    odds, cells = header_evidence(rows), [cell for cell in rows[0] if cell]
    words_over_numbers = sum(
        evidence == _WORD_OVER_NUMBERS and not is_marker(cell)
        for evidence, cell in zip(odds, cells, strict=False)
    )
    words = [cell for cell in cells if cell != "-"]
    one_is_enough = len(words) == 1 or all(word[0] in "([（" for word in words)
    return min(odds) >= 0 and words_over_numbers >= (1 if one_is_enough else 2)


def _header_odds(rows: Sequence[Row]) -> float:
    first = rows[0]
    others = [row for row in rows if row != first]
    # Files joined end to end repeat their header, which must not count as recurring values.
    is_joined = (
        _filled(first) > 2 and len(others) >= 0.8 * len(rows) and min(header_evidence([first, *others])) > 0
    )
    odds = header_evidence([first, *others] if is_joined else rows)
    if _counts_up(first):
        return sum(max(evidence, 0) for evidence in odds) + (1 if sum(odds) > -3 * _filled(first) else -1)
    return sum(odds)


def is_header_over_index(rows: Sequence[Row]) -> bool:
    """Whether the first row is one name beside an unnamed index, which would otherwise pass for a title."""
    first, labels = rows[0], [row[0] or "" for row in rows[1:]]
    is_index = len(set(labels)) == len(labels) > 1 and all(map(str.isdecimal, labels))
    return len(first) == 2 and not first[0] and is_index and _header_odds(rows) >= 0


def _is_title(rows: Sequence[Row], usual: int) -> bool:
    """Whether the first row is something above the table: a title, a remark, a heading over groups."""
    first = rows[0]
    if not (filled := _filled(first)):
        return True
    rest = [row for row in rows[1:] if _filled(row) and not _is_comment(row)]
    if len(rest) < 2:
        return bool(rest) and filled == 1 and _filled(rest[0]) > 2
    if _is_comment(first) and _is_comment(rows[1]):
        return True
    if filled >= max(usual, _filled(rest[0])):
        is_remark = _is_comment(first) or not _filled(rows[1])
        return is_remark and _header_odds(rest) > 3
    if filled == 1 or filled <= usual / 2:
        return _header_odds([first, *rest]) >= 0 or _header_odds(rest) > 0
    return _header_odds(rest) > 3


def find_header(rows: Sequence[Row], known_names: Collection[str] = ()) -> tuple[int, bool]:
    """Where the table starts among these first rows, and whether that row is a header."""
    known = set(map(name_key, known_names))
    hits = [len(known.intersection(name_key(cell) for cell in row if cell)) for row in rows] if known else [0]
    if max(hits) > len(known) / 2:
        return hits.index(max(hits)), True
    usual = median_high([filled for row in rows[len(rows) // 2 :] if (filled := _filled(row))] or [0])
    start = next((index for index in range(len(rows)) if not _is_title(rows[index:], usual)), 0)
    table = [row for row in rows[start:] if _filled(row)]
    odds = _header_odds(table) if table else 0
    # With no evidence either way it is a header, unless it lacks the names that it should have.
    return start, odds > 0 if known else odds >= 0
