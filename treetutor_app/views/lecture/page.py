"""The Lecture page: the list as it is typed, beside its links as they were read."""

import streamlit as st

from treetutor.text.markup import RichText, TableRow, heading, lines, table, tagged
from treetutor.text.messages import Message, tr
from treetutor_app.sitemap import LECTURE, PAGES
from treetutor_app.state.lecture import place
from treetutor_app.state.lecture.listing import LectureLink, read_lecture, write_lecture
from treetutor_app.widgets.controls import show_text, value_args
from treetutor_app.widgets.player.presenter import show_outline

_REFUSED = "lecture.refused"
_HOW = Message(
    "Set up a page and copy its link. Paste the link on a line, after a title. Add +6 at the end of the "
    "line to move on after six steps. Add #tabs to the link to open on its chart. To keep the lecture, "
    "bookmark this page."
)


def lecture_view() -> None:
    stops = place.lecture_links()
    # What could not be read stays in its box, beside the reason.
    damage = "" if stops else tr("The lecture in this link is damaged, so it cannot be shown.")
    typed, problem = st.session_state.get(_REFUSED, (write_lecture(stops), damage))
    show_text(
        tr("Play a list of links as one lecture. After a link's last step, Next opens the next link."), "lead"
    )
    listing, outline = st.columns([3, 2], gap="medium")
    with listing:
        st.text_area(
            tr("Your links, one per line"), height=470, **value_args("lecture_list", typed, _take_up)
        )
        show_text(str(_HOW), "aside")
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
    rows = []
    for number, stop in enumerate(stops, 1):
        button = tagged("button", f"{number}. {stop.heading}", f'data-link="{number}"')
        page = tr("{page} (chart)", page=PAGES[stop.page]) if stop.opens_on_chart else str(PAGES[stop.page])
        rows.append(TableRow([button, page, _length(stop.n_steps)]))
    start = tagged("button", tr("Start the lecture"), 'class="primary" data-link="1"')
    return lines(
        tagged("div", lines(heading(tr("{n} link", "{n} links", n=len(stops))), start), 'class="spread"'),
        tagged("div", table([tr("Start from"), tr("Page"), tr("Length")], rows), 'class="outline"'),
    )


def _length(n_steps: int | None) -> str:
    if n_steps is None:
        return tr("to the last step")
    return tr("{n} step", "{n} steps", n=n_steps) if n_steps else tr("one screen")
