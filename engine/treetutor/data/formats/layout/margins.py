"""Finding the sides of a table, among remarks and working beside it."""

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from operator import itemgetter

import numpy as np
import pyarrow as pa

from treetutor.data.cells import as_mask
from treetutor.data.formats.layout.header import COLUMNS_TO_JUDGE, Row, Rows
from treetutor.data.limits import HEAD_ROWS
from treetutor.data.schema import Flags


def _is_filled(column: pa.Array, rows: Rows) -> Flags:
    return as_mask(column.is_valid())[rows] if column.null_count else np.ones(len(rows), bool)


def _runs(flags: Iterable[bool]) -> list[range]:
    runs = [[index for index, _ in run] for flag, run in groupby(enumerate(flags), itemgetter(1)) if flag]
    return [range(run[0], run[-1] + 1) for run in runs]


def first_block(columns: Sequence[pa.Array], top: int) -> tuple[Rows, int] | None:
    """The rows and first column of the first large patch of filled cells, which is a part of the table."""
    head = [column[top : top + HEAD_ROWS] for column in columns[:COLUMNS_TO_JUDGE]]
    if not any(column.null_count for column in head):
        return None
    filled = np.column_stack([as_mask(column.is_valid()) for column in head])
    patches = []
    for row, cells in enumerate(filled.tolist()):
        for run in (run for run in _runs(cells) if len(run) > 1):
            goes_on = 2 * filled[row:, run.start : run.stop].sum(axis=1) > len(run)
            if (height := int(np.append(goes_on, False).argmin())) > 2:
                patches.append((height * len(run), top + row + np.arange(height), run.start))
    if not patches:
        return None
    most, its_rows, _ = max(patches, key=itemgetter(0))
    return next(
        (rows, left) for size, rows, left in patches if 2 * size >= most or len(rows) >= len(its_rows)
    )


def table_columns(columns: Sequence[pa.Array], rows: Rows, inside: int, headings: Row) -> range:
    """The table's columns, given its rows and one column `inside` it.

    What lies beyond an empty column belongs if it is as long as the table and is no copy of its columns.
    """
    if all(headings):
        return range(len(columns))
    filled = [_is_filled(column, rows) for column in columns]
    groups = _runs(bool(heading or cells.any()) for heading, cells in zip(headings, filled, strict=True))
    table = next((group for group in groups if inside < group.stop), range(len(columns)))
    names = set(filter(None, headings[table.start : table.stop]))

    def belongs(group: range) -> bool:
        covered = np.any(filled[group.start : group.stop], axis=0)
        is_long = covered.mean() > (0.9 if len(group) > 1 else 0.5) and covered[-1 - len(rows) // 10 :].any()
        are_columns = all(headings[index] or not names or filled[index].mean() > 0.9 for index in group)
        return bool(is_long and are_columns and names.isdisjoint(headings[group.start : group.stop]))

    before = takewhile(belongs, reversed([group for group in groups if group.stop < table.start]))
    after = takewhile(belongs, (group for group in groups if group.start > table.stop))
    parts = [*before, table, *after]
    return range(min(part.start for part in parts), parts[-1].stop)


def without_stray_edges(columns: Sequence[pa.Array], span: range, rows: Rows, headings: Row) -> range:
    """The span without outer columns that have no heading and few cells. Those past `headings` stay."""

    def is_stray(index: int) -> bool:
        is_unnamed = index < len(headings) and not headings[index]
        return is_unnamed and _is_filled(columns[index], rows).mean() < 0.5

    kept = [index for index in span if not is_stray(index)]
    return range(kept[0], kept[-1] + 1) if kept else span
