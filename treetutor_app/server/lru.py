"""A least-recently-used (LRU) cache of results, limited in bytes."""

import gc
import sys
import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
import objsize
import pandas as pd
from cachetools import TTLCache

_MOST_ENTRIES = 10_000
_SECONDS_KEPT_UNUSED = 30 * 60
# A smaller object that two results share is counted in both, which costs less than keeping track of it.
_LARGE_OBJECT_BYTES = 1000

# An object's id and its size in bytes.
Block = tuple[int, int]


@dataclass(eq=False)
class CacheEntry:
    """A cached result, the visitors who have used it, and the memory that it holds."""

    result: object
    users: set[str] = field(default_factory=set)
    blocks: set[Block] = field(default_factory=set)
    n_uses: int = 0
    n_uses_when_measured: int = 0


class ResultCache:
    """A cache that threads share. Only `trim` measures it, so that no page waits for that."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: TTLCache[str, CacheEntry] = TTLCache(_MOST_ENTRIES, _SECONDS_KEPT_UNUSED)
        self._lock = threading.RLock()

    def get(self, key: str, user: str) -> CacheEntry | None:
        """Look a result up, and make it the most recently used."""
        with self._lock:
            if entry := self._entries.get(key):
                entry.users.add(user)
                entry.n_uses += 1
                self._renew(key, entry)
            return entry

    def put(self, key: str, result: object, user: str) -> None:
        with self._lock:
            self._entries[key] = CacheEntry(result, {user})

    def trim(self, visitors: Collection[str], shown: Collection[str]) -> bool:
        """Drop what none of these visitors has used, then the least recently used until the rest fit.

        The keys that are `shown` stay, outside the limit: their pages would keep them in memory anyway.
        Returns whether anything was dropped.
        """
        with self._lock, self._entries.timer:
            has_dropped = bool(self._entries.expire())
            newest_first = list(self._entries.items())[::-1]
        for _, entry in newest_first:
            # Results grow with use, as a story does by keeping its frames, but ever more slowly.
            if entry.n_uses >= 2 * entry.n_uses_when_measured:
                entry.blocks, entry.n_uses_when_measured = blocks_of(entry.result), max(entry.n_uses, 1)

        counted = {block for key, entry in newest_first if key in shown for block in entry.blocks}
        bytes_left = self._most_bytes
        for key, entry in newest_first:
            n_bytes = sum(size for _, size in entry.blocks - counted)
            with self._lock:
                if key in shown:
                    self._renew(key, entry)
                elif n_bytes <= bytes_left and any(user in visitors for user in entry.users):
                    bytes_left -= n_bytes
                    counted |= entry.blocks
                else:
                    self._entries.pop(key, None)
                    has_dropped = True
        return has_dropped

    def _renew(self, key: str, entry: CacheEntry) -> None:
        """Move an entry to the end of the order, and restart its time to live."""
        self._entries.pop(key, None)
        self._entries[key] = entry


def blocks_of(result: object) -> set[Block]:
    """Measure a result: one block for each large object, which others may share, and one for the rest."""
    parts = objsize.traverse_bfs(
        result, get_referents_func=_referents, filter_func=objsize.shared_object_filter
    )
    sizes = [(id(part), _size(part)) for part in parts]
    small = sum(size for _, size in sizes if size < _LARGE_OBJECT_BYTES)
    return {(id(result), small), *(block for block in sizes if block[1] >= _LARGE_OBJECT_BYTES)}


def _size(part: object) -> int:
    # An array that numba allocated does not own its memory, and nothing else reports it.
    if isinstance(part, np.ndarray) and not (
        part.flags.owndata or isinstance(part.base, (np.ndarray, bytes))
    ):
        return part.nbytes
    return sys.getsizeof(part)


def _referents(*parts: object) -> Iterable[object]:
    """List what these objects refer to. Arrays hide that from Python, and pandas counts its own parts."""
    for part in parts:
        if isinstance(part, np.ndarray):
            yield part.base
            yield from part.flat if part.dtype == object else ()
        elif not isinstance(part, (pd.DataFrame, pd.Series, pd.Index)):
            yield from gc.get_referents(part)
