"""Buttons that download the finished tree, its working, or a work file."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from treetutor.c50.boosting import BoostedTrees
from treetutor.data.writing import spreadsheet_csv
from treetutor.export.formats import FORMATS, export
from treetutor.export.model import Model
from treetutor.text.messages import Message, quoted, sentences, tr
from treetutor_app.state import second_files
from treetutor_app.state.sources import Source
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import csv_button, download
from treetutor_app.widgets.work_files import second_file_to_save, work_file

_DOCUMENTS = ("svg", "html", "text", "rules", "latex", "dot")
_CODE = ("python", "sql")


def saving_view(study: Study) -> None:
    model = Model.of(study.learned, study.data.table)
    has_code = not isinstance(model.voters, BoostedTrees)
    show_text(tr("For slides and reports"), "title")
    with st.container(horizontal=True):
        _format_buttons(model, _DOCUMENTS)
    remarks = [
        tr("The files hold the finished tree, after any pruning. For a picture of one step, use Share.")
    ]
    if model.voters:
        remarks.append(
            tr(
                "The pictures and the worked solution show the first tree. The other files hold the whole "
                "model."
            )
        )
    show_text(sentences(*remarks), "aside")
    show_text(tr("For programs"), "title")
    with st.container(horizontal=True):
        if has_code:
            _format_buttons(model, _CODE)
            csv_button(
                tr("Cleaned table"),
                partial(spreadsheet_csv, study.data.table.original.frame),
                "cleaned-table.csv",
            )
        _format_buttons(model, ["json"])
    if has_code:
        needs = tr(
            "The code needs plain numbers and dates, such as 1200.5 and 2024-03-25. The cleaned table is "
            "your table written that way. For a cell such as $1,200, the Python function raises an error "
            "and the SQL query gives NULL."
        )
        show_text(needs, "aside")


def _format_buttons(model: Model, names: Sequence[str]) -> None:
    for name in names:
        form = FORMATS[name]
        download(str(form.title), partial(export, model, name), f"tree-{name}{form.suffix}", form.mime_type)


def work_file_button(source: Source) -> None:
    download(tr("Work file"), work_file(source), "treetutor-work.json", "application/json")
    remarks = [
        tr(
            "A work file holds your table, all settings and the current step. To open it, use “Upload your "
            "own table”."
        )
    ]
    if saved := second_file_to_save(source):
        remarks.append(tr("It also holds the second file, {file}.", file=quoted(saved.file.name)))
    show_text(sentences(*remarks), "aside")
    if not saved and (given := second_files.belonging_to(source)):
        too_large = Message("The second file, {file}, is too large for the work file. Keep a copy of it too.")
        show_text(too_large.tr(file=quoted(given.file.name)), "notice")
