"""One question at a time: the answer, what is said about it, the hints, and then the working."""

from functools import partial

import streamlit as st

from treetutor.teaching.exercises import Mark, Question
from treetutor.teaching.exercises.attempts import Attempt, Effort, Result
from treetutor.teaching.exercises.typed import LONGEST_ANSWER
from treetutor.text.markup import collapsible, heading, lines, say, strong, tagged
from treetutor_app.views.practice.choosing import Choice, next_exercise
from treetutor_app.views.practice.focusing import focus_on
from treetutor_app.widgets.controls import literal, words
from treetutor_app.widgets.player.component import show_working


def question_card(choice: Choice, attempt: Attempt) -> None:
    steps, place = choice.exercise.steps, len(attempt.efforts)
    question, effort = steps[place - 1], attempt.efforts[-1]
    with st.container(border=True, key="practice-card", gap="xsmall"):
        # In a whole tree, the number of questions would tell how many splits there are.
        is_counted = steps == choice.exercise.questions
        words(f"Question {place} of {len(steps)}" if is_counted else f"Question {place}", "aside")
        words(question.prompt, "lead")
        if effort.result:
            _outcome(question, effort)
            _onward(choice, attempt)
        else:
            key = f"practice.{choice.key[:16]}.{place}"
            (_options if question.options else _entry)(question, effort, key)
            _feedback(question, effort)
            _ways_out(choice, question, effort)
    # Not on arriving: a phone's keyboard would cover the table.
    if effort.result or place > 1:
        target = ".st-key-practice-next button" if effort.result else ".st-key-practice-card input"
        focus_on(target, f"{place}-{bool(effort.result)}")
    if effort.result:
        if effort.result == Result.SHOWN:
            worked = lines(heading("The working"), question.working)
        else:
            worked = collapsible("The working", question.working)
        show_working(tagged("div", worked), "practice-working")


def _entry(question: Question, effort: Effort, key: str) -> None:
    def submit() -> None:
        effort.answer(question, st.session_state[key])

    with st.form(f"{key}.form", border=False), st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Your answer",
            key=key,
            placeholder="A number or a calculation",
            max_chars=LONGEST_ANSWER,
            autocomplete="off",
            label_visibility="collapsed",
        )
        st.form_submit_button("Check", type="primary", on_click=submit)
    if question.allowance:
        words(question.allowance, "aside")


def _options(question: Question, effort: Effort, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", key="practice-options"):
        for place, option in enumerate(question.options):
            st.button(literal(option), f"{key}.{place}", on_click=partial(effort.answer, question, option))


def _feedback(question: Question, effort: Effort) -> None:
    if verdict := effort.verdict:
        is_wrong = verdict.mark == Mark.WRONG
        words(
            say("You said “{}”. {}", effort.typed, verdict.message) if is_wrong else verdict.message,
            "problem",
        )
    for number, hint in enumerate(question.hints[: effort.n_hints], 1):
        words(say("{} {}", strong(f"Hint {number}."), hint), "notice")


def _ways_out(choice: Choice, question: Question, effort: Effort) -> None:
    # The hints are not counted: a leaf has fewer than a split.
    label = "Another hint" if effort.n_hints else "Hint"
    with st.container(horizontal=True):
        st.button(
            label if effort.n_hints < len(question.hints) else "Show the working",
            "practice-help",
            on_click=partial(effort.ask_for_help, question),
        )
        st.button(
            "Another exercise", "practice-skip", type="tertiary", on_click=partial(next_exercise, choice)
        )


def _outcome(question: Question, effort: Effort) -> None:
    answer = say("The answer is {}.", strong(question.answer_text))
    if effort.result == Result.SHOWN:
        words(answer, "notice")
    elif effort.verdict is None:  # answered before a reload
        words(say("{} {}", strong("Right."), answer), "success")
    else:
        words(effort.verdict.message, "success")


def _onward(choice: Choice, attempt: Attempt) -> None:
    n_questions = len(choice.exercise.steps)
    if len(attempt.efforts) < n_questions:
        st.button(
            "Next question", "practice-next", type="primary", on_click=partial(attempt.move_on, n_questions)
        )
        return
    at_once = sum(effort.result == Result.AT_ONCE for effort in attempt.efforts)
    score = strong(f"{at_once} of {n_questions}")
    words(say("That was the last question. You had {} right on the first try.", score))
    st.button("Next exercise", "practice-next", type="primary", on_click=partial(next_exercise, choice))
