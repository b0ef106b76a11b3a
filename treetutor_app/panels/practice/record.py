"""A visitor's attempts, kept for as long as their session, and the tally of them by topic."""

import streamlit as st

from treetutor.explain.numbers import amount
from treetutor.explain.writing import Row, table
from treetutor.teaching.exercises import TOPICS
from treetutor.teaching.exercises.attempts import Attempt, Result, tally
from treetutor_app.panels.practice.choosing import Choice
from treetutor_app.panels.widgets import words

_KEY = "practice.attempts"
_COLUMNS = {Result.AT_ONCE: "At once", Result.WITH_HELP: "Helped", Result.SHOWN: "Shown"}


def _attempts() -> dict[str, Attempt]:
    attempts: dict[str, Attempt] = st.session_state.setdefault(_KEY, {})
    return attempts


def attempt_at(choice: Choice) -> Attempt:
    return _attempts().setdefault(choice.key, Attempt(choice.exercise.topic))


def show_tally() -> None:
    results = tally(_attempts().values())
    if not results:
        return
    rows = [
        Row([title, *(amount(results[topic][result]) for result in _COLUMNS)])
        for topic, title in TOPICS.items()
        if topic in results
    ]
    with st.sidebar:
        words("Your answers", "title")
        st.html(f'<div class="tally">{table(["", *_COLUMNS.values()], rows).html}</div>')
        st.button("Start afresh", type="tertiary", help="Forget these answers.", on_click=_attempts().clear)
