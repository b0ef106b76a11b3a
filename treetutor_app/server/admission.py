"""Starting pages in the order in which they were asked for.

Python runs one thread at a time, so sixty pages begun together would all finish last.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A usual page is done by then. A slower one goes on beside the next.
_HEAD_START_SECONDS = 0.05

_gate = threading.Lock()
_this_page: ContextVar[threading.Event] = ContextVar("this_page")
_page_ahead: threading.Event | None = None


@contextmanager
def run_in_order() -> Iterator[None]:
    """Run a page once the one before it has ended, stood aside or had its head start."""
    global _page_ahead
    with _gate:
        if _page_ahead:
            _page_ahead.wait(_HEAD_START_SECONDS)
        _page_ahead = this_page = threading.Event()
    _this_page.set(this_page)
    try:
        yield
    finally:
        this_page.set()


def release_turn() -> None:
    """Let the next page start, because this one is about to wait or to compute."""
    if this_page := _this_page.get(None):
        this_page.set()
