"""Marking a class's responses to a homework set."""

import streamlit as st

from treetutor.teaching.grading import grade, grading_files
from treetutor.teaching.worksheets.files import zipped
from treetutor.text.messages import sentences, tr
from treetutor_app.server.memory import reading_within_budget
from treetutor_app.server.visitors import session
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.grids import download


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
    try:
        with reading_within_budget(session()):
            gradebook = grade(homework.getvalue(), responses.getvalue())
    except ValueError as error:
        show_text(str(error), "problem")
        return
    # No name or mark is shown, since this page may be on the projector.
    show_text(sentences(gradebook.summary, *gradebook.notes), "notice")
    show_text(tr("In the download, report.html lists what to check and the commonest mistakes."), "aside")
    download(
        tr("Download marks and feedback"),
        lambda: zipped(grading_files(gradebook)),
        "marks.zip",
        "application/zip",
    )
