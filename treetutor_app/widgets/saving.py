"""Buttons that download the finished tree, its working, or a work file."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from treetutor.c50.boosting import BoostedTrees
from treetutor.data.writing import spreadsheet_csv
from treetutor.export.formats import FORMATS, export
from treetutor.export.model import Model
from treetutor.text.language import in_current_language
from treetutor_app.state import second_files
from treetutor_app.state.sources import Source
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import csv_button
from treetutor_app.widgets.work_files import second_file_to_save, work_file

_DOCUMENTS = ("svg", "html", "text", "rules", "latex", "dot")
_CODE = ("python", "sql")


def saving_view(study: Study) -> None:
    model = Model.of(study.learned, study.data.table)
    has_code = not isinstance(model.voters, BoostedTrees)
    show_text("For slides and reports", "title")
    with st.container(horizontal=True):
        _format_buttons(model, _DOCUMENTS)
    show_text("For programs", "title")
    with st.container(horizontal=True):
        if has_code:
            _format_buttons(model, _CODE)
            csv_button("Cleaned table", partial(spreadsheet_csv, study.data.table.frame), "cleaned-table.csv")
        _format_buttons(model, ["json"])
    if has_code:
        show_text(
            "The code needs plain numbers and dates, such as 1200.5 and 2024-03-25. The cleaned table is "
            "your table written that way. On a cell such as $1,200, the Python function raises an error and "
            "the SQL query gives NULL.",
            "aside",
        )
    show_text(
        "The files hold the finished tree, after any pruning. Save, in the player, gives a PNG of any step.",
        "aside",
    )
    if model.voters:
        show_text(
            "The pictures and the worked solution show the first tree; the other files hold all that votes.",
            "aside",
        )
    show_text("To carry on later", "title")
    work_file_button(study.data.source)


def _format_buttons(model: Model, names: Sequence[str]) -> None:
    for name in names:
        form = FORMATS[name]
        download(form.title, partial(export, model, name), f"tree-{name}{form.suffix}", form.mime_type)


def work_file_button(source: Source) -> None:
    download("Work file", work_file(source), "treetutor-work.json", "application/json")
    saved, given = second_file_to_save(source), second_files.belonging_to(source)
    second = f" the second file ({saved.file.name})," if saved else ""
    show_text(
        f"It holds the table,{second} every setting and the step. Open it with Upload your own table.",
        "aside",
    )
    if given and not saved:
        show_text(
            f"The second file, {given.file.name}, is too large to go in with the table. Keep it too.",
            "notice",
        )


def download(title: str, write: Callable[[], str | bytes], file_name: str, mime_type: str) -> None:
    st.download_button(
        title, in_current_language(write), file_name, mime_type, on_click="ignore", icon=":material/download:"
    )
