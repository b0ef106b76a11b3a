"""A cached property for objects that threads share."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from treetutor.jit.cancelling import checkpoint

Value = TypeVar("Value")

_SECONDS_BETWEEN_CHECKPOINTS = 0.1
# By the object's id and the property's name. Kept in the object, a lock would stop it from being pickled.
_locks: dict[tuple[int, str], "threading.RLock"] = {}


class cached_property(Generic[Value]):
    """Compute an attribute once, as `functools.cached_property` does, but with a lock for each object.

    In Python 3.11 that has one lock for all objects, so one large model would hold up every small one.
    Later versions have none, so threads that asked together would each compute it.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: object, _owner: type | None = None) -> Value:
        if instance is None:
            return cast(Value, self)
        key, known = (id(instance), self._name), vars(instance)
        lock = _locks.setdefault(key, threading.RLock())
        # The thread that holds the lock may be paused until this one passes a checkpoint.
        while not lock.acquire(timeout=_SECONDS_BETWEEN_CHECKPOINTS):
            checkpoint()
        try:
            if self._name not in known:
                known.setdefault(self._name, self._compute(instance))
            return cast(Value, known[self._name])
        finally:
            _locks.pop(key, None)
            lock.release()
