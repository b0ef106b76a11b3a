"""The slim strip that ties a page to the lesson that opened it, and Grow's invitation to the lessons."""

from typing import Any

import streamlit as st

from treetutor.text.messages import tr, tr_data
from treetutor_app.locations import page_script
from treetutor_app.sitemap import HOME, LESSONS
from treetutor_app.state import link
from treetutor_app.views.lessons.course import place
from treetutor_app.views.lessons.course.lesson import Address
from treetutor_app.views.lessons.course.syllabus import load_course

BACK, ONWARD = ":material/arrow_back:", ":material/arrow_forward:"
# With nothing in its query a link carries the visitor's latest choices along, as the menu does.
_THE_LESSONS = Address(LESSONS, {})
_SCROLL = """export default ({ data }) => {
  const followed = document.querySelector(`.st-key-lesson-link-${data.link}`);
  const part = followed?.closest('[class*="st-key-lesson-part-"]');
  const place = part ?? document.querySelector(".st-key-lesson-end");
  if (data.link && place) place.scrollIntoView();
  else document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
}"""


def link_to(address: Address, label: str, **options: Any) -> None:
    st.page_link(
        page_script(address.page),
        label=label,
        query_params=link.with_language(dict(address.choices)),
        **options,
    )


def link_onward(address: Address, label: str, **options: Any) -> None:
    link_to(address, label, icon=ONWARD, icon_position="right", **options)


def scroll_to_place() -> None:
    """Scroll to the link last followed, the questions or the top. Streamlit stays put on the same page."""
    scroll = st.components.v2.component("scroll", js=_SCROLL)
    scroll(key="scroll", data={"lesson": place.LESSON.get(), "link": place.last_followed()})


def lesson_banner(page: str) -> None:
    # Always one container, so that the strip's coming or going does not rebuild the page below it.
    with st.container(key="lesson-place"):
        if page != LESSONS and not _show_banner(page) and page == HOME:
            with st.container(key="invitation"):
                label = (
                    tr("**Back to the lessons**")
                    if place.LESSON.get()
                    else tr("New here? **Take the lessons**")
                )
                link_to(_THE_LESSONS, label, icon=":material/school:")


def _show_banner(page: str) -> bool:
    number = place.FOLLOWED.get()
    if number is None:
        return False
    entry = load_course().entries.get(place.LESSON.get())
    if entry is None or number > len(links := entry.lesson.links):
        return False
    followed = links[number - 1]
    with st.container(key="lesson-strip", horizontal=True, vertical_alignment="center", gap="xsmall"):
        link_to(_THE_LESSONS, entry.short_title, icon=BACK)
        with st.container(key="lesson-look"):
            st.markdown(tr_data(followed.look if followed.address.page == page else entry.lesson.title))
        if work := place.own_work():
            returning = tr("Return to the table and settings that you had before the lesson.")
            link_to(work[0], tr("Your work"), icon=":material/history:", help=returning)
        if number < len(links):
            label = tr("Next link ({number} of {total})", number=number + 1, total=len(links))
            link_onward(place.link_address(entry, number + 1), label)
        else:
            link_onward(
                place.end_address(entry),
                tr("Questions") if entry.lesson.questions else tr("End of the lesson"),
            )
        leaving = tr("Leave the lesson, and stay on this page.")
        st.button(tr("Close"), key="leave-lesson", type="tertiary", help=leaving, on_click=place.leave)
    scroll_to_place()
    return True
