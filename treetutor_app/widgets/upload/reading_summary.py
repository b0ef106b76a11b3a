"""What the reader made of an upload, so that no decision about it goes unseen."""

from collections.abc import Sequence

import streamlit as st

from treetutor.data.errors import Caution
from treetutor.text.messages import sentences, tr
from treetutor_app.server.caches import digest
from treetutor_app.state import link, sources
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.upload.targets import target_select
from treetutor_app.widgets.upload.upload_bar import upload_bar

_VISIBLE_NOTES = 4


def reading_summary(data: LoadedTable) -> None:
    """Show how an upload was read: above the page until it is checked, and in the sidebar."""
    if data.source.slug != sources.UPLOAD:
        return
    page = link.current_page()
    if sources.is_unchecked(data.source.file):
        upload_bar(data, with_cautions=page != "data")
    if page == "data":
        return
    with st.sidebar:
        target_select(data, "sidebar", tr("Target"), help=tr("The column that the tree predicts."))
        if notes := data.table.notes:
            # Left open on every page, it would push each page's own settings out of sight.
            is_first_page = st.session_state.setdefault(f"notes_seen_on.{digest(notes)}", page) == page
            visible, rest = split_notes(notes, _VISIBLE_NOTES)
            with st.expander(tr("How the file was read"), expanded=is_first_page):
                for note in visible:
                    show_text(note, "aside")
                more = tr("The Data page has more notes.") if rest else ""
                show_text(
                    sentences(more, tr("You can change how the file is read on the Data page.")), "aside"
                )


def split_notes(notes: Sequence[str], usual_count: int) -> tuple[Sequence[str], Sequence[str]]:
    """Split notes into the first few and the rest. Cautions come first, and are never in the rest."""
    count = max(usual_count, sum(isinstance(note, Caution) for note in notes))
    return notes[:count], notes[count:]
