"""CSV, TSV and other text with a separator between the values. The text comes as UTF-8 bytes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from treetutor.data.errors import TableError, errors_with_layout
from treetutor.data.formats.layout.grid import CellGrid
from treetutor.data.limits import (
    HEAD_ROWS,
    MAX_CELLS,
    MAX_FILE_BYTES,
    MAX_ROWS,
    MEGABYTE,
    announce_size,
    check_shape,
)
from treetutor.data.options import SEPARATORS
from treetutor.data.parallel import for_each_column
from treetutor.data.table import Layout
from treetutor.text.messages import Message, tr

_SNIFFED_BYTES = 4_000
_HEAD_BYTES = 100_000
_EXCEL_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])')
_SINGLE_QUOTED = re.compile(r"(?<![^\s,;|])'[^'\n]*[^\s,;|']'(?![^\s,;|])")
csv.field_size_limit(MAX_FILE_BYTES)

# The columns, and how many values each line has.
Parsed = tuple[list[pa.Array], NDArray[np.int64]]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str

    def records(self, content: bytes, strict: bool = False) -> Iterator[list[str]]:
        lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        return csv.reader(
            lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=True, strict=strict
        )

    def has_quotes(self, content: bytes) -> bool:
        return self.quote.encode() in content

    def is_beyond_arrow(self, content: bytes) -> bool:
        """Whether Arrow cannot parse it: Arrow needs a one-byte separator, and skips no spaces."""
        if not self.separator.isascii():
            return True
        if self.separator == " ":
            paddings = (b"  ", b" \n", b" \r", b"\n ", b"\t")
            return content.startswith(b" ") or any(padding in content for padding in paddings)
        spaced = f"{self.separator} ".encode()
        return spaced in content[:_HEAD_BYTES] and spaced + self.quote.encode() in content


def _find_dialect(content: bytes, separator: str | None) -> _Dialect:
    sample = re.sub(r"\r\n?", "\n", content[:_SNIFFED_BYTES].decode(errors="ignore"))
    if len(content) > _SNIFFED_BYTES and sample.count("\n") > 1:
        sample = sample.rpartition("\n")[0]
    # Here a backslash escapes nothing, and an apostrophe quotes only if it wraps a whole value.
    sample = sample.replace("\\", "")
    if not _SINGLE_QUOTED.search(sample):
        if separator:
            return _Dialect(separator, '"')
        sample = sample.replace("'", "")
    import clevercsv  # slow to import, and the built-in tables do not need it

    found = clevercsv.Sniffer().sniff(sample, delimiters=[separator] if separator else list(SEPARATORS))
    quote = "'" if found and found.quotechar == "'" else '"'
    return _Dialect(separator or (found and found.delimiter) or ",", quote)


def _count_lines(content: bytes) -> int:
    octets = np.frombuffer(content, np.uint8)
    blocks = [octets[at : at + MEGABYTE] for at in range(0, len(octets), MEGABYTE)]
    return max(sum(int(np.count_nonzero(block == end)) for block in blocks) for end in b"\n\r")


def _check_size(content: bytes, dialect: _Dialect, lines: int, width: int) -> None:
    check_shape(0, width)
    most = min(MAX_ROWS, MAX_CELLS // width) + HEAD_ROWS
    if lines > most:
        # A quoted cell may span lines.
        if dialect.has_quotes(content):
            lines = sum(1 for _ in islice(dialect.records(content), most + 1))
        check_shape(lines - HEAD_ROWS, width)
    announce_size(n_cells=lines * width)


def _check_quotes(content: bytes, dialect: _Dialect) -> None:
    """Refuse a quote that is left open: it would silently swallow the lines after it."""
    line = 1
    try:
        for record in dialect.records(content, strict=True):
            line += 1 + "".join(record).count("\n")
    except csv.Error:
        unclosed = Message(
            "A quotation mark on line {line:,} is not closed where its value ends. Close it or remove it."
        )
        raise TableError(unclosed.tr(line=line)) from None


def _by_rows(rows: list[list[str]], total_rows: int, width: int = 0) -> Parsed:
    fields = np.array([len(row) for row in rows], np.int64)
    check_shape(total_rows - HEAD_ROWS, int(fields.max(initial=0)))
    columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows)]
    return columns + [pa.nulls(len(rows), pa.string())] * (width - len(columns)), fields


def _arrow_columns(
    content: bytes, dialect: _Dialect, width: int, odd_lines: dict[int, str] | None
) -> list[pa.Array]:
    """The lines of this width. Others go to `odd_lines`, by number, which Arrow knows only on one thread."""

    def keep_for_later(row: pyarrow.csv.InvalidRow) -> str:
        if odd_lines is not None:
            odd_lines[row.number - 1] = row.text
        return "skip"

    names, is_regular = [str(position) for position in range(width)], odd_lines is None
    block_size = max(MEGABYTE, 5_000 * width) if is_regular else len(content) + 1
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=is_regular, block_size=block_size),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            newlines_in_values=dialect.has_quotes(content),
            ignore_empty_lines=False,
            invalid_row_handler=None if is_regular else keep_for_later,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            check_utf8=False,
            strings_can_be_null=True,
            null_values=[""],
        ),
    )
    return for_each_column(pa.ChunkedArray.combine_chunks, table.columns, len(table))


def _parse(content: bytes, dialect: _Dialect, width: int) -> Parsed:
    if dialect.is_beyond_arrow(content):
        rows = list(dialect.records(content))
        return _by_rows(rows, len(rows))
    with suppress(pa.ArrowInvalid):
        columns = _arrow_columns(content, dialect, width, None)
        return columns, np.full(len(columns[0]), width)

    # Some lines are longer or shorter: they are read apart and put back in their places.
    odd_lines: dict[int, str] = {}
    columns = _arrow_columns(content, dialect, width, odd_lines)
    usual_rows = len(columns[0])
    fields = np.full(usual_rows + len(odd_lines), width)
    is_odd = np.isin(np.arange(len(fields)), list(odd_lines))
    odd_rows = [next(dialect.records(line.encode()), []) for line in odd_lines.values()]
    odd_columns, fields[is_odd] = _by_rows(odd_rows, len(fields), width)
    columns += [pa.nulls(usual_rows, pa.string())] * (len(odd_columns) - width)
    places = np.where(is_odd, usual_rows + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    return [pa.concat_arrays(parts).take(places) for parts in zip(columns, odd_columns, strict=True)], fields


def _tidy_ends(content: bytes) -> bytes:
    """End the text at its last value's line: spreadsheets can save a million empty rows after it."""
    if b"\r\r\n" in content[:_HEAD_BYTES]:
        content = content.replace(b"\r\r\n", b"\n")
    if re.search(rb"[^\s,;|\x1a\0][^\r\n]*\r?\n\Z", content[-HEAD_ROWS:]):
        return content
    last_value = len(content.rstrip(b"\r\n\x1a\0,;|\t "))
    line_end = re.compile(rb"[\r\n\x1a\0]|\Z").search(content, last_value)
    return content[: line_end and line_end.start()] + b"\n"


def read_delimited(content: bytes, layout: Layout, separator: str | None) -> CellGrid:
    if separator is not None and not re.fullmatch(r"[\t !#-~，]", separator):
        raise TableError(tr("The separator must be one plain character, such as a comma or a tab."))
    content = _tidy_ends(content)
    if hint := _EXCEL_HINT.match(content):
        separator, content = separator or hint[1].decode(), content[hint.end() :]
    dialect = _find_dialect(content, separator)
    layout = replace(layout, separator=dialect.separator)
    with errors_with_layout(layout):
        widths = Counter(len(row) for row in islice(dialect.records(content), 2 * HEAD_ROWS) if row)
        width, lines = max(widths, key=widths.__getitem__, default=1), _count_lines(content)
        _check_size(content, dialect, lines, width)
        columns, fields = _parse(content, dialect, width)
        if len(fields) < lines or any("\n" in (column[-1].as_py() or "") for column in columns):
            _check_quotes(content, dialect)
            columns = [pc.replace_substring_regex(column, "\r\n?", "\n") for column in columns]
    notes: tuple[str, ...] = ()
    if dialect.separator != ",":
        notes = (
            tr(
                "Separator between values: {name}.", name=SEPARATORS.get(dialect.separator, dialect.separator)
            ),
        )
    has_empty_rows = all(column.null_count for column in columns)
    return CellGrid(
        columns, layout, notes, fields, has_empty_rows and bool(re.search(rb"\n\r?\n|\r\r", content))
    )
