"""CSV, TSV and other text with a separator between the values."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from treetutor.data.errors import TableError, reporting
from treetutor.data.grid import Grid, columns_of
from treetutor.data.limits import HEAD_ROWS, MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, check_shape
from treetutor.data.options import SEPARATORS
from treetutor.data.table import Layout

_SAMPLE_CHARACTERS = 8_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*$', re.MULTILINE)
csv.field_size_limit(MAX_FILE_BYTES)

Parsed = tuple[list[pa.Array], NDArray[np.int64]]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str

    def records(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        return csv.reader(
            lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=True, strict=strict
        )


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\n]*\n", text))


def _find_dialect(text: str, separator: str | None) -> _Dialect:
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n'):
        raise TableError("The separator must be one plain character, such as a comma or a tab.")
    sample = text[:_SAMPLE_CHARACTERS]
    sample = sample[: sample.rfind("\n") + 1] or sample
    found = clevercsv.Sniffer().sniff(sample, delimiters=[separator] if separator else list(SEPARATORS))
    quote = "'" if found and found.quotechar == "'" else '"'
    return _Dialect(separator or (found and found.delimiter) or ",", quote)


def _check_size(text: str, dialect: _Dialect, lines: int, width: int) -> None:
    check_shape(0, width)
    most = min(MAX_ROWS, MAX_CELLS // width) + HEAD_ROWS
    if lines > most:
        # A quoted cell may span lines.
        if dialect.quote in text:
            lines = sum(1 for _ in islice(dialect.records(_lines(text)), most + 1))
        check_shape(lines - HEAD_ROWS, width)


def _check_quotes(text: str, dialect: _Dialect) -> None:
    """A quote left open swallows the lines after it, which would lose rows without a word."""
    line = 1
    try:
        for record in dialect.records(_lines(text), strict=True):
            line += 1 + "".join(record).count("\n")
    except csv.Error:
        raise TableError(
            f"A quote opened on line {line:,} is not closed where its value ends. Close it or remove it."
        ) from None


def _by_rows(rows: list[list[str]], total_rows: int, width: int = 0) -> Parsed:
    fields = np.array([len(row) for row in rows], np.int64)
    check_shape(total_rows - HEAD_ROWS, int(fields.max(initial=0)))
    return columns_of(rows, width), fields


def _parse_plain(text: str, dialect: _Dialect, width: int) -> Parsed:
    """Arrow reads the lines of the usual width; the few others are put back in their places."""
    odd_lines: dict[int, str] = {}

    def keep_for_later(row: pa.csv.InvalidRow) -> str:
        odd_lines[row.number - 1] = row.text
        return "skip"

    content, names = text.encode(), [str(position) for position in range(width)]
    table = pyarrow.csv.read_csv(
        io.BytesIO(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=keep_for_later,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    columns = [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]
    fields = np.full(len(table) + len(odd_lines), width)
    if not odd_lines:
        return columns, fields
    odd_rows = [next(dialect.records([line]), []) for line in odd_lines.values()]
    is_odd = np.isin(np.arange(len(fields)), list(odd_lines))
    odd_columns, fields[is_odd] = _by_rows(odd_rows, len(fields), width)
    columns += [pa.nulls(len(table), pa.string())] * (len(odd_columns) - width)
    places = np.where(is_odd, len(table) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    return [pa.concat_arrays(parts).take(places) for parts in zip(columns, odd_columns, strict=True)], fields


def _is_padded(text: str, dialect: _Dialect) -> bool:
    """Arrow cannot skip spaces before a quote, nor take a run of spaces as one separator."""
    if dialect.separator == " ":
        return text.startswith(" ") or any(padding in text for padding in ("  ", " \n", "\n ", "\t"))
    return dialect.quote in text and f"{dialect.separator} {dialect.quote}" in text


def _with_plain_line_ends(text: str, separator: str | None) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Spreadsheets can save a million empty rows after the table.
    tail = text[-HEAD_ROWS:]
    if tail.endswith("\n") and re.search(r"[^\s,;|\x1a\0][^\n]*\n\Z", tail):
        return text
    end = text.find("\n", len(text.rstrip(f"\n\x1a\0{''.join(SEPARATORS)}{separator or ''}")))
    return (text.rstrip("\x1a\0") if end < 0 else text[:end]) + "\n"


def read_delimited(text: str, layout: Layout, separator: str | None) -> Grid:
    text = _with_plain_line_ends(text, separator)
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() :]
    dialect = _find_dialect(text, separator)
    layout = replace(layout, separator=dialect.separator)
    with reporting(layout):
        widths = Counter(len(row) for row in islice(dialect.records(_lines(text)), 2 * HEAD_ROWS) if row)
        width, lines = max(widths, key=widths.__getitem__, default=1), text.count("\n")
        _check_size(text, dialect, lines, width)
        if _is_padded(text, dialect):
            rows = list(dialect.records(_lines(text)))
            columns, fields = _by_rows(rows, len(rows))
        else:
            columns, fields = _parse_plain(text, dialect, width)
        if len(fields) < lines:
            _check_quotes(text, dialect)
    notes: tuple[str, ...] = ()
    if dialect.separator != ",":
        notes = (f"Values are separated by {SEPARATORS.get(dialect.separator, dialect.separator)}.",)
    return Grid(columns, layout, notes, fields, has_blank_lines="\n\n" in text)
