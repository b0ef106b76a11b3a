"""The Lecture page: the list of steps, beside the chosen step's settings and its preview."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from treetutor.text.markup import RichText, TableRow, escape, heading, joined, lines, table, tagged
from treetutor.text.messages import Message, tr, tr_data
from treetutor_app.sitemap import LECTURE, PAGES
from treetutor_app.state.lecture import place
from treetutor_app.state.lecture.listing import LONGEST_TITLE, LectureLink, read_lecture, write_lecture
from treetutor_app.views.lecture.preview import show_preview
from treetutor_app.views.lecture.uploads import ask_for_uploads
from treetutor_app.widgets.controls import show_text, value_args
from treetutor_app.widgets.player.presenter import show_outline

_CHOSEN, _PROBLEM, _REFUSED = "lecture.chosen", "lecture.problem", "lecture.refused"
_MOST_MORE_STEPS = 999_999
_HOW = Message(
    "Each line has a title and a link. Add +6 at the end of the line to move on after six steps. "
    "Add #tabs to the link to open on its chart."
)


def lecture_view() -> None:
    entries = place.lecture_links()
    show_text(
        tr("To build a lecture, open Share under any player and choose “Add this step to my lecture”."),
        "lead",
    )
    if not entries:
        show_text(tr("The lecture in this link is damaged, so it cannot be shown."), "problem")
    elif entries == place.EXAMPLE:
        show_text(tr("This is an example. Change it, or add a step to start your own lecture."), "aside")
    else:
        show_text(tr("To keep this lecture, bookmark this page after your last change."), "aside")
    if problem := st.session_state.pop(_PROBLEM, ""):
        show_text(problem, "problem")
    ask_for_uploads(entries)
    outline, details = st.columns([2, 3], gap="medium")
    with outline:
        if entries:
            show_outline(_outline(entries), _obey)
        _as_text(entries)
    if entries:
        with details:
            _settings(entries)
            show_preview(entries[_chosen(entries)])


def _chosen(entries: Sequence[LectureLink]) -> int:
    return int(min(st.session_state.get(_CHOSEN, 0), len(entries) - 1))


def _keep(entries: Sequence[LectureLink]) -> None:
    try:
        place.keep(tuple(entries) or place.EXAMPLE)
        place.leave()
        st.session_state.pop(_REFUSED, None)
    except ValueError as error:
        st.session_state[_PROBLEM] = str(error)


def _obey(command: str) -> None:
    """Carry out a click in the list, such as "up 3". Steps are counted from 0."""
    entries, (verb, _, number) = list(place.lecture_links()), command.partition(" ")
    if not (number.isdecimal() and (at := int(number[:9])) < len(entries)):
        return
    if verb == "remove":
        del entries[at]
    elif verb in ("up", "down"):
        moved = entries.pop(at)
        at = max(at - 1, 0) if verb == "up" else at + 1
        entries.insert(at, moved)
    st.session_state[_CHOSEN] = at
    if verb != "choose":
        _keep(entries)


def _outline(entries: Sequence[LectureLink]) -> RichText:
    rows, chosen = [], _chosen(entries)
    for at, entry in enumerate(entries):
        changes = [
            tagged(
                "button",
                sign,
                f'data-order="{verb} {at}" title="{escape(name)}" aria-label="{escape(name)}"'
                + " disabled" * is_off,
            )
            for verb, sign, name, is_off in (
                ("up", "↑", tr("Move up"), at == 0),
                ("down", "↓", tr("Move down"), at == len(entries) - 1),
                ("remove", "✕", tr("Remove"), False),
            )
        ]
        title = tagged("button", f"{at + 1}. {entry.heading}", f'data-order="choose {at}"')
        rows.append(
            TableRow([title, str(PAGES[entry.page]), joined(changes)], 'class="winner"' * (at == chosen))
        )
    starts = [tagged("button", tr("Start the lecture"), 'class="primary" data-link="1"')]
    if chosen:
        starts.append(
            tagged("button", tr("Start at {number}", number=chosen + 1), f'data-link="{chosen + 1}"')
        )
    count = heading(tr("{n} step", "{n} steps", n=len(entries)))
    return lines(
        tagged("div", lines(count, *reversed(starts)), 'class="spread"'),
        tagged("div", table([tr("Title"), tr("Page"), ""], rows), 'class="outline"'),
    )


def _settings(entries: Sequence[LectureLink]) -> None:
    at = _chosen(entries)
    shown = entries[at]._replace(title=tr_data(entries[at].title))

    def bound(field: str) -> dict[str, Any]:
        def change(value: Any) -> None:
            _keep([*entries[:at], entries[at]._replace(**{field: value}), *entries[at + 1 :]])

        return value_args(f"lecture.{field}.{at}", getattr(shown, field), change)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(tr("Title of step {number}", number=at + 1), max_chars=LONGEST_TITLE, **bound("title"))
        st.number_input(
            tr("More steps to play"),
            0,
            _MOST_MORE_STEPS,
            None,
            placeholder=tr("To the end"),
            help=tr(
                "The lecture moves on after this many more steps. Clear the box to play to the last step."
            ),
            width=190,
            **bound("n_steps"),
        )
        st.checkbox(tr("Open on the chart"), **bound("opens_on_chart"))
        st.button(tr("Open"), help=tr("Open this step on its page."), on_click=place.go_to, args=(at + 1,))


def _as_text(entries: Sequence[LectureLink]) -> None:
    # What could not be read stays in its box, beside the reason.
    typed, problem = st.session_state.get(_REFUSED, (write_lecture(entries), ""))
    with st.expander(tr("Copy or paste the lecture as text")):
        st.text_area(
            tr("Your links, one per line"), height=300, **value_args("lecture_list", typed, _take_up)
        )
        if problem:
            show_text(problem, "problem")
        show_text(str(_HOW), "aside")


def _take_up(typed: str) -> None:
    try:
        place.keep(read_lecture(typed, (st.context.url or "").removesuffix(LECTURE)))
        place.leave()
        st.session_state.pop(_REFUSED, None)
    except ValueError as error:
        st.session_state[_REFUSED] = typed, str(error)
