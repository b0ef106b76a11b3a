"""Reading a second file's columns as the training file's were read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from treetutor.data.building import habits_of
from treetutor.data.categories import Converted, as_typed, read_categories
from treetutor.data.cells import Cells, RawTable
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.kinds import ColumnReader, Habits
from treetutor.data.names import find_name
from treetutor.data.options import ColumnOptions, ReadOptions
from treetutor.data.table import Column
from treetutor.data.wording import listed, quoted


def _renamed(file_name: str, raw: RawTable, columns: Sequence[Column], target: str | None) -> RawTable:
    """The raw table under the training table's names."""
    exact = {column.name for column in columns}
    loose = [name for name in raw.layout.names if name not in exact]
    renames, missing = {}, []
    for column in (column for column in columns if column.name not in raw.layout.names):
        if found := find_name(column.name, loose):
            renames[found] = column.name
            loose.remove(found)
        elif column.name != target:
            missing.append(column.name)
    if missing:
        raise TableError(
            f"{quoted(file_name)} has no column {listed(missing, 12)}, which the model needs. "
            f"Its columns are {listed(raw.layout.names, 12)}. Add or rename what is missing."
        )
    return replace(
        raw, columns=tuple(replace(cells, name=renames.get(cells.name, cells.name)) for cells in raw.columns)
    )


def _read_like(
    column: Column, cells: Cells, raw: RawTable, options: ReadOptions, habits: Habits
) -> Converted:
    if column.kind == "category":
        gaps = set(column.markers).difference(column.markers_as_labels)
        asked = ColumnOptions(column.name, merge_labels=column.merge_labels, order=column.labels)
        return read_categories(replace(cells, kind=None, order=()), asked, habits.gaps, known_gaps=gaps)
    converted = ColumnReader(cells, raw, options, habits, column.kind).read()
    if column.unit and converted.column.unit not in (None, column.unit):
        raise TableError(
            f"{quoted(column.name)} is in {quoted(converted.column.unit or '')} here, but the model learned it "
            f"in {quoted(column.unit)}. Convert the values."
        )
    return converted


def match_columns(
    file_name: str, raw: RawTable, columns: Sequence[Column], target: str | None, options: ReadOptions
) -> pd.DataFrame:
    raw = _renamed(file_name, raw, columns, target)
    known = {column.name: column for column in columns}
    alone = {}
    for cells in raw.columns:
        if cells.name in known and known[cells.name].kind != "category":
            with suppress(AmbiguousTableError):
                alone[cells.name] = _read_like(known[cells.name], cells, raw, options, Habits())
    shown = [converted.column for converted in alone.values()]

    def read(cells: Cells) -> Converted:
        if cells.name not in known:
            return as_typed(cells)
        if cells.name in alone:
            return alone[cells.name]
        # What this file shows of its own spelling counts for more than the training file's.
        return _read_like(
            known[cells.name], cells, raw, options, habits_of(raw, shown, [known[cells.name]], columns)
        )

    return pd.DataFrame({cells.name: read(cells).values for cells in raw.columns})
