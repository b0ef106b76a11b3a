"""Results kept within a number of bytes, for as long as someone who used them is still here."""

import itertools
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from treetutor_app.server.sizes import measure

# For the key and the bookkeeping. It also bounds the number of entries.
_OVERHEAD_BYTES = 20_000
# This share of the room is left for other results, however much is on screen.
_SHARE_KEPT_FREE = 0.2


@dataclass(eq=False)
class Entry:
    """`rests_on` has the older entries whose memory this one shares, as a study does its table's."""

    key: str
    result: Any
    number: int
    n_bytes: int = 0
    parts: list[object] = field(default_factory=list)
    rests_on: list["Entry"] = field(default_factory=list)
    users: set[Hashable] = field(default_factory=set)
    shown_to: set[Hashable] = field(default_factory=set)
    used_at: float = 0
    n_uses: int = 0
    n_uses_when_measured: int = 0


class Store:
    """The entry unused for longest goes first. To use an entry is also to use those that it rests on, so
    none goes while another still keeps its memory alive. Nor does one that `is_shown`, which its page would
    keep alive uncounted.
    """

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.n_bytes, self.bytes_dropped = most_bytes, 0, 0
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self._owners: dict[int, Entry] = {}
        self._screens: dict[Hashable, set[Entry]] = {}
        self._numbers = itertools.count()
        self._lock = threading.Lock()

    def find(self, key: str, user: Hashable, *, is_shown: bool = False) -> Entry | None:
        with self._lock:
            if entry := self._entries.get(key):
                entry.n_uses += 1
                self._use(entry, user, is_shown)
            return entry

    def keep(self, key: str, result: object, user: Hashable, *, is_shown: bool = False) -> None:
        entry = Entry(key, result, next(self._numbers))
        measured = self._measured(entry)
        with self._lock:
            self._entries[key] = entry
            self._record(entry, *measured)
            self._use(entry, user, is_shown)
            self._make_room(entry)

    def measure_again(self) -> None:
        """Results grow with use, as a story does by keeping its frames, but ever more slowly."""
        with self._lock:
            due = [one for one in self._entries.values() if one.n_uses >= 2 * one.n_uses_when_measured]
        for entry in sorted(due, key=lambda one: one.number):
            measured = self._measured(entry)
            with self._lock:
                if self._is_kept(entry):
                    entry.n_uses_when_measured = max(entry.n_uses, 1)
                    self._record(entry, *measured)
                    self._make_room(next(reversed(self._entries.values())))

    def clear_screen(self, user: Hashable) -> None:
        with self._lock:
            for entry in self._screens.pop(user, ()):
                entry.shown_to.discard(user)

    def release(self, leavers: set[Hashable], unused_since: float) -> None:
        """Drop what only these users had, and what has lain unused."""
        for user in leavers:
            self.clear_screen(user)
        with self._lock:
            for entry in list(self._entries.values()):
                entry.users -= leavers
                if not entry.users or (entry.used_at < unused_since and not entry.shown_to):
                    self._drop(entry)

    def _measured(self, entry: Entry) -> tuple[int, list[object], list[Entry]]:
        older: set[Entry] = set()

        def is_counted_elsewhere(part: object) -> bool:
            owner = self._owners.get(id(part))
            if owner is None or owner.number >= entry.number:
                return False
            older.update((owner, *owner.rests_on))
            return True

        n_bytes, parts = measure(entry.result, is_counted_elsewhere)
        # None, a small number or a word may be the very same object in results that have nothing in common.
        if hasattr(entry.result, "__dict__"):
            parts.append(entry.result)
        return n_bytes, parts, sorted(older, key=lambda one: -one.number)

    def _record(self, entry: Entry, n_bytes: int, parts: list[object], rests_on: list[Entry]) -> None:
        self._strike_off(entry)
        entry.n_bytes = _OVERHEAD_BYTES + n_bytes
        entry.parts, entry.rests_on = parts, rests_on
        self.n_bytes += entry.n_bytes
        for part in parts:
            if self._owners.setdefault(id(part), entry).number > entry.number:
                self._owners[id(part)] = entry

    def _use(self, entry: Entry, user: Hashable, is_shown: bool) -> None:
        now = time.monotonic()
        for used in filter(self._is_kept, (entry, *entry.rests_on)):
            used.users.add(user)
            used.used_at = now
            if is_shown:
                used.shown_to.add(user)
                self._screens.setdefault(user, set()).add(used)
            self._entries.move_to_end(used.key)

    def _make_room(self, spared: Entry) -> None:
        """What was used last stays even if it is too large, or it would be made again at every step."""
        if self.n_bytes <= self.most_bytes:
            return
        n_shown = sum(entry.n_bytes for entry in self._entries.values() if entry.shown_to)
        room = max(self.most_bytes, n_shown + _SHARE_KEPT_FREE * self.most_bytes)
        for oldest in [entry for entry in self._entries.values() if not entry.shown_to]:
            if self.n_bytes <= room or oldest.used_at >= spared.used_at:
                return
            self._drop(oldest)

    def _is_kept(self, entry: Entry) -> bool:
        return self._entries.get(entry.key) is entry

    def _drop(self, entry: Entry) -> None:
        self._strike_off(entry)
        del self._entries[entry.key]
        self.bytes_dropped += entry.n_bytes

    def _strike_off(self, entry: Entry) -> None:
        self.n_bytes -= entry.n_bytes
        for part in entry.parts:
            if self._owners.get(id(part)) is entry:
                del self._owners[id(part)]
