"""Cutting the table out of a sheet of text: its header and its block of cells, with notes on the rest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from treetutor.data.cells import RawColumn, RawTable, as_mask, trimmed
from treetutor.data.errors import Caution, TableError, errors_with_layout
from treetutor.data.formats.layout.header import Row, rows_at
from treetutor.data.formats.layout.locating import Location, count_filled, find_block, find_header_rows
from treetutor.data.formats.layout.names import name_columns
from treetutor.data.formats.orange import as_declared
from treetutor.data.limits import check_shape
from treetutor.data.options import NO_HEADER, SEPARATORS, Block, ReadOptions
from treetutor.data.parallel import for_each_column
from treetutor.data.schema import Flags
from treetutor.data.table import Layout
from treetutor.text.messages import Message, quoted, tr

EMPTY = Message("The file is empty: it has no rows. Choose a file with a table in it.")


@dataclass(frozen=True)
class CellGrid:
    """Every cell of a text file or a sheet, as text. Row 0 is the file's first line."""

    columns: Sequence[pa.Array]
    layout: Layout
    notes: tuple[str, ...] = ()
    fields: NDArray[np.int64] | None = None  # in a text file, how many values each line has
    has_blank_lines: bool = False
    point_columns: frozenset[int] = frozenset()  # where a workbook's own numbers were made text


def _align_headings(grid: CellGrid, columns: Sequence[pa.Array], location: Location) -> Row:
    """The headings, shifted if R left its row names unnamed. Any other line that is too long is refused."""
    headings, body = location.header.names, location.body
    if grid.fields is None:
        return headings
    lines = location.header.rows
    width = int(grid.fields[lines].max() if lines else np.bincount(grid.fields[body]).argmax())
    extra = columns[width : location.columns.stop]
    beyond = body & np.any([as_mask(column.is_valid()) for column in extra], axis=0)
    if not beyond.any():
        return headings
    row_names = columns[0].filter(pa.array(body))
    one_more = width > 1 and (grid.fields[body] == width + 1).all() and beyond.sum() > body.sum() / 2
    if one_more and len(row_names.unique()) == len(row_names):
        return [None, *headings[:-1]]
    line = int(beyond.argmax())
    raise TableError(
        tr(
            "Line {line:,} has {values} values, but the table has {columns}. Remove the extra value, or put "
            "quotation marks around text that contains the separator ({separator}).",
            line=line + 1,
            values=int(grid.fields[line]),
            columns=tr("{n} column", "{n} columns", n=width),
            separator=SEPARATORS.get(separator := grid.layout.separator or "", separator),
        )
    )


def _short_line_notes(grid: CellGrid, width: int, body: Flags) -> list[str]:
    if grid.fields is None or not (short := body & (grid.fields < width)).any():
        return []
    line = int(short.argmax()) + 1
    if grid.layout.separator == " ":
        raise TableError(
            tr(
                "Line {line:,} has too few values, and spaces do not show which column is empty. Write ? "
                "for a missing value, or choose another separator.",
                line=line,
            )
        )
    note = tr(
        "Line {line:,} has too few values, so its last columns are read as missing values.",
        "{n:,} lines have too few values, starting at line {line:,}. Their last columns are read as missing "
        "values.",
        n=int(short.sum()),
        line=line,
    )
    return [Caution(note)]


def _first_cell(columns: Sequence[pa.Array], row: int) -> str:
    return quoted(next(cell for cell in rows_at(columns, np.array([row]))[0] if cell))


def _header_notes(location: Location, filled: NDArray[np.int64]) -> list[str]:
    header, first = location.header, int(location.body.argmax())
    start = header.rows.start if header.rows else first
    notes = [] if header.rows else [tr("The table has no header row, so its columns are numbered.")]
    if above := int(np.count_nonzero(filled[:start])):
        notes.append(
            tr(
                "The table starts at row {row}. {n} row above it is left out.",
                "The table starts at row {row}. {n} rows above it are left out.",
                n=above,
                row=start + 1,
            )
        )
    if len(header.rows) > 1:
        notes.append(
            tr(
                "The column names are joined from rows {first} to {last}.",
                first=start + 1,
                last=header.rows.stop,
            )
        )
    if header.declarations:
        notes.append(
            tr(
                "Rows {first} and {last} give the types and roles, as in Orange.",
                first=header.end - 1,
                last=header.end,
            )
        )
    skipped = np.flatnonzero((filled[header.end : first] > 0) & ~location.repeats[header.end : first])
    if header.rows and skipped.size:
        notes.append(
            tr(
                "Row {row} looks like part of the header, so it is left out.",
                row=header.end + int(skipped[0]) + 1,
            )
        )
    return notes


def _surrounding_notes(columns: Sequence[pa.Array], location: Location, block: Block) -> list[str]:
    notes: list[str] = []
    if repeats := int(np.count_nonzero(location.repeats)):
        notes.append(
            tr(
                "{n:,} repeat of the header is left out.",
                "{n:,} repeats of the header are left out.",
                n=repeats,
            )
        )
    inside = columns[location.columns.start : location.columns.stop]
    filled_below = count_filled([column[block.last_row :] for column in inside])
    if (below := np.flatnonzero(filled_below * ~location.repeats[block.last_row :]) + block.last_row).size:
        note = tr(
            "{n:,} row under the table is left out: {text} in row {row:,}.",
            "{n:,} rows under the table are left out, starting with {text} in row {row:,}.",
            n=len(below),
            text=_first_cell(inside, below[0]),
            row=int(below[0]) + 1,
        )
        notes.append(Caution(note) if len(below) > 2 else note)
    top = location.header.rows.start if location.header.rows else block.first_row - 1
    outside = [column[top:] for index, column in enumerate(columns) if index not in location.columns]
    if (beside := count_filled(outside)).any():
        row = int((beside > 0).argmax())
        note = tr(
            "{n:,} cell beside the table is left out: {text} in row {row:,}.",
            "{n:,} cells beside the table are left out, starting with {text} in row {row:,}.",
            n=int(beside.sum()),
            text=_first_cell(outside, row),
            row=top + row + 1,
        )
        notes.append(Caution(note) if beside.sum() > np.count_nonzero(location.body) / 2 else note)
    return notes


def extract_table_cells(grid: CellGrid, options: ReadOptions, known_names: Collection[str] = ()) -> RawTable:
    """Find the table. With `known_names` it is one to predict on, where a row of missing values is a row."""
    columns = for_each_column(trimmed, grid.columns, len(grid.columns[0]) if grid.columns else 0)
    with errors_with_layout(grid.layout):
        if all(column.null_count == len(column) for column in columns):
            raise TableError(str(EMPTY))
        header = find_header_rows(columns, options, known_names)
    layout = replace(
        grid.layout,
        header=header.rows.start + 1 if header.rows else NO_HEADER,
        header_rows=len(header.rows) or None,
    )
    with errors_with_layout(layout):
        location = find_block(columns, header, options, grid.fields)
        headings = _align_headings(grid, columns, location)
        kept = [
            index
            for index in location.columns
            if headings[index] or as_mask(columns[index].is_valid())[location.body].any()
        ]
        short_lines = _short_line_notes(grid, kept[-1] + 1, location.body)
        first, last = (np.flatnonzero(location.body)[[0, -1]] + 1).tolist()
        block = Block(first, last, location.columns.start + 1, location.columns.stop)
        filled, body = count_filled(columns), location.body.copy()
        if known_names and (len(kept) == 1 or not grid.has_blank_lines):
            inside = slice(header.end if header.rows else first, last)
            body[inside] |= filled[inside] == 0
        check_shape(int(np.count_nonzero(body)), len(kept))

    names, renamed = name_columns([headings[index] for index in kept])
    bodies = _body_cells([columns[index] for index in kept], body)
    cells = [
        RawColumn(name, values, bool(headings[index]), decimal="." if index in grid.point_columns else None)
        for name, values, index in zip(names, bodies, kept, strict=True)
    ]
    if len(header.rows) > 1:
        lowest = [columns[index][header.rows[-1]].as_py() for index in kept]
        cells = [
            replace(column, short_name=name) if name and column.name.endswith(f" {name}") else column
            for column, name in zip(cells, lowest, strict=True)
        ]
    if header.declarations:
        types, roles = header.declarations
        cells = [as_declared(column, types[at], roles[at]) for column, at in zip(cells, kept, strict=True)]
    notes = (*grid.notes, *_header_notes(location, filled), *_surrounding_notes(columns, location, block))
    layout = replace(layout, names=tuple(names), block=block)
    return RawTable(tuple(cells), np.flatnonzero(body) + 1, layout, (*notes, *short_lines, *renamed))


def _body_cells(columns: Sequence[pa.Array], body: Flags) -> list[pa.Array]:
    rows = np.flatnonzero(body)
    if rows[-1] - rows[0] + 1 == len(rows):
        return [column.slice(rows[0], len(rows)) for column in columns]
    mask = pa.array(body)
    return [column.filter(mask) for column in columns]
