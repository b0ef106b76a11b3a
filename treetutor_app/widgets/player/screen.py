"""Giving a screen as narrow as a phone's the drawings that are made for it."""

import streamlit as st

from treetutor.player.ensembles.rounds import CanvasStory
from treetutor.player.story import Story

# The width at which the player puts its working beneath the picture.
_SCRIPT = """export default ({ data, setStateValue }) => {
  const narrow = (window.treetutorNarrow ??= matchMedia("(max-width: 760px)"));
  narrow.onchange = () => narrow.matches !== data.is_narrow && setStateValue("is_narrow", narrow.matches);
  narrow.onchange();
  return () => (narrow.onchange = null);
}"""
_KEY, _LAST_KNOWN = "screen-width", "screen.is_narrow"


def fitted_to_screen(story: Story) -> Story:
    """Return the story's phone version on a narrow screen. The browser reports only a wrong guess."""
    if not (isinstance(story, CanvasStory) and st.context.url):
        return story
    state = st.session_state
    state.setdefault(_LAST_KNOWN, "Mobi" in st.context.headers.get("User-Agent", ""))

    def on_report() -> None:
        state[_LAST_KNOWN] = state[_KEY].get("is_narrow") is True

    screen = st.components.v2.component("screen", js=_SCRIPT)
    screen(key=_KEY, data={"is_narrow": state[_LAST_KNOWN]}, on_is_narrow_change=on_report)
    return story.on_phone if state[_LAST_KNOWN] else story
