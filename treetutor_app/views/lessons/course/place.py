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
class _WorkState:
    """The `page` where the visitor last worked, and the link last `followed` from `lesson`."""

    page: str = HOME
    lesson: str = ""
    followed: int | None = None


def _work_state() -> _WorkState:
    state: _WorkState = st.session_state.setdefault("own_work", _WorkState())
    return state


def _set_aside() -> list[Address]:
    works: list[Address] = tab_memory.tab_storage().get("set_aside", [])
    return works


def link_address(entry: SyllabusEntry, number: int) -> Address:
    """The address of one of a lesson's links, counted from 1."""
    page, choices = entry.lesson.links[number - 1].address
    marks = {LESSON.name: entry.slug, FOLLOWED.name: str(number)}
    return Address(page, _built_trees() | _outside_course(choices) | marks)


def lesson_address(slug: str) -> Address:
    """The address of a lesson, with all the visitor's current choices."""
    return Address(LESSONS, _outside_course(link.values()) | {LESSON.name: slug})


def end_address(entry: SyllabusEntry) -> Address:
    """The address of a lesson's questions, which count as the link after its last."""
    page, choices = lesson_address(entry.slug)
    return Address(page, {**choices, FOLLOWED.name: str(len(entry.lesson.links) + 1)})


def leave() -> None:
    LESSON.clear()
    FOLLOWED.clear()


def note_arrival(before: Mapping[str, str]) -> None:
    """Record where the visitor is, and set aside any uploads or edits that a lesson's link has replaced."""
    state, made, at_hand = _work_state(), _manual_edits(before), _manual_edits(link.values())
    if made and made != at_hand and LESSON.get():
        others = [work for work in _set_aside() if _manual_edits(work.choices) != made]
        latest = Address(state.page, _outside_course(before))
        tab_memory.tab_storage()["set_aside"] = [latest, *others][:_MOST_SET_ASIDE]
    if link.current_page() != LESSONS:
        state.page = link.current_page()
    if FOLLOWED.get() or LESSON.get() != state.lesson:
        state.lesson, state.followed = LESSON.get(), FOLLOWED.get()


def last_followed() -> int | None:
    """The number of the link last followed. It is known also after Back, whose address does not say."""
    return _work_state().followed


def own_work() -> list[Address]:
    """What is set aside and not open now, the latest first."""
    at_hand = _manual_edits(link.values())
    return [work for work in _set_aside() if _manual_edits(work.choices) != at_hand]


def _built_trees() -> dict[str, str]:
    """The hand-built trees for a link to carry. None on Build, which changes and remembers them itself."""
    return {} if link.current_page() == "build" else hand_built.all_trees()


def _manual_edits(choices: Mapping[str, str]) -> dict[str, str]:
    """The choices that name an upload, edits or cuts by hand, with their table. Empty if there are none."""
    made = {name: choices[name] for name in _MADE_BY_HAND if choices.get(name)}
    return made and made | {sources.DATA.name: choices.get(sources.DATA.name, "")}


def _outside_course(choices: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in choices.items() if name not in _OF_THE_COURSE}
