"""Moving the keyboard's focus on, so that an exercise can be worked with Enter alone."""

import streamlit as st

# The wait lets Streamlit finish drawing what is to have the focus.
_SCRIPT = """export default ({ data }) => {
  const timer = setTimeout(() => document.querySelector(data)?.focus({ preventScroll: true }), 80);
  return () => clearTimeout(timer);
};"""


def focus_on(selector: str, occasion: str) -> None:
    """Move the focus to an element, once for each `occasion`."""
    st.components.v2.component("focus", js=_SCRIPT)(key=f"practice-focus-{occasion}", data=selector)
