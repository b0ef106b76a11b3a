"""A visitor's attempts, which their browser keeps, and the tally of them by topic."""

from collections import Counter

import streamlit as st

from treetutor.teaching.exercises import TOPICS
from treetutor.teaching.exercises.attempts import Attempt, QuestionResult, decode_attempt, encode_attempt
from treetutor.text.markup import TableRow, table
from treetutor.text.messages import Message, tr
from treetutor.text.numbers import format_count
from treetutor_app.state.browser_memory import forget_button, keep_in_browser
from treetutor_app.views.practice.choosing import OpenExercise
from treetutor_app.widgets.controls import show_text

_NAME, _KEY = "practice", "practice.attempts"
_COLUMNS = {
    QuestionResult.AT_ONCE: Message("First try"),
    QuestionResult.WITH_HELP: Message("With help"),
    QuestionResult.SHOWN: Message("Solution shown"),
}


def _attempts() -> dict[str, Attempt]:
    attempts: dict[str, Attempt] = st.session_state.setdefault(_KEY, {})
    return attempts


def attempt_at(choice: OpenExercise) -> Attempt:
    attempt = _attempts().setdefault(choice.exercise.digest, Attempt(choice.exercise.topic))
    # What the browser gave back may claim more questions than there are.
    del attempt.progress_by_question[len(choice.exercise.steps) :]
    return attempt


def keep_attempts() -> None:
    begun = {key: encode_attempt(attempt) for key, attempt in _attempts().items() if attempt.is_begun}
    keep_in_browser(_NAME, begun, _take_up, _attempts().clear)


def _take_up(kept: dict[str, str]) -> None:
    attempts = _attempts()
    for key, text in kept.items():
        if (earlier := decode_attempt(text)) and not (key in attempts and attempts[key].is_begun):
            attempts[key] = earlier


def show_tally() -> None:
    results = Counter(
        (attempt.topic, progress.result)
        for attempt in _attempts().values()
        for progress in attempt.progress_by_question
    )
    counts = {topic: [results[topic, result] for result in _COLUMNS] for topic in TOPICS}
    rows = [
        TableRow([str(TOPICS[topic]), *map(format_count, row)]) for topic, row in counts.items() if any(row)
    ]
    if not rows:
        return
    with st.sidebar:
        show_text(tr("Your answers"), "title")
        st.html(f'<div class="tally">{table(["", *map(str, _COLUMNS.values())], rows).html}</div>')
        forget_button(_NAME, _attempts().clear)
