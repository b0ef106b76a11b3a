"""Choosing a table in the sidebar: a built-in one, an upload, pasted cells or a work file."""

from typing import Any

import streamlit as st

from treetutor.explain.numbers import counted
from treetutor_app import sources
from treetutor_app.catalogue import CATALOGUE
from treetutor_app.panels.widgets import bounds, select, tied, words
from treetutor_app.panels.work_files import is_work_file, open_work_file
from treetutor_app.sources import UPLOAD, File, Source


def table_picker() -> None:
    own, slug = sources.uploaded(), sources.DATA.get()
    titles = {UPLOAD: own.file.name} if own else {}
    for name, entry in CATALOGUE.items():
        titles[name] = f"{entry.title} ({'generated' if entry.generated else counted(entry.rows, 'row')})"
    is_at_hand = slug in CATALOGUE or (own is not None and sources.is_the_linked_file(own.file))
    unchosen: dict[str, Any] = {} if is_at_hand else {"index": None, "placeholder": "Choose a table"}
    select("Data", "data", titles, slug if is_at_hand else None, _choose, **unchosen)
    if slug in CATALOGUE and CATALOGUE[slug].generated:
        with st.expander("Size and noise"):
            st.number_input("Rows", step=50, **bounds(sources.ROWS), **tied(sources.ROWS))
            st.slider("Noise", step=0.05, **bounds(sources.NOISE), **tied(sources.NOISE))
            seed_help = "Another seed draws other points."
            st.number_input("Seed", help=seed_help, **bounds(sources.DATA_SEED), **tied(sources.DATA_SEED))
    with st.popover("Upload your own table", width="stretch", key="widget.uploading", on_change="rerun"):
        uploader("sidebar")
        with st.form("paste", clear_on_submit=True, border=False):
            st.text_area("Or paste cells from a spreadsheet", key="widget.pasted", height=90)
            st.form_submit_button("Use these cells", on_click=_take_pasted)
        words("Your table is held in this server's memory only, and no other visitor can see it.", "aside")


def uploader(place: str) -> None:
    # A new key empties the uploader, so that it holds no second copy and takes the same file again.
    key = f"widget.file.{place}.{st.session_state.get('files_taken', 0)}"

    def take() -> None:
        if given := st.session_state[key]:
            st.session_state["files_taken"] = st.session_state.get("files_taken", 0) + 1
            _take(File(given.name, given.getvalue()))

    st.file_uploader("CSV, Excel, ODS, ARFF, Parquet or a saved work file", key=key, on_change=take)


def _choose(slug: str | None) -> None:
    own = sources.uploaded()
    if slug is not None:
        sources.use(own if slug == UPLOAD and own else sources.builtin(slug))


def _take_pasted() -> None:
    if text := st.session_state["widget.pasted"]:
        _take(File("Pasted table", text.encode(errors="replace")))


def _take(file: File) -> None:
    st.session_state["widget.uploading"] = False
    if is_work_file(file):
        open_work_file(file)
    elif sources.is_the_linked_file(file) and sources.uploaded() is None:
        # The file that a link was waiting for: the link's own way of reading it applies.
        st.session_state["upload"] = Source(UPLOAD, file)
    else:
        sources.use(Source(UPLOAD, file))
