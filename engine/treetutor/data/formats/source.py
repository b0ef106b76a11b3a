"""Opening a file and handing it to the module for its format, which its content tells."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from treetutor.data.cells import RawTable
from treetutor.data.errors import TableError, cannot_open, errors_with_layout
from treetutor.data.formats.archives import extract_table
from treetutor.data.formats.decoding import NOT_A_TABLE, as_utf8, detect_encoding, encoding_notes
from treetutor.data.formats.layout.grid import EMPTY, extract_table_cells
from treetutor.data.formats.quinlan import has_c45_endings, without_c45_endings
from treetutor.data.limits import MAX_FILE_BYTES, check_file_size
from treetutor.data.options import ReadOptions
from treetutor.data.table import Layout
from treetutor.text.messages import Message, tr

Source = str | os.PathLike[str] | bytes
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_OPENING_BYTES = 10_000
_OTHER_DOCUMENTS = (
    (
        rb'\{.*"format"\s*:\s*"treetutor-model"',
        Message(
            "This is a saved model, not a table. To predict with it, run `treetutor predict MODEL TABLE`, "
            "or open it in Python with `treetutor.load_model`."
        ),
    ),
    (
        rb'\{.*"format"\s*:\s*"treetutor-work"',
        Message("This is a work file, not a table. To open it, upload it in the app's sidebar."),
    ),
    (
        rb"<!doctype html|<(html|table|head|body|meta|style)\b|<[a-z!].*<(html|tr)\b|MIME-Version:",
        Message(
            "This file is a web page, even if its name ends in .xls. Open it in a spreadsheet, and save it "
            "as xlsx or CSV."
        ),
    ),
    (rb'%PDF|\{\\rtf|<\?xml|<!doctype|(\[\s*)?\{\s*"[^"\n]*"\s*:', NOT_A_TABLE),
)


def source_name(source: Source, name: str | None) -> str:
    return name or ("Pasted table" if isinstance(source, bytes) else Path(source).name)


def _content(source: Source) -> bytes:
    if not isinstance(source, bytes):
        path = Path(source)
        try:
            check_file_size(path.stat().st_size)
            with path.open("rb") as file:
                # A pipe has no size to ask for.
                source = file.read() if path.is_file() else file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise TableError(cannot_open(path, error)) from None
    check_file_size(len(source))
    return source


def _refuse_other_documents(text: bytes) -> None:
    for pattern, message in _OTHER_DOCUMENTS:
        if re.match(pattern, text[:_OPENING_BYTES].lstrip(), re.IGNORECASE | re.DOTALL):
            raise TableError(str(message))
    if b"\0" in text[:1000].rstrip(b"\0"):
        raise TableError(
            tr("The text has NUL characters in it. Choose another encoding, or save it again as CSV.")
        )


def _read_text(content: bytes, options: ReadOptions, known_names: Collection[str]) -> RawTable:
    with errors_with_layout(Layout("text")):
        encoding = options.encoding or detect_encoding(content, options.as_in_0_3)
    layout, notes = Layout("text", encoding), encoding_notes(encoding)
    with errors_with_layout(layout):
        text = as_utf8(content, encoding)
        _refuse_other_documents(text)
        if _ARFF.match(text):
            from treetutor.data.formats.weka import read_arff

            return read_arff(text.decode(), replace(layout, format="arff"), notes, options.as_in_0_3)
        from treetutor.data.formats.delimited import read_delimited

        separator = options.separator
        if separator in (None, ",") and not options.as_in_0_3 and has_c45_endings(text):
            text, separator = without_c45_endings(text), ","
            notes += (
                tr("As in C4.5, the full stop that ends a row and any comment after “|” are left out."),
            )
        # A file of one known column has no separator, whatever commas and spaces its values hold.
        is_one_column = text[:1000].partition(b"\n")[0].strip(b'"\r ').decode(errors="ignore") in known_names
        grid = read_delimited(text, layout, separator or ("\t" if is_one_column else None))
    return extract_table_cells(replace(grid, notes=(*notes, *grid.notes)), options, known_names)


def read_raw(source: Source, options: ReadOptions, known_names: Collection[str] = ()) -> RawTable:
    """A file's cells under their names. `known_names` are the columns expected in a file to predict on."""
    content = extract_table(_content(source))
    if not content:
        raise TableError(str(EMPTY))
    if content.startswith(_WORKBOOK_SIGNATURES):
        from treetutor.data.formats.workbook import read_workbook

        return extract_table_cells(
            read_workbook(content, options.sheet, options.as_in_0_3), options, known_names
        )
    if content.startswith(b"PAR1\x15"):
        from treetutor.data.formats.parquet import read_parquet

        return read_parquet(content, options.as_in_0_3)
    return _read_text(content, options, known_names)
