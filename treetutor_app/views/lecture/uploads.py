"""Asking for a lecture's uploaded tables before it starts, since a clicker cannot upload one."""

from collections.abc import Sequence

import streamlit as st

from treetutor.data.errors import TableError
from treetutor.text.markup import strong
from treetutor.text.messages import all_of, rich, tr
from treetutor_app.state import link, sources
from treetutor_app.state.lecture.listing import LectureLink
from treetutor_app.state.sources import UPLOAD, File, Source
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.sidebar.table_picker import uploader
from treetutor_app.widgets.upload.refusals import show_refusal


def ask_for_uploads(entries: Sequence[LectureLink]) -> None:
    def take(file: File) -> None:
        if any(_needs(entry, file) for entry in entries):
            sources.keep_for_link(file)
            sources.forget_refusal()
        else:
            reason = tr("This lecture was made with a different file.")
            sources.refuse(Source(UPLOAD, file), TableError(reason))

    # Always one container, so that the list below it is not rebuilt when the file arrives.
    with st.container(key="messages"):
        if names := dict.fromkeys(filter(None, map(_missing_file, entries))):
            show_refusal()
            files = all_of(map(strong, names))
            show_text(
                rich("Upload {files} before you start. A link never holds a file.", files=files), "notice"
            )
            uploader("lecture", take, tr("The same file that the lecture was made with"))


def _missing_file(entry: LectureLink) -> str:
    """Return the name of the step's table if it has yet to be uploaded, or else nothing."""
    with link.with_choices(entry.choices):
        own = sources.uploaded()
        if sources.DATA.get() != UPLOAD or (own and sources.is_the_linked_file(own.file)):
            return ""
        return sources.FILE_NAME.get() or tr("(name unknown)")


def _needs(entry: LectureLink, file: File) -> bool:
    with link.with_choices(entry.choices):
        return sources.is_the_linked_file(file)
