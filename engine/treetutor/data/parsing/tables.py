"""From raw cells to a table: the target and its task, each column's kind and use, and the notes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import ParsedColumn, RawColumn, RawTable, as_frame, as_mask
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.formats.layout.names import find_name
from treetutor.data.limits import MAX_CATEGORIES, MAX_CLASSES
from treetutor.data.options import ReadOptions
from treetutor.data.parsing.conventions import FileConventions, read_together
from treetutor.data.parsing.kinds import ColumnReader
from treetutor.data.parsing.notes import (
    assumed_target_note,
    cautions_first,
    code_notes,
    column_notes,
    left_out_note,
    target_notes,
    unused_note,
)
from treetutor.data.parsing.targets import assume_target, holds_classes, likelier_targets
from treetutor.data.parsing.unused_columns import SWITCHED_OFF, why_set_aside
from treetutor.data.schema import Flags, Integers
from treetutor.data.table import Column, Table
from treetutor.text.messages import all_named, named, sentences, tr


def _read_target(
    cells: RawColumn, raw: RawTable, options: ReadOptions, conventions: FileConventions
) -> ParsedColumn:
    name = named(cells.name)
    # As a class, NA is far likelier to be R's missing value than a name.
    conventions = replace(conventions, missing=conventions.missing | {"NA"})
    if options.task == "classes":
        return ColumnReader(cells, raw, options, conventions).categories()
    if options.task == "numbers":
        options = options.with_column(cells.name, kind="number")
    reader = ColumnReader(cells, raw, options, conventions)
    converted = reader.read()
    if converted.column.kind == "date":
        raise TableError(
            tr("The target {target} holds dates. Choose another target, or read it as classes.", target=name)
        )
    if converted.column.kind == "category":
        return converted
    if reader.chosen.kind is None and holds_classes(np.asarray(converted.values)):
        note = tr(
            "The target {target} has only a few whole numbers, so they are read as classes.", target=name
        )
        return replace(reader.categories(markers_are_gaps=True), notes=(note,))
    note = tr("The target {target} holds numbers, so this is regression.", target=name)
    return replace(converted, notes=(note, *converted.notes))


def _read_column(
    raw: RawTable, target: str, options: ReadOptions, cells: RawColumn, conventions: FileConventions
) -> ParsedColumn:
    if cells.name == target:
        return _read_target(cells, raw, options, conventions)
    reader = ColumnReader(cells, raw, options, conventions)
    try:
        return reader.read()
    except AmbiguousTableError:
        # No need to ask about a column that is not going to be used.
        if reader.chosen.used is False:
            return reader.categories()
        raise


def _have_targets(target: RawColumn, options: ReadOptions) -> Flags:
    """Which rows have a target. An exercise ends in a row to classify, whose class is ??? or Yes/No??."""
    filled = as_mask(target.values.is_valid())
    is_literal = target.kind or options.as_in_0_3 or options.column(target.name).markers_are_gaps is False
    if is_literal or not pa.types.is_string(target.values.type):
        return filled
    return filled & ~as_mask(pc.or_(pc.ends_with(target.values, "??"), pc.ends_with(target.values, "？？")))


def _read_rows_with_target(
    raw: RawTable, target: str, options: ReadOptions
) -> tuple[dict[str, ParsedColumn], Integers]:
    # Rows without a target go first: notes under the table must not make text of a number column.
    with_target = _have_targets(raw.columns[raw.layout.names.index(target)], options)
    while with_target.any():
        raw = raw.keep(with_target)
        converted = read_together(raw, partial(_read_column, raw, target, options))
        with_target = ~np.asarray(pd.isna(converted[target].values))
        if with_target.all():
            return converted, raw.lines
    raise TableError(
        tr("The target {target} is empty in every row. Choose another target.", target=named(target))
    )


def _assign_uses(
    frame: pd.DataFrame, raw: RawTable, target: str, options: ReadOptions
) -> dict[str, str | None]:
    """Why each column other than the target is set aside; None for an attribute."""
    reasons: dict[str, str | None] = {}
    for cells in (cells for cells in raw.columns if cells.name != target):
        used = options.column(cells.name).used
        reason = None if used else why_set_aside(frame[cells.name], cells, raw, options)
        reasons[cells.name] = reason or (str(SWITCHED_OFF) if used is False else None)
    if all(reasons.values()):
        # With nothing else to split on, a count is the table's one measurement.
        for name in reasons:
            if options.column(name).used is None and frame[name].dtype == float and frame[name].notna().any():
                return reasons | {name: None}
        name, reason = next(iter(reasons.items()))
        advice = tr("Use a column as an attribute, or choose another target.")
        raise TableError(
            sentences(tr("No column is left to split on."), unused_note(name, reason or ""), advice).text
        )
    return reasons


def _check_categories(frame: pd.DataFrame, columns: Iterable[Column], target: str) -> None:
    for column in (column for column in columns if column.kind == "category"):
        count = len(frame[column.name].cat.categories)
        if column.name == target and count > MAX_CLASSES:
            raise TableError(
                tr(
                    "The target {target} has {n:,} different values, over the limit of {limit} classes. "
                    "Choose another target.",
                    target=named(target),
                    n=count,
                    limit=MAX_CLASSES,
                )
            )
        if column.used and count > MAX_CATEGORIES:
            raise TableError(
                tr(
                    "{column} has {n:,} different values, over the limit of {limit:,} categories. Do not "
                    "use it as an attribute.",
                    column=named(column.name),
                    n=count,
                    limit=MAX_CATEGORIES,
                )
            )


def _named_target(raw: RawTable, target: str | None) -> str | None:
    """The target that the caller or else the file names."""
    names = raw.layout.names
    if len(names) < 2:
        raise TableError(
            tr(
                "The table has only one column, {column}, but a tree needs a target and an attribute. If "
                "there should be more columns, choose another separator.",
                column=named(names[0]),
            )
        )
    if target is None:
        return next((cells.name for cells in raw.columns if cells.role == "target"), None)
    if (found := find_name(target, names)) is None:
        raise TableError(
            tr(
                "There is no column {column}. Choose the target from {columns}.",
                column=named(target),
                columns=all_named(names, 13),
            )
        )
    return found


def _left_out_notes(raw: RawTable, target: str, lines: Integers) -> list[str]:
    if len(lines) == len(raw.lines):
        return []
    cells = raw.columns[raw.layout.names.index(target)].values.filter(~np.isin(raw.lines, lines))
    return [left_out_note(target, len(cells), [str(text) for text in cells.drop_null().unique().to_pylist()])]


def build_table(
    name: str,
    raw: RawTable,
    target: str | None,
    options: ReadOptions,
    set_aside: Mapping[str, str] | None = None,
) -> Table:
    """Read raw cells as a table. `set_aside` has the reasons for columns that were set aside earlier."""
    given = _named_target(raw, target)
    target, passed_over = (given, {}) if given else assume_target(raw, options)
    converted, lines = _read_rows_with_target(raw, target, options)
    frame = as_frame(converted)
    reasons = _assign_uses(frame, raw, target, options) | dict(set_aside or {})
    short_names = {cells.name: cells.short_name for cells in raw.columns}
    columns = tuple(
        replace(
            read.column,
            used=name != target and not reasons[name],
            why_set_aside=reasons.get(name),
            short_name=short_names[name],
        )
        for name, read in converted.items()
    )
    _check_categories(frame, columns, target)

    attributes = frame[[column.name for column in columns if column.used]]
    likelier = () if given else likelier_targets(frame, columns, target)
    notes = [
        *_left_out_notes(raw, target, lines),
        *([] if given else [assumed_target_note(target, passed_over, likelier)]),
        *target_notes(attributes, frame[target]),
        *code_notes(frame, columns),
        *column_notes(columns),
        *(note for column in columns if not column.why_set_aside for note in converted[column.name].notes),
        *raw.notes,
    ]
    return Table(name, frame, target, columns, raw.layout, cautions_first(notes), lines, not given, likelier)
