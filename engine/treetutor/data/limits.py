"""How large a table may be."""

from treetutor.data.errors import TableError

MEGABYTE = 2**20
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_CATEGORIES = 1_000
MAX_CLASSES = 100
# The header is looked for in this many rows, so as many may be something other than data.
HEAD_ROWS = 100


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TableError(
            f"The file is over the limit of {MAX_FILE_BYTES // MEGABYTE} MB. Save a sample of its rows."
        )


def check_unpacked_size(size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise TableError(
            f"The file unpacks to more than the limit of {limit // MEGABYTE:,} MB. Save a sample of its rows."
        )


def check_shape(rows: int, columns: int, advice: str = "Save a smaller part of it.") -> None:
    for size, limit, unit in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise TableError(f"The table is over the limit of {limit:,} {unit}. {advice}")
