"""A small table in a grid that can be typed into."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from treetutor.data.editing.edits import TextRow, diff_edits, text_rows
from treetutor.data.errors import TableError
from treetutor.data.translation import Translation
from treetutor.text.messages import sentences, tr
from treetutor_app.state import sources
from treetutor_app.state.sources import Source
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import MISSING

# Low enough for a textbook's 14 rows to be seen at once.
_ROW_HEIGHT = 26


@dataclass
class _TableEditor:
    """The rows that the grid opened with. It reports every change since.

    Giving it new rows after each edit would lose the cursor and scroll back to the top.
    """

    number: int
    rows: list[TextRow]
    names: Translation
    shows: str  # the key of the source that the grid now stands for
    problem: str = ""

    @property
    def key(self) -> str:
        return f"widget.sheet.{self.number}"


def editor(source: Source, names: Translation, height: int) -> None:
    table = source.unedited.read()
    grid: _TableEditor | None = st.session_state.get("sheet")
    problem = grid.problem if grid else ""
    if grid is None or problem or grid.shows != source.key or grid.key not in st.session_state:
        rows = _renamed(text_rows(table, source.edits), list(table.frame.columns), names)
        grid = st.session_state["sheet"] = _TableEditor(
            grid.number + 1 if grid else 0, rows, names, source.key
        )
    places = [str(place) for place in range(len(table.columns))]
    st.data_editor(
        pd.DataFrame(
            [[text or None for text in row.texts] for row in grid.rows], columns=places, dtype="str"
        ),
        height=height,
        row_height=_ROW_HEIGHT,
        hide_index=True,
        num_rows="dynamic",
        placeholder=str(MISSING),
        column_config={
            place: st.column_config.TextColumn(
                names.column(column.name), alignment="right" if column.kind == "number" else "left"
            )
            for place, column in zip(places, table.columns, strict=True)
        },
        key=grid.key,
        on_change=_take_changes,
        args=(source, grid),
    )
    if problem:
        show_text(sentences(tr("That edit was not made."), problem), "problem")
    _state_of_edits(source)


def _state_of_edits(source: Source) -> None:
    edits = source.edits
    if not edits:
        how = tr(
            "Click a cell and type. Add a row at the bottom. To remove a row, select it and press Delete."
        )
        show_text(how, "aside")
        return
    in_grid = len(source.unedited.read().frame) + len(edits.added) - len(edits.deleted)
    waiting = tr("A row is used once it has a target.") if len(source.read().frame) < in_grid else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("Undo all edits"), on_click=sources.use, args=(source.unedited,))
        show_text(sentences(str(edits), waiting), "aside")


def rows_after(rows: list[TextRow], changes: dict[str, Any], width: int) -> list[TextRow]:
    """Apply the grid's report of `changes`, which names each column by its position."""

    def typed(texts: list[str], cells: dict[str, Any]) -> list[str]:
        return [cells.get(str(place), text) or "" for place, text in enumerate(texts)]

    kept = [
        TextRow(origin, typed(texts, changes["edited_rows"].get(at, {})))
        for at, (origin, texts) in enumerate(rows)
        if at not in changes["deleted_rows"]
    ]
    return kept + [TextRow(None, typed([""] * width, cells)) for cells in changes["added_rows"]]


def _renamed(rows: list[TextRow], columns: list[str], names: Translation) -> list[TextRow]:
    return [TextRow(origin, [*map(names.typed, columns, texts)]) for origin, texts in rows]


def _take_changes(source: Source, grid: _TableEditor) -> None:
    table = source.unedited.read()
    try:
        rows = rows_after(grid.rows, st.session_state[grid.key], len(table.columns))
        rows = _renamed(rows, [*map(grid.names.column, table.frame.columns)], grid.names.inverse)
        edited = replace(source, edits=diff_edits(table, source.file.digest, rows))
        edited.read()
    except TableError as error:
        grid.problem = str(error)
        return
    sources.use(edited)
    grid.shows = sources.current().key
