"""Marking a class's responses to a homework set."""

from functools import partial

import streamlit as st

from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.teaching.grading import grade, grading_files
from treetutor.teaching.grading.gradebook import Gradebook
from treetutor.teaching.worksheets.files import zipped
from treetutor.text.messages import sentences, tr
from treetutor_app.server.memory import reading_within_budget
from treetutor_app.server.visitors import session
from treetutor_app.state.sources import File
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import download
from treetutor_app.widgets.upload.overrides import FileBeingRead, layout_controls


@st.fragment
def grading_panel() -> None:
    show_text(tr("Mark the homework"), "title")
    left, right = st.columns(2)
    homework = left.file_uploader(tr("The set: its ZIP file, or keys/marking.json"), key="grading.set")
    responses = right.file_uploader(
        tr("The responses: a table like students/responses.csv"), key="grading.responses"
    )
    if homework is None or responses is None:
        return
    # Each upload has its own overrides, so that the next file is read afresh.
    file, place = File(responses.name, responses.getvalue()), f"grading.{responses.file_id}"
    options = st.session_state.get(place, ReadOptions())
    try:
        with reading_within_budget(session()):
            gradebook = grade(homework.getvalue(), file.content, options)
    except ValueError as error:
        show_text(str(error), "problem")
        layout = error.layout if isinstance(error, TableError) else None
    else:
        _show(gradebook)
        layout = gradebook.layout
    if layout:
        with st.expander(tr("Read it another way"), key="fold.grading"):
            layout_controls(
                FileBeingRead(place, file, options, layout, partial(_read_with, place), ReadOptions())
            )


def _read_with(place: str, options: ReadOptions) -> None:
    st.session_state[place] = options


def _show(gradebook: Gradebook) -> None:
    # No name or mark is shown, since this page may be on the projector.
    show_text(sentences(gradebook.summary, *gradebook.notes), "notice")
    show_text(tr("In the download, report.html lists what to check and the commonest mistakes."), "aside")
    download(
        tr("Download marks and feedback"),
        lambda: zipped(grading_files(gradebook)),
        "marks.zip",
        "application/zip",
    )
