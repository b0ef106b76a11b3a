"""In the sidebar, what the reader made of an upload, so that no decision about it goes unseen."""

from dataclasses import replace

import streamlit as st

from treetutor_app import link, sources
from treetutor_app.panels.widgets import select, words
from treetutor_app.server.caches import digest
from treetutor_app.study import Data

_MOST_NOTES = 4


def reading_summary(data: Data) -> None:
    table, source = data.table, data.source
    if source.slug != sources.UPLOAD:
        return

    def choose(target: str) -> None:
        sources.use(replace(source, target=target, options=replace(source.options, task=None)))

    names = {column.name: column.name for column in table.columns}
    select("Target", "sidebar_target", names, table.target, choose, help="The column that the tree predicts.")
    if table.notes:
        # Left open on every page, it would push each page's own settings out of sight.
        page = link.current_page()
        is_first_page = st.session_state.setdefault(f"notes_seen_on.{digest(table.notes)}", page) == page
        with st.expander("How it was read", expanded=is_first_page):
            for note in table.notes[:_MOST_NOTES]:
                words(note, "aside")
            more = "more notes and " if table.notes[_MOST_NOTES:] else ""
            words(f"The Data page has {more}ways to change this.", "aside")
