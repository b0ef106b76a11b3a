"""Every column of the table in one list, and the overrides for any one of them."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from treetutor.data.summary import describe_values
from treetutor.data.table import Table
from treetutor.data.translation import Translation
from treetutor.text.messages import Message, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import show_text, value_args
from treetutor_app.widgets.grids import grid_height
from treetutor_app.widgets.upload.overrides import KINDS, FileBeingRead, column_controls
from treetutor_app.widgets.upload.targets import reading_of

COLUMN = link.verbatim("column", is_view=True)
_TALLEST = 250
_HEADINGS = {
    "used": Message("Used"),
    "column": Message("Column"),
    "type": Message("Type", context="noun"),
    "missing": Message("Missing values"),
    "values": Message("Values"),
}


def columns_view(data: LoadedTable) -> None:
    table = data.table
    reading = _translated(reading_of(data.source, table.layout, "loaded"), data.translation)
    _listing(shared(digest("columns", data.key), lambda: _summaries(data)), reading, table)
    names = {name: data.translation.column(name) for name in table.original.frame.columns}
    chosen = COLUMN.get() if COLUMN.get() in names else next(iter(names))
    st.selectbox(
        tr("Change one column"),
        list(names),
        format_func=names.__getitem__,
        **value_args(COLUMN.name, chosen, COLUMN.set),
    )
    name = names[chosen]
    column_controls(reading, name, table.column(name), name == table.target)
    if name == data.role_column:
        show_text(
            tr(
                "This column says which rows are for training, validation or testing, so it is not an "
                "attribute."
            ),
            "aside",
        )


def _translated(reading: FileBeingRead, names: Translation) -> FileBeingRead:
    """Offer the overrides under the names on screen, and store them under the original ones."""
    return replace(
        reading,
        options=names.options(reading.options),
        change=lambda options: reading.change(names.inverse.options(options)),
    )


def _summaries(data: LoadedTable) -> pd.DataFrame:
    rows, table = [], data.table
    roles = {table.target: Message("{type} (target)"), data.role_column: Message("{type} (test split)")}
    for column in table.columns:
        name, kind = column.name, KINDS[column.kind]
        shown = roles[name].tr(type=kind) if name in roles else str(kind)
        n_missing = int(table.frame[name].isna().sum())
        rows.append(
            (column.used or name == table.target, name, shown, n_missing, describe_values(table, column))
        )
    return pd.DataFrame(rows, columns=list(_HEADINGS))


def _listing(summaries: pd.DataFrame, reading: FileBeingRead, table: Table) -> None:
    state = st.session_state

    def key() -> str:
        return f"widget.columns.{reading.file.digest[:8]}.{state.get('column_lists', 0)}"

    def differing() -> dict[int, bool]:
        ticks = state[key()]["edited_rows"] if key() in state else {}
        used = summaries["used"].to_dict()
        return {at: bool(cells["used"]) for at, cells in ticks.items() if cells["used"] != used.get(at)}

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
        disabled=list(_HEADINGS)[1:],
        column_config={name: str(title) for name, title in _HEADINGS.items()},
        key=key(),
        on_change=take_ticks,
    )
