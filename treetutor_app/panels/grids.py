"""Rows of the user's table in a grid."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from treetutor.data.entries import cell_text
from treetutor.data.schema import Schema
from treetutor.export.palette import ACCENT, class_styles
from treetutor_app.panels.widgets import literal

_MOST_CELLS = 6_000
_MOST_ROWS, _FEWEST_ROWS = 200, 10
_ROW_HEIGHT, _TALLEST = 35, 320
_TINT = "33"
_LONGEST_HEADING = 40


def rows_shown(n_columns: int) -> int:
    return max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // n_columns))


def grid_height(n_rows: int, tallest: int = _TALLEST) -> int:
    return min(_ROW_HEIGHT * (n_rows + 1) + 3, tallest)


def show_rows(
    rows: pd.DataFrame, schema: Schema, lit: str | None = None, tallest: int = _TALLEST, **options: Any
) -> None:
    """Rows are numbered from 1. The target is tinted by class, and the column `lit` stands out."""
    names = list(rows.columns)
    # Under their places, so that no name can clash with another or with one that the grid reserves.
    places = [f"column {place}" for place in range(len(names))]
    rows = rows.set_axis(pd.Index(rows.index + 1, name="Row")).set_axis(places, axis="columns")
    styled = rows.style
    if schema.classes and schema.target in names:
        tints = {schema.classes[s.code]: f"background-color: {s.colour}{_TINT}" for s in class_styles(schema)}
        styled = styled.map(lambda label: tints.get(str(label)), subset=[places[names.index(schema.target)]])
    if lit is not None:
        styled = styled.set_properties([places[names.index(lit)]], **{"background-color": ACCENT + _TINT})
    st.dataframe(
        styled.format(cell_text, na_rep=""),
        height=grid_height(len(rows), tallest),
        hide_index=False,
        placeholder="missing",
        column_config=dict(zip(places, map(_heading, names), strict=True)),
        **options,
    )


def _heading(name: str) -> Any:
    """A long name would push the other columns out of sight. Its tooltip has all of it."""
    if len(name) <= _LONGEST_HEADING:
        return name
    return st.column_config.Column(name, width="medium", help=literal(name))


def first_row_shown(key: str, n_rows: int, at_a_time: int) -> int:
    """A long table is shown a stretch at a time. Asks where the stretch starts, if there is a choice."""
    if n_rows <= at_a_time:
        return 0
    label = f"Show {at_a_time} of the {n_rows:,} rows, from row"
    return st.number_input(label, 1, n_rows, step=at_a_time, key=f"widget.from.{key}.{n_rows}", width=340) - 1


def csv_button(title: str, write: Callable[[], bytes], file_name: str) -> None:
    st.download_button(title, write, file_name, "text/csv", on_click="ignore", icon=":material/download:")
