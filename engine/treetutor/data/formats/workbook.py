"""Excel and OpenDocument workbooks."""

import datetime
import io
import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from treetutor.data.errors import TableError, errors_with_layout
from treetutor.data.formats.layout.grid import CellGrid
from treetutor.data.formats.sheets import first_sheet_with_cells, sheet_with_table
from treetutor.data.formats.workbook_size import DAMAGED, check_package, check_xlsx_sheet, open_package
from treetutor.data.limits import MEGABYTE
from treetutor.data.table import Layout
from treetutor.text.messages import all_named, quoted, tr

# The workbook library turns formatted cells into dates, but does not tell from which day it counted.
_SAYS_1904 = {
    "xlsx": ("xl/workbook.xml", rb"""\bdate1904=["'](1|true)["']"""),
    "ods": ("content.xml", rb"""<table:null-date\b[^>]*date-value=["']1904-01-01"""),
}
# The record Date1904 with the value 1, and the start of CalcPrecision, which always follows it.
_XLS_SAYS_1904 = b"\x22\0\x02\0\x01\0\x0e\0\x02\0"


def _counts_from_1904(content: bytes, kind: str) -> bool:
    if kind not in _SAYS_1904:
        return _XLS_SAYS_1904 in content
    path, pattern = _SAYS_1904[kind]
    with open_package(content) as package, package.open(path) as part:
        return bool(re.search(pattern, part.read(4 * MEGABYTE)))


def _text(cell: object, as_in_0_3: bool) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    if isinstance(cell, datetime.timedelta) and not as_in_0_3:
        # With its days, a duration cannot be taken for a time of day.
        return str(pd.Timedelta(cell))
    return str(cell)


def _grid(sheet: CalamineSheet, layout: Layout, has_merges: bool, as_in_0_3: bool) -> CellGrid:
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
    text = [
        pa.array([""] * top + [_text(cell, as_in_0_3) for cell in cells], pa.string()) for cells in columns
    ]
    note = tr(
        "The file has {n} sheets. The sheet {sheet} is read.",
        n=len(layout.sheets),
        sheet=quoted(layout.sheet or ""),
    )
    return CellGrid(text, layout, (note,) if layout.sheets[1:] else (), point_columns=with_points)


def _sheets(content: bytes, wanted: str | None, as_in_0_3: bool) -> Iterator[CellGrid]:
    """The wanted sheet, or else the visible ones, each loaded only when it is asked for."""
    kind = check_package(content)
    # The library does not report merged cells for ods.
    has_merges = kind != "ods"
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    layout = Layout("workbook", sheets=tuple(sheet.name for sheet in worksheets))
    if not as_in_0_3:
        layout = replace(layout, date_system=1904 if _counts_from_1904(content, kind) else 1900)
    with errors_with_layout(layout):
        if wanted is not None and wanted not in layout.sheets:
            raise TableError(
                tr(
                    "There is no sheet {sheet}. Choose from {sheets}.",
                    sheet=quoted(wanted),
                    sheets=all_named(layout.sheets, 13),
                )
            )
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    for name in [wanted] if wanted else visible or layout.sheets:
        if kind == "xlsx":
            with errors_with_layout(replace(layout, sheet=name)):
                check_xlsx_sheet(content, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        yield _grid(sheet, replace(layout, sheet=name), has_merges, as_in_0_3)


def read_workbook(content: bytes, sheet: str | None, as_in_0_3: bool = False) -> CellGrid:
    """The cells of the named sheet, or of the one that holds the table."""
    choose = first_sheet_with_cells if as_in_0_3 else sheet_with_table
    try:
        return choose(_sheets(content, sheet, as_in_0_3)) or CellGrid([], Layout("workbook"))
    except PasswordError:
        raise TableError(tr("This workbook is protected by a password. Save a copy without one.")) from None
    except CalamineError:
        raise TableError(str(DAMAGED)) from None
