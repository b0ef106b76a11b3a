"""Putting off Ctrl-C until the program is at a place that it can safely leave.

Python runs a signal's handler inside whichever Python function comes next. After a kernel that is one of
numba's own, called from C to build the result, and an exception there crashes the process.
"""

# `signal` is this with every argument and result tried as an enum, which slows small ensembles by a third.
import _signal as signal  # type: ignore[import-not-found]
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any

# Ctrl-C, and the two whose handlers are commonly written to raise: shutting down, and a time limit.
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)]
_deferred: ContextVar[list[BaseException]] = ContextVar("deferred")


@contextmanager
def deferring_interrupts() -> Iterator[None]:
    """Within this, signal handlers run as usual, but what they raise is raised only on leaving."""
    deferred: list[BaseException] = []
    handlers: dict[int, Callable[[int, FrameType | None], Any]] = {}

    def handle(number: int, frame: FrameType | None) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as error:
            deferred.append(error)

    token = _deferred.set(deferred)
    try:
        for number in _SIGNALS:
            if callable(handler := signal.getsignal(number)):
                handlers[number] = handler
                try:
                    signal.signal(number, handle)
                except ValueError:  # not the main thread, so no handler will run here
                    handlers.clear()
                    break
        yield
    finally:
        _deferred.reset(token)
        # Ctrl-C's goes back last, so that a second press cannot cut this short.
        for number, handler in reversed(handlers.items()):
            if (current := signal.signal(number, handler)) is not handle:
                signal.signal(number, current)  # the handler has installed another
        if deferred:
            raise deferred[0]


def defer_errors_of(work: Callable[[], None]) -> None:
    """Within `deferring_interrupts`, treat what `work` raises as an interrupt."""
    deferred = _deferred.get()
    try:
        if not deferred:
            work()
    except BaseException as error:
        deferred.append(error)


def is_interrupted() -> bool:
    return bool(_deferred.get(None))


def raise_if_interrupted() -> None:
    """Raise any deferred interrupt now, at a place that is safe to leave."""
    if deferred := _deferred.get(None):
        raise deferred[0]
