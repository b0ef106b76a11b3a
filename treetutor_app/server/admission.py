"""Starting pages one after another.

Python runs one thread at a time, so sixty pages begun together would all finish last, and later still
for being interleaved.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A usual page is done by then. A slower one goes on beside the next.
_HEAD_START_SECONDS = 0.05


class _Ticket:
    def __init__(self) -> None:
        self.asked_at = time.monotonic()
        self.started, self.stood_aside = threading.Event(), threading.Event()


_latest: list[_Ticket] = []
_issuing = threading.Lock()
_own: ContextVar[_Ticket | None] = ContextVar("ticket", default=None)


@contextmanager
def in_turn() -> Iterator[None]:
    ticket = _Ticket()
    with _issuing:
        ahead, _latest[:] = _latest[:], [ticket]
    for other in ahead:
        other.started.wait()
        other.stood_aside.wait(_HEAD_START_SECONDS)
    ticket.started.set()
    token = _own.set(ticket)
    try:
        yield
    finally:
        stand_aside()
        _own.reset(token)


def stand_aside() -> None:
    """This page is about to wait or to compute, so the next may start."""
    if ticket := _own.get():
        ticket.stood_aside.set()


def asked_at() -> float:
    """When this page was asked for, by `time.monotonic`."""
    ticket = _own.get()
    return ticket.asked_at if ticket else time.monotonic()
