"""How large a table may be."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from treetutor.data.errors import TableError
from treetutor.text.messages import Message, sentences, tr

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
_TOO_WIDE = Message("The table is over the limit of {limit:,} columns.")
_TOO_LONG = Message("The table is over the limit of {limit:,} rows.")
_TOO_LARGE = Message("The table is over the limit of {limit:,} cells.")

_watcher: ContextVar[Callable[[int, int], None]] = ContextVar(
    "watcher", default=lambda n_bytes, n_cells: None
)


@contextmanager
def watching_size(watcher: Callable[[int, int], None]) -> Iterator[None]:
    """Within this, `watcher` is told of bytes and cells before the reader loads them. It may raise."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def announce_size(n_bytes: int = 0, n_cells: int = 0) -> None:
    _watcher.get()(n_bytes, n_cells)


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // MEGABYTE
        raise TableError(
            tr("The file is over the limit of {limit} MB. Save a sample of its rows.", limit=limit)
        )
    announce_size(size)


def check_unpacked_size(size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        too_large = Message(
            "The file unpacks to more than the limit of {limit:,} MB. Save a sample of its rows."
        )
        raise TableError(too_large.tr(limit=limit // MEGABYTE))
    announce_size(size)


def check_shape(rows: int, columns: int, advice: Message | None = None) -> None:
    for size, limit, message in (
        (columns, MAX_COLUMNS, _TOO_WIDE),
        (rows, MAX_ROWS, _TOO_LONG),
        (rows * columns, MAX_CELLS, _TOO_LARGE),
    ):
        if size > limit:
            raise TableError(
                sentences(message.tr(limit=limit), str(advice or tr("Save a smaller part of it."))).text
            )
    announce_size(n_cells=rows * columns)
