"""Excel and OpenDocument workbooks."""

import datetime
import io
from dataclasses import replace

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from treetutor.data.errors import TableError, reporting
from treetutor.data.formats.workbook_size import DAMAGED, check_package, check_xlsx_sheet
from treetutor.data.grid import Grid
from treetutor.data.table import Layout
from treetutor.data.wording import listed, quoted


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def _grid(sheet: CalamineSheet, layout: Layout, has_merges: bool) -> Grid:
    rows = sheet.to_python()
    top, left = sheet.start or (0, 0)
    # A cell merged down a column stands for every row that it covers.
    columns = [list(cells) for cells in zip(*rows, strict=True)]
    for (first, column), (last, last_column) in sheet.merged_cell_ranges if has_merges else ():
        if column == last_column and 0 <= column - left < len(columns) and top < first < top + len(rows):
            cells = columns[column - left]
            for row in range(first - top, min(last - top + 1, len(rows))):
                cells[row] = cells[first - top]
    with_points = frozenset(
        position
        for position, cells in enumerate(columns)
        if any(isinstance(cell, float) and not cell.is_integer() for cell in cells)
    )
    text = [pa.array([""] * top + [_text(cell) for cell in cells], pa.string()) for cells in columns]
    notes = (f"Sheet {quoted(layout.sheet or '')} is read, of {len(layout.sheets)}.",) * (
        len(layout.sheets) > 1
    )
    return Grid(text, layout, notes, point_columns=with_points)


def _read_sheet(content: bytes, wanted: str | None) -> Grid:
    kind = check_package(content)
    # The library does not report merged cells for ods.
    has_merges = kind != "ods"
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    layout = Layout("workbook", sheets=tuple(sheet.name for sheet in worksheets))
    with reporting(layout):
        if wanted is not None and wanted not in layout.sheets:
            raise TableError(f"There is no sheet {quoted(wanted)}. Choose from {listed(layout.sheets, 12)}.")
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    grids = []
    for name in [wanted] if wanted else visible or layout.sheets:
        if kind == "xlsx":
            with reporting(replace(layout, sheet=name)):
                check_xlsx_sheet(content, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        grids.append(_grid(sheet, replace(layout, sheet=name), has_merges))
        # Pass over empty sheets and cover pages.
        if sheet.width > 1 and sheet.height > 2:
            return grids[-1]
    return max(grids, key=lambda grid: len(grid.columns), default=Grid([], layout))


def read_workbook(content: bytes, sheet: str | None) -> Grid:
    try:
        return _read_sheet(content, sheet)
    except PasswordError:
        raise TableError("This workbook is protected by a password. Save a copy without one.") from None
    except CalamineError:
        raise TableError(DAMAGED) from None
