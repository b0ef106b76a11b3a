"""Places in long work that has no count of its steps, where a caller may hold it up or abandon it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[], None]] = ContextVar("listener", default=lambda: None)


def checkpoint() -> None:
    _listener.get()()


@contextmanager
def at_checkpoints(listener: Callable[[], None]) -> Iterator[None]:
    """Within this, and on this thread, each checkpoint calls `listener`. It may wait, or raise."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
