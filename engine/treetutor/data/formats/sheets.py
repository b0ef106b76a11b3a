"""Which sheet of a workbook holds the table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from treetutor.data.cells import trimmed
from treetutor.data.errors import TableError
from treetutor.data.formats.layout.grid import CellGrid
from treetutor.data.formats.layout.header import are_numbers, rows_at
from treetutor.data.formats.layout.locating import count_filled
from treetutor.data.limits import HEAD_ROWS

_ENOUGH_ROWS = 10
_TIMES_LARGER = 10


class _Contents(NamedTuple):
    grid: CellGrid
    rows: int
    cells: int
    is_data: bool


def _is_data(cells: Sequence[str | None]) -> bool:
    """Whether a column holds numbers or repeated values, which a cover sheet's descriptions do not."""
    values = [cell for cell in cells if cell]
    return are_numbers(values) or len(set(values)) <= 0.7 * len(values)


def _contents(grid: CellGrid) -> _Contents:
    columns = [trimmed(column) for column in grid.columns]
    filled = count_filled(columns)
    # A row of one cell is a title or a line of text.
    rows = np.flatnonzero(filled > 1)
    sample = zip(*rows_at(columns, rows[1:][:HEAD_ROWS]), strict=True)
    kinds = [_is_data(cells) for cells in sample if sum(map(bool, cells)) > len(cells) / 2]
    return _Contents(grid, len(rows), int(filled[rows].sum()), len(rows) > 2 and sum(kinds) > len(kinds) / 2)


def sheet_with_table(sheets: Iterable[CellGrid]) -> CellGrid | None:
    """The first sheet of data. A cover gives way to any larger sheet, and a few rows to a far larger one."""
    best = None
    try:
        for sheet in map(_contents, sheets):
            is_filled = bool(sheet.grid.columns)
            if best is None or (is_filled and not best.grid.columns):
                best = sheet
            elif best.is_data:
                best = sheet if sheet.is_data and sheet.cells > _TIMES_LARGER * best.cells else best
            elif sheet.cells > best.cells or (sheet.is_data and best.rows < HEAD_ROWS):
                best = sheet
            if best.rows > (_ENOUGH_ROWS if best.is_data else HEAD_ROWS):
                break
    except TableError:
        # A later sheet that is over a limit is no reason to refuse a small table.
        if not (best and best.is_data):
            raise
    return best.grid if best else None


def first_sheet_with_cells(sheets: Iterable[CellGrid]) -> CellGrid | None:
    """The sheet that release 0.3.0 chose, which its work files and links rely on."""
    seen = []
    for grid in sheets:
        filled = np.flatnonzero(count_filled([trimmed(column) for column in grid.columns]))
        if len(grid.columns) > 1 and filled.size and len(grid.columns[0]) - filled[0] > 2:
            return grid
        seen.append(grid)
    return max(seen, key=lambda grid: len(grid.columns), default=None)
