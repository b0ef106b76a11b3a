"""When a table cannot be shown: what went wrong, and the ways to put it right."""

from contextlib import suppress

import streamlit as st

from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.text.markup import say, strong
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
    template = "{} stays as it was. {}" if is_loaded else "{} cannot be used yet. {}"
    show_text(say(template, strong(source.file.name), str(error)), "problem")
    reading = reading_of(source, error.layout, _PLACE) if error.layout else None
    with st.container(horizontal=True):
        if reading:
            offer_choices(error, reading)
        if isinstance(error, sources.AnotherFileError):
            st.button("Use this file instead", on_click=sources.use, args=(source,))
        if source.edits and _can_be_read(source.unedited):
            st.button("Drop the edits and go on", on_click=sources.use, args=(source.unedited,))
        st.button("Keep the present table" if present else "Leave it", on_click=sources.forget_refusal)
    if reading:
        if not is_loaded:
            encoding_choices(reading)
        needs_controls = not is_loaded and not isinstance(error, AmbiguousTableError)
        with st.expander("Read it another way", needs_controls):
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
            if name := st.selectbox("One column", names, index=None, placeholder="Choose a column to change"):
                column_controls(reading, name, None, name == source.target)


def show_broken_link(error: ValueError) -> None:
    show_text(f"{error} Choose a table in the sidebar to go on.", "problem")
    with suppress(TableError):
        plain = sources.unmodified()
        st.button("Open this table without the link's changes", on_click=sources.use, args=(plain,))


def ask_for_file(name: str) -> None:
    recall = tab_memory.restore_status()
    if recall == RestoreStatus.AWAITED:
        show_text("Looking for your table…", "aside")
        return
    why = (
        "The server no longer has your table, {}. It lets an upload go when it restarts, "
        "or after two minutes out of touch with this tab. Your settings are still here:"
        if recall == RestoreStatus.LOST
        else "This link is to an uploaded table, {}, that this tab does not have. "
        "A link carries the settings but never the file:"
    )
    how = "paste the same cells under Upload your own table" if name == PASTED else "upload it"
    onward = " {} to go on from the same step, or choose another table in the sidebar."
    show_text(say(why + onward, strong(name or "whose name is not known"), how), "notice")
    uploader("link", take_awaited)
