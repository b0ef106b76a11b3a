"""A story whose chapters are each drawn in layers, on a canvas of fixed size."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple, Self

from treetutor.drawing.shapes import FONTS, INK
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.story import Frame, NodeStyle, Picture
from treetutor.properties import cached_property
from treetutor.text.markup import RichText, escape
from treetutor.text.messages import tr


class Canvas(NamedTuple):
    width: float
    height: float


# The wide one is the stage of a 1366×768 screen, so that a size in a drawing is about that many pixels.
# The narrow one shrinks by about a seventh on a 390-pixel phone, where the wide one would by nearly half.
WIDE, NARROW = Canvas(620, 450), Canvas(400, 410)


class RoundStep(NamedTuple):
    """One step. Phases in a row that share a `name` share its button."""

    name: str
    caption: RichText
    panel: RichText


class Layer(NamedTuple):
    """A part of a drawing, which shows from phase `first` to phase `last` of its chapter."""

    svg: str
    first: int = 0
    last: int | None = None


class Chapter(NamedTuple):
    """A round's steps and its drawing, whose layers are drawn in order within the story's canvas.

    Text takes the theme's ink. So do strokes of class "mark"; "faint" text and "card" boxes follow it too.
    """

    counter: str
    phases: Sequence[RoundStep]
    layers: Sequence[Layer]
    remark: str = ""


class CanvasStory(ChapterStory):
    """A story whose chapters can be drawn on either the wide or the narrow canvas."""

    canvas = WIDE

    @abstractmethod
    def chapter(self, number: int) -> Chapter: ...

    @cached_property
    def on_phone(self) -> Self:
        story = copy(self)
        story.key, story.canvas = f"{self.key}.narrow", NARROW
        story._forget_chapters()
        return story

    def _make(self, number: int) -> MadeChapter:
        chapter, steps, status = self.chapter(number), self.steps_of(number), ""
        if self.canvas == NARROW:
            # Beside the legend a remark would take several lines. A status also gets a taller stage.
            status, chapter = f"<small>{escape(chapter.remark)}</small>", chapter._replace(remark="")
        frames = [
            Frame(
                phase.caption.html,
                _buttons(chapter.phases, steps, step) + f"<section>{phase.panel.html}</section>",
                chapter.counter,
                status=status,
            )
            for step, phase in zip(steps, chapter.phases, strict=True)
        ]
        return frames, [canvas_picture(chapter.layers, steps, self.canvas, chapter.remark)]


def _buttons(phases: Sequence[RoundStep], steps: range, current: int) -> str:
    targets: dict[str, int] = {}
    for step, phase in zip(steps, phases, strict=True):
        if step == current or phase.name not in targets:
            targets[phase.name] = step
    buttons = "".join(f'<button data-step="{step}">{escape(name)}</button>' for name, step in targets.items())
    return f'<nav aria-label="{escape(tr("Steps"))}">{buttons}</nav>' if len(targets) > 1 else ""


def canvas_picture(layers: Sequence[Layer], steps: range, canvas: Canvas, remark: str = "") -> Picture:
    """Turn layers into a picture. To the browser, each is a node that is shown or hidden."""
    timelines: dict[int, list[tuple[int, NodeStyle]]] = {}
    for index, layer in enumerate(layers):
        timelines[index] = [(steps.start + layer.first, "test")]
        if layer.last is not None:
            timelines[index].append((steps.start + layer.last + 1, "hidden"))
    groups = "".join(
        f'<g data-node="{index}" style="cursor:inherit"><g>{layer.svg}</g></g>'
        for index, layer in enumerate(layers)
    )
    return Picture(
        svg=f'<g class="nodes" fill="{INK}" font-family="{FONTS}">{groups}</g>',
        boxes=dict.fromkeys(timelines, (0, 0, *canvas)),
        parents=dict.fromkeys(timelines, -1),
        timelines=timelines,
        links={},
        steps=steps,
        remark=remark,
    )
