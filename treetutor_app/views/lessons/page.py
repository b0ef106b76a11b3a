"""The Lessons page: the list of lessons, one lesson or the glossary."""

import base64
from contextlib import suppress

import streamlit as st

from treetutor.text.messages import quoted, tr, tr_data
from treetutor_app.server.caches import digest, shared
from treetutor_app.sitemap import PAGES
from treetutor_app.state import sources
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.views.lessons.banner import link_onward, link_to, scroll_to_place
from treetutor_app.views.lessons.course import place
from treetutor_app.views.lessons.course.answers import forget_answers_button, is_passed, keep_answers
from treetutor_app.views.lessons.course.files import CONTENTS, GLOSSARY
from treetutor_app.views.lessons.course.lesson import LessonPicture
from treetutor_app.views.lessons.course.syllabus import Course
from treetutor_app.views.lessons.glossary import show_glossary
from treetutor_app.views.lessons.reading import show_lesson
from treetutor_app.views.lessons.scenes.thumbnails import thumbnail
from treetutor_app.widgets.controls import escape_label, show_progress, show_text

_LONGEST_NAME_SHOWN = 80


def course_view(course: Course) -> None:
    slug = place.LESSON.get()
    keep_answers()
    with st.container(key="messages"):
        for problem in course.problems:
            show_text(problem, "problem")
        if slug not in ("", CONTENTS, GLOSSARY, *course.entries):
            name = quoted(slug[:_LONGEST_NAME_SHOWN])
            show_text(tr("There is no lesson {name}. These are the lessons.", name=name), "notice")
    with st.container(key="lesson"):
        _own_work()
        if slug in course.entries:
            show_lesson(course, course.entries[slug])
            return
        scroll_to_place()
        if slug == GLOSSARY:
            show_glossary(course)
        else:
            _contents(course)


def _own_work() -> None:
    """Offer the uploads and edits that a lesson's link has set aside."""
    with st.container(key="own-work", horizontal=True):
        for work in place.own_work():
            entry = CATALOGUE.get(work.choices.get(sources.DATA.name, ""))
            name = tr_data(entry.title) if entry else work.choices.get(sources.FILE_NAME.name, "")
            label = tr(
                "Back to your work on {page}: {table}", page=PAGES[work.page], table=escape_label(name)
            )
            link_to(work, label, icon=":material/history:")


def _contents(course: Course) -> None:
    st.title(tr("Learn decision trees"), anchor=False)
    st.markdown(
        tr("These short lessons need no earlier knowledge. The picture follows the text as you read.")
    )
    entries, frames = course.entries.values(), []
    with st.container(key="lesson-neighbours", horizontal=True, vertical_alignment="center"):
        if first := next((entry for entry in entries if not is_passed(entry)), None):
            label = tr("**Start with lesson {number}**", number=first.number)
            if any(map(is_passed, entries)):
                label = tr("**Continue with lesson {number}**", number=first.number)
            link_onward(place.lesson_address(first.slug), label)
        link_to(place.lesson_address(GLOSSARY), tr("Glossary"), icon=":material/search:")
        forget_answers_button()
    with st.container(key="lesson-cards"):
        for entry in entries:
            with st.container(key=f"lesson-card-{entry.number}", gap=None):
                frames.append((st.container(key=f"lesson-thumbnail-{entry.number}"), entry.lesson.picture))
                mark = {"icon": ":material/check:", "icon_position": "right"} if is_passed(entry) else {}
                link_to(
                    place.lesson_address(entry.slug),
                    f"**{entry.number}\\. {tr_data(entry.lesson.title)}**",
                    **mark,
                )
                st.markdown(tr_data(entry.lesson.aim))
    for frame, picture in frames:
        # The lesson itself says why a picture cannot be drawn.
        with frame, suppress(ValueError):
            if picture:
                _show_thumbnail(picture)


def _show_thumbnail(picture: LessonPicture) -> None:
    with show_progress(tr("Drawing the pictures")) as progress:
        svg = shared(digest("lesson card", picture), lambda: thumbnail(picture, progress))
    st.html(f'<img alt="" src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">')
