"""What "Add this step to my lecture" does, in a player's Share menu or beneath a page that has no player."""

import streamlit as st

from treetutor.text.messages import tr
from treetutor_app.sitemap import PAGES
from treetutor_app.state import link
from treetutor_app.state.lecture import place
from treetutor_app.state.lecture.listing import LectureLink, outside_lecture

_NEWS = "lecture.news"


def lecture_button() -> None:
    if st.button(tr("Add this step to my lecture"), icon=":material/playlist_add:", key="add-to-lecture"):
        add_to_lecture(None)


def add_to_lecture(step: int | None) -> None:
    page = link.current_page()
    choices = {name: text for name, text in link.values().items() if not name.startswith("lesson")}
    title = "" if step is None else tr("{page}, step {number}", page=PAGES[page], number=step + 1)
    try:
        count = place.add(LectureLink(title, page, outside_lecture(choices), n_steps=0))
        st.session_state[_NEWS] = tr(
            "Your lecture now has {n} step. Find it under Learn, on the Lecture page.",
            "Your lecture now has {n} steps. Find it under Learn, on the Lecture page.",
            n=count,
        )
    except ValueError as error:
        st.session_state[_NEWS] = str(error)
    # Only a run of the whole page gives the browser what it needs to keep the lecture over a reload.
    st.rerun()


def report_addition() -> None:
    if news := st.session_state.pop(_NEWS, ""):
        st.toast(news)
