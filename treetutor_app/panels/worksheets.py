"""Taking an exercise away on paper, for oneself or for a whole class."""

from functools import partial
from typing import Any

import streamlit as st

from treetutor.data.table import Table
from treetutor.explain.numbers import counted
from treetutor.teaching import worksheets
from treetutor.teaching.exercises import TOPICS, ExerciseError, make_exercise
from treetutor_app.panels.saving import download
from treetutor_app.panels.widgets import words, working_on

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
    words(
        "Print these from a browser. Anyone can see their answers here, so for marked work make a set.",
        "aside",
    )
    _class_set(topic, table)


@st.fragment
def _class_set(topic: str, table: Table | None) -> None:
    words("Homework: a different sheet for each student", "title")
    # Not the page's seed, which is small and stands in the address for all to see.
    st.session_state.setdefault("worksheets.seed", worksheets.secret_seed())
    # A form, since a download clicked straight after typing would be made from the number before.
    with st.form("worksheets.set", border=False):
        topics = st.multiselect(
            "Topics",
            list(TOPICS),
            [topic],
            TOPICS.__getitem__,
            help="Each sheet has one exercise on each, in this order.",
            **_kept(f"topics.{topic}"),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            count = st.number_input("Variants", 1, worksheets.MOST_VARIANTS, 30, **_kept("count"), width=150)
            hint = "Only the keys show it. Type it in again to get the same set."
            seed = st.number_input(
                "Secret seed", 0, worksheets.MOST_SEED, help=hint, **_kept("seed"), width=200
            )
            is_asked = st.form_submit_button("Make the set")
    words("A zip with the sheets to hand out and, apart from them, the keys and the answers.", "aside")
    if not is_asked:
        return
    try:
        with working_on("Making the variants") as progress:
            variants = worksheets.mixed_variants(topics, seed, count, table, progress)
    except ExerciseError as error:
        words(str(error), "problem")
        return
    download(
        f"Download {counted(count, 'variant')}",
        lambda: worksheets.zipped(worksheets.class_files(variants, seed, latex=True)),
        f"{'mixed' if topics[1:] else topics[0]}-homework.zip",
        "application/zip",
    )


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"worksheets.{name}", "persist_state": "session"}


def _file(topic: str, seed: int, table: Table | None, name: str) -> bytes:
    return worksheets.worksheet_files(make_exercise(topic, seed, table), latex=name.endswith(".tex"))[name]
