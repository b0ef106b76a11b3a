"""All that the app needs of Streamlit beyond its documented interface.

Any release may change these, so pyproject.toml allows one minor version. To move to another, run
tests/app/test_streamlit_insides.py, which names what has gone, and then the browser tests.
"""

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


class Run(NamedTuple):
    session: str
    page: str
    is_back_or_forward: bool


def current_run() -> Run | None:
    """None outside a page, as in a download."""
    context = get_script_run_ctx(suppress_warning=True)
    if context is None:
        return None
    return Run(context.session_id, context.page_script_hash, context.is_history_navigation)


def end_run_if_overtaken() -> None:
    """Raises what Streamlit would at its next call after a changed setting, another page or a closed tab."""
    if context := get_script_run_ctx(suppress_warning=True):
        context.yield_check()
        # A click in a fragment would wait for the run to end, though it may be a move away.
        requests = context.script_requests
        if requests and requests._state is ScriptRequestType.RERUN and ThreadState.get().fragment_id:
            st.rerun()


def forget_upload(file_id: str) -> None:
    """Streamlit would keep every file that a visitor ever sent, until they left."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


def close_session(session: str) -> None:
    """Streamlit's loop holds on to the last session that it served, so that must be emptied as well."""
    runtime = Runtime.instance()
    stored = runtime._session_mgr.get_session_info(session)
    runtime.close_session(session)
    if stored:
        stored.session._session_state = SessionState()
        stored.session._fragment_storage.clear()


def forbid_address_lookups() -> None:
    """Before refusing another origin, Streamlit would ask a web service for this machine's address."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
