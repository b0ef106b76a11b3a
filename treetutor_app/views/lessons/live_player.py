"""The player beside a lesson's text. It follows the reader in the browser, without asking the server."""

from collections.abc import Sequence

import streamlit as st

from treetutor.player.browser_files import (
    PLAYER_SCRIPTS,
    PLAYER_STYLES,
    browser_html,
    browser_source,
    chunk_to_json,
)
from treetutor.player.story import Position, Story
from treetutor.text.messages import quoted, sentences, tr
from treetutor_app.locations import STATIC
from treetutor_app.views.lessons.course.syllabus import SyllabusEntry
from treetutor_app.views.lessons.scenes.slides import Slide, SlideStory
from treetutor_app.views.lessons.scenes.stories import chunk_for, story_about
from treetutor_app.views.lessons.scenes.storyboard import Scene
from treetutor_app.widgets.controls import show_progress
from treetutor_app.widgets.player.component import name_in_language
from treetutor_app.widgets.player.playing import step_within

_STYLE, _SCRIPT, _FOLLOWER = (
    (STATIC / f"lesson_{name}").read_text("utf-8") for name in ("player.css", "player.js", "follower.js")
)
# Each story is a component of its own, so that the first is shown while the others are fitted.
_HAND_OVER = """export default ({ data, setStateValue }) => {
  const ask = (position) => setStateValue("position", position);
  (window.lessonStories ??= new Map()).set(data.story, { data, ask });
  dispatchEvent(new Event("lesson-story"));
  return () => window.lessonStories.delete(data.story);
}"""


def show_lesson_player(name: str, data: object, script: str, style: str = "") -> None:
    """Show a player that `script` moves in the browser, and to which `data` is given."""
    player = st.components.v2.component(
        name_in_language(name),
        html=browser_html("player.html"),
        css=browser_source(*PLAYER_STYLES) + _STYLE + style,
        js=browser_source(*PLAYER_SCRIPTS) + _SCRIPT + script,
    )
    player(key=name, data=data)


def mount_player(entry: SyllabusEntry) -> None:
    show_lesson_player("lesson-player", entry.slug, _FOLLOWER)


def send_stories(entry: SyllabusEntry, scenes: Sequence[Scene]) -> None:
    for number, subject in enumerate(dict.fromkeys(scene.subject for scene in scenes)):
        try:
            with show_progress(tr("Drawing the pictures")) as progress:
                story = story_about(subject, progress)
        except ValueError as error:
            problem = tr("This picture in {file} cannot be drawn.", file=quoted(entry.path.name))
            story = SlideStory("", [Slide(problem, content=sentences(str(error)))])
        own = {part: scene for part, scene in enumerate(scenes) if scene.subject == subject}
        _send(story, entry.slug, f"lesson-story-{entry.slug}-{number}", own)


@st.fragment
def _send(story: Story, lesson: str, key: str, scenes: dict[int, Scene]) -> None:
    """Send the steps around each scene, and around the position that the reader has stepped to by hand."""
    cues = {part: (step_within(story, scene.step), scene.pane) for part, scene in scenes.items()}
    positions = [Position(step) for step, _ in cues.values()]
    match st.session_state.get(key, {}).get("position"):
        case {"step": int(step), "choice": int() | None as choice}:
            positions.append(Position(step_within(story, max(step, 0)), choice))
    data = {"story": key, "lesson": lesson, "cues": cues, "length": len(story)}
    hand_over = st.components.v2.component("lesson-story", js=_HAND_OVER)
    hand_over(
        key=key, data=data | chunk_to_json(chunk_for(story, positions)), on_position_change=lambda: None
    )
