"""Reading a second file's columns as the training file's were read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from treetutor.data.cells import ParsedColumn, RawColumn, RawTable
from treetutor.data.errors import TableError
from treetutor.data.formats.layout.names import find_name, name_key
from treetutor.data.options import ColumnOptions, ReadOptions
from treetutor.data.parsing.categories import categories_verbatim, read_categories
from treetutor.data.parsing.conventions import FileConventions, read_together
from treetutor.data.parsing.kinds import ColumnReader
from treetutor.data.table import Column
from treetutor.text.messages import all_named, named, quoted, tr


def with_clear_short_names(columns: Sequence[Column]) -> list[Column]:
    """The columns, without the short names that could mean more than one of them."""
    names = [{column.name, column.short_name or column.name} for column in columns]
    uses = Counter(name_key(name) for own in names for name in own)
    return [
        column if uses[name_key(column.short_name or "")] == 1 else replace(column, short_name=None)
        for column in columns
    ]


def _renamed(file_name: str, raw: RawTable, columns: Sequence[Column], target: str | None) -> RawTable:
    """The raw table under the training table's names."""
    exact = {column.name for column in columns}
    loose = [name for name in raw.layout.names if name not in exact]
    renames, missing = {}, []
    for column in (column for column in columns if column.name not in raw.layout.names):
        if found := find_name(column.name, loose) or (
            column.short_name and find_name(column.short_name, loose)
        ):
            renames[found] = column.name
            loose.remove(found)
        elif column.name != target:
            missing.append(column.name)
    if missing:
        raise TableError(
            tr(
                "{file} has no column {missing}, which the model needs. Its columns are {columns}. Add or "
                "rename the missing columns.",
                file=quoted(file_name),
                missing=all_named(missing, 13),
                columns=all_named(raw.layout.names, 13),
            )
        )
    return replace(
        raw, columns=tuple(replace(cells, name=renames.get(cells.name, cells.name)) for cells in raw.columns)
    )


def _read_like(
    column: Column, cells: RawColumn, raw: RawTable, options: ReadOptions, conventions: FileConventions
) -> ParsedColumn:
    if column.kind == "category":
        missing = set(column.missing_markers)
        chosen = ColumnOptions(column.name, merge_labels=column.merge_labels, order=column.labels)
        return read_categories(
            replace(cells, kind=None, order=()), chosen, conventions.missing, known_missing=missing
        )
    converted = ColumnReader(cells, raw, options, conventions, like=column).read()
    if column.unit and converted.column.unit not in (None, column.unit):
        raise TableError(
            tr(
                "In this file {column} has the unit {unit}, but the model learned it in {learned}. Convert "
                "the values.",
                column=named(column.name),
                unit=quoted(converted.column.unit or ""),
                learned=quoted(column.unit),
            )
        )
    return converted


def read_columns_like(
    file_name: str, raw: RawTable, columns: Sequence[Column], target: str | None, options: ReadOptions
) -> dict[str, ParsedColumn]:
    """Read the given columns as they were read before, and keep any others as text."""
    raw = _renamed(file_name, raw, columns, target)
    known = {column.name: column for column in columns}

    def read(cells: RawColumn, conventions: FileConventions) -> ParsedColumn:
        if cells.name in known:
            return _read_like(known[cells.name], cells, raw, options, conventions)
        return categories_verbatim(cells)

    return read_together(raw, read)
