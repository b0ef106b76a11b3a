"""When a table cannot be shown: what went wrong, and the ways to put it right."""

from dataclasses import replace

import streamlit as st

from treetutor.data.errors import AmbiguousTableError
from treetutor.explain.writing import say, strong
from treetutor_app import sources
from treetutor_app.panels.table_picker import uploader
from treetutor_app.panels.widgets import words


def show_refusal() -> None:
    """About a file or an override that was just tried. The table that was loaded is still in use."""
    refusal = sources.refusal()
    if refusal is None:
        return
    source, error = refusal.source, refusal.error
    words(say("{} cannot be used yet. {}", strong(source.file.name), str(error)), "problem")
    with st.container(horizontal=True):
        if isinstance(error, AmbiguousTableError):
            for label, options in error.choices.items():
                st.button(label, on_click=sources.use, args=(replace(source, options=options),))
        st.button("Keep the present table", on_click=sources.forget_refusal)


def ask_for_file(name: str) -> None:
    words(
        say(
            "This link is to an uploaded table, {}. A link carries the settings but never the data: "
            "upload that file to go on from the same step, or choose another table in the sidebar.",
            strong(name or "whose name is not known"),
        ),
        "notice",
    )
    uploader("link")
