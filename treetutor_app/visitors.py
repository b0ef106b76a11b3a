"""Who is here, and what Streamlit knows of whether they are still waiting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import StopException, get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

from treetutor_app import queueing
from treetutor_app.queueing import AbandonedError, Status, Task

# One tree on this many cells takes about a tenth of a second.
LARGE_TABLE_CELLS = 200_000


@dataclass(eq=False)
class Visit:
    """`large_table_on` names the page that last loaded a table, if that was a large one."""

    large_table_on: str | None = None
    away_since: float | None = None


visits: dict[str, Visit] = {}


def session() -> str:
    """Empty outside a page, as in a download."""
    context = get_script_run_ctx(suppress_warning=True)
    if context is None:
        return ""
    visits.setdefault(context.session_id, Visit())
    return context.session_id


def forget_upload(file_id: str) -> None:
    """Streamlit would keep every file that a visitor ever sent, until they left."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def note_table(n_cells: int) -> None:
    """What this page goes on to make from a large table is queued from its start."""
    if context := get_script_run_ctx(suppress_warning=True):
        visits[session()].large_table_on = context.page_script_hash if n_cells >= LARGE_TABLE_CELLS else None


def is_on_large_table() -> bool:
    context = get_script_run_ctx(suppress_warning=True)
    return context is not None and visits[session()].large_table_on == context.page_script_hash


def threads_to_use() -> int:
    """As `n_jobs`. Only work that has its turn spreads out, and it leaves a core for any other visitors."""
    if not (queueing.has_turn() and is_on_large_table()):
        return 1
    return -2 if sum(visit.away_since is None for visit in list(visits.values())) > 1 else -1


@dataclass
class _Watcher:
    begin: Callable[[], None]
    draw: Callable[[Status], None]

    def show(self, status: Status) -> bool:
        """A changed setting, another page or a closed tab stops the run at its next call to Streamlit."""
        context = get_script_run_ctx(suppress_warning=True)
        if context is None:
            return True
        try:
            context.yield_check()
            # A click in a fragment does not: it would wait for this work, though it may be a move away.
            requests = context.script_requests
            if requests and requests._state is ScriptRequestType.RERUN and ThreadState.get().fragment_id:
                st.rerun()
            self.draw(status)
        except StopException:
            return False
        return True


@contextmanager
def waiting(
    begin: Callable[[], None] = lambda: None,
    draw: Callable[[Status], None] = lambda _: None,
    *,
    is_large: Callable[[], bool] = lambda: False,
) -> Iterator[Task]:
    """The present visitor's task. If they abandon it, their run ends as any stopped run does."""
    try:
        with queueing.task(lambda: Task(_Watcher(begin, draw), is_large)) as task:
            yield task
    except AbandonedError:
        raise StopException from None
