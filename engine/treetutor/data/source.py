"""Opening a file and handing it to the module for its format, which its content tells."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from treetutor.data.cells import RawTable
from treetutor.data.errors import TableError, reporting
from treetutor.data.formats.decoding import NOT_A_TABLE, as_utf8, detect_encoding, encoding_notes
from treetutor.data.grid import EMPTY, cut_table
from treetutor.data.limits import MAX_FILE_BYTES, check_file_size
from treetutor.data.options import ReadOptions
from treetutor.data.table import Layout

Source = str | os.PathLike[str] | bytes
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_OTHER_DOCUMENT = re.compile(
    rb'\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|(\[\s*)?\{\s*"[^"\n]*"\s*:)', re.IGNORECASE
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
            raise TableError(f"Cannot open “{path}”: {error.strerror}. Check the name and folder.") from None
    check_file_size(len(source))
    return source


def read_raw(source: Source, options: ReadOptions, known_names: Collection[str] = ()) -> RawTable:
    content = _content(source)
    if not content:
        raise TableError(EMPTY)
    if content.startswith(_WORKBOOK_SIGNATURES):
        from treetutor.data.formats.workbook import read_workbook

        return cut_table(read_workbook(content, options.sheet), options, known_names)
    if content.startswith(b"PAR1\x15"):
        from treetutor.data.formats.parquet import read_parquet

        return read_parquet(content)

    with reporting(Layout("text")):
        encoding = options.encoding or detect_encoding(content)
    layout, notes = Layout("text", encoding), encoding_notes(encoding)
    with reporting(layout):
        text = as_utf8(content, encoding)
        if _OTHER_DOCUMENT.match(text):
            raise TableError(NOT_A_TABLE)
        if b"\0" in text[:1000].rstrip(b"\0"):
            raise TableError(
                "The text has NUL characters in it. Choose another encoding, or save it again as CSV."
            )
        if _ARFF.match(text):
            from treetutor.data.formats.weka import read_arff

            return read_arff(text.decode(), replace(layout, format="arff"), notes)
        from treetutor.data.formats.delimited import read_delimited

        # A file of one known column has no separator, whatever commas and spaces its values hold.
        is_one_column = text[:1000].partition(b"\n")[0].strip(b'"\r ').decode(errors="ignore") in known_names
        grid = read_delimited(text, layout, options.separator or ("\t" if is_one_column else None))
    return cut_table(replace(grid, notes=(*notes, *grid.notes)), options, known_names)
