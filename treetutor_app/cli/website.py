"""Saving the course or a lecture from the command line."""

import os
from pathlib import Path

from streamlit.logger import set_log_level

from treetutor.data.formats.decoding import as_utf8, detect_encoding
from treetutor.teaching.worksheets import write_folder
from treetutor.text.messages import quoted, sentences, tr
from treetutor_app.cli.console import print_notes
from treetutor_app.cli.progress import progress_bar
from treetutor_app.locations import LESSONS_VARIABLE
from treetutor_app.state.lecture.listing import read_lecture
from treetutor_app.views.lessons.course.syllabus import load_course
from treetutor_app.views.lessons.website.files import course_files, lecture_files


def save_website(out: Path, lessons: Path | None, lecture: Path | None) -> None:
    set_log_level("error")  # or Streamlit warns at each use of the link that no server is running
    if lessons:
        os.environ[LESSONS_VARIABLE] = str(lessons)
    notes: list[str] = []
    with progress_bar(tr("Drawing the pictures")):
        if lecture:
            content = lecture.read_bytes()
            links = read_lecture(as_utf8(content, detect_encoding(content)).decode())
            files = lecture_files(links, notes.append)
        elif (course := load_course()).problems:
            raise ValueError(sentences(*course.problems).text)
        else:
            files = course_files(course, notes.append)
    write_folder(files, out)
    print_notes(*notes, tr("Open {file} in a browser.", file=quoted(str(out / "index.html"))))
