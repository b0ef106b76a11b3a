"""The files of a saved course or lecture: its pages, and a saved player for each story that they show."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from treetutor.player.standalone.page import player_page
from treetutor.teaching.worksheets.files import Files
from treetutor.text.language import current_language
from treetutor.text.messages import quoted, sentences, tr, tr_data
from treetutor_app.locations import STATIC
from treetutor_app.state.lecture.listing import LectureLink
from treetutor_app.state.sources import FileNeededError
from treetutor_app.views.lessons.course.lesson import Address
from treetutor_app.views.lessons.course.syllabus import Course
from treetutor_app.views.lessons.scenes.stories import story_about
from treetutor_app.views.lessons.scenes.storyboard import Scene, scene_at, storyboard
from treetutor_app.views.lessons.scenes.thumbnails import thumbnail
from treetutor_app.views.lessons.website import markdown
from treetutor_app.widgets.player.playing import step_within

Report = Callable[[str], None]
_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), autoescape=True, trim_blocks=True)


def course_files(course: Course, report: Report) -> Files:
    """Make the contents, the glossary and each lesson. `report` is told of what is left out."""
    entries, pictures = list(course.entries.values()), {}
    boards = [storyboard(entry.lesson) for entry in entries]
    files, addresses = _players([scene for board in boards for scene in board], report)
    for entry, board in zip(entries, boards, strict=True):
        after, scenes = course.numbered(entry.number + 1), [addresses.get(scene) for scene in board]
        files[f"lesson-{entry.slug}.html"] = _page("lesson", entry=entry, after=after, scenes=scenes)
        with suppress(ValueError):  # its player has been reported
            if entry.lesson.picture:
                name = f"pictures/{entry.number}.svg"
                files[name], pictures[entry.slug] = thumbnail(entry.lesson.picture, None).encode(), name
    return files | {
        "index.html": _page("contents", entries=entries, pictures=pictures),
        "glossary.html": _page("glossary", terms=course.terms),
    }


def lecture_files(links: Sequence[LectureLink], report: Report) -> Files:
    """Make one page, whose list opens each link in the player beside it."""
    scenes = [scene_at(Address(one.page, one.choices)) for one in links]
    files, addresses = _players([scene for scene in scenes if scene], report)
    shown = []
    for one, scene in zip(links, scenes, strict=True):
        if scene in addresses:
            shown.append((one.heading, addresses[scene]))
        else:
            report(tr("{title} is left out, because it needs the app.", title=quoted(one.heading)))
    if not shown:
        raise ValueError(tr("Nothing was written, because every link of this lecture needs the app."))
    return files | {"index.html": _page("lecture", links=shown)}


def _players(scenes: Sequence[Scene], report: Report) -> tuple[Files, dict[Scene | None, str]]:
    """Save each story once, and give the address of each scene in it."""
    files, addresses = Files(), dict[Scene | None, str]()
    styles = "".join(path.read_text("utf-8") for path in (STATIC / "lesson_player.css", _HERE / "player.css"))
    script = (STATIC / "lesson_player.js").read_text("utf-8") + "Player = LessonPlayer;\n"
    for number, subject in enumerate(dict.fromkeys(scene.subject for scene in scenes), 1):
        try:
            story = story_about(subject)
        except FileNeededError:
            report(tr("A player is left out, because its table was uploaded. Save it from the Share menu."))
            continue
        except ValueError as error:
            report(sentences(tr("A player is left out."), str(error)).text)
            continue
        steps = {scene: step_within(story, scene.step) for scene in scenes if scene.subject == subject}
        name = f"players/{number}.html"
        files[name] = player_page(story, [*steps.values()], styles=styles, script=script).encode()
        addresses |= {one: f"{name}#step={step + 1}&pane={one.pane or ''}" for one, step in steps.items()}
    return files, addresses


def _page(name: str, **values: Any) -> bytes:
    page = _TEMPLATES.get_template(f"{name}.html").render(
        values,
        tr=tr,
        tr_data=tr_data,
        language=current_language(),
        markdown=markdown,
        address_of=lambda entry: f"lesson-{quote(entry.slug)}.html",
    )
    return page.encode()
