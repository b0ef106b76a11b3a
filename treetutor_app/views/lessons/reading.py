"""One lesson: its aim, picture, text, links and questions."""

from functools import partial

import streamlit as st

from treetutor_app.sitemap import PAGES
from treetutor_app.views.lessons.banner import BACK, link_onward, link_to
from treetutor_app.views.lessons.course import place
from treetutor_app.views.lessons.course.answers import answer_to, name_of, note_answer
from treetutor_app.views.lessons.course.files import CONTENTS
from treetutor_app.views.lessons.course.lesson import LessonQuestion
from treetutor_app.views.lessons.course.syllabus import Course, SyllabusEntry
from treetutor_app.views.lessons.pictures import room_for, show_picture
from treetutor_app.widgets.controls import show_text, value_args


def show_lesson(course: Course, entry: SyllabusEntry) -> None:
    lesson = entry.lesson
    show_text(f"Lesson {entry.number} of {len(course.entries)}", "aside")
    st.title(lesson.title, anchor=False)
    with st.container(key="lesson-aim"):
        st.markdown(f"**Aim.** {lesson.aim}")
    with st.container(key="lesson-body"):
        beside, text = st.columns(2, gap="large") if lesson.picture else (None, st.container())
    drawing = None
    if beside and lesson.picture:
        with beside, st.container(key="lesson-picture"):
            drawing = room_for(lesson.picture)
            show_text(lesson.picture.caption, "aside")
    with text:
        _parts(entry)
        if lesson.questions:
            st.subheader("Check yourself", anchor=False)
        for number, question in enumerate(lesson.questions):
            with st.container(border=True):
                _question(question, f"{entry.slug}.{number}")
        _neighbours(course, entry)
    # Last, so that the text can be read while an ensemble is fitted.
    if drawing and lesson.picture:
        with drawing:
            try:
                show_picture(lesson.picture)
            except ValueError as error:
                show_text(f"The picture in “{entry.path.name}” cannot be drawn. {error}", "problem")


def _parts(entry: SyllabusEntry) -> None:
    n_links = 0
    for part in entry.lesson.parts:
        if part.heading:
            st.subheader(part.heading, anchor=False)
        st.markdown(part.text)
        if part.link:
            n_links += 1
            with st.container(key=f"lesson-link-{n_links}", gap=None):
                label = f"**{PAGES[part.link.address.page]}: {part.link.label}**"
                link_onward(place.link_address(entry, n_links), label)
                st.markdown(part.link.look)


def _question(question: LessonQuestion, name: str) -> None:
    options, chosen = question.options, answer_to(question)
    tie = value_args(f"answer.{name}.{name_of(question)}", chosen, partial(note_answer, question))
    st.radio(question.ask, range(len(options)), None, lambda at: options[at].text, width="stretch", **tie)
    if chosen is None:
        return
    if not options[chosen].right:
        st.warning(f"**Not quite.** {options[chosen].why} Try another.")
        return
    st.success(f"**Right.** {options[chosen].why}")
    with st.expander("Why the others are wrong"):
        for option in options:
            if not option.right:
                st.markdown(f"**{option.text}**  \n{option.why}")


def _neighbours(course: Course, entry: SyllabusEntry) -> None:
    before, after = course.numbered(entry.number - 1), course.numbered(entry.number + 1)
    with st.container(key="lesson-neighbours", horizontal=True, horizontal_alignment="distribute"):
        if before:
            link_to(place.lesson_address(before.slug), f"Lesson {before.number}", icon=BACK)
        link_to(place.lesson_address(CONTENTS), "All lessons")
        if after:
            link_onward(place.lesson_address(after.slug), f"**Next: {after.lesson.title}**")
