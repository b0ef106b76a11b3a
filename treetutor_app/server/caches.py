"""Results shared between visitors, so that identical work is done once.

A key is a digest of the table's bytes and every setting, so a visitor can reach only results for a
table that they already hold.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar, cast

import streamlit as st

from treetutor_app.server import admission, first_chart, visitors
from treetutor_app.server.queueing import Job
from treetutor_app.server.store import Store

Result = TypeVar("Result")

CACHE_BYTES = 500_000_000
# A view draws a sample of the rows, and is well under a megabyte.
_VIEWS_KEPT = 100

results = Store(CACHE_BYTES)
_jobs: dict[str, Job] = {}
_claiming = threading.Lock()
_is_whole_page = ContextVar("is_whole_page", default=False)


def digest(*parts: object) -> str:
    """Of parts whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def shared(key: str, make: Callable[[], Result]) -> Result:
    """A second visitor who asks meanwhile waits for the first, and takes over if the first's work fails."""
    user, is_shown = visitors.session(), _is_whole_page.get()
    while not (entry := results.find(key, user, is_shown=is_shown)):
        admission.stand_aside()
        with visitors.waiting() as task:
            with _claiming:
                if entry := results.find(key, user, is_shown=is_shown):
                    break
                job = _jobs.setdefault(key, Job(task))
            if job.task is not task:
                task.follow(job)
                continue
            try:
                with task.doing(job):
                    made = make()
                # Asking again puts a visitor who was let go meanwhile back on the list, to be let go again.
                results.keep(key, made, visitors.session(), is_shown=is_shown)
                return made
            finally:
                del _jobs[key]
                job.ended.set()
    return cast(Result, entry.result)


@contextmanager
def new_screen() -> Iterator[None]:
    """Around a whole page. Its fragments and callbacks hold what it uses until the visitor's next one."""
    results.clear_screen(visitors.session())
    token = _is_whole_page.set(True)
    try:
        yield
    finally:
        _is_whole_page.reset(token)


def is_made(key: str) -> bool:
    return results.find(key, visitors.session()) is not None


def drawn_once(key: str, draw: Callable[[], object], *, has_chart: bool = True) -> None:
    """Charts and tinted grids cost more to pack for the browser than all the rest of a page, and a class
    looks at the same ones. `draw` may make no widget, and `key` must cover all that it shows.
    """
    if has_chart:
        first_chart.before_chart()
    _views()(key, draw)


def forget_views() -> None:
    _views().clear()


@cache
def _views() -> Any:
    """Made on first use: before the server has started, Streamlit would print a warning."""

    @st.cache_data(max_entries=_VIEWS_KEPT, show_spinner=False)
    def view(key: str, _draw: Callable[[], object]) -> None:
        _draw()

    return view
