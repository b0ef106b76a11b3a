"""A first look at a table: each column in a line, and the top of its file as it stands."""

from typing import NamedTuple

from treetutor.data.editing.entries import cell_text
from treetutor.data.errors import TableError
from treetutor.data.formats.archives import extract_table
from treetutor.data.options import Kind
from treetutor.data.table import Column, Layout, Table

_LABELS_NAMED = 5
_PREVIEW_LINES, _PREVIEW_WIDTH, _PREVIEW_BYTES = 30, 300, 1_000_000


class ColumnSummary(NamedTuple):
    name: str
    kind: Kind
    use: str
    n_missing: int
    values: str


def summarise(table: Table, column: Column) -> ColumnSummary:
    cells = table.frame[column.name]
    known = cells.dropna()
    if known.empty:
        values = ""
    elif column.kind == "category":
        counts = known.value_counts(sort=False)
        values = ", ".join(f"{label} ({count:,})" for label, count in counts.head(_LABELS_NAMED).items())
        if len(counts) > _LABELS_NAMED:
            values += f" and {len(counts) - _LABELS_NAMED:,} more"
    else:
        values = f"{cell_text(known.min())} to {cell_text(known.max())}"
    use = "target" if column.name == table.target else "attribute" if column.used else "set aside"
    return ColumnSummary(column.name, column.kind, use, len(cells) - len(known), values)


def first_lines(content: bytes, layout: Layout) -> list[str]:
    """The first lines of a text file or sheet, with � for what its encoding cannot read."""
    lines: list[str] = []
    try:
        content = extract_table(content)
        if layout.encoding:
            text = content[:_PREVIEW_BYTES].decode(layout.encoding, "replace").removeprefix("\ufeff")
            lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n", _PREVIEW_LINES)
        elif layout.sheet is not None:
            from treetutor.data.formats.workbook import read_workbook

            columns = (
                cells[:_PREVIEW_LINES].to_pylist() for cells in read_workbook(content, layout.sheet).columns
            )
            lines = [" | ".join(row) for row in zip(*columns, strict=True)]
    except (LookupError, UnicodeError, TableError):
        return []
    return [line[:_PREVIEW_WIDTH] + "…" * (len(line) > _PREVIEW_WIDTH) for line in lines[:_PREVIEW_LINES]]
