"""What the stage shows at a step that has no tree."""

from treetutor.drawing.shapes import FONTS, INK
from treetutor.player.story import Picture


def canvas_picture(svg: str, steps: range, width: float, height: float) -> Picture:
    """Make a picture of a drawing, which is scaled to fit the stage and so should be small.

    Text takes the theme's ink. So do strokes of class "mark"; "faint" text and "card" boxes follow it too.
    """
    drawing = f'<g data-node="0" style="cursor:inherit"><g>{svg}</g></g>'
    return Picture(
        svg=f'<g class="nodes" fill="{INK}" font-family="{FONTS}">{drawing}</g>',
        boxes={0: (0, 0, width, height)},
        parents={0: -1},
        timelines={0: [(0, "test")]},
        links={},
        steps=steps,
    )


def empty_picture(steps: range) -> Picture:
    return canvas_picture("", steps, 1, 1)


def whole_stage(html: str, kind: str = "") -> str:
    """Make a frame's `beneath` take the room of an empty picture."""
    return f'<div class="whole-stage {kind}">{html}</div>'
