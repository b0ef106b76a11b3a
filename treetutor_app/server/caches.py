"""Results shared between visitors, so that identical work is done once.

A key is a digest of the table's bytes and every setting, so a visitor can reach only results for a
table that they already hold.
"""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import streamlit as st

from treetutor_app.server import admission, first_chart, visitors
from treetutor_app.server.queueing import Job
from treetutor_app.server.store import Store

Result = TypeVar("Result")

CACHE_BYTES = 700_000_000
# A view draws a sample of the rows, and is well under a megabyte.
_VIEWS_KEPT = 100

results = Store(CACHE_BYTES)
_jobs: dict[str, Job] = {}
_claiming = threading.Lock()


def digest(*parts: object) -> str:
    """Of parts whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def shared(key: str, make: Callable[[], Result]) -> Result:
    """A second visitor who asks meanwhile waits for the first, and takes over if the first's work fails."""
    user = visitors.session()
    while not (entry := results.find(key, user)):
        admission.stand_aside()
        with visitors.waiting() as task:
            with _claiming:
                if entry := results.find(key, user):
                    break
                job = _jobs.setdefault(key, Job(task))
            if job.task is not task:
                task.follow(job)
                continue
            try:
                with task.doing(job):
                    made = make()
                results.keep(key, made, user)
                return made
            finally:
                del _jobs[key]
                job.ended.set()
    return cast(Result, entry.result)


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
