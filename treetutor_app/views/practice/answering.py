"""One question at a time: the answer, what is said about it, the hints, and then the working."""

from functools import partial

import streamlit as st

from treetutor.teaching.exercises import Mark, Question
from treetutor.teaching.exercises.answer_parsing import LONGEST_ANSWER
from treetutor.teaching.exercises.attempts import Attempt, QuestionProgress, QuestionResult
from treetutor.teaching.exercises.checking import CORRECT, answer_sentence
from treetutor.text.markup import collapsible, heading, lines, tagged
from treetutor.text.messages import quoted, rich, sentences, tr
from treetutor_app.server.caches import digest
from treetutor_app.views.practice.choosing import OpenExercise, next_exercise
from treetutor_app.views.practice.focus import focus_on, reveal
from treetutor_app.widgets.controls import escape_label, show_text
from treetutor_app.widgets.player.component import show_working


def question_card(choice: OpenExercise, attempt: Attempt) -> None:
    steps, place = choice.exercise.steps, len(attempt.progress_by_question)
    question, progress = steps[place - 1], attempt.progress_by_question[-1]
    with st.container(border=True, key="practice-card", gap="xsmall"):
        # In a whole tree, the number of questions would tell how many splits there are.
        if steps == choice.exercise.questions:
            show_text(tr("Question {number} of {total}", number=place, total=len(steps)), "aside")
        else:
            show_text(tr("Question {number}", number=place), "aside")
        show_text(question.prompt, "lead")
        if progress.result:
            _outcome(question, progress)
            _next_button(choice, attempt)
        else:
            key = f"practice.{choice.exercise.digest[:16]}.{place}"
            (_options if question.options else _entry)(question, progress, key)
            _feedback(question, progress)
            _help_buttons(choice, question, progress)
    if progress.verdict or progress.n_hints:
        reveal(
            ".st-key-practice-card", digest(place, progress.typed, progress.n_hints, bool(progress.result))
        )
    # Not on arriving: a phone's keyboard would cover the table.
    if progress.result or place > 1:
        target = ".st-key-practice-next button" if progress.result else ".st-key-practice-card input"
        focus_on(target, f"{place}-{bool(progress.result)}")
    if progress.result:
        if progress.result == QuestionResult.SHOWN:
            worked = lines(heading(tr("Worked solution")), question.working)
        else:
            worked = collapsible(tr("Worked solution"), question.working)
        show_working(tagged("div", worked), "practice-working")


def _entry(question: Question, progress: QuestionProgress, key: str) -> None:
    def submit() -> None:
        progress.answer(question, st.session_state[key])

    with st.form(f"{key}.form", border=False), st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            tr("Your answer"),
            key=key,
            placeholder=tr("A number or a calculation"),
            max_chars=LONGEST_ANSWER,
            autocomplete="off",
            label_visibility="collapsed",
        )
        st.form_submit_button(tr("Check", context="verb"), type="primary", on_click=submit)
    if question.allowance:
        show_text(question.allowance, "aside")


def _options(question: Question, progress: QuestionProgress, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", key="practice-options"):
        for place, option in enumerate(question.options):
            st.button(
                escape_label(option), f"{key}.{place}", on_click=partial(progress.answer, question, option)
            )


def _feedback(question: Question, progress: QuestionProgress) -> None:
    if verdict := progress.verdict:
        echo = tr("You answered {answer}.", answer=quoted(progress.typed))
        show_text(sentences(echo if verdict.mark == Mark.WRONG else "", verdict.message), "problem")
    for number, hint in enumerate(question.hints[: progress.n_hints], 1):
        show_text(sentences(rich("**Hint {number}.**", number=number), hint), "notice")


def _help_buttons(choice: OpenExercise, question: Question, progress: QuestionProgress) -> None:
    # The hints are not counted: a leaf has fewer than a split.
    label = tr("Another hint") if progress.n_hints else tr("Hint")
    with st.container(horizontal=True):
        st.button(
            label if progress.n_hints < len(question.hints) else tr("Show the solution"),
            "practice-help",
            on_click=partial(progress.ask_for_help, question),
        )
        st.button(
            tr("Another exercise"), "practice-skip", type="tertiary", on_click=partial(next_exercise, choice)
        )


def _outcome(question: Question, progress: QuestionProgress) -> None:
    answer = answer_sentence(question)
    if progress.result == QuestionResult.SHOWN:
        show_text(answer, "notice")
    elif progress.verdict is None:  # answered before a reload
        show_text(sentences(CORRECT.rich(), answer), "success")
    else:
        show_text(progress.verdict.message, "success")


def _next_button(choice: OpenExercise, attempt: Attempt) -> None:
    n_questions = len(choice.exercise.steps)
    if len(attempt.progress_by_question) < n_questions:
        move_on = partial(attempt.move_on, n_questions)
        st.button(tr("Next question"), "practice-next", type="primary", on_click=move_on)
        return
    at_once = sum(progress.result == QuestionResult.AT_ONCE for progress in attempt.progress_by_question)
    score = rich("You answered **{n} of {total}** correctly on the first try.", n=at_once, total=n_questions)
    show_text(sentences(tr("That was the last question."), score))
    st.button(tr("Next exercise"), "practice-next", type="primary", on_click=partial(next_exercise, choice))
