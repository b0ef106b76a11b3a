"""Sharing results between visitors, so that identical work is done once.

A key is a digest of the table's bytes and every setting, so a visitor can reach only results for a
table that they already hold. Results may hold text, so each language has its own.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar, cast

import streamlit as st

from treetutor.text.language import current_language, using_language
from treetutor_app.server import admission, memory, visitors
from treetutor_app.server.lru import ResultCache
from treetutor_app.server.queueing import Job
from treetutor_app.server.streamlit_insides import StopException

Result = TypeVar("Result")

CACHE_BYTES = 300_000_000
# A view draws a sample of the rows, and is well under a megabyte.
_VIEWS_KEPT = 100

results = ResultCache(CACHE_BYTES)
_jobs: dict[str, Job] = {}
_jobs_lock = threading.Lock()
_is_whole_page = ContextVar("is_whole_page", default=False)


def digest(*parts: object) -> str:
    """Make a cache key from parts whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def shared(key: str, make: Callable[[], Result]) -> Result:
    """Return the cached result, or make it.

    A second visitor who asks meanwhile waits for the first, and takes over if the first's work fails.
    """
    user, key = visitors.session(), _in_language(key)
    if _is_whole_page.get():
        visitors.visit().shown.add(key)
    while not (entry := results.get(key, user)):
        admission.release_turn()
        with visitors.waiting() as task:
            with _jobs_lock:
                if entry := results.get(key, user):
                    break
                job = _jobs.setdefault(key, Job(task))
            if job.task is not task:
                task.follow(job)
                continue
            try:
                # Naming the language lets it follow a copied context onto other threads.
                with task.doing(job), using_language(current_language()):
                    made = make()
                results.put(key, made, user)
                return made
            finally:
                del _jobs[key]
                job.ended.set()
    return cast(Result, entry.result)


@contextmanager
def new_screen() -> Iterator[None]:
    """Keep the results that a whole page uses in the cache until the visitor's next page."""
    # Asking at the end would list again a visitor who has left meanwhile.
    session = visitors.session()
    visitors.visit().shown.clear()
    token = _is_whole_page.set(True)
    try:
        yield
        memory.release(session)
    except StopException:
        # A page that ends in a refusal is drawn too. After a rerun, the first tree is still to come.
        memory.release(session)
        raise
    finally:
        _is_whole_page.reset(token)


def is_cached(key: str) -> bool:
    return results.get(_in_language(key), visitors.session()) is not None


def cached_view(key: str, draw: Callable[[], object]) -> None:
    """Draw a chart or a grid, or replay it if someone has drawn it already.

    They cost more to pack for the browser than all the rest of a page, and a class looks at the same ones.
    `draw` may make no widget, and `key` must cover all that it shows.
    """
    _views()(_in_language(key), draw)


def clear_views() -> None:
    _views().clear()


def _in_language(key: str) -> str:
    return f"{current_language()}:{key}"


@cache
def _views() -> Any:
    """Make the cache of views on first use. Before the server has started, Streamlit would warn."""

    @st.cache_data(max_entries=_VIEWS_KEPT, show_spinner=False)
    def view(key: str, _draw: Callable[[], object]) -> None:
        _draw()

    return view
