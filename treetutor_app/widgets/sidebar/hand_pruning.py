"""Saying that a tree includes pruning by hand, or that a change has set that pruning aside."""

from typing import NamedTuple

import streamlit as st

from treetutor.pruning.steps import Stage
from treetutor.text.messages import tr
from treetutor_app.locations import page_script
from treetutor_app.sitemap import PRUNE
from treetutor_app.state import hand_built, link, settings
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import show_text

_LAST_PRUNED = "pruned_by_hand"
_SHAPING_THE_TREE = [
    param.name
    for param in (
        *settings.TREE.values(),
        settings.SPLIT,
        settings.VALIDATION_PERCENT,
        settings.TEST_PERCENT,
        hand_built.SHOWN,
    )
]


class _Pruned(NamedTuple):
    """A tree that was pruned by hand. Its `choices` give it again as long as `basis` is the same."""

    table: str
    basis: object
    choices: dict[str, str | None]


def hand_pruning_bar(study: Study) -> bool:
    """Show the bar about pruning by hand. Returns whether there was anything to say."""
    data, values = study.data, link.values()
    choices = {name: values.get(name) for name in _SHAPING_THE_TREE}
    shown = _Pruned(data.source.file.name, (data.source.key, hand_built.moves_on(data)), choices)
    if study.pruning.cut or study.pruning.restored:
        st.session_state[_LAST_PRUNED] = shown
        return _say_included(study)
    pruned: _Pruned | None = st.session_state.get(_LAST_PRUNED)
    if not (pruned and pruned.table == shown.table and settings.EDITED_TREE.get()):
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(
            tr("You pruned another tree by hand. That pruning is kept, but it does not apply to this tree.")
        )
        if pruned.basis == shown.basis:
            st.button(tr("Go back to that tree"), on_click=link.update, args=(pruned.choices,))
        st.button(tr("Discard that pruning"), on_click=settings.set_edits, args=("", settings.HandEdits()))
    return True


def _say_included(study: Study) -> bool:
    """Say that the tree includes pruning by hand, except on Prune, whose player says so itself."""
    if link.current_page() == PRUNE or Stage.HAND not in study.learned.steps.decisions["stage"]:
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(tr("The finished tree includes your pruning by hand."))
        st.page_link(page_script(PRUNE), label=tr("Continue pruning"))
    return True
