"""All that the app needs of Streamlit beyond its documented interface.

Any release may change these, so pyproject.toml allows one minor version. To move to another, run
tests/app/test_streamlit_insides.py, which names what has gone, and then the browser tests.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit import config, net_util
from streamlit.components.v2.bidi_component.main import BidiComponentMixin
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import StopException as StopException
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.runtime.state import SessionState

_SECONDS_A_BATCH = 0.01
_STATIC = Path(st.__file__).parent / "static"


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


def page_asked_for(pages: Mapping[str, st.Page]) -> str | None:
    """`st.navigation` would tell too, but it also moves the browser there, with the address as it stands."""
    context = get_script_run_ctx()
    wanted = context.pages_manager.intended_page_script_hash if context else None
    return next((path for path, page in pages.items() if page._script_hash == wanted), None)


def is_widget_drawn(key: str) -> bool:
    """Whether the browser sent this widget's value with its request for the present run."""
    context = get_script_run_ctx()
    state = context.session_state._state if context else None
    return state is not None and state._get_widget_id(key) in state._new_widget_state.states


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


def send_in_batches() -> None:
    """Streamlit wakes its event loop twice for each element, which is a tenth of what a page costs.

    Call it on that loop.
    """
    loop, call_soon = asyncio.get_running_loop(), AppSession._call_soon_on_event_loop
    batch: deque[Callable[[], None]] = deque()
    is_due = threading.Lock()

    def hand_over() -> None:
        is_due.release()
        for _ in range(len(batch)):
            loop.call_soon(batch.popleft())

    def wait_for_more() -> None:
        loop.call_later(_SECONDS_A_BATCH, hand_over)

    def add(self: AppSession, callback: Callable[[], None]) -> None:
        batch.append(callback)
        if is_due.acquire(blocking=False):
            call_soon(self, wait_for_more)

    def note_message(self: Runtime) -> None:
        self._get_async_objs().need_send_data.set()

    AppSession._call_soon_on_event_loop = add  # type: ignore[method-assign]
    Runtime._enqueued_some_message = note_message  # type: ignore[method-assign]


def read_options_once() -> None:
    """Each element reads an option under one lock, and busy pages would pile up behind it."""
    for reader in (config.get_option, config.get_options_for_section):
        setattr(config, reader.__name__, cache(reader))


def know_components_by_key_alone() -> None:
    """Streamlit encodes and hashes all their data a second time, for a name that the key then replaces."""
    BidiComponentMixin._build_bidi_identity_kwargs = lambda *_, **__: {}  # type: ignore[method-assign]


def browser_files() -> dict[str, Path]:
    """By the path that a browser asks for."""
    return {f"/{file.relative_to(_STATIC).as_posix()}": file for file in _STATIC.glob("static/*/*")}


def empty_page() -> str:
    return (_STATIC / "index.html").read_text(encoding="utf-8")


def forbid_address_lookups() -> None:
    """Before refusing another origin, Streamlit would ask a web service for this machine's address."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
