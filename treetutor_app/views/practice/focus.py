"""Moving the focus on, so that Enter alone works an exercise, and keeping the feedback on the screen."""

import streamlit as st

# The wait lets Streamlit finish drawing what is to have the focus.
_SCRIPT = """export default ({ data }) => {
  const timer = setTimeout(() => document.querySelector(data)?.focus({ preventScroll: true }), 80);
  return () => clearTimeout(timer);
};"""
_REVEAL = """export default ({ data }) => {
  const timer = setTimeout(() => document.querySelector(data)?.scrollIntoView({ block: "nearest" }), 80);
  return () => clearTimeout(timer);
};"""


def focus_on(selector: str, occasion: str) -> None:
    """Move the focus to an element, once for each `occasion`."""
    st.components.v2.component("focus", js=_SCRIPT)(key=f"practice-focus-{occasion}", data=selector)


def reveal(selector: str, occasion: str) -> None:
    """Scroll just far enough to show an element whole, once for each `occasion`."""
    st.components.v2.component("reveal", js=_REVEAL)(key=f"practice-focus-reveal-{occasion}", data=selector)
