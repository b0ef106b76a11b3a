"""Making `functools.cached_property` fit for objects that visitors share.

In Python 3.11 a property has one lock for all objects, so one visitor's large model would hold up everyone's
small one. Later versions have none, so a class that arrived together would compute it sixty times.
"""

import threading
from functools import cached_property
from typing import Any

from treetutor_app.server import queueing

_locks: dict[tuple[int, str], "threading.RLock"] = {}


def lock_each_object_alone() -> None:
    cached_property.__get__ = _get  # type: ignore[method-assign, assignment]


def _get(self: cached_property[Any], instance: object, _owner: type | None = None) -> Any:
    if instance is None:
        return self
    name, known = str(self.attrname), vars(instance)

    def value() -> Any:
        return known[name] if name in known else known.setdefault(name, self.func(instance))

    # Whoever holds the lock may be queued behind this work, and then neither would ever go on.
    if queueing.has_turn():
        return value()
    with _locks.setdefault(key := (id(instance), name), threading.RLock()):
        try:
            return value()
        finally:
            _locks.pop(key, None)
