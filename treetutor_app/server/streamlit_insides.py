"""All that the app needs of Streamlit beyond its documented interface.

Any release may change these, so pyproject.toml allows one minor version. To move to another, run
tests/app/server/test_streamlit_insides.py, which names what has gone, and then the browser tests.
"""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import StopException as StopException
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.runtime.state import SessionState


class ScriptRun(NamedTuple):
    session: str
    page: str
    is_back_or_forward: bool


def current_run() -> ScriptRun | None:
    """Describe the run of a page that this thread is on. There is none in a download."""
    context = get_script_run_ctx(suppress_warning=True)
    if context is None:
        return None
    return ScriptRun(context.session_id, context.page_script_hash, context.is_history_navigation)


def page_asked_for(pages: Mapping[str, st.Page]) -> str | None:
    """Return the path of the requested page. Unlike `st.navigation`, this does not move the browser."""
    context = get_script_run_ctx()
    wanted = context.pages_manager.intended_page_script_hash if context else None
    return next((path for path, page in pages.items() if page._script_hash == wanted), None)


def is_widget_drawn(key: str) -> bool:
    """Whether the browser sent this widget's value with its request for the present run."""
    context = get_script_run_ctx()
    state = context.session_state._state if context else None
    return state is not None and state._get_widget_id(key) in state._new_widget_state.states


def end_run_if_superseded() -> None:
    """End this run if the visitor has changed a setting, gone to another page or closed the tab."""
    if context := get_script_run_ctx(suppress_warning=True):
        context.yield_check()
        # A click in a fragment would wait for the run to end, though it may be a move away.
        requests = context.script_requests
        if requests and requests._state is ScriptRequestType.RERUN and ThreadState.get().fragment_id:
            st.rerun()


def forget_upload(file_id: str) -> None:
    """Free an uploaded file. Streamlit would keep every file that a visitor ever sent, until they left."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


def close_session(session: str) -> None:
    """Close a session and empty it, since Streamlit's loop holds on to the last session that it served."""
    runtime = Runtime.instance()
    stored = runtime._session_mgr.get_session_info(session)
    runtime.close_session(session)
    if stored:
        stored.session._session_state = SessionState()
        stored.session._fragment_storage.clear()


def forbid_address_lookups() -> None:
    """Stop Streamlit from asking a web service for this machine's address when it refuses another origin."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
