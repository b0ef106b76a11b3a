"""Taking an exercise away on paper, for oneself or for a whole class."""

import weakref
from functools import partial

import streamlit as st

from treetutor.data.table import Table
from treetutor.teaching import worksheets
from treetutor.teaching.exercises import ExerciseError, make_exercise
from treetutor_app.panels.saving import download
from treetutor_app.panels.widgets import words

_FILES = {
    "Sheet": ("sheet.html", "text/html"),
    "Key": ("key.html", "text/html"),
    "Table": ("table.csv", "text/csv"),
    "Sheet in LaTeX": ("sheet.tex", "application/x-tex"),
    "Key in LaTeX": ("key.tex", "application/x-tex"),
}


def worksheet_panel(topic: str, seed: int, table: Table | None) -> None:
    words("This exercise on paper", "title")
    with st.container(horizontal=True):
        for title, (name, mime_type) in _FILES.items():
            download(title, partial(_file, topic, seed, table, name), f"{topic}-{name}", mime_type)
    words("Open the sheet or the key in a browser to print it. Anyone can work this one here too.", "aside")
    _class_set(topic, table)


@st.fragment
def _class_set(topic: str, table: Table | None) -> None:
    words("Homework: a different sheet for each student", "title")
    # Not the page's seed, which is small and stands in the address for all to see.
    st.session_state.setdefault("worksheets.seed", worksheets.secret_seed())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input(
            "Variants",
            1,
            worksheets.MOST_VARIANTS,
            30,
            key="worksheets.count",
            persist_state="session",
            width=150,
        )
        seed = st.number_input(
            "Secret seed",
            0,
            worksheets.MOST_SEED,
            key="worksheets.seed",
            persist_state="session",
            help="Only the keys show it. Type it in again to get the same set.",
            width=200,
        )
        if not (obstacle := _obstacle(topic, seed, count, table)):
            write = partial(_zip, topic, seed, count, table)
            download("Sheets and keys", write, f"{topic}-homework.zip", "application/zip")
    if obstacle:
        words(obstacle, "problem")
    else:
        words("A zip with the sheets to hand out and, apart from them, the keys and the answers.", "aside")


def _obstacle(topic: str, seed: int, count: int, table: Table | None) -> str:
    """A download cannot say why it failed, and a given table can run out of variants, so try it first."""
    if table is None:
        return ""
    asked = (topic, seed, count, weakref.ref(table))
    if st.session_state.get("worksheets.tried", (None,))[0] != asked:
        try:
            worksheets.variants(topic, seed, count, table)
            st.session_state["worksheets.tried"] = asked, ""
        except ExerciseError as error:
            st.session_state["worksheets.tried"] = asked, str(error)
    return str(st.session_state["worksheets.tried"][1])


def _file(topic: str, seed: int, table: Table | None, name: str) -> bytes:
    return worksheets.worksheet_files(make_exercise(topic, seed, table), latex=name.endswith(".tex"))[name]


def _zip(topic: str, seed: int, count: int, table: Table | None) -> bytes:
    exercises = worksheets.variants(topic, seed, count, table)
    return worksheets.zipped(worksheets.class_files(exercises, seed, latex=True))
