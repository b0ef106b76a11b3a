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
from treetutor.text.numbers import counted
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.grids import download

_FILES = {
    "Sheet": ("sheet.html", "text/html"),
    "Key": ("key.html", "text/html"),
    "Table": ("table.csv", "text/csv"),
    "Sheet in LaTeX": ("sheet.tex", "application/x-tex"),
    "Key in LaTeX": ("key.tex", "application/x-tex"),
}


def worksheet_panel(topic: str, seed: int, table: Table | None) -> None:
    show_text("This exercise on paper", "title")
    with st.container(horizontal=True):
        for title, (name, mime_type) in _FILES.items():
            download(title, partial(_file, topic, seed, table, name), f"{topic}-{name}", mime_type)
    show_text(
        "Print these from a browser. Anyone can see their answers here, so for marked work make a set.",
        "aside",
    )
    _class_set(topic, table)


@st.fragment
def _class_set(topic: str, table: Table | None) -> None:
    show_text("Homework: a different sheet for each student", "title")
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
            count = st.number_input("Variants", 1, MOST_VARIANTS, 30, **_kept("count"), width=150)
            earlier_seed = st.number_input(
                "Seed of an earlier set",
                0,
                MOST_SECRET_SEED,
                None,
                placeholder="Empty for a new set",
                help="To make a set again, type the number from its file secret-seed.txt.",
                width=270,
            )
            is_asked = st.form_submit_button("Make the set")
    show_text(
        "The zip has the sheets in one folder and the keys in another. "
        "Keep its file secret-seed.txt to yourself, because the seed makes every key.",
        "aside",
    )
    if not is_asked:
        return
    # A fresh seed is never shown, since this page may be on the projector.
    seed = secret_seed() if earlier_seed is None else earlier_seed
    try:
        with show_progress("Making the variants") as progress:
            variants = mixed_variants(topics, seed, count, table, progress)
    except ExerciseError as error:
        show_text(str(error), "problem")
        return
    download(
        f"Download {counted(count, 'variant')}",
        lambda: zipped(class_files(variants, seed, latex=True)),
        f"{'mixed' if topics[1:] else topics[0]}-homework.zip",
        "application/zip",
    )


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"worksheets.{name}", "persist_state": "session"}


def _file(topic: str, seed: int, table: Table | None, name: str) -> bytes:
    return worksheet_files(make_exercise(topic, seed, table), latex=name.endswith(".tex"))[name]
