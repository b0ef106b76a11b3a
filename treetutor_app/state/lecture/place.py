"""The lecture in the link, and which of its links is open."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import streamlit as st

from treetutor.data.editing.link_encoding import LONGEST_PACKED, bytes_to_link_text, link_text_to_bytes
from treetutor.player.story import LectureSpan
from treetutor.text.messages import tr
from treetutor_app.server.streamlit_insides import current_run
from treetutor_app.sitemap import LECTURE
from treetutor_app.state import link, tab_memory
from treetutor_app.state.lecture.listing import (
    LIST_NAME,
    LONGEST_LIST,
    MOST_LINKS,
    PLACE_NAME,
    LectureLink,
    is_title,
    read_lecture,
    write_lecture,
)
from treetutor_app.state.link import Bounded, Param

EXAMPLE = read_lecture((Path(__file__).parent / "ninety_minutes.txt").read_text(encoding="utf-8"))

_LIST = link.verbatim(LIST_NAME, is_view=True)
# Counted from 1. Without it no lecture is running.
_PLACE = Param[int | None](PLACE_NAME, None, Bounded(1, MOST_LINKS), is_view=True)
_ARRIVAL, _STORED = "lecture.arrives_at_end", "lecture"


def lecture_links() -> tuple[LectureLink, ...]:
    """Return the lecture in the link, or else the example. A damaged lecture is empty."""
    return _unpacked(_packed_list()[: LONGEST_PACKED + 1]) if _packed_list() else EXAMPLE


def _packed_list() -> str:
    stored: str = tab_memory.tab_storage().get(_STORED, "") if link.current_page() == LECTURE else ""
    return _LIST.get() or stored


@lru_cache(16)
def _unpacked(text: str) -> tuple[LectureLink, ...]:
    try:
        return read_lecture(link_text_to_bytes(text).decode())
    except ValueError:
        return ()


def _packed(lecture: tuple[LectureLink, ...]) -> str:
    """Pack a lecture for a link. Raises ValueError if it could not be read back."""
    if not all(is_title(entry.title) for entry in lecture):
        raise ValueError(tr("A title cannot hold a link, or a word that starts with /."))
    written = write_lecture(lecture)
    text = bytes_to_link_text(written.encode())
    if len(text) > LONGEST_PACKED or len(lecture) > MOST_LINKS or len(written) > LONGEST_LIST:
        raise ValueError(tr("This lecture is too long to fit in one link. Divide it into two lectures."))
    return text


def add(entry: LectureLink) -> int:
    """Append to the visitor's own lecture, or start one, and return its length. Raises ValueError."""
    storage = tab_memory.tab_storage()
    lecture = (*_unpacked((_LIST.get() or storage.get(_STORED, ""))[: LONGEST_PACKED + 1]), entry)
    storage[_STORED] = _packed(lecture)
    if _LIST.get():
        _LIST.set(storage[_STORED])
    return len(lecture)


def keep(lecture: tuple[LectureLink, ...]) -> None:
    """Put a lecture in the link. Raises ValueError, and changes nothing, if it cannot be held there."""
    text = _packed(lecture)
    tab_memory.tab_storage().pop(_STORED, None)
    if lecture == EXAMPLE:
        _LIST.clear()
    else:
        _LIST.set(text)


def sync_with_address() -> None:
    """Keep the list in the address on the Lecture page and during a lecture, and otherwise in the tab."""
    # Changing an address that the browser's Back button returned to would trap the visitor there.
    if (run := current_run()) and run.is_back_or_forward:
        return
    if link.current_page() == LECTURE:
        if _packed_list() != _LIST.get():
            _LIST.set(_packed_list())
    elif _LIST.get() and not number():
        tab_memory.tab_storage()[_STORED] = _LIST.get()
        _LIST.clear()


def number() -> int:
    """Return the number of the open link, or 0 if no lecture is running."""
    return min(_PLACE.get() or 0, len(lecture_links()))


def open_link() -> LectureLink | None:
    """Return the open link, or None if there is none or the lecturer has left its page by the menu."""
    entry = lecture_links()[number() - 1] if number() else None
    return entry if entry and entry.page == link.current_page() else None


def go_to(wanted: int, at_end: bool = False) -> None:
    """Open link number `wanted`. The page changes at the next run."""
    entry, listed = lecture_links()[wanted - 1], {_LIST.name: _packed_list()} if _packed_list() else {}
    link.restore({**entry.choices, **listed, _PLACE.name: str(wanted)}, entry.page)
    st.session_state[_ARRIVAL] = at_end


def leave() -> None:
    _PLACE.clear()


def span(position: Callable[[], int], last: int) -> LectureSpan:
    """Return the steps that the open link plays. `position` reads the step from a link's choices."""
    entry = open_link()
    if entry is None:
        return LectureSpan(number(), 0, last)
    with link.with_choices(entry.choices):
        first = position()
    return LectureSpan(number(), first, last if entry.n_steps is None else min(first + entry.n_steps, last))


def take_arrival() -> bool | None:
    """Return whether the open link was reached backwards. Only the first call tells; later ones give None."""
    at_end: bool | None = st.session_state.pop(_ARRIVAL, None)
    return at_end if open_link() else None
