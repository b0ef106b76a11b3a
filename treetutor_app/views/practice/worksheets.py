"""Taking an exercise away on paper, for oneself or for a whole class."""

from functools import partial
from typing import Any

import streamlit as st

from treetutor.data.table import Table
from treetutor.teaching.exercises import TOPICS, ExerciseError, make_exercise
from treetutor.teaching.worksheets.files import class_files, worksheet_files, zipped
from treetutor.teaching.worksheets.variants import (
    MOST_SECRET_SEED,
    MOST_VARIANTS,
    mixed_variants,
    secret_seed,
)
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.views.practice.grading import grading_panel
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.grids import download

_FILES = {
    "sheet.html": (Message("Worksheet"), "text/html"),
    "key.html": (Message("Answer key"), "text/html"),
    "table.csv": (Message("Table"), "text/csv"),
    "sheet.tex": (Message("Worksheet in LaTeX"), "application/x-tex"),
    "key.tex": (Message("Answer key in LaTeX"), "application/x-tex"),
}


def worksheet_panel(topic: str, seed: int, table: Table | None) -> None:
    show_text(tr("This exercise on paper"), "title")
    with st.container(horizontal=True):
        for name, (title, mime_type) in _FILES.items():
            download(str(title), partial(_file, topic, seed, table, name), f"{topic}-{name}", mime_type)
    advice = tr("Anyone can download this answer key, so make a homework set for work that you will grade.")
    show_text(sentences(tr("Open a worksheet in a browser to print it."), advice), "aside")
    _class_set(topic, table)
    grading_panel()


@st.fragment
def _class_set(topic: str, table: Table | None) -> None:
    show_text(tr("Homework: a different worksheet for each student"), "title")
    topics = st.multiselect(
        tr("Topics"),
        list(TOPICS),
        [topic],
        lambda one: str(TOPICS[one]),
        placeholder=tr("Choose topics"),
        help=tr("Each worksheet has one exercise on each topic, in this order."),
        **_kept(f"topics.{topic}"),
    )
    # A form, since a download clicked straight after typing would be made from the number before.
    with st.form("worksheets.set", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input(tr("Variants"), 1, MOST_VARIANTS, 30, **_kept("count"), width=150)
        earlier_seed = st.number_input(
            tr("Seed of an earlier set"),
            0,
            MOST_SECRET_SEED,
            None,
            placeholder=tr("Leave empty for a new set"),
            help=tr("To make a set again, type the number from its file secret-seed.txt."),
            width=270,
        )
        half = True
        if "adaboost" in topics:
            half = st.checkbox(tr("AdaBoost's α has the factor ½"), half, **_kept("half"))
        is_asked = st.form_submit_button(tr("Make the set"))
    advice = tr(
        "The ZIP file has the worksheets in one folder and the answer keys in another. "
        "Do not give students the file secret-seed.txt, because the seed also makes every answer key."
    )
    show_text(advice, "aside")
    if not is_asked:
        return
    # A fresh seed is never shown, since this page may be on the projector.
    seed = secret_seed() if earlier_seed is None else earlier_seed
    try:
        with show_progress(tr("Making the variants")) as progress:
            variants = mixed_variants(topics, seed, count, table, progress, half=half)
    except ExerciseError as error:
        show_text(str(error), "problem")
        return
    download(
        tr("Download {n} variant", "Download {n} variants", n=count),
        lambda: zipped(class_files(variants, seed, latex=True)),
        f"{'mixed' if topics[1:] else topics[0]}-homework.zip",
        "application/zip",
    )


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"worksheets.{name}", "persist_state": "session"}


def _file(topic: str, seed: int, table: Table | None, name: str) -> bytes:
    return worksheet_files(make_exercise(topic, seed, table), latex=name.endswith(".tex"))[name]
