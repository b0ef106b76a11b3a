"""Places in long work that has no count of its steps, where a caller may hold it up or abandon it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[], None]] = ContextVar("listener", default=lambda: None)
_objection: ContextVar[BaseException | None] = ContextVar("objection", default=None)
# How much a kernel may read between checkpoints: about a tenth of a second's worth.
CELLS_BETWEEN_CHECKPOINTS = 20_000_000


def checkpoint() -> None:
    _listener.get()()


def is_called_off() -> bool:
    """A kernel's checkpoint. Raising there would leak its arrays, so it returns early instead, and its
    caller must then `raise_if_called_off`.
    """
    try:
        checkpoint()
    except BaseException as objection:
        _objection.set(objection)
    return _objection.get() is not None


def raise_if_called_off() -> None:
    if objection := _objection.get():
        _objection.set(None)
        raise objection


@contextmanager
def at_checkpoints(listener: Callable[[], None]) -> Iterator[None]:
    """Within this, and on this thread, each checkpoint calls `listener`. It may wait, or raise."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
