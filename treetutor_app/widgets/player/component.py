"""The player as a Streamlit component: it sends frames, and receives the browser's step."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from treetutor.player.browser_files import (
    PLAYER_SCRIPTS,
    PLAYER_STYLES,
    browser_html,
    browser_source,
    chunk_to_json,
)
from treetutor.player.story import LectureSpan, Position, Story
from treetutor.text.language import ENGLISH, current_language
from treetutor.text.markup import RichText
from treetutor.text.messages import tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import sources
from treetutor_app.widgets.player.lecture_button import add_to_lecture
from treetutor_app.widgets.player.saved_page import page_buttons
from treetutor_app.widgets.saving import work_file_button

_FILL_PANEL = 'export default (to) => void (to.parentElement.querySelector(".panel").innerHTML = to.data);'


class _GoToStep(NamedTuple):
    """A command to go to a step. The browser follows each one once, and steps by itself in between."""

    number: int
    story: str
    step: int


def mount_player(
    name: str,
    story: Story,
    step: int,
    span: LectureSpan,
    on_move: Callable[[int], None],
    on_command: Callable[[str], None],
    place: str,
    export: Callable[[], None] | None = None,
) -> Position:
    """Show the story at `step`, which the address calls `name`. `on_move` gets the step that it rests at.

    `export` draws the downloads of the model, which the Share menu then offers.
    """
    state, key = st.session_state, f"player-{place}"
    cue_key, reported_key = f"{key}.cue", f"{key}.heard"

    def on_report() -> None:
        report = state[key].get("report") or {}
        # A report made before the last cue arrived is about a step that has since been overruled.
        if report.get("cue") == state[cue_key].number and type(report.get("step")) is int:
            choice = report.get("choice")
            state[reported_key] = Position(report["step"], choice if type(choice) is int else None)
            on_move(report["step"])

    def forward_command() -> None:
        if type(command := state[key].get("command")) is str:
            on_command(command)

    cue: _GoToStep | None = state.get(cue_key)
    if cue is None or cue.story != story.key or key not in state or state[reported_key].step != step:
        cue = state[cue_key] = _GoToStep(cue.number + 1 if cue else 0, story.key, step)
        state[reported_key] = Position(step)
    position: Position = state[reported_key]
    wanted = position
    match state.get(key, {}).get("report"):
        case {"cue": cue.number, "passing": int(passing)} if 0 <= passing < len(story):
            wanted = Position(passing)
    # A story keeps the frames that it has made, so of visitors who ask together only the first makes them.
    with shared(digest("chunk", story.key), threading.Lock):
        chunk = story.chunk(wanted)
    data = {
        "name": name,
        "cue": cue._asdict(),
        "span": span._asdict(),
        "length": len(story),
        "exports": export is not None,
        **chunk_to_json(chunk),
    }
    player = st.components.v2.component(
        name_in_language("player"),
        html=browser_html("player.html"),
        css=browser_source(*PLAYER_STYLES),
        js=browser_source(*PLAYER_SCRIPTS, "hosts/streamlit.js"),
    )
    result = player(
        key=key,
        data=data,
        on_report_change=on_report,
        on_command_change=forward_command,
        on_lecture_change=lambda: None,
        on_offer_change=lambda: None,
    )
    if result.get("lecture"):
        add_to_lecture(position.step)
    if result.get("offer") == "work":
        st.dialog(tr("Save my work as a file"))(lambda: work_file_button(sources.current()))()
    if result.get("offer") == "page":
        st.dialog(tr("Save the player as a web page"))(lambda: page_buttons(story, position.step))()
    if result.get("offer") == "export" and export:
        st.dialog(tr("Export the finished model"), width="medium")(lambda: export())()
    return position


def name_in_language(name: str) -> str:
    """Name a component whose HTML holds words. Components are registered for all visitors at once."""
    return name if current_language() == ENGLISH else f"{name}-{current_language()}"


def show_working(
    working: RichText, key: str, name: str = "working", script: str = _FILL_PANEL, **callbacks: Any
) -> None:
    """Show formulas outside a player, in its style. `st.html` would strip their MathML."""
    html = '<div class="player alone"><div class="panel"></div></div>'
    panel = st.components.v2.component(
        name, html=html, css=browser_source("player.css", "panel.css", "tree.css"), js=script
    )
    panel(key=key, data=working.html, **callbacks)
