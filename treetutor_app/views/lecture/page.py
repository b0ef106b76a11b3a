"""The Lecture page: the list as it is typed, beside its links as they were read."""

import streamlit as st

from treetutor.text.markup import RichText, TableRow, heading, lines, table, tagged
from treetutor.text.numbers import counted
from treetutor_app.sitemap import LECTURE, PAGES
from treetutor_app.state.lecture import place
from treetutor_app.state.lecture.listing import LectureLink, read_lecture, write_lecture
from treetutor_app.widgets.controls import show_text, value_args
from treetutor_app.widgets.player.presenter import show_outline

_REFUSED = "lecture.refused"
_HOW = (
    "Set a page up, copy its address, and paste it on a line, after a title. End the line with +6 to move on "
    "after six steps, or the link with #tabs to open on its chart. This page's own address holds the whole "
    "lecture: bookmark it."
)


def lecture_view() -> None:
    stops = place.lecture_links()
    # What could not be read stays in its box, beside the reason.
    typed, problem = st.session_state.get(_REFUSED, (write_lecture(stops), "" if stops else place.DAMAGED))
    show_text("Run a list of links as one lecture. Stepping past the end of a link opens the next.", "lead")
    listing, outline = st.columns([3, 2], gap="medium")
    with listing:
        st.text_area("Your links, one a line", height=470, **value_args("lecture_list", typed, _take_up))
        show_text(_HOW, "aside")
    with outline:
        if problem:
            show_text(problem, "problem")
        else:
            show_outline(_outline(stops))


def _take_up(typed: str) -> None:
    try:
        place.keep(read_lecture(typed, (st.context.url or "").removesuffix(LECTURE)))
        place.leave()
        st.session_state.pop(_REFUSED, None)
    except ValueError as error:
        st.session_state[_REFUSED] = typed, str(error)


def _outline(stops: tuple[LectureLink, ...]) -> RichText:
    def length(stop: LectureLink) -> str:
        if stop.n_steps == 0:
            return "one screen"
        return "to the end" if stop.n_steps is None else counted(stop.n_steps, "step")

    rows = []
    for number, stop in enumerate(stops, 1):
        button = tagged("button", f"{number}. {stop.heading}", f'data-link="{number}"')
        rows.append(TableRow([button, str(PAGES[stop.page]) + ", chart" * stop.opens_on_chart, length(stop)]))
    start = tagged("button", "Start the lecture", 'class="primary" data-link="1"')
    return lines(
        tagged("div", lines(heading(counted(len(stops), "link")), start), 'class="spread"'),
        tagged("div", table(["Start from", "Page", "Plays"], rows), 'class="outline"'),
    )
