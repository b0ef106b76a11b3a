"""Saying that a page shows the hand-built tree, and switching between it and the algorithm's."""

import streamlit as st

from treetutor.explain.by_hand import FOLDS_REPEAT_CHOICES, passed_over
from treetutor.explain.writing import say, strong
from treetutor_app import hand_built
from treetutor_app.hand_built import SHOWN
from treetutor_app.locations import page_script
from treetutor_app.panels.large_start import large_start_bar
from treetutor_app.panels.widgets import words
from treetutor_app.study import Study, load_building

_BAR_HEIGHT = 56


def whose_tree(study: Study) -> None:
    """Nothing, unless this table has a hand-built tree or its settings were chosen for the visitor."""
    if hand_built.is_damaged(study.data):
        words(hand_built.DAMAGED, "problem")
    if hand_built.moves_on(study.data):
        _hand_built_bar(study)
    elif not large_start_bar(study):
        return
    st.html(f"<style>:root {{ --above-page: {_BAR_HEIGHT}px; }}</style>")


def _hand_built_bar(study: Study) -> None:
    title, is_shown = study.settings.preset.title, bool(study.settings.moves)
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_shown:
            unfit = passed_over(load_building(study, study.settings.moves))
            words(say("This is {}, not {}’s. {}", strong("the tree that you built by hand"), title, unfit))
        else:
            words(f"This is {title}’s tree. The one that you built by hand is kept.")
        other = f"Show {title}’s tree" if is_shown else "Show my tree"
        st.button(other, "widget.whose_tree", on_click=SHOWN.set, args=(not is_shown,))
        st.page_link(page_script("build"), label="Go on building")


def folds_remark(study: Study) -> None:
    """Beside any figure that comes of learning again from other rows."""
    if study.settings.moves:
        words(FOLDS_REPEAT_CHOICES, "aside")
