"""Finding the end of a table, above totals, remarks and working (a student's calculations)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data.cells import as_mask
from treetutor.data.formats.layout.header import (
    COLUMNS_TO_JUDGE,
    Row,
    Rows,
    are_numbers,
    has_no_words,
    is_number,
    rows_at,
    without_markers,
)
from treetutor.data.limits import HEAD_ROWS
from treetutor.data.parsing.values.markers import is_marker

_TOTAL = re.compile(
    "((grand |sub)?totals?|sum|average|mean|summe|gesamt"
    "|합 ?계|총 ?계|총합|평균|合 ?[计計]|总计|總計|総計|平均):?",
    re.IGNORECASE,
)
_FOOTER_ROWS = 10
_BREAKS_TO_TRY = 10
# What a cell says against its row being data. New words alone say little: a sorted table has them too.
_KNOWN_WORD, _NUMBER, _NEW_WORD, _EMPTY, _WRONG_KIND = -2.0, -0.5, 0.5, 1.5, 3.0
_DOUBTFUL_ROW = 1.0


@dataclass(frozen=True)
class _ColumnProfile:
    """What one column of the table holds."""

    seen: frozenset[str]
    is_numeric: bool
    is_words: bool
    is_full: bool
    repeats: bool

    @classmethod
    def of(cls, cells: Sequence[str | None]) -> "_ColumnProfile":
        filled = [cell for cell in cells if cell]
        values = without_markers(filled)
        seen = frozenset(value.casefold() for value in values)
        return cls(
            seen,
            is_numeric=are_numbers(values),
            is_words=len(values) > 3 and not any(map(str.isdigit, "".join(seen))),
            is_full=len(filled) >= 0.9 * len(cells),
            repeats=1 < len(seen) <= len(values) / 2,
        )

    def doubt(self, cell: str | None) -> float:
        if cell is None:
            return _EMPTY if self.is_full else 0.0
        if is_marker(cell) or not self.seen:
            return 0.0
        if self.is_numeric:
            return _NUMBER if is_number(cell) else _WRONG_KIND
        if cell.casefold() in self.seen:
            return _KNOWN_WORD
        if self.is_words and is_number(cell):
            return _WRONG_KIND
        return _NEW_WORD if self.repeats else 0.0


def _has_names(row: Row, headings: Row) -> bool:
    return len({cell for cell in row if cell}.intersection(headings)) > 1


class _Sample:
    """Rows from all over a table, to compare other rows with."""

    def __init__(self, columns: Sequence[pa.Array], rows: Rows) -> None:
        self.columns = columns[:COLUMNS_TO_JUDGE]
        self.rows = self.spread(rows)
        self.values = [_ColumnProfile.of(cells) for cells in zip(*self.rows, strict=True)]

    def spread(self, rows: Rows) -> list[Row]:
        return rows_at(self.columns, rows[:: -(-len(rows) // HEAD_ROWS)])

    def doubts(self, row: Row) -> list[float]:
        return [values.doubt(cell) for values, cell in zip(self.values, row, strict=False)]

    def is_heading(self, row: Row, headings: Row) -> bool:
        """Whether the row names other columns than the table's, or only some of them."""
        doubts = self.doubts(row)
        return (_has_names(row, headings) or doubts.count(_WRONG_KIND) > 1) and min(doubts) >= 0

    def is_working(self, rows: Rows, headings: Row) -> bool:
        """Whether the rows are another table, a copy of this one's rows, or mostly no data."""
        below, header = self.spread(rows), tuple(headings[:COLUMNS_TO_JUDGE])
        known = {*self.rows, header}
        others = [row for row in below if row not in known]
        # Where rows recur anyway, copies are no sign of working.
        if header in below and len(known) > 0.8 * len(self.rows) and len(others) < len(below) / 4:
            return len(below) > below.count(header)
        unlike = sum(sum(self.doubts(row)) > _DOUBTFUL_ROW for row in others)
        return any(self.is_heading(row, headings) for row in others[:2]) or 0 < len(others) <= 2 * unlike


def _above_break(columns: Sequence[pa.Array], rows: Rows, headings: Row) -> Rows:
    """The rows down to the first empty row, or row of some of the names, that working follows."""
    steps = np.diff(rows)
    # In a file with an empty line after every row, only a wider space is a break.
    breaks = (np.flatnonzero(steps > np.median(steps)) + 1).tolist() if (steps > 1).any() else []
    last = range(max(1, len(rows) - HEAD_ROWS), len(rows))
    for position, row in zip(last, rows_at(columns[:COLUMNS_TO_JUDGE], rows[last.start :]), strict=True):
        if _has_names(row, headings) and row != tuple(headings[:COLUMNS_TO_JUDGE]):
            breaks = sorted({*breaks, position})
    ends = dict(zip(breaks, [*breaks[1:], len(rows)], strict=False))
    for start in dict.fromkeys(breaks[:_BREAKS_TO_TRY] + breaks[-_BREAKS_TO_TRY:]):
        # A few rows are too little to judge very many by.
        if len(rows) - start <= start**2:
            table = _Sample(columns, rows[:start])
            if all(table.is_working(rows[start:end], headings) for end in (ends[start], len(rows))):
                return rows[:start]
    return rows


def _above_calculations(columns: Sequence[pa.Array], rows: Rows) -> Rows:
    """The rows without last ones such as “Entropy, 0.94”. One odd cell alone is likelier a typo."""
    judged = min(_FOOTER_ROWS, len(rows) // 3)
    if not judged:
        return rows
    table, end = _Sample(columns, rows[:-judged]), len(rows)
    for position, row in reversed(list(enumerate(table.spread(rows[-judged:]), len(rows) - judged))):
        doubts = table.doubts(row)
        if sum(doubts) <= _DOUBTFUL_ROW:
            break
        is_calculation = _WRONG_KIND in doubts and sum(doubts) > _WRONG_KIND
        is_its_heading = end == position + 1 < len(rows) and doubts.count(_NEW_WORD) > 1
        if _KNOWN_WORD not in doubts[1:] and (is_calculation or is_its_heading):
            end = position
    return rows[:end]


def drop_calculations(columns: Sequence[pa.Array], rows: Rows, headings: Row) -> Rows:
    """The rows without whatever has been worked out or noted under the table."""
    return _above_calculations(columns, _above_break(columns, rows, headings))


def drop_totals(columns: Sequence[pa.Array], filled: NDArray[np.int64], rows: Rows, with_units: bool) -> Rows:
    """The rows without closing totals, and without lone remarks after an empty row.

    `with_units` lets a total have words beside its digits, as in “12 kg” or “4.5亿”.
    """
    width = int(np.median(filled[rows[-HEAD_ROWS:]]))
    last, end = rows[1:][-_FOOTER_ROWS:], rows[-1] + 1
    for index, row in reversed(list(zip(last.tolist(), rows_at(columns, last), strict=True))):
        position, lead = next((position, cell) for position, cell in enumerate(row) if cell)
        rest = [cell for cell in row[position + 1 :] if cell and not (with_units and re.search(r"\d", cell))]
        is_total = _TOTAL.fullmatch(lead) and has_no_words(rest)
        if is_total and as_mask(pc.equal(columns[position], lead)).sum() == 1:
            end = index
        elif filled[index] > 1 or width <= 1:
            break
        elif not filled[index - 1]:
            end = index
    return rows[: np.searchsorted(rows, end)]
