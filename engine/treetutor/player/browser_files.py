"""The player's HTML, CSS and JavaScript, and a chunk of a story in the form that they read."""

from functools import cache
from importlib.resources import files
from typing import Any

from treetutor.player.story import Chunk

TREE_SCRIPTS = ("camera.js", "tree_layout.js", "tree_cards.js", "tree_overview.js", "tree_view.js")
PLAYER_SCRIPTS = (*TREE_SCRIPTS, "stage.js", "panel.js", "saving.js", "player.js")


@cache
def browser_source(*names: str) -> str:
    """Concatenate these files of the `browser` folder."""
    return "\n".join(files(__package__).joinpath("browser", name).read_text("utf-8") for name in names)


def chunk_to_json(chunk: Chunk) -> dict[str, Any]:
    """Convert a chunk to plain values for JSON. The phases of a node share one panel, sent once."""
    panels = {
        panel: index for index, panel in enumerate(dict.fromkeys(f.panel for f in chunk.frames.values()))
    }
    return {
        "legend": chunk.legend._asdict(),
        "panels": list(panels),
        "frames": {
            step: vars(frame) | {"panel": panels[frame.panel]} for step, frame in chunk.frames.items()
        },
        "pictures": [vars(one) | {"steps": [one.steps.start, one.steps.stop]} for one in chunk.pictures],
    }
