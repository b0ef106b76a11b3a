"""The Lessons page: the list of lessons, one lesson or the glossary, and the sidebar that leads to each."""

import streamlit as st

from treetutor_app.sitemap import PAGES
from treetutor_app.state import sources
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.views.lessons.banner import link_onward, link_to, scroll_to_place
from treetutor_app.views.lessons.course import place
from treetutor_app.views.lessons.course.answers import is_passed
from treetutor_app.views.lessons.course.files import CONTENTS, GLOSSARY
from treetutor_app.views.lessons.course.lesson import Address
from treetutor_app.views.lessons.course.syllabus import Course, SyllabusEntry
from treetutor_app.views.lessons.glossary import show_glossary
from treetutor_app.views.lessons.reading import show_lesson
from treetutor_app.widgets.controls import show_text

_PASSED = ":material/check:"
_LONGEST_NAME_SHOWN = 80


def course_sidebar(course: Course) -> None:
    slug = place.LESSON.get()
    with st.sidebar:
        if set_aside := place.own_work():
            with st.container(key="own-work", border=True, gap="xsmall"):
                show_text("Your work is set aside", "aside")
                for work in set_aside:
                    _way_back(work)
        with st.container(key="course", gap=None):
            _listed(CONTENTS, "All lessons", slug not in (*course.entries, GLOSSARY))
            for entry in course.entries.values():
                _listed(entry.slug, _short_title(entry), entry.slug == slug, is_passed(entry))
            _listed(GLOSSARY, "Glossary", slug == GLOSSARY)
        if slug in course.entries:
            _for_lecturers(course.entries[slug])


def course_view(course: Course) -> None:
    slug = place.LESSON.get()
    is_returning = place.last_followed()
    with st.container(key="messages"):
        # To the top at once, and not after the picture; but to a link only once it is there.
        if not is_returning:
            scroll_to_place()
        for problem in course.problems:
            show_text(problem, "problem")
        if slug not in ("", CONTENTS, GLOSSARY, *course.entries):
            show_text(f"There is no lesson “{slug[:_LONGEST_NAME_SHOWN]}”. These are the lessons.", "notice")
    with st.container(key="lesson"):
        if slug == GLOSSARY:
            show_glossary(course)
        elif slug in course.entries:
            show_lesson(course, course.entries[slug])
        else:
            _contents(course)
    if is_returning:
        scroll_to_place()


def _contents(course: Course) -> None:
    st.title("Learn decision trees", anchor=False)
    st.markdown(
        "Short lessons that assume nothing. Each opens the app's own pages at the moment worth seeing, "
        "and ends with questions."
    )
    entries = course.entries.values()
    with st.container(key="lesson-neighbours", horizontal=True):
        if first := next((entry for entry in entries if not is_passed(entry)), None):
            verb = "Continue" if any(map(is_passed, entries)) else "Start"
            link_onward(place.lesson_address(first.slug), f"**{verb} with lesson {first.number}**")
        link_to(place.lesson_address(GLOSSARY), "Glossary", icon=":material/search:")
    with st.container(key="lesson-cards"):
        for entry in entries:
            with st.container(border=True, gap=None, height="stretch"):
                mark = {"icon": _PASSED, "icon_position": "right"} if is_passed(entry) else {}
                link_to(place.lesson_address(entry.slug), f"**{_short_title(entry)}**", **mark)
                st.markdown(entry.lesson.aim)


def _short_title(entry: SyllabusEntry) -> str:
    return f"{entry.number}\\. {entry.lesson.title}"


def _listed(slug: str, title: str, is_open: bool, is_done: bool = False) -> None:
    label = f":primary[**{title}**]" if is_open else title
    link_to(place.lesson_address(slug), label, icon=_PASSED if is_done else None, icon_position="right")


def _way_back(work: Address) -> None:
    entry = CATALOGUE.get(work.choices.get(sources.DATA.name, ""))
    link_to(work, f"Back to {PAGES[work.page]}", icon=":material/history:")
    show_text(entry.title if entry else work.choices.get(sources.FILE_NAME.name, ""), "aside")


def _for_lecturers(entry: SyllabusEntry) -> None:
    with st.expander("For lecturers"):
        st.markdown("Edit this lesson's file in a folder, and start with `treetutor --lessons FOLDER`.")
        st.download_button("This lesson's file", entry.path.read_bytes, entry.path.name, "application/toml")
