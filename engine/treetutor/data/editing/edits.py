"""Changes made by hand to a small table, kept apart from the table so that they can be undone."""

import hashlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd
from pydantic import TypeAdapter

from treetutor.data.editing.entries import Cell, cell_text, column_of, read_entry
from treetutor.data.editing.link_encoding import (
    LONGEST_PACKED,
    LONGEST_UNPACKED,
    bytes_to_link_text,
    link_text_to_bytes,
)
from treetutor.data.errors import TableError
from treetutor.data.parsing.notes import cautions_first, target_notes
from treetutor.data.reader import edited_table
from treetutor.data.table import Table
from treetutor.text.messages import Message, sentences, tr

MOST_ROWS, MOST_COLUMNS = 200, 50
_TOO_MANY = Message("A link cannot hold more edits. Download the table, upload it, and continue from there.")


@dataclass(frozen=True)
class CellEdits:
    """Edits to the table that `stamp` identifies. Rows and columns count from 0 in the unedited table."""

    stamp: str = ""
    changed: tuple[tuple[int, int, str], ...] = ()  # row, column, text
    deleted: tuple[int, ...] = ()
    added: tuple[tuple[str, ...], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.changed or self.deleted or self.added)

    def __str__(self) -> str:
        counts = Message("Cells changed: {changed}. Rows added: {added}. Rows deleted: {deleted}.")
        return counts.tr(changed=len(self.changed), added=len(self.added), deleted=len(self.deleted))


class TextRow(NamedTuple):
    """A row as text. `origin` is its index in the unedited table, or None for an added row."""

    origin: int | None
    texts: list[str]


def is_editable(table: Table) -> bool:
    return len(table.frame) <= MOST_ROWS and len(table.columns) <= MOST_COLUMNS


def text_rows(table: Table, edits: CellEdits) -> list[TextRow]:
    rows = [[cell_text(cell) for cell in row] for row in table.frame.itertuples(index=False, name=None)]
    for row, column, text in edits.changed:
        rows[row][column] = text
    kept = [TextRow(origin, texts) for origin, texts in enumerate(rows) if origin not in edits.deleted]
    return kept + [TextRow(None, list(texts)) for texts in edits.added]


def diff_edits(table: Table, file_digest: str, rows: list[TextRow]) -> CellEdits:
    """The edits that turn the table into these rows."""
    before = text_rows(table, CellEdits())
    kept = {origin: texts for origin, texts in rows if origin is not None}
    edits = CellEdits(
        _stamp(table, file_digest),
        tuple(
            (origin, column, text)
            for origin, texts in kept.items()
            for column, text in enumerate(texts)
            if text != before[origin].texts[column]
        ),
        tuple(origin for origin in range(len(before)) if origin not in kept),
        tuple(tuple(texts) for origin, texts in rows if origin is None),
    )
    if len(edits.added) > MOST_ROWS or len(pack(edits)) > LONGEST_PACKED:
        raise TableError(str(_TOO_MANY))
    return edits if edits else CellEdits()


def apply_edits(table: Table, file_digest: str, edits: CellEdits) -> Table:
    """The edited table. Raises TableError for an unreadable entry, or edits made to another table."""
    if not _match_table(table, file_digest, edits):
        raise TableError(
            sentences(tr("Your edits were made when the table had other rows or columns."), str(edits)).text
        )
    rows: list[list[Cell]] = [list(row) for row in table.frame.itertuples(index=False, name=None)]
    for row, column, text in edits.changed:
        rows[row][column] = read_entry(table.columns[column], text)
    rows = [cells for origin, cells in enumerate(rows) if origin not in edits.deleted]
    rows += [list(map(read_entry, table.columns, texts)) for texts in edits.added]
    frame = pd.DataFrame(
        {column.name: column_of(column, [row[at] for row in rows]) for at, column in enumerate(table.columns)}
    )
    edited = edited_table(table, frame)
    # A second file is still to be read as the first one was: with its units, marks and missing values.
    columns = tuple(
        replace(old, labels=new.labels) for old, new in zip(table.columns, edited.columns, strict=True)
    )
    outdated = target_notes(table.X, table.y)
    notes = [note for note in table.notes if note not in outdated] + target_notes(edited.X, edited.y)
    return replace(
        table, frame=edited.frame, lines=edited.lines, columns=columns, notes=cautions_first(notes)
    )


def _stamp(table: Table, file_digest: str) -> str:
    """A hash that is the same for every way of reading a file that gives the same rows and columns."""
    shape = (file_digest, table.layout.sheet, table.layout.names, table.lines.tolist())
    return hashlib.sha256(ascii(shape).encode()).hexdigest()[:8]


def _match_table(table: Table, file_digest: str, edits: CellEdits) -> bool:
    rows, columns = range(len(table.frame)), range(len(table.columns))
    return (
        is_editable(table)
        and edits.stamp == _stamp(table, file_digest)
        and all(row in rows and column in columns for row, column, _ in edits.changed)
        and all(row in rows for row in edits.deleted)
        and all(len(texts) == len(columns) for texts in edits.added)
        and len(edits.added) <= MOST_ROWS
    )


_JSON = TypeAdapter(CellEdits)


def pack(edits: CellEdits) -> str:
    written = _JSON.dump_json(edits, exclude_defaults=True)
    if len(written) > LONGEST_UNPACKED:
        raise TableError(str(_TOO_MANY))
    return bytes_to_link_text(written)


def unpack(text: str) -> CellEdits:
    try:
        return _JSON.validate_json(link_text_to_bytes(text))
    except ValueError:
        raise TableError(
            tr("The edits to the table are damaged: part of them is missing or changed.")
        ) from None
