"""Where a table's header and block of cells are: as the options say, or else as the cells show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treetutor.data.cells import as_mask
from treetutor.data.errors import TableError
from treetutor.data.formats.layout.footer import drop_calculations, drop_totals
from treetutor.data.formats.layout.header import (
    Row,
    Rows,
    find_header,
    is_header_over_index,
    is_subheading,
    rows_at,
)
from treetutor.data.formats.layout.margins import first_block, table_columns, without_stray_edges
from treetutor.data.formats.layout.names import name_key
from treetutor.data.formats.layout.stacked_header import joined_headings, stacked_header
from treetutor.data.formats.orange import DECLARING_ROWS, are_declarations
from treetutor.data.limits import HEAD_ROWS
from treetutor.data.options import NO_HEADER, Block, ReadOptions
from treetutor.data.schema import Flags
from treetutor.text.messages import tr


@dataclass(frozen=True)
class Header:
    """A table's header. Without one, `rows` is empty and starts where the data do. Rows count from 0."""

    rows: range
    names: Row
    declarations: Sequence[Row]  # Orange's types and roles, if they follow
    columns: range  # where it was looked for, which is a first guess at the table's columns
    inside: int | None  # one column that is surely the table's; None if every column is kept

    @property
    def end(self) -> int:
        return self.rows.stop + len(self.declarations)


@dataclass(frozen=True)
class Location:
    header: Header
    columns: range
    body: Flags  # the rows of data
    repeats: Flags  # the rows that are left out as repeats of the header


def count_filled(columns: Sequence[pa.Array]) -> NDArray[np.int64]:
    """How many cells each row has."""
    empty = np.zeros(len(columns[0]) if columns else 0, np.int16)
    for column in (column for column in columns if column.null_count):
        empty += column.is_null().to_numpy(zero_copy_only=False)
    return len(columns) - empty.astype(np.int64)


def _lines(columns: Sequence[pa.Array], start: int, count: int) -> list[Row]:
    return rows_at(columns, np.arange(start, min(start + count, len(columns[0]))))


def _search(
    columns: Sequence[pa.Array], top: int, options: ReadOptions, known_names: Collection[str]
) -> range:
    rows = _lines(columns, top, HEAD_ROWS)
    if not options.as_in_0_3 and (are_declarations(rows[1:]) or is_header_over_index(rows)):
        return range(top, top + 1)
    start, has_header = find_header(rows, known_names)
    below = [index for index in range(start + 1, len(rows)) if any(rows[index])]
    if below and top + len(rows) == len(columns[0]) and not options.as_in_0_3:
        # Working mentions the columns' names, which would then seem to be values.
        end = drop_calculations(columns, top + np.array(below), rows[start])[-1] - top
        if end < below[-1]:
            rows = rows[: end + 1]
            start, has_header = find_header(rows, known_names)
    found = {name_key(cell) for cell in rows[start] if cell}
    is_complete = bool(known_names) and found.issuperset(map(name_key, known_names))
    if not (options.as_in_0_3 or options.header_rows or is_complete):
        stack = stacked_header(rows, start)
        if len(stack) > 1:
            return range(top + stack.start, top + stack.stop)
    return range(top + start, top + start + (options.header_rows or 1) * has_header)


def find_header_rows(
    columns: Sequence[pa.Array], options: ReadOptions, known_names: Collection[str]
) -> Header:
    filled = count_filled(columns)
    span, sure = range(len(columns)), None
    # A file to predict on keeps every column.
    if not (options.keep_margins or options.as_in_0_3 or known_names):
        start = max(int((filled > 0).argmax()), (options.header or 0) - 1)
        if patch := first_block(columns, start):
            span, sure = table_columns(columns, *patch, _lines(columns, patch[0][0], 1)[0]), patch[1]
        else:
            sure = int(np.argmin([column.null_count for column in columns]))
    inside = columns[span.start : span.stop]
    top = min(
        int(as_mask(column.is_valid()).argmax()) for column in inside if column.null_count < len(column)
    )
    if options.header_rows is not None and options.header_rows < 1:
        raise TableError(tr("A header needs at least one row. Choose more rows, or choose no header."))
    if options.header is None:
        rows = _search(inside, top, options, known_names)
    elif options.header == NO_HEADER:
        rows = range(top, top)
    elif 0 < options.header <= len(filled) and filled[options.header - 1]:
        rows = range(options.header - 1, options.header - 1 + (options.header_rows or 1))
    else:
        raise TableError(
            tr("Row {row} is empty, so it cannot be the header. Choose another row.", row=options.header or 0)
        )
    if not rows:
        return Header(rows, [None] * len(columns), (), span, sure)
    below = _lines(columns, rows.stop, DECLARING_ROWS + 1)
    is_orange = not (options.as_in_0_3 or options.keep_subheadings) and are_declarations(below)
    names = joined_headings(_lines(columns, rows.start, min(len(rows), HEAD_ROWS)))
    return Header(rows, names, below[:DECLARING_ROWS] if is_orange else (), span, sure)


def _repeats_of_header(columns: Sequence[pa.Array], headings: Row, end: int) -> Flags:
    """The rows from `end` on that repeat the header, as in files joined end to end."""
    same = np.arange(len(columns[0])) >= end
    for column, heading in zip(columns, headings, strict=True):
        if heading and same.any():
            same &= as_mask(pc.equal(column, heading))
    return same & (sum(map(bool, headings)) > 1)


def _data_rows(
    columns: Sequence[pa.Array], span: range, header: Header, repeats: Flags, options: ReadOptions
) -> Rows:
    inside, headings = columns[span.start : span.stop], header.names[span.start : span.stop]
    filled = count_filled(inside)
    rows = np.flatnonzero(((filled > 0) & ~repeats)[header.end :]) + header.end
    if not rows.size:
        raise TableError(tr("The file has a header but no rows of data. Add rows, or choose no header."))
    may_have_units = header.rows and not (header.declarations or options.keep_subheadings)
    if may_have_units and is_subheading(rows_at(inside, rows[:HEAD_ROWS])):
        rows = rows[1:]
    if options.keep_footer:
        return rows
    if not options.as_in_0_3:
        # A repeat of the header is no empty row, and may start a copy of the table.
        with_repeats = np.flatnonzero(filled[rows[0] :]) + rows[0]
        rows = rows[rows <= drop_calculations(inside, with_repeats, headings)[-1]]
    return drop_totals(inside, filled, rows, with_units=not options.as_in_0_3)


def _found_block(
    columns: Sequence[pa.Array],
    header: Header,
    repeats: Flags,
    options: ReadOptions,
    fields: NDArray[np.int64] | None,
) -> Block:
    span = header.columns
    width = None if fields is None or not header.rows else fields[header.rows.start : header.rows.stop].max()
    rows = _data_rows(columns, span, header, repeats, options)
    if header.inside is not None:
        # The first guess at the sides saw only some of the rows.
        sides = table_columns(columns, rows, header.inside, header.names)
        if header.rows:
            # A value past the end of a text file's header is a fault, not a remark.
            sides = without_stray_edges(columns, sides, rows, header.names[:width])
        if sides != span:
            span = sides
            rows = _data_rows(columns, span, header, repeats, options)
    last = int(rows[-1])
    # So is a last line that is too long, though its shifted values look like working.
    is_one_left = last + 2 == len(columns[0]) and not options.as_in_0_3
    if is_one_left and width and span.stop <= width < len(columns) and columns[width][-1].is_valid:
        last, span = last + 1, range(span.start, len(columns))
    return Block(int(rows[0]) + 1, last + 1, span.start + 1, span.stop)


def find_block(
    columns: Sequence[pa.Array], header: Header, options: ReadOptions, fields: NDArray[np.int64] | None
) -> Location:
    repeats = _repeats_of_header(columns, header.names, header.end) & (not options.keep_subheadings)
    block = options.block or _found_block(columns, header, repeats, options, fields)
    span = range(max(0, block.first_column - 1), min(block.last_column, len(columns)))
    body = np.zeros(len(repeats), bool)
    if span:
        rows = slice(max(block.first_row - 1, header.end), max(0, block.last_row))
        body[rows] = (count_filled(columns[span.start : span.stop]) > 0)[rows] & ~repeats[rows]
    if not body.any():
        raise TableError(tr("The chosen block of cells has no rows of data. Choose other rows and columns."))
    return Location(header, span, body, repeats)
