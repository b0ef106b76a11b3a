"""When a table cannot be shown: what went wrong, and the ways to put it right."""

from contextlib import suppress

import streamlit as st

from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.text.markup import strong
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.state import sources, tab_memory
from treetutor_app.state.sources import Source
from treetutor_app.state.tab_memory import RestoreStatus
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.sidebar.table_picker import PASTED, take_awaited, uploader
from treetutor_app.widgets.upload.encodings import encoding_choices
from treetutor_app.widgets.upload.overrides import (
    FileBeingRead,
    column_controls,
    file_controls,
    offer_choices,
)
from treetutor_app.widgets.upload.targets import reading_of, target_controls

_PLACE = "refused"


def show_refusal() -> None:
    """Explain why the file or override just tried was refused. The loaded table is still in use."""
    refusal = sources.refusal()
    if refusal is None:
        return
    source, error, present = refusal.source, refusal.error, _present()
    is_loaded = present is not None and present.file.digest == source.file.digest
    outcome = Message("{file} was not changed.") if is_loaded else Message("{file} cannot be used yet.")
    show_text(sentences(outcome.rich(file=strong(source.file.name)), str(error)), "problem")
    reading = reading_of(source, error.layout, _PLACE) if error.layout else None
    with st.container(horizontal=True):
        if reading:
            offer_choices(error, reading)
        if isinstance(error, sources.AnotherFileError):
            st.button(tr("Use this file instead"), on_click=sources.use, args=(source,))
        if source.edits and _can_be_read(source.unedited):
            st.button(tr("Discard the edits and continue"), on_click=sources.use, args=(source.unedited,))
        st.button(tr("Keep the current table") if present else tr("Cancel"), on_click=sources.forget_refusal)
    if reading:
        if not is_loaded:
            encoding_choices(reading)
        needs_controls = not is_loaded and not isinstance(error, AmbiguousTableError)
        with st.expander(tr("Change how the file is read"), needs_controls):
            _controls(source, reading)


def _present() -> Source | None:
    with suppress(sources.FileNeededError, TableError):
        return sources.current()
    return None


def _can_be_read(source: Source) -> bool:
    with suppress(TableError):
        source.read()
        return True
    return False


def _controls(source: Source, reading: FileBeingRead) -> None:
    names = reading.layout.names
    left, right = st.columns([3, 2], gap="medium")
    with left:
        file_controls(reading)
    if len(names) > 1:
        with right:
            target_controls(source, names, source.target if source.target in names else None, None, _PLACE)
            if name := st.selectbox(
                tr("Change one column"), names, index=None, placeholder=tr("Choose a column")
            ):
                column_controls(reading, name, None, name == source.target)


def show_broken_link(error: ValueError) -> None:
    show_text(sentences(str(error), tr("Choose a table in the sidebar to continue.")), "problem")
    with suppress(TableError):
        plain = sources.unmodified()
        st.button(tr("Open this table without the link's changes"), on_click=sources.use, args=(plain,))


def ask_for_file(name: str) -> None:
    recall = tab_memory.restore_status()
    if recall == RestoreStatus.AWAITED:
        show_text(tr("Looking for your table…"), "aside")
        return
    if recall == RestoreStatus.LOST:
        why = Message(
            "The server no longer has your table, {file}. It deletes an upload when it restarts, or after "
            "two minutes without contact with this tab. Your settings are kept."
        )
    else:
        why = Message(
            "This link needs an uploaded table, {file}. A link holds the settings, but never the file."
        )
    if name == PASTED:
        how = tr("To continue from the same step, paste the same cells under “Upload your own table”.")
    else:
        how = tr("To continue from the same step, upload the file.")
    what = why.rich(file=strong(name or tr("(name unknown)")))
    show_text(sentences(what, how, tr("Or choose another table in the sidebar.")), "notice")
    uploader("link", take_awaited)
