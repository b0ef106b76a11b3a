"""An ensemble's rounds as a story for the player. A page supplies each chapter's words and drawing."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

from treetutor.data.schema import Schema
from treetutor.drawing.shapes import FONTS, INK
from treetutor.player import pictures
from treetutor.player.story import Chunk, Frame, NodeStyle, Picture, Position
from treetutor.properties import cached_property
from treetutor.text.markup import RichText, escape

# The stage of a 1366×768 screen, so that a size in a drawing is about that many pixels.
WIDTH, HEIGHT = 620, 450
_STEPS_IN_A_BLOCK = 12


class Canvas(NamedTuple):
    width: float
    height: float


# The narrow one shrinks by about a seventh on a 390-pixel phone, where the wide one would by nearly half.
WIDE, NARROW = Canvas(WIDTH, HEIGHT), Canvas(400, 410)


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


class RoundsStory(ABC):
    """A story in chapters, which are made when the player comes near them and sent a few at a time.

    `lengths` gives each chapter's number of phases. Usually a chapter is a round; a story that has others,
    such as an opening, overrides `rounds_at`.
    """

    canvas = WIDE

    def __init__(self, key: str, schema: Schema, lengths: Sequence[int]) -> None:
        self.key, self._legend = key, pictures.legend(schema)
        self._starts = list(accumulate(lengths, initial=0))
        self._made = lru_cache(4 * _STEPS_IN_A_BLOCK)(self._make)

    @abstractmethod
    def chapter(self, number: int) -> Chapter: ...

    def __len__(self) -> int:
        return self._starts[-1]

    def at(self, step: int) -> tuple[int, int]:
        """The chapter, and the phase within it."""
        number = bisect_right(self._starts, step) - 1
        return number, step - self._starts[number]

    def step_of(self, chapter: int) -> int:
        return self._starts[chapter]

    def rounds_at(self, step: int) -> int:
        """How many rounds the views beneath the player should show."""
        return self.at(step)[0] + 1

    def round_to_open(self, step: int) -> int:
        return max(self.rounds_at(step), 1) - 1

    def chunk(self, position: Position) -> Chunk:
        start = position.step - position.step % _STEPS_IN_A_BLOCK
        first, last = (
            max(start - _STEPS_IN_A_BLOCK // 2, 0),
            min(start + 2 * _STEPS_IN_A_BLOCK, len(self) - 1),
        )
        made = [self._made(number) for number in range(self.at(first)[0], self.at(last)[0] + 1)]
        frames = {step: frame for of_chapter, _ in made for step, frame in of_chapter.items()}
        return Chunk(frames, [picture for _, picture in made], self._legend)

    def _make(self, number: int) -> tuple[dict[int, Frame], Picture]:
        chapter, steps = self.chapter(number), range(*self._starts[number : number + 2])
        status = ""
        if self.canvas == NARROW:
            # Beside the legend a remark would take several lines. A status also gets a taller stage.
            status, chapter = f"<small>{escape(chapter.remark)}</small>", chapter._replace(remark="")
        frames = {
            step: Frame(
                phase.caption.html,
                _buttons(chapter.phases, steps, step) + f"<section>{phase.panel.html}</section>",
                chapter.counter,
                status=status,
            )
            for step, phase in zip(steps, chapter.phases, strict=True)
        }
        return frames, _picture(chapter, steps, self.canvas)


class CanvasStory(RoundsStory):
    """A story whose chapters can be drawn on either the wide or the narrow canvas."""

    @cached_property
    def on_phone(self) -> Self:
        story = copy(self)
        story.key, story.canvas = f"{self.key}.narrow", NARROW
        story._made = lru_cache(4 * _STEPS_IN_A_BLOCK)(story._make)
        return story


def _buttons(phases: Sequence[RoundStep], steps: range, current: int) -> str:
    targets: dict[str, int] = {}
    for step, phase in zip(steps, phases, strict=True):
        if step == current or phase.name not in targets:
            targets[phase.name] = step
    buttons = "".join(f'<button data-step="{step}">{name}</button>' for name, step in targets.items())
    return f'<nav aria-label="Beats of this round">{buttons}</nav>' if len(targets) > 1 else ""


def _picture(chapter: Chapter, steps: range, canvas: Canvas) -> Picture:
    """Turn a chapter's layers into a picture. To the browser, each is a node that is shown or hidden."""
    timelines: dict[int, list[tuple[int, NodeStyle]]] = {}
    for index, layer in enumerate(chapter.layers):
        timelines[index] = [(steps.start + layer.first, "test")]
        if layer.last is not None:
            timelines[index].append((steps.start + layer.last + 1, "hidden"))
    groups = "".join(
        f'<g data-node="{index}" style="cursor:inherit"><g>{layer.svg}</g></g>'
        for index, layer in enumerate(chapter.layers)
    )
    return Picture(
        svg=f'<g class="nodes" fill="{INK}" font-family="{FONTS}">{groups}</g>',
        boxes=dict.fromkeys(timelines, (0, 0, *canvas)),
        parents=dict.fromkeys(timelines, -1),
        timelines=timelines,
        links={},
        steps=steps,
        remark=chapter.remark,
    )
