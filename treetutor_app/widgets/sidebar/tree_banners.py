"""The lines above a page that say whose tree it shows: the algorithm's, or one built or pruned by hand."""

import streamlit as st

from treetutor.explain.growing.by_hand import FOLDS_REPEAT_CHOICES, skipped_moves_note
from treetutor.pruning.steps import Stage
from treetutor.text.messages import rich, sentences, tr
from treetutor_app.locations import page_script
from treetutor_app.server.caches import digest, shared
from treetutor_app.sitemap import BUILD
from treetutor_app.state import hand_built, link
from treetutor_app.state.hand_built import SHOWN
from treetutor_app.state.study import Study, load_partial_tree
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.sidebar.hand_pruning import hand_pruning_bar
from treetutor_app.widgets.sidebar.large_table_defaults import large_start_bar

_BAR_HEIGHT = 56
_STAGES = (Stage.COLLAPSE, Stage.EARLY_STOPPING, Stage.HAND)
_NO_PRUNING = {"pruning": "none", "early_stopping": "no"}


def tree_banners(study: Study) -> int:
    """Show the bars about the tree, and return how many there are."""
    if hand_built.is_damaged(study.data):
        show_text(str(hand_built.DAMAGED), "problem")
    return (_hand_built_bar(study) or large_start_bar(study)) + hand_pruning_bar(study)


def make_room_for(n_bars: int) -> None:
    """Make the player shorter by the height of these bars."""
    if n_bars:
        st.html(f"<style>:root {{ --above-page: {n_bars * _BAR_HEIGHT}px; }}</style>")


def _hand_built_bar(study: Study) -> bool:
    if not hand_built.moves_on(study.data):
        return False
    title, is_shown = study.settings.preset.title, bool(study.settings.moves)
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_shown:
            _say_what_became_of_it(study)
        else:
            show_text(
                tr("This is the {algorithm} tree. The tree that you built by hand is kept.", algorithm=title)
            )
        other = tr("Show the {algorithm} tree", algorithm=title) if is_shown else tr("Show my tree")
        st.button(other, "widget.whose_tree", on_click=SHOWN.set, args=(not is_shown,))
        st.page_link(page_script(BUILD), label=tr("Continue building"))
    return True


def _say_what_became_of_it(study: Study) -> None:
    """Say what pruning has left of the hand-built tree, which can be little."""
    settings, steps, title = study.settings, study.learned.steps, study.settings.preset.title
    n_built, n_collapsed, n_left = shared(
        digest("leaves by stage", study.key),
        lambda: [steps.tree_before(steps.count_before(stage)).n_leaves for stage in _STAGES],
    )
    if settings.rules:
        remarks = [rich("The rules come from **the tree that you built by hand**.")]
    elif settings.trials > 1:
        remarks = [rich("Boosting starts from **the tree that you built by hand**.")]
    else:
        remarks = [rich("This is **the tree that you built by hand**.")]
    if n_left < n_built:
        remarks.append(
            rich(
                "It was pruned from {before} leaves to **{n} leaf**.",
                "It was pruned from {before} leaves to **{n} leaves**.",
                before=n_built,
                n=n_left,
            )
        )
    if n_left == n_collapsed < n_built:
        remarks.append(
            rich("{algorithm} always removes splits that do not lower the training errors.", algorithm=title)
        )
    with st.container(width="stretch"):
        show_text(sentences(*remarks, skipped_moves_note(load_partial_tree(study, settings.moves))))
    if n_left < n_collapsed:
        st.button(tr("Turn pruning off"), on_click=link.update, args=(_NO_PRUNING,))


def folds_remark(study: Study) -> None:
    """Say how a hand-built tree is learned again from other rows, beside any figure that does so."""
    if study.settings.moves:
        show_text(str(FOLDS_REPEAT_CHOICES), "aside")
