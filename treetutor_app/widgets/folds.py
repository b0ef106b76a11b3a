"""Folded settings, which are made only once their fold has been opened. They are half of a page's widgets."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from treetutor_app.state import link


@contextmanager
def fold(title: str, name: str, starts_open: bool = False) -> Iterator[bool]:
    """Yields whether its contents are wanted.

    Once open it is left to the browser. A fold that reports its state is built anew whenever its title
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
    """Likewise. Its contents stay once made, so that closing it loses no upload that is under way."""
    place = st.popover(title, width="stretch", key=key, on_change=lambda: _opened().add(key))
    with place:
        yield place.open or _was_opened(key)


def _was_opened(name: str) -> bool:
    return name in _opened()


def _opened() -> set[str]:
    """Since the visitor came to this page."""
    if st.session_state.get("folds.page") != link.current_page():
        st.session_state.update({"folds.page": link.current_page(), "folds.opened": set()})
    opened: set[str] = st.session_state["folds.opened"]
    return opened
