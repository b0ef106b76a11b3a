"""Rows of the user's table in a grid."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from treetutor.data.editing.entries import cell_text
from treetutor.data.limits import MAX_CATEGORIES
from treetutor.data.schema import Schema
from treetutor.drawing.palette import ACCENT, class_styles
from treetutor.text.language import in_current_language
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, tr
from treetutor.text.shortening import shorten, text_width
from treetutor_app.server.visitors import queued
from treetutor_app.widgets.controls import escape_label

_MOST_CELLS = 6_000
_MOST_ROWS, _FEWEST_ROWS = 200, 10
_ROW_HEIGHT, _TALLEST = 35, 320
_TINT = "33"
_LONGEST_HEADING, _LONGEST_CELL = 32, 48
_CHARACTER_WIDTH, _PADDING = 7, 24
MISSING = Message("missing", context="empty cell")


def rows_shown(n_columns: int) -> int:
    return max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // n_columns))


def grid_height(n_rows: int, tallest: int = _TALLEST) -> int:
    return min(_ROW_HEIGHT * (n_rows + 1) + 3, tallest)


def show_rows(
    rows: pd.DataFrame,
    schema: Schema,
    highlighted: str | None = None,
    tallest: int = _TALLEST,
    **options: Any,
) -> None:
    """Show rows, numbered from 1. The target is tinted by class, and one column can be highlighted."""
    names = list(rows.columns)
    # Under their places, so that no name can clash with another or with one that the grid reserves.
    places = [f"column {place}" for place in range(len(names))]
    rows = rows.set_axis(pd.Index(rows.index + 1, name=tr("Row"))).set_axis(places, axis="columns")
    # Or every identifier in the whole table would be sent with these few rows.
    labels = rows.select_dtypes("category")
    styled = rows.assign(**{str(at): one.cat.remove_unused_categories() for at, one in labels.items()}).style
    if schema.classes and schema.target in names:
        tints = {schema.classes[s.code]: f"background-color: {s.colour}{_TINT}" for s in class_styles(schema)}
        styled = styled.map(lambda label: tints.get(str(label)), subset=[places[names.index(schema.target)]])
    if highlighted is not None:
        styled = styled.set_properties(
            [places[names.index(highlighted)]], **{"background-color": ACCENT + _TINT}
        )
    styled = styled.format(cell_text, na_rep="")
    for at, one in labels.items():
        # The grid would cut long values at their ends, which may be where they differ.
        if len(levels := one.cat.categories) <= MAX_CATEGORIES:
            styled = styled.format(partial(_short_cell, tuple(map(cell_text, levels))), [str(at)], na_rep="")
    st.dataframe(
        styled,
        height=grid_height(len(rows), tallest),
        hide_index=False,
        placeholder=str(MISSING),
        column_config=dict(zip(places, _headings(names, rows), strict=True)),
        **options,
    )


def _short_cell(levels: tuple[str, ...], cell: object) -> str:
    return shorten(cell_text(cell), levels, _LONGEST_CELL)


def _headings(names: list[str], rows: pd.DataFrame) -> list[Any]:
    """Shorten long column names, and give each a tooltip with the whole name."""
    # The grid would squeeze a column until its heading is cut again, so all columns get a width.
    short = [shorten(name, names, _LONGEST_HEADING) for name in names]
    if short == names:
        return names
    headings = []
    for name, whole, (_, cells) in zip(short, names, rows.items(), strict=True):
        widest = max(map(text_width, [name, str(MISSING), *map(cell_text, cells)]))
        width = _PADDING + _CHARACTER_WIDTH * min(widest, _LONGEST_CELL)
        tooltip = None if name == whole else escape_label(whole)
        headings.append(st.column_config.Column(name, width=width, help=tooltip))
    return headings


def show_listing(listing: RichText) -> None:
    """Show an HTML table whose second column is long text, which a grid would cut short."""
    st.html(f'<div class="listing" tabindex="0">{listing.html}</div>')


def first_row_shown(key: str, n_rows: int, at_a_time: int) -> int:
    """Ask which row to start from, if the table is too long to show at once."""
    if n_rows <= at_a_time:
        return 0
    label = tr("First row to show ({shown} of {n:,} rows are shown)", shown=at_a_time, n=n_rows)
    return st.number_input(label, 1, n_rows, step=at_a_time, key=f"widget.from.{key}.{n_rows}", width=340) - 1


def csv_button(title: str, write: Callable[[], bytes], file_name: str) -> None:
    download(title, write, file_name, "text/csv")


def download(title: str, write: Callable[[], str | bytes], file_name: str, mime_type: str) -> None:
    write = in_current_language(queued(write))
    st.download_button(title, write, file_name, mime_type, on_click="ignore", icon=":material/download:")
