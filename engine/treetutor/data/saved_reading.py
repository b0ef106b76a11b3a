"""Reading a table as it was read when it was saved, beneath whatever its user overrides.

Pinned options are decisions that the reader once made. They are kept apart from the user's overrides,
so that those can still be seen, changed and withdrawn.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any

from treetutor.data.errors import TableError
from treetutor.data.options import ColumnOptions, ReadOptions
from treetutor.data.pinning import pinned_options
from treetutor.data.table import Table

# A change to any of these gives other cells, of which the pinned options say nothing.
_LAYOUT_OPTIONS = {
    "encoding",
    "separator",
    "sheet",
    "header",
    "keep_subheadings",
    "keep_footer",
    "keep_margins",
}
_FOR_EVERY_COLUMN = {"decimal", "date_order", "merge_labels"}


@dataclass(frozen=True)
class SavedReading:
    target: str | None = None
    pinned: ReadOptions = field(default_factory=ReadOptions)


# Release 0.3.0 saved only what the user chose, and left the rest to its own rules.
READING_OF_0_3 = SavedReading(None, ReadOptions(as_in_0_3=True))


def saved_reading(table: Table, options: ReadOptions) -> SavedReading:
    """Every decision that went into a table that was read with these options."""
    return SavedReading(table.target, pinned_options(table, options))


def minimal_reading(saved: SavedReading, read: Callable[[SavedReading], Table]) -> SavedReading:
    """As little of the saved reading as gives the same table. Usually the reader agrees, and needs none.

    Raises TableError if the table cannot be read as it was saved.
    """
    with suppress(TableError):
        if _decisions(read(SavedReading())) == saved:
            return SavedReading()
    wanted = read(saved)
    decisions = _decisions(wanted)
    for part in _ever_larger_parts(saved.pinned, decisions, read):
        with suppress(TableError):
            table = read(part)
            if _decisions(table) == decisions and table.frame.equals(wanted.frame):
                return part
    return saved


def _ever_larger_parts(
    pinned: ReadOptions, wanted: SavedReading, read: Callable[[SavedReading], Table]
) -> Iterator[SavedReading]:
    yield SavedReading()
    yield SavedReading(wanted.target)
    yield (of_the_file := SavedReading(wanted.target, replace(pinned, columns=())))
    with suppress(TableError):
        found = _decisions(read(of_the_file)).pinned
        differing = {column.name for column in set(wanted.pinned.columns) - set(found.columns)}
        columns = (column for column in pinned.columns if column.name in differing)
        yield SavedReading(wanted.target, pinned.with_columns(columns))


def _decisions(table: Table) -> SavedReading:
    return saved_reading(table, ReadOptions())


def overridden(pinned: ReadOptions, overrides: ReadOptions) -> ReadOptions:
    """The options to read with. Where both say something, the override counts."""
    columns = {column.name: column for column in pinned.columns}
    for column in overrides.columns:
        under = columns.get(column.name, column)
        order = tuple(dict.fromkeys((*column.order, *under.order)))
        columns[column.name] = replace(under, **_set_fields(replace(column, order=order)))
    return replace(pinned, **_set_fields(overrides)).with_columns(columns.values())


def options_difference(options: ReadOptions, known: ReadOptions) -> ReadOptions:
    """What the options say that the known ones do not."""

    def difference(one: Any, other: Any) -> dict[str, Any]:
        return dict(_set_fields(one).items() - _set_fields(other).items())

    columns = (ColumnOptions(one.name, **difference(one, known.column(one.name))) for one in options.columns)
    return ReadOptions(**difference(options, known)).with_columns(columns)


def pinned_after(pinned: ReadOptions, before: ReadOptions, after: ReadOptions) -> ReadOptions:
    """What stays pinned when the user changes their overrides."""
    changed = {name for name, _ in _set_fields(before).items() ^ _set_fields(after).items()}
    if changed & _LAYOUT_OPTIONS:
        opening = {name: getattr(pinned, name) for name in {"encoding", "sheet"} - changed}
        return ReadOptions(as_in_0_3=pinned.as_in_0_3, **opening)
    # An override for the whole file would lose to what is pinned for each column.
    freed: dict[str, Any] = dict.fromkeys(changed & _FOR_EVERY_COLUMN)
    kept = (one for one in pinned.columns if before.column(one.name).kind == after.column(one.name).kind)
    return pinned.with_columns(replace(column, **freed) for column in kept)


def pinned_for_another_target(pinned: ReadOptions, old: str, new: str) -> ReadOptions:
    columns = (column for column in pinned.columns if column.name not in (old, new))
    return replace(pinned, task=None).with_columns(columns)


def _set_fields(options: ReadOptions | ColumnOptions) -> dict[str, Any]:
    """The fields that are not left to the reader, apart from a column's name and a file's columns."""
    return {
        one.name: value
        for one in fields(options)
        if one.name not in ("name", "columns") and (value := getattr(options, one.name)) != one.default
    }
