"""The books' examples of pruning."""

import streamlit as st

from treetutor_app.state import link
from treetutor_app.widgets.controls import show_text
from treetutor_app.widgets.expanders import expander

_ZHOU = {"data": "watermelon-holdout", "split": "column:split", "convention": "zhou", "tie_order": "脐部"}
EXAMPLES = {
    "Zhou: post-pruning": _ZHOU | {"pruning": "reduced_error"},
    "Zhou: pre-pruning": _ZHOU | {"pruning": "none", "early_stopping": "yes"},
}


def textbook_examples() -> None:
    with st.sidebar, expander("Textbook examples", "examples") as is_open:
        if not is_open:
            return
        for title, choices in EXAMPLES.items():
            st.button(title, width="stretch", on_click=link.restore, args=(choices, None))
        show_text(
            "These replace your settings. Exercises with bare counts are in the Calculator tab.", "aside"
        )
