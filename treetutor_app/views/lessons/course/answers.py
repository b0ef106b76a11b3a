"""A visitor's answers to the lessons' questions, which their browser keeps."""

import hashlib

import streamlit as st

from treetutor_app.state.browser_memory import forget_button, keep_in_browser
from treetutor_app.views.lessons.course.lesson import LessonQuestion
from treetutor_app.views.lessons.course.syllabus import SyllabusEntry

_NAME = "lessons"


def _answers() -> dict[str, str]:
    answers: dict[str, str] = st.session_state.setdefault("lesson_answers", {})
    return answers


def name_of(question: LessonQuestion) -> str:
    """The key under which a question's answer is kept: its own, or else a digest of its text."""
    # Browsers hold keys made from exactly this text, so it must not follow the names of our classes.
    options = ", ".join(
        f"Option(text={option.text!r}, why={option.why!r}, right={option.right})"
        for option in question.options
    )
    text = f"(Question(ask={question.ask!r}, options=({options})),)"
    return question.key or hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def answer_to(question: LessonQuestion) -> int | None:
    given = _answers().get(name_of(question))
    return next((place for place in range(len(question.options)) if str(place) == given), None)


def note_answer(question: LessonQuestion, place: int) -> None:
    _answers()[name_of(question)] = str(place)


def is_passed(entry: SyllabusEntry) -> bool:
    """Whether the lesson has questions, and all are answered correctly."""
    given = [(one, answer_to(one)) for one in entry.lesson.questions]
    return bool(given) and all(place is not None and one.options[place].right for one, place in given)


def forget_answers_button() -> None:
    if answers := _answers():
        forget_button(_NAME, answers.clear)


def keep_answers() -> None:
    answers = _answers()
    keep_in_browser(_NAME, answers, lambda kept: answers.update(kept | answers), answers.clear)
