"""A first look at a table: each column in a line, and the top of its file as it stands."""

from treetutor.data.editing.entries import cell_text
from treetutor.data.errors import TableError
from treetutor.data.formats.archives import extract_table
from treetutor.data.table import Column, Layout, Table
from treetutor.text.messages import all_of, tr

_LABELS_NAMED = 5
_PREVIEW_LINES, _PREVIEW_WIDTH, _PREVIEW_BYTES = 30, 300, 1_000_000


def describe_values(table: Table, column: Column) -> str:
    """List a column's first categories with their counts, or give its range."""
    known = table.frame[column.name].dropna()
    if known.empty:
        return ""
    if column.kind != "category":
        return tr("{low} to {high}", low=cell_text(known.min()), high=cell_text(known.max()))
    counts = known.value_counts(sort=False)
    first = [f"{label} ({count:,})" for label, count in counts.head(_LABELS_NAMED + 1).items()]
    return all_of(first + [""] * (len(counts) - len(first)), _LABELS_NAMED + 1).text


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
