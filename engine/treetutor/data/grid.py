"""Cutting the table out of a sheet of text: titles, header, empty rows and columns, footer."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data.cells import Cells, Mask, RawTable, as_mask, trimmed
from treetutor.data.errors import TableError, reporting
from treetutor.data.header import Row, find_header, has_no_words, is_subheading
from treetutor.data.limits import HEAD_ROWS, check_shape
from treetutor.data.names import name_columns
from treetutor.data.options import NO_HEADER, SEPARATORS, ReadOptions
from treetutor.data.parallel import for_each_column
from treetutor.data.table import Layout
from treetutor.data.wording import counted, quoted

_TOTAL = re.compile(
    "((grand |sub)?totals?|sum|average|mean|summe|gesamt"
    "|합 ?계|총 ?계|총합|평균|合 ?[计計]|总计|總計|総計|平均):?",
    re.IGNORECASE,
)
_FOOTER_ROWS = 10
EMPTY = "The file is empty: it has no rows. Choose a file with a table in it."


@dataclass(frozen=True)
class Grid:
    """Every cell of a text file or a sheet, as text. Row 0 is the file's first line."""

    columns: Sequence[pa.Array]
    layout: Layout
    notes: tuple[str, ...] = ()
    fields: NDArray[np.int64] | None = None  # in a text file, how many values each line has
    has_blank_lines: bool = False
    point_columns: frozenset[int] = frozenset()  # where a workbook's own numbers were made text


def _rows(columns: Sequence[pa.Array], indices: NDArray[np.int64]) -> list[Row]:
    return list(zip(*(column.take(indices).to_pylist() for column in columns), strict=True))


def _locate_header(
    columns: Sequence[pa.Array], filled: NDArray[np.int64], options: ReadOptions, known_names: Collection[str]
) -> tuple[int, bool]:
    top = int((filled > 0).argmax())
    if options.header is None:
        start, has_header = find_header(_rows(columns, np.arange(top, len(filled))[:HEAD_ROWS]), known_names)
        return top + start, has_header
    if options.header == NO_HEADER:
        return top, False
    if not 0 < options.header <= len(filled) or not filled[options.header - 1]:
        raise TableError(f"Row {options.header} is empty, so it cannot be the header. Choose another row.")
    return options.header - 1, True


def _repeats_of_header(columns: Sequence[pa.Array], headings: Row, start: int) -> Mask:
    """Files joined end to end bring their headers along."""
    same = np.arange(len(columns[0])) > start
    for column, heading in zip(columns, headings, strict=True):
        if heading and same.any():
            same &= as_mask(pc.equal(column, heading))
    return same & (sum(map(bool, headings)) > 1)


def _footer(columns: Sequence[pa.Array], filled: NDArray[np.int64], body: NDArray[np.int64]) -> list[int]:
    """The last rows, if they are totals, or remarks after an empty row."""
    width = int(np.median(filled[body[-HEAD_ROWS:]]))
    last = body[1:][-_FOOTER_ROWS:]
    footer: list[int] = []
    remarks: list[int] = []
    for index, row in reversed(list(zip(last.tolist(), _rows(columns, last), strict=True))):
        position, lead = next((position, cell) for position, cell in enumerate(row) if cell)
        is_total = _TOTAL.fullmatch(lead) and has_no_words(row[position + 1 :])
        if is_total and as_mask(pc.equal(columns[position], lead)).sum() == 1:
            footer, remarks = [*footer, *remarks, index], []
        elif filled[index] == 1 and width > 1:
            remarks.append(index)
            if not filled[index - 1]:
                footer, remarks = [*footer, *remarks], []
        else:
            break
    return footer


def _align_headings(grid: Grid, columns: Sequence[pa.Array], headings: Row, start: int, body: Mask) -> Row:
    """Refuse a line with values beyond the last column, unless R has left its row names unnamed."""
    if grid.fields is None:
        return headings
    width = int(grid.fields[start] if any(headings) else np.bincount(grid.fields[body]).argmax())
    beyond = body & np.any([as_mask(column.is_valid()) for column in columns[width:]], axis=0)
    if not beyond.any():
        return headings
    row_names = columns[0].filter(pa.array(body))
    one_more = width > 1 and (grid.fields[body] == width + 1).all() and beyond.sum() > body.sum() / 2
    if one_more and len(row_names.unique()) == len(row_names):
        return [None, *headings[:-1]]
    line = int(beyond.argmax())
    raise TableError(
        f"Line {line + 1:,} has {grid.fields[line]} values where the table has {counted(width, 'column')}. "
        f"Remove the extra value, or put quotes around text that contains "
        f"{SEPARATORS.get(grid.layout.separator or '', 'the separator')}."
    )


def _short_line_notes(grid: Grid, width: int, body: Mask) -> list[str]:
    if grid.fields is None or not (short := body & (grid.fields < width)).any():
        return []
    if grid.layout.separator == " ":
        raise TableError(
            f"Line {short.argmax() + 1:,} has too few values, and spaces do not show which column is empty. "
            "Write ? for a gap, or choose another separator."
        )
    return [
        f"Too few values on {counted(short.sum(), 'line')}, starting at line {short.argmax() + 1:,}: "
        "the last columns are read as gaps there."
    ]


def _data_rows(
    columns: Sequence[pa.Array], filled: NDArray[np.int64], start: int, headings: Row, options: ReadOptions
) -> tuple[Mask, list[str]]:
    """Which rows hold data, and notes on the others."""
    has_header, notes = any(headings), []
    body = filled > 0
    body[: start + has_header] = False
    if (repeats := _repeats_of_header(columns, headings, start)).any() and not options.keep_subheadings:
        notes.append(f"Left out: {counted(repeats.sum(), 'repeat')} of the header.")
        body &= ~repeats
    if not body.any():
        raise TableError("The file has a header but no rows of data. Add rows, or say it has no header.")
    rows = np.flatnonzero(body)
    if has_header and not options.keep_subheadings and is_subheading(_rows(columns, rows[:HEAD_ROWS])):
        notes.append(f"Left out: row {rows[0] + 1}, which looks like part of the header.")
        body[rows[0]], rows = False, rows[1:]
    if not options.keep_footer and (footer := _footer(columns, filled, rows)):
        lead = next(cell for cell in _rows(columns, np.array(footer[-1:]))[0] if cell)
        notes.append(f"Left out: {counted(len(footer), 'row')} under the table, from {quoted(lead)}.")
        body[footer] = False
    return body, notes


def _top_notes(rows_above: int, start: int, has_header: bool) -> list[str]:
    notes = [] if has_header else ["The table has no header row, so its columns are numbered."]
    if rows_above:
        notes.append(
            f"Left out: {counted(rows_above, 'row')} above the table, which starts at row {start + 1}."
        )
    return notes


def cut_table(grid: Grid, options: ReadOptions, known_names: Collection[str] = ()) -> RawTable:
    """Find the table. With `known_names` it is one to predict on, where a row of gaps is still a row."""
    height = len(grid.columns[0]) if grid.columns else 0
    columns = for_each_column(trimmed, grid.columns, height)
    filled = np.full(height, len(columns))
    for column in (column for column in columns if column.null_count):
        filled -= as_mask(column.is_null())
    with reporting(grid.layout):
        if not filled.any():
            raise TableError(EMPTY)
        start, has_header = _locate_header(columns, filled, options, known_names)
    layout = replace(grid.layout, header=start + 1 if has_header else NO_HEADER)
    headings = _rows(columns, np.array([start]))[0] if has_header else [None] * len(columns)

    with reporting(layout):
        body, row_notes = _data_rows(columns, filled, start, headings, options)
        headings = _align_headings(grid, columns, headings, start, body)
        kept = [
            index
            for index, column in enumerate(columns)
            if headings[index] or as_mask(column.is_valid())[body].any()
        ]
        row_notes += _short_line_notes(grid, kept[-1] + 1, body)
        if known_names and (len(kept) == 1 or not grid.has_blank_lines):
            inside = slice(start + 1, np.flatnonzero(body)[-1])
            body[inside] |= filled[inside] == 0
        check_shape(int(np.count_nonzero(body)), len(kept))

    names, renamed = name_columns([headings[index] for index in kept])
    bodies = _body_cells([columns[index] for index in kept], body)
    cells = tuple(
        Cells(name, values, bool(headings[index]), decimal="." if index in grid.point_columns else None)
        for name, values, index in zip(names, bodies, kept, strict=True)
    )
    top_notes = _top_notes(int(np.count_nonzero(filled[:start])), start, has_header)
    notes = (*grid.notes, *top_notes, *row_notes, *renamed)
    return RawTable(cells, np.flatnonzero(body) + 1, replace(layout, names=tuple(names)), notes)


def _body_cells(columns: Sequence[pa.Array], body: Mask) -> list[pa.Array]:
    rows = np.flatnonzero(body)
    if rows[-1] - rows[0] + 1 == len(rows):
        return [column.slice(rows[0], len(rows)) for column in columns]
    mask = pa.array(body)
    return [column.filter(mask) for column in columns]
