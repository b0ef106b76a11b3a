"""The two tabs of the Practice page."""

import streamlit as st

from treetutor.text.markup import tagged
from treetutor.text.messages import Message, tr
from treetutor_app.views.practice.answering import question_card
from treetutor_app.views.practice.choosing import OpenExercise
from treetutor_app.views.practice.record import attempt_at
from treetutor_app.views.practice.statement import show_earlier_answers, show_rows, show_tree
from treetutor_app.views.practice.worksheets import worksheet_panel
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.playing import Tab, tabs


def practice_tabs(choice: OpenExercise) -> None:
    exercise = choice.exercise
    views = {
        "exercise": Tab(tr("Exercise"), lambda: _exercise(choice)),
        "worksheets": Tab(
            tr("Worksheets"), lambda: worksheet_panel(exercise.topic, exercise.seed, choice.table)
        ),
    }
    tabs("practice_tab", views)


def _exercise(choice: OpenExercise) -> None:
    exercise, attempt = choice.exercise, attempt_at(choice)
    with st.container(key="practice-topic"):
        place = Message("{topic}, exercise {number}. Other topics are in the sidebar.")
        show_text(place.tr(topic=exercise.title, number=str(exercise.seed)), "aside")
    show_working(tagged("div", exercise.statement), "practice-statement")
    given, asked = st.columns(2, gap="medium")
    with given:
        if exercise.given_tree:
            show_tree(exercise, exercise.given_tree)
        else:
            show_rows(exercise)
    with asked:
        question_card(choice, attempt)
        show_earlier_answers(exercise, attempt)
        if exercise.given_tree:
            show_rows(exercise)
