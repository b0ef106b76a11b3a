"""The books' examples of pruning."""

import streamlit as st

from treetutor.text.messages import Message, tr
from treetutor_app.state import link
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.expanders import expander

_ZHOU = {"data": "watermelon-holdout", "split": "column:split", "convention": "zhou", "tie_order": "脐部"}
EXAMPLES = {
    Message("Zhou: post-pruning"): _ZHOU | {"pruning": "reduced_error"},
    Message("Zhou: pre-pruning"): _ZHOU | {"pruning": "none", "early_stopping": "yes"},
}


def textbook_examples() -> None:
    with st.sidebar, expander(tr("Textbook examples"), "examples") as is_open:
        if not is_open:
            return
        for title, choices in EXAMPLES.items():
            st.button(str(title), width="stretch", on_click=link.restore, args=(choices, None))
        show_text(
            tr(
                "An example replaces your settings. For exercises that give only counts, use the Calculator "
                "tab."
            ),
            "aside",
        )
