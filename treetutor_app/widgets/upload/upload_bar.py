"""Above any page after an upload: what is being predicted, and what may have been misread."""

import math

import streamlit as st

from treetutor.data.errors import Caution
from treetutor.data.parsing.notes import AssumedTarget
from treetutor.data.table import Table
from treetutor.text.markup import strong
from treetutor.text.messages import tr
from treetutor_app.state import sources
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import escape_label, select, show_text
from treetutor_app.widgets.upload.encodings import encoding_choices
from treetutor_app.widgets.upload.targets import choose_target, reading_of, target_select

_PLACE = "upload"
# In pixels, which the player beneath gives up.
_BAR_HEIGHT, _NOTE_HEIGHT, _ENCODINGS_HEIGHT = 76, 30, 72
_MOST_NOTE_LINES, _ENCODINGS_A_ROW = 4, 5


def upload_bar(data: LoadedTable, *, with_cautions: bool) -> None:
    table, source = data.table, data.source
    reading = reading_of(source, table.layout, _PLACE)
    cautions = _cautions(table) if with_cautions else []
    with st.container(key="upload-bar", gap="xsmall"):
        with st.container(key="upload-choices", horizontal=True, vertical_alignment="center", gap="xsmall"):
            with st.container(width="content"):
                show_text(strong(tr("Column to predict:")))
            target_select(data, _PLACE, tr("Column to predict"), label_visibility="collapsed", width=240)
            _whether_assumed(data)
            if len(sheets := table.layout.sheets) > 1:
                select(
                    tr("Sheet"),
                    f"{_PLACE}.sheet",
                    {name: tr("Sheet: {name}", name=name) for name in sheets},
                    table.layout.sheet,
                    lambda name: reading.change_file(sheet=name),
                    label_visibility="collapsed",
                    width=170,
                )
            st.button(tr("Close"), "upload-close", on_click=sources.mark_checked)
        if cautions:
            with st.container(key="cautions"):
                show_text("\n".join(cautions))
        encoding_rows = math.ceil(encoding_choices(reading) / _ENCODINGS_A_ROW)
    height = (
        _BAR_HEIGHT + _NOTE_HEIGHT * min(len(cautions), _MOST_NOTE_LINES) + _ENCODINGS_HEIGHT * encoding_rows
    )
    st.html(f"<style>:root {{ --upload-bar: {height}px; }}</style>")


def _cautions(table: Table) -> list[str]:
    return [note for note in table.notes if isinstance(note, Caution) and not isinstance(note, AssumedTarget)]


def _whether_assumed(data: LoadedTable) -> None:
    if not data.table.target_is_assumed:
        return
    likelier = data.table.likelier_targets
    with st.container(width="content"):
        show_text(
            tr("This is only a guess. More likely:")
            if likelier
            else tr("This is only a guess. Is it the right column?")
        )
    for at, name in enumerate(likelier):
        key = f"widget.upload.likelier.{at}"
        st.button(escape_label(name), key, on_click=choose_target, args=(data.source, name), type="primary")
