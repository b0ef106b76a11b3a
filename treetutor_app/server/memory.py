"""The memory budget.

An upload reserves what it will need before it is received, and before it is parsed. What a model will need is
not known beforehand, so heavy work is watched as it grows.
"""

import ctypes
import gc
import sys
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

import psutil
import pyarrow

from treetutor.data.errors import TableError
from treetutor.data.limits import MEGABYTE, watching_size
from treetutor.text.messages import tr
from treetutor_app.server.memory_limits import free_bytes

# To read a file and grow a tree from it. The first is for each byte of the file, once it is unpacked.
BYTES_PER_BYTE, BYTES_PER_CELL = 3, 45
# A table this small is never refused, so that a class goes on working beside large uploads.
ALWAYS_GRANTED = 8 * MEGABYTE
# The reader measures a table again once it has the cells, which must not count as asking for more.
_TOLERANCE = 1.1
# What work may take between two looks at the memory, and to draw its result.
HEADROOM = 64 * MEGABYTE

_reserved: dict[Hashable, int] = {}
_lock = threading.Lock()


class OverBudgetError(TableError):
    def __init__(self, needed: int, free: int) -> None:
        super().__init__(
            tr(
                "The server does not have enough memory for this file. It needs at least {needed:,} MB, and "
                "{free:,} MB is free. Upload a sample of its rows, or try again later.",
                needed=-(-needed // MEGABYTE),
                free=max(free, 0) // MEGABYTE,
            )
        )
        self.needed, self.free = needed, free


def reserve(owner: Hashable, n_bytes: int) -> None:
    """Set memory aside in place of what the owner had. Raises OverBudgetError if there is not so much."""
    if n_bytes <= ALWAYS_GRANTED:
        return
    with _lock:
        if (free := _free_for(owner, n_bytes)) < n_bytes:
            raise OverBudgetError(n_bytes, free)
        _reserved[owner] = n_bytes


def bytes_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def has_outgrown_budget(owner: Hashable, in_use_at_start: int) -> bool:
    """Whether work that has taken more than a little memory must stop, since little is left."""
    return bytes_in_use() - in_use_at_start > ALWAYS_GRANTED and _free_for(owner, HEADROOM) < HEADROOM


def _free_for(owner: Hashable, needed: int) -> int:
    """The memory that others have not reserved. Garbage is collected first if that is less than `needed`."""
    others = sum(amount for key, amount in list(_reserved.items()) if key != owner)
    if free_bytes() - others < needed:
        return_freed_memory()
    return free_bytes() - others


def release(owner: Hashable) -> None:
    _reserved.pop(owner, None)


@contextmanager
def reading_within_budget(session: str) -> Iterator[None]:
    """Reserve memory as the reader learns the file's size and shape, which is before it parses the cells.

    The part that the first tree needs stays reserved until the session's page is drawn, which releases it.
    """
    owner, most_bytes, most_cells, granted = object(), 0, 0, 0

    def on_size(n_bytes: int, n_cells: int) -> None:
        nonlocal most_bytes, most_cells, granted
        most_bytes, most_cells = max(most_bytes, n_bytes), max(most_cells, n_cells)
        needed = BYTES_PER_BYTE * most_bytes + BYTES_PER_CELL * most_cells
        if needed > _TOLERANCE * granted:
            reserve(owner, needed)
            granted = needed

    release(session)
    try:
        with watching_size(on_size):
            yield
        if session and owner in _reserved:
            _reserved[session] = BYTES_PER_CELL * most_cells
    except OverBudgetError as error:
        # Without its layout, since no other way of reading the file would help.
        error.layout = None
        raise
    finally:
        release(owner)


def return_freed_memory() -> None:
    """Give freed memory back to the system.

    Stories and sessions refer to themselves, and both allocators keep freed memory until asked.
    """
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
