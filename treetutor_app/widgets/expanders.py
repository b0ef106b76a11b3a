"""Expanders and popovers whose widgets, half of a page's, are made only once they have been opened."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from treetutor_app.state import link


@contextmanager
def expander(title: str, name: str, starts_open: bool = False) -> Iterator[bool]:
    """Show an expander, and yield whether its contents are wanted.

    Once open it is left to the browser. An expander that reports its state is built anew whenever its title
    changes, and the field being typed in would lose the focus.
    """
    is_open = starts_open or _was_opened(name)
    if is_open:
        place = st.expander(title, expanded=True, key=f"fold.{name}")
    else:
        place = st.expander(title, key=f"closed.{name}", on_change=lambda: _opened().add(name))
    with place:
        yield is_open


@contextmanager
def popover(title: str, key: str) -> Iterator[bool]:
    """Show a popover, and yield whether its contents are wanted. They stay, so closing it loses no upload."""
    place = st.popover(title, width="stretch", key=key, on_change=lambda: _opened().add(key))
    with place:
        yield place.open or _was_opened(key)


def _was_opened(name: str) -> bool:
    return name in _opened()


def _opened() -> set[str]:
    """Return the names of those that were opened since the visitor came to this page."""
    if st.session_state.get("folds.page") != link.current_page():
        st.session_state.update({"folds.page": link.current_page(), "folds.opened": set()})
    opened: set[str] = st.session_state["folds.opened"]
    return opened
