"""The player's HTML, CSS and JavaScript, and a chunk of a story in the form that they read."""

from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import jinja2

from treetutor.player.story import Chunk, DataView, Frame, RowSource
from treetutor.text.language import cache_by_language
from treetutor.text.messages import tr

Key = TypeVar("Key")

TREE_SCRIPTS = ("camera.js", "tree_layout.js", "tree_cards.js", "tree_overview.js", "tree_view.js")
# These need no server. A host, such as hosts/streamlit.js, makes a Player and loads chunks into it.
PLAYER_SCRIPTS = (
    *TREE_SCRIPTS,
    "stage.js",
    "travel.js",
    "points.js",
    "data_pane.js",
    "panel.js",
    "saving.js",
    "player.js",
)
PLAYER_STYLES = ("player.css", "panel.css", "panes.css", "ensembles.css", "tree.css")


@cache
def browser_source(*names: str) -> str:
    """Concatenate these files of the `browser` folder."""
    return "\n".join(files(__package__).joinpath("browser", name).read_text("utf-8") for name in names)


@cache_by_language()
def browser_html(name: str) -> str:
    """Fill a template of the `browser` folder with the current language's words."""
    template: jinja2.Template = jinja2.Template(browser_source(name), autoescape=True)
    return template.render(tr=tr)


def chunk_to_json(chunk: Chunk) -> dict[str, Any]:
    """Convert a chunk to plain values for JSON. What several frames share is sent once, and numbered."""
    panels: dict[str, int] = {}
    views: dict[DataView, int] = {}
    previews: dict[int, int] = {}
    preview_sets: list[dict[int, Any]] = []

    def frame_to_json(frame: Frame) -> dict[str, Any]:
        if _number(previews, id(frame.previews) if frame.previews else 0) == len(preview_sets):
            shown = frame.previews.items()
            preview_sets.append({i: one._asdict() | {"data": _number(views, one.data)} for i, one in shown})
        return vars(frame) | {
            "panel": _number(panels, frame.panel),
            "beneath": _number(panels, frame.beneath),
            "data": _number(views, frame.data),
            "previews": previews[id(frame.previews) if frame.previews else 0],
        }

    frames = {step: frame_to_json(frame) for step, frame in chunk.frames.items()}
    sources: dict[RowSource | None, int] = {}
    views_json = [
        {"html": one.html, "partition": _number(panels, one.partition), "rows": _number(sources, one.source)}
        for one in views
    ]
    return {
        "goal": chunk.goal,
        "legend": chunk.legend._asdict(),
        "frames": frames,
        "panels": list(panels),
        "previews": preview_sets,
        "views": views_json,
        "rows": [
            source and source.to_json(one for one in views if one.source is source) for source in sources
        ],
        "pictures": [vars(one) | {"steps": [one.steps.start, one.steps.stop]} for one in chunk.pictures],
    }


def _number(numbers: dict[Key, int], key: Key) -> int:
    return numbers.setdefault(key, len(numbers))
