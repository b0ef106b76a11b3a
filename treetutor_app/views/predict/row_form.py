"""The fields above the Predict page's player: which row, and its values."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from treetutor.data.editing.entries import with_implied_sign
from treetutor.data.errors import TableError
from treetutor.explain.predicting.path import attributes_by_rows_tested
from treetutor.explain.short_names import short_column
from treetutor.text.markup import escape, tagged
from treetutor.text.messages import sentences, tr
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.predict.chosen_row import BLANK, ROW, InputRow
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.widgets.controls import escape_label, show_text, value_args

_VISIBLE, _IN_POPOVER = 5, 20
_POPOVER_FIELD = 200
_LABEL_WIDTH = 20


def choose_row(number: int | None) -> None:
    ROW.set(str(InputRow(number or BLANK)))


def row_form(predictor: Predictor, row: InputRow) -> None:
    data, count = predictor.data, len(predictor.data.schema.attributes)
    order = list(range(count)) if count <= _VISIBLE else attributes_by_rows_tested(*predictor.trees)[0]
    visible = order if count <= _VISIBLE else order[: _VISIBLE - 1]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        with _labelled("number", tr("Table row"), tr("Table row"), 130):
            st.number_input(
                tr("Table row"),
                1,
                data.encoded.n_rows,
                value=None,
                placeholder=tr("none"),
                label_visibility="collapsed",
                **value_args(f"row.{data.encoded.n_rows}", row.number or None, choose_row),
            )
        for index in visible:
            _field(data, row, index)
        if rest := order[len(visible) :]:
            # Made only while it is open: a field in a closed popover misses the value that it is sent.
            more = st.popover(tr("{n:,} more", n=len(rest)), key="widget.more_values", on_change="rerun")
            if more.open:
                with more:
                    _other_fields(data, row, rest)
        st.button(
            tr("Clear"),
            on_click=choose_row,
            args=(BLANK,),
            help=tr("Start from a row with every value missing."),
        )
    # Always one container, so that a message coming or going does not rebuild the player below it.
    with st.container(key="entry-problem"):
        if problem := st.session_state.pop("entry_problem", ""):
            show_text(sentences(tr("The row was not changed."), problem), "problem")


def _other_fields(data: LoadedTable, row: InputRow, indices: list[int]) -> None:
    show_text(tr("The attributes that the model uses most come first."), "aside")
    with st.container(horizontal=True, gap="xsmall", width=3 * _POPOVER_FIELD + 30):
        for index in indices[:_IN_POPOVER]:
            _field(data, row, index, _POPOVER_FIELD)
    names = data.schema.names
    if others := {names[index]: index for index in indices[_IN_POPOVER:]}:
        name = st.selectbox(
            tr("Any other attribute"), others, index=None, placeholder=tr("Choose or type its name")
        )
        if name is not None:
            _field(data, row, others[name])


@contextmanager
def _labelled(key: object, label: str, shown: str, width: int | None) -> Iterator[None]:
    with st.container(key=f"field-{key}", gap=None, width=width or "stretch"):
        show_text(tagged("span", shown, f'title="{escape(label)}"'))
        yield


def _field(data: LoadedTable, row: InputRow, index: int, width: int | None = None) -> None:
    attribute = data.schema.attributes[index]

    def enter(text: str | None) -> None:
        meant = with_implied_sign(data.table.column(attribute.name), text or "")
        try:
            ROW.set(str(row.with_entry(data, attribute.name, meant).renamed(data.translation.inverse)))
        except TableError as error:
            st.session_state["entry_problem"] = str(error)

    text, key = row.text(data, attribute.name), f"value.{attribute.kind}.{index}"
    label = escape_label(attribute.name)  # for screen readers
    with _labelled(index, attribute.name, short_column(data.schema, attribute.name, _LABEL_WIDTH), width):
        if attribute.is_category:
            st.selectbox(
                label,
                list(dict.fromkeys([*attribute.levels, *filter(None, [text])])),
                index=None,
                placeholder=tr("missing"),
                accept_new_options=True,
                label_visibility="collapsed",
                **value_args(key, text or None, enter),
            )
        else:
            st.text_input(
                label, placeholder=tr("missing"), label_visibility="collapsed", **value_args(key, text, enter)
            )
