"""One lesson: its text and questions, beside the player."""

from functools import partial

import streamlit as st

from treetutor.text.messages import tr, tr_data
from treetutor_app.sitemap import PAGES
from treetutor_app.views.lessons.banner import BACK, link_onward, link_to, scroll_to_place
from treetutor_app.views.lessons.course import place
from treetutor_app.views.lessons.course.answers import answer_to, forget_answers_button, name_of, note_answer
from treetutor_app.views.lessons.course.files import CONTENTS
from treetutor_app.views.lessons.course.lesson import LessonCode, LessonQuestion
from treetutor_app.views.lessons.course.syllabus import Course, SyllabusEntry
from treetutor_app.views.lessons.live_player import mount_player, send_stories
from treetutor_app.views.lessons.scenes.storyboard import storyboard
from treetutor_app.widgets.controls import show_text, value_args


def show_lesson(course: Course, entry: SyllabusEntry) -> None:
    scenes = storyboard(entry.lesson)
    body = st.container(key="lesson-body")
    # Beneath the player, since a program needs a wider column than the text.
    with st.container(width=800):
        _code(entry.lesson.code)
        _neighbours(course, entry)
        _for_lecturers(entry)
    with body:
        with st.container(key="lesson-text", gap=None):
            with st.container(key="lesson-part-0"):
                _opening(course, entry, has_player=bool(scenes))
            _parts(entry)
            with st.container(key="lesson-end"):
                _questions(entry)
        scroll_to_place()
        if scenes:
            with st.container(key="lesson-stage"):
                mount_player(entry)
                # Last, so that the text can be read while an ensemble is fitted.
                with st.container(key="lesson-stories"):
                    send_stories(entry, scenes)


def _opening(course: Course, entry: SyllabusEntry, has_player: bool) -> None:
    lesson = entry.lesson
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        link_to(place.lesson_address(CONTENTS), tr("All lessons"), icon=BACK)
        show_text(tr("Lesson {number} of {total}", number=entry.number, total=len(course.entries)), "aside")
    st.title(tr_data(lesson.title), anchor=False)
    st.markdown(tr("**Aim.** {aim}", aim=tr_data(lesson.aim)))
    if lesson.picture:
        show_text(tr_data(lesson.picture.caption))
    if has_player and lesson.parts:
        show_text(tr("Scroll down, and the picture follows the text."), "aside")


def _parts(entry: SyllabusEntry) -> None:
    n_links = 0
    for number, part in enumerate(entry.lesson.parts, 1):
        with st.container(key=f"lesson-part-{number}"):
            if part.heading:
                st.subheader(tr_data(part.heading), anchor=False)
            st.markdown(tr_data(part.text))
            if part.link:
                n_links += 1
                with st.container(key=f"lesson-link-{n_links}", gap=None):
                    label = tr(
                        "{page}: {label}", page=PAGES[part.link.address.page], label=tr_data(part.link.label)
                    )
                    link_onward(place.link_address(entry, n_links), label)
                    st.markdown(tr_data(part.link.look))


def _questions(entry: SyllabusEntry) -> None:
    if entry.lesson.questions:
        st.subheader(tr("Questions"), anchor=False)
    for number, question in enumerate(entry.lesson.questions):
        with st.container(border=True):
            _question(question, f"{entry.slug}.{number}")


def _question(question: LessonQuestion, name: str) -> None:
    options, chosen = question.options, answer_to(question)
    texts = [tr_data(option.text) for option in options]
    tie = value_args(f"answer.{name}.{name_of(question)}", chosen, partial(note_answer, question))
    st.radio(tr_data(question.ask), range(len(options)), None, texts.__getitem__, width="stretch", **tie)
    if chosen is None:
        return
    why = tr_data(options[chosen].why)
    if not options[chosen].right:
        st.warning(tr("**Not correct.** {reason} Try another answer.", reason=why))
        return
    st.success(tr("**Correct.** {reason}", reason=why))
    with st.expander(tr("Why the other answers are wrong")):
        for text, option in zip(texts, options, strict=True):
            if not option.right:
                st.markdown(f"**{text}**  \n{tr_data(option.why)}")


def _code(code: LessonCode | None) -> None:
    if code is None:
        return
    st.subheader(tr("The same in Python"), anchor=False)
    st.markdown(tr_data(code.text))
    st.code(code.python.strip(), "python")
    if code.prints:
        show_text(tr("It prints:"), "aside")
        st.code(code.prints.strip(), None)


def _neighbours(course: Course, entry: SyllabusEntry) -> None:
    with st.container(key="lesson-neighbours", horizontal=True):
        if after := course.numbered(entry.number + 1):
            link_onward(
                place.lesson_address(after.slug), tr("**Next: {title}**", title=tr_data(after.lesson.title))
            )
        if before := course.numbered(entry.number - 1):
            link_to(place.lesson_address(before.slug), before.short_title, icon=BACK)
        link_to(place.lesson_address(CONTENTS), tr("All lessons"))
        forget_answers_button()


def _for_lecturers(entry: SyllabusEntry) -> None:
    st.download_button(
        tr("For lecturers: download this lesson's file"),
        entry.path.read_bytes,
        entry.path.name,
        "application/toml",
        help=tr("Edit the file, put it in a folder, and start the app with `treetutor --lessons FOLDER`."),
        type="tertiary",
    )
