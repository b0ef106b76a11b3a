"""Where in the course a visitor is, and the work of their own that its links have set aside."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from treetutor_app.sitemap import HOME, LESSONS
from treetutor_app.state import hand_built, link, settings, sources, tab_memory
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.lessons.course.lesson import Address
from treetutor_app.views.lessons.course.syllabus import SyllabusEntry

LESSON = link.verbatim("lesson", is_view=True)
# Which of the lesson's links was followed, counted from 1.
FOLLOWED = Param[int | None]("lesson_link", None, Bounded(1, 1000), is_view=True)
_OF_THE_COURSE = {LESSON.name, FOLLOWED.name}
_MADE_BY_HAND = (sources.FILE.name, sources.EDITS.name, settings.CUT.name, settings.RESTORED.name)
_MOST_SET_ASIDE = 8


@dataclass
class _Desk:
    """`page` is where the visitor last worked, and `followed` the link they last took from `lesson`."""

    page: str = HOME
    lesson: str = ""
    followed: int | None = None


def _desk() -> _Desk:
    desk: _Desk = st.session_state.setdefault("own_work", _Desk())
    return desk


def _set_aside() -> list[Address]:
    works: list[Address] = tab_memory.held().get("set_aside", [])
    return works


def link_address(entry: SyllabusEntry, number: int) -> Address:
    page, choices = entry.lesson.links[number - 1].address
    marks = {LESSON.name: entry.slug, FOLLOWED.name: str(number)}
    return Address(page, _built_trees() | _outside_course(choices) | marks)


def lesson_address(slug: str) -> Address:
    """Reading changes no choice."""
    return Address(LESSONS, _outside_course(link.values()) | {LESSON.name: slug})


def leave() -> None:
    LESSON.clear()
    FOLLOWED.clear()


def note_arrival(before: Mapping[str, str]) -> None:
    """A lesson's link replaces every choice, so what was uploaded or made by hand is set aside for later."""
    desk, made, at_hand = _desk(), _handiwork(before), _handiwork(link.values())
    if made and made != at_hand and LESSON.get():
        others = [work for work in _set_aside() if _handiwork(work.choices) != made]
        latest = Address(desk.page, _outside_course(before))
        tab_memory.held()["set_aside"] = [latest, *others][:_MOST_SET_ASIDE]
    if link.current_page() != LESSONS:
        desk.page = link.current_page()
    if FOLLOWED.get() or LESSON.get() != desk.lesson:
        desk.lesson, desk.followed = LESSON.get(), FOLLOWED.get()


def last_followed() -> int | None:
    """Known also after the browser's Back button, which returns to an address that does not say."""
    return _desk().followed


def own_work() -> list[Address]:
    """What is set aside and not open now, the latest first."""
    at_hand = _handiwork(link.values())
    return [work for work in _set_aside() if _handiwork(work.choices) != at_hand]


def _built_trees() -> dict[str, str]:
    """On Build they may change after a link is drawn. That page remembers them itself."""
    return {} if link.current_page() == "build" else hand_built.all_trees()


def _handiwork(choices: Mapping[str, str]) -> dict[str, str]:
    made = {name: choices[name] for name in _MADE_BY_HAND if choices.get(name)}
    return made and made | {sources.DATA.name: choices.get(sources.DATA.name, "")}


def _outside_course(choices: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in choices.items() if name not in _OF_THE_COURSE}
