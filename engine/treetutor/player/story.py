"""What the player plays. Growing, pruning and predicting are each a `Story`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from treetutor.text.markup import RichText

# How a node looks. "lit" is a test on a highlighted path or subtree; "ghost" has been cut away.
NodeStyle = Literal[
    "hidden", "preview", "open", "test", "leaf", "lit", "lit-leaf", "dim", "dim-leaf", "ghost"
]
Timeline = Sequence[tuple[int, NodeStyle]]


class NodeCommand(NamedTuple):
    """What a click on a node tells Python, and how that is described to the visitor."""

    text: str
    label: str


@dataclass(frozen=True, eq=False)
class Picture:
    """A drawing that serves a run of steps.

    A node has the last look whose step has come, and is hidden before its first. A click on a node
    goes to its step in `links`, or sends its entry in `commands`, as a panel's `data-command` does.
    """

    svg: str
    boxes: Mapping[int, tuple[float, float, float, float]]  # empty for a tree, which the browser arranges
    parents: Mapping[int, int]
    timelines: Mapping[int, Timeline]
    links: Mapping[int, int]
    steps: range
    remark: str = ""
    commands: Mapping[int, NodeCommand] = field(default_factory=dict)


@dataclass(frozen=True)
class Frame:
    """What one step shows. Only the parts of its panel that are marked with this `phase` are visible.

    With no panel the tree takes the whole width, and with nothing `in_view` it is shown whole.
    `status` is a row of figures beneath the tree. `actions` are buttons that replace those for stepping,
    and `keys` the commands that a clicker then sends. `rows` is a table to show beside the tree.
    """

    caption: str
    panel: str
    counter: str
    focus: int | None = None
    in_view: Sequence[int] = ()
    phase: str = ""
    status: str = ""
    actions: str = ""
    keys: Mapping[str, str] = field(default_factory=dict)
    rows: str = ""


class Legend(NamedTuple):
    """The classes' markers: as HTML for the screen, and as SVG for a saved picture."""

    html: str
    svg: str
    width: float
    height: float


@dataclass(frozen=True)
class Chunk:
    """The part of a story that is sent to the browser at one time."""

    frames: Mapping[int, Frame]
    pictures: Sequence[Picture]
    legend: Legend


class Position(NamedTuple):
    """Where the player is: its step, and as `choice` the row of the panel that was clicked."""

    step: int
    choice: int | None = None


class LectureSpan(NamedTuple):
    """The steps that a lecture's `link` covers; a press past them leaves it. Outside a lecture it is 0."""

    link: int
    first: int
    last: int


class Story(Protocol):
    """A sequence of steps for the player, made on request."""

    @property
    def key(self) -> str:
        """An identifier that changes whenever the steps do."""

    def __len__(self) -> int: ...

    def chunk(self, position: Position) -> Chunk:
        """Return the steps around this one. Nearby steps should get an equal chunk, which is not resent."""


def at_phases(phases: Iterable[str], content: RichText, kind: str = "") -> str:
    """Wrap part of a panel so that it shows only at these phases."""
    if not content.html:
        return ""
    return f'<section class="{kind}" data-phases="{" ".join(phases)}">{content.html}</section>'
