"""Measuring a zipped workbook before it is loaded.

The workbook library lays a sheet out as one full rectangle, so a file of a few kilobytes with one
far-away cell, or one long text repeated, would take all the memory there is.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal
from xml.etree import ElementTree
from xml.parsers import expat

from treetutor.data.errors import TableError
from treetutor.data.formats.decoding import NOT_A_TABLE
from treetutor.data.limits import HEAD_ROWS, MEGABYTE, check_shape, check_unpacked_size
from treetutor.text.messages import Message

DAMAGED = Message("This workbook is damaged or incomplete. Open it in a spreadsheet and save it again.")
_XLSX_BOOK = "xl/workbook.xml"
_ODS_CONTENT = "content.xml"
_ROW = re.compile(rb"<(?:\w+:)?row\b[^>]*+(?<!/)>")
_CELL = re.compile(rb"<(?:\w+:)?c\b[^>]*+(?<!/)>")
_ADDRESS = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)[^>]*+(?<!/)>(?!</)""")
_SHARED_TEXT = re.compile(rb"""\bt=["']s["'][^>]*+>\s*<(?:\w+:)?v>(\d+)""")
_SHARED_ITEM_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


@contextmanager
def open_package(content: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            yield package
    except TableError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        ElementTree.ParseError,
        LookupError,
        ValueError,
        RuntimeError,
        EOFError,
    ):
        raise TableError(str(DAMAGED)) from None


def _check_extent(rows: int, columns: int) -> None:
    advice = Message(
        "A sheet has cells as far as row {row:,} and column {column:,}. Delete stray cells, or save a "
        "smaller part.",
        row=rows,
        column=columns,
    )
    check_shape(rows - HEAD_ROWS, columns, advice)


class _OdsSizeCounter:
    """Follows the XML of an ods file, where a row or cell can say that it is repeated."""

    def __init__(self) -> None:
        self.rows = self.columns = self.widest = self.text_size = 0
        self.row_repeats = self.cell_repeats = 1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.rows = self.widest = 0
        elif tag == "table:table-row":
            self.row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.rows, self.columns = self.rows + self.row_repeats, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_repeats = int(attributes.get("table:number-columns-repeated", 1))
            self.columns += self.cell_repeats
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self.widest = max(self.widest, self.columns)
                _check_extent(self.rows, self.widest)
                self.add_text(len(attributes.get("office:string-value", "")))
        elif tag == "text:s":
            self.add_text(int(attributes.get("text:c", 1)))

    def add_text(self, length: int) -> None:
        self.text_size += length * self.row_repeats * self.cell_repeats
        check_unpacked_size(self.text_size)


def check_package(content: bytes) -> Literal["xls", "xlsx", "ods"]:
    """Tell the kind of workbook, refusing what is none or unpacks huge. An ods file loads all at once."""
    if not content.startswith(b"PK"):
        # Its sheets cannot be larger than 65,536 rows by 256 columns.
        return "xls"
    with open_package(content) as package:
        check_unpacked_size(sum(entry.file_size for entry in package.infolist()))
        if _ODS_CONTENT in package.namelist():
            measure, parser = _OdsSizeCounter(), expat.ParserCreate()
            parser.StartElementHandler = measure.start
            parser.CharacterDataHandler = lambda text: measure.add_text(len(text))
            parser.ParseFile(package.open(_ODS_CONTENT))
            return "ods"
        if _XLSX_BOOK in package.namelist():
            return "xlsx"
    raise TableError(str(NOT_A_TABLE))


def _sheet_path(package: zipfile.ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(package.read(_XLSX_BOOK)).iterfind(".//{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[name]
    link = {key.rpartition("}")[2]: value for key, value in attributes.items()}["id"]
    links = ElementTree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    path = {entry.get("Id"): entry.attrib["Target"] for entry in links}[link].lstrip("/")
    return path if path.startswith("xl/") else f"xl/{path}"


def _pieces(package: zipfile.ZipFile, path: str) -> Iterator[bytes]:
    """The XML, a few megabytes at a time, cut between rows."""
    with package.open(path) as stream:
        rest = b""
        while block := stream.read(4 * MEGABYTE):
            whole, end, rest = (rest + block).rpartition(b"row>")
            if len(rest) > 16 * MEGABYTE:
                whole, rest = whole + end + rest, b""
            yield whole + end
        yield rest


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(letters.upper()[::-1]))


def check_xlsx_sheet(content: bytes, name: str) -> None:
    """Refuse an xlsx sheet whose filled cells reach past the limits. Its declared size is not trusted."""
    with open_package(content) as package:
        shared = [path for path in package.namelist() if path.lower() == "xl/sharedstrings.xml"]
        lengths = [len(item) for path in shared for item in _SHARED_ITEM_END.split(package.read(path))]
        rows = columns = text_size = rows_seen = 0
        for piece in _pieces(package, _sheet_path(package, name)):
            if addresses := _ADDRESS.findall(piece):
                columns = max(columns, *map(_column_number, {letters for letters, _ in addresses}))
                rows = max(rows, *map(int, {digits for _, digits in addresses}))
            elif _CELL.search(piece):
                # Addresses are optional: cells then follow one another.
                in_rows = _ROW.split(piece)
                rows_seen += len(in_rows) - 1
                rows = max(rows, rows_seen)
                columns = max(columns, *(len(_CELL.findall(row)) for row in in_rows))
            _check_extent(rows, columns)
            text_size += sum(lengths[int(index)] for index in _SHARED_TEXT.findall(piece))
            check_unpacked_size(text_size)
