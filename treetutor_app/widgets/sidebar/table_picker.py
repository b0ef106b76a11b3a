"""Choosing a table in the sidebar: a built-in one, an upload, pasted cells or a work file."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from treetutor.text.messages import tr, tr_data
from treetutor_app.server.receiving import why_dropped
from treetutor_app.server.streamlit_insides import forget_upload
from treetutor_app.server.visitors import LARGE_TABLE_CELLS, record_table_size
from treetutor_app.state import sources
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.state.link import Param
from treetutor_app.state.sources import UPLOAD, File, Source
from treetutor_app.widgets.controls import bounds, select, show_progress, show_text, value_args
from treetutor_app.widgets.expanders import expander, popover
from treetutor_app.widgets.work_files import is_work_file, open_work_file

PASTED = "Pasted table"
_UNREAD = "unread_file"


def table_picker() -> None:
    _read_large_file()
    own, slug = sources.uploaded(), sources.DATA.get()
    titles = {UPLOAD: own.file.name} if own else {}
    for name, entry in CATALOGUE.items():
        titles[name] = (
            tr("{table} (generated)", table=tr_data(entry.title))
            if entry.generated
            else tr("{table} ({n} row)", "{table} ({n} rows)", table=tr_data(entry.title), n=entry.rows)
        )
    is_at_hand = slug in CATALOGUE or (own is not None and sources.is_the_linked_file(own.file))
    unchosen: dict[str, Any] = {} if is_at_hand else {"index": None, "placeholder": tr("Choose a table")}
    select(tr("Data"), "data", titles, slug if is_at_hand else None, _choose, **unchosen)
    if slug in CATALOGUE and CATALOGUE[slug].generated:
        with expander(tr("Size and noise"), "drawing") as is_open:
            if is_open:
                st.number_input(tr("Number of rows"), step=50, **_drawing(sources.ROWS))
                st.slider(tr("Noise"), step=0.05, **_drawing(sources.NOISE))
                st.number_input(
                    tr("Random seed"),
                    help=tr("Another seed generates different points."),
                    **_drawing(sources.DATA_SEED),
                )
    if is_at_hand and sources.EDITS.get():
        show_text(tr("You edited this table on the Data page."), "aside")
    with popover(tr("Upload your own table"), "widget.uploading") as is_open:
        if not is_open:
            return
        uploader("sidebar", _take)
        with st.form("paste", clear_on_submit=True, border=False):
            st.text_area(tr("Or paste cells from a spreadsheet"), key="widget.pasted", height=90)
            st.form_submit_button(tr("Use these cells"), on_click=_take_pasted)
        show_text(tr("Your table is sent only to this server. No other visitor can see it."), "aside")


def _drawing(param: Param[Any]) -> dict[str, Any]:
    def draw_other_points(value: Any) -> None:
        param.set(value)
        sources.EDITS.clear()

    return bounds(param) | value_args(param.name, param.get(), draw_other_points)


def uploader(place: str, take: Callable[[File], None], label: str = "") -> None:
    # A new key empties the uploader, so that it holds no second copy and takes the same file again.
    key = f"widget.file.{place}.{st.session_state.get('files_taken', 0)}"

    def hand_over() -> None:
        if given := st.session_state[key]:
            st.session_state["files_taken"] = st.session_state.get("files_taken", 0) + 1
            forget_upload(given.file_id)
            file = File(given.name, given.getvalue())
            if error := why_dropped(file.content):
                st.session_state["widget.uploading"] = False
                sources.refuse(Source(UPLOAD, file), error)
            else:
                take(file)

    label = label or tr("A CSV, Excel, ODS, ARFF or Parquet file (also in a zip or gz), or a saved work file")
    st.file_uploader(label, key=key, on_change=hand_over)


def take_awaited(file: File) -> None:
    """Accept the file that a link asks for, and refuse any other table."""
    if is_work_file(file) or sources.is_the_linked_file(file):
        _take(file)
    else:
        reason = tr("This link was made with a different file, so this file would give a different tree.")
        sources.refuse(Source(UPLOAD, file), sources.AnotherFileError(reason))


def _choose(slug: str | None) -> None:
    own = sources.uploaded()
    if slug is not None:
        sources.use(own if slug == UPLOAD and own else sources.builtin(slug))


def _take_pasted() -> None:
    if text := st.session_state["widget.pasted"]:
        _take(File(PASTED, text.encode(errors="replace")))


def _take(file: File) -> None:
    st.session_state["widget.uploading"] = False
    if file.likely_cells >= LARGE_TABLE_CELLS:
        st.session_state[_UNREAD] = file
    else:
        _read(file)


def _read_large_file() -> None:
    """Read a waiting upload here, where its place in the queue can show. A click does not lose it."""
    file: File | None = st.session_state.get(_UNREAD)
    record_table_size(file.likely_cells if file else 0)
    if file is None:
        return
    try:
        with show_progress(tr("Reading the table")):
            _read(file)
    except Exception:
        del st.session_state[_UNREAD]
        raise
    del st.session_state[_UNREAD]
    st.rerun()


def _read(file: File) -> None:
    if is_work_file(file):
        open_work_file(file)
    else:
        sources.take_upload(file)
