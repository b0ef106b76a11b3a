"""A still picture of the step that a lecture's link opens on."""

from dataclasses import replace

from treetutor.player.browser_files import chunk_to_json
from treetutor.player.story import Position
from treetutor.text.messages import tr
from treetutor_app.state.lecture.listing import LectureLink
from treetutor_app.state.sources import FileNeededError
from treetutor_app.views.lessons.course.lesson import Address
from treetutor_app.views.lessons.live_player import show_lesson_player
from treetutor_app.views.lessons.scenes.stories import chunk_for, story_about
from treetutor_app.views.lessons.scenes.storyboard import scene_at
from treetutor_app.widgets.controls import show_progress, show_text
from treetutor_app.widgets.player.playing import step_within

_STYLE = ".player { --player-height: max(26rem, 100vh - 17rem); } .controls { display: none !important; }"
_SCRIPT = """export default ({ parentElement, data }) => {
  const root = parentElement.querySelector(".player");
  root.preview ??= Object.assign(new LessonPlayer(root), { goTo() {} });
  root.preview.load(data, data.step);
}"""


def show_preview(entry: LectureLink) -> None:
    scene = scene_at(Address(entry.page, entry.choices))
    # A scene knows nothing of a tree that was built by hand or opened from an ensemble.
    if scene is None or any(name.endswith("_tree") for name in entry.choices):
        show_text(tr("This step has no preview. Press Open to see it on its page."), "notice")
        return
    try:
        with show_progress(tr("Drawing the pictures")) as progress:
            story = story_about(scene.subject, progress)
    except FileNeededError:
        show_text(tr("This step uses an uploaded table. Press Open, and upload it again."), "notice")
        return
    except ValueError as error:
        show_text(str(error), "problem")
        return
    step = step_within(story, scene.step)
    chunk = chunk_for(story, [Position(step)])
    chunk = replace(chunk, frames={step: chunk.frames[step]})
    data = {"story": story.key, "step": step, "length": len(story), **chunk_to_json(chunk)}
    show_lesson_player("preview", data, _SCRIPT, _STYLE)
    if entry.opens_on_chart:
        show_text(tr("In the lecture, this step opens on the chart beneath this player."), "aside")
