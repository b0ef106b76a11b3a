"""Every column of the table in one list, and the overrides for any one of them."""

import pandas as pd
import streamlit as st

from treetutor.data.summary import summarise
from treetutor.data.table import Table
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import show_text, value_args
from treetutor_app.widgets.grids import grid_height
from treetutor_app.widgets.upload.overrides import KINDS, FileBeingRead, column_controls
from treetutor_app.widgets.upload.targets import reading_of

COLUMN = link.verbatim("column", is_view=True)
_TALLEST = 250


def columns_view(data: LoadedTable) -> None:
    table = data.table
    reading = reading_of(data.source, table.layout, "loaded")
    _listing(shared(digest("columns", data.key), lambda: _summaries(data)), reading, table)
    names = [column.name for column in table.columns]
    name = COLUMN.get() if COLUMN.get() in names else names[0]
    st.selectbox("Change one column", names, **value_args(COLUMN.name, name, COLUMN.set))
    column_controls(reading, name, table.column(name), name == table.target)
    if name == data.role_column:
        show_text(
            "This column says which rows train and which are held out, so it is never an attribute.", "aside"
        )


def _summaries(data: LoadedTable) -> pd.DataFrame:
    rows = []
    for column in data.table.columns:
        name, kind, use, n_missing, values = summarise(data.table, column)
        role = " (target)" if use == "target" else " (rows' roles)" if name == data.role_column else ""
        rows.append((use != "set aside", name, KINDS[kind] + role, n_missing, values))
    return pd.DataFrame(rows, columns=["Used", "Column", "Kind", "Missing", "Values"])


def _listing(summaries: pd.DataFrame, reading: FileBeingRead, table: Table) -> None:
    state = st.session_state

    def key() -> str:
        return f"widget.columns.{reading.file.digest[:8]}.{state.get('column_lists', 0)}"

    def differing() -> dict[int, bool]:
        ticks = state[key()]["edited_rows"] if key() in state else {}
        used = summaries["Used"].to_dict()
        return {at: bool(cells["Used"]) for at, cells in ticks.items() if cells["Used"] != used.get(at)}

    def take_ticks() -> None:
        options = reading.options
        for at, is_used in differing().items():
            if (name := table.columns[at].name) != table.target:
                options = options.with_column(name, used=is_used)
        reading.change(options)

    # A tick that was refused or overruled would linger. Otherwise the grid is kept, and so is its scrolling.
    if differing():
        state["column_lists"] = state.get("column_lists", 0) + 1
    st.data_editor(
        summaries,
        height=grid_height(len(summaries), _TALLEST),
        hide_index=True,
        disabled=["Column", "Kind", "Missing", "Values"],
        key=key(),
        on_change=take_ticks,
    )
