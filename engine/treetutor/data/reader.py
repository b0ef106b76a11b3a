"""The ways in: a file to learn from, a second file to predict on, and a data frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from treetutor.data.cells import as_frame
from treetutor.data.errors import Caution, errors_with_layout
from treetutor.data.formats.source import Source, read_raw, source_name
from treetutor.data.formats.typed import read_frame
from treetutor.data.options import NO_HEADER, ColumnOptions, ReadOptions
from treetutor.data.parsing.matching import read_columns_like, with_clear_short_names
from treetutor.data.parsing.notes import cautions_first
from treetutor.data.parsing.tables import build_table
from treetutor.data.table import Column, Layout, Table


def read_table(
    source: Source, target: str | None = None, *, name: str | None = None, options: ReadOptions | None = None
) -> Table:
    """Read a table from a path or a file's bytes. The target defaults to the last column that can be one.

    Raises TableError if the file cannot be used, and its subclass AmbiguousTableError if it can be
    read in several ways.
    """
    options = options or ReadOptions()
    raw = read_raw(source, options)
    with errors_with_layout(raw.layout):
        return build_table(source_name(source, name), raw, target, options)


def read_like(
    source: Source,
    columns: Sequence[Column],
    target: str | None,
    *,
    name: str | None = None,
    options: ReadOptions | None = None,
) -> pd.DataFrame:
    """Read a file to predict on, the way the table with these columns was read.

    Every row and column is kept. The attributes must be there; the target may be.
    """
    name = source_name(source, name)
    return read_second_file(source, columns, target, name, options or ReadOptions()).frame


class SecondTable(NamedTuple):
    frame: pd.DataFrame
    layout: Layout
    notes: tuple[str, ...]
    columns: tuple[Column, ...]


def read_second_file(
    source: Source, columns: Sequence[Column], target: str | None, name: str, options: ReadOptions
) -> SecondTable:
    """Read a file as `read_like` does, and also return what was decided about it and its rows."""
    wanted = [column for column in with_clear_short_names(columns) if column.used or column.name == target]
    attributes = [column for column in wanted if column.name != target]
    raw = read_raw(source, options, [column.name for column in attributes])
    if raw.layout.header == NO_HEADER and any(column.short_name for column in attributes):
        # Over words, a header is known only by its names.
        raw = read_raw(source, options, [column.short_name or column.name for column in attributes])
    with errors_with_layout(raw.layout):
        converted = read_columns_like(name, raw, wanted, target, options)
    cautions = [note for read in converted.values() for note in read.notes if isinstance(note, Caution)]
    as_read = tuple(read.column for read in converted.values())
    return SecondTable(as_frame(converted), raw.layout, cautions_first([*cautions, *raw.notes]), as_read)


def table_from_frame(
    frame: pd.DataFrame, target: str | None = None, *, name: str = "Table", options: ReadOptions | None = None
) -> Table:
    """Make a table of a data frame, by the same rules as for a file."""
    raw = read_frame(frame)
    with errors_with_layout(raw.layout):
        return build_table(name, raw, target, options or ReadOptions())


def edited_table(table: Table, frame: pd.DataFrame) -> Table:
    """The table with other cells or rows. Columns keep their kind, their use and their labels' order."""
    kept = tuple(
        ColumnOptions(
            column.name, column.kind, column.used, merge_labels=column.merge_labels, order=column.labels
        )
        for column in table.columns
    )
    set_aside = {column.name: column.why_set_aside for column in table.columns if column.why_set_aside}
    raw = read_frame(frame)
    edited = build_table(table.name, raw, table.target, ReadOptions(task=table.task, columns=kept), set_aside)
    return replace(edited, layout=table.layout)
