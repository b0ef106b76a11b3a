"""What the player plays. Growing, pruning and predicting are each a `Story`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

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


class RowSource(Protocol):
    def to_json(self, views: Iterable["DataView"]) -> dict[str, Any]:
        """Return the rows that these views draw, in the form that the browser reads."""


class DataView(NamedTuple):
    """What the data pane shows. Its HTML refers to the rows of a `source`, which a chunk carries only once.

    `partition` goes behind the points of a plot. `plotted` and `listed` are the columns of a plot and of a
    table, and `rows` the rows that it asks for by number.
    """

    html: str = ""
    source: RowSource | None = None
    partition: str = ""
    plotted: tuple[int, ...] = ()
    listed: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()


class Preview(NamedTuple):
    """A candidate split that is being looked at: what replaces the frame's own caption and panes.

    A split that can be moved has several positions. `<$k>` in any of its HTML then stands for that
    position's part of `slots[k]`, whose parts are joined by "|". It opens at `best`, and elsewhere it has the
    `moved_` caption and working.
    """

    caption: str
    data: DataView
    children: str
    working: str
    slots: Sequence[str] = ()
    best: int = 0
    moved_caption: str = ""
    moved_working: str = ""


@dataclass(frozen=True)
class Frame:
    """What one step shows. Only the parts of its panel that are marked with this `phase` are visible.

    `data` is left of the tree, `beneath` under it and `panel` right of it. The tree takes the room of any
    that is empty, and with nothing `in_view` it is shown whole. `status` is a row of figures beneath the
    tree. `actions` are buttons that replace those for stepping, and `keys` the commands that a clicker then
    sends.

    A click on a `data-choice` row shows its entry in `previews`; until then the `chosen` one is shown, under
    the frame's own caption. `travellers` move from the `focus` to its children when the step is reached.
    A `hint` is written in the empty part of the stage. A phone shows the `main_pane`, until the
    visitor chooses one.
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
    data: DataView = field(default_factory=DataView)
    beneath: str = ""
    previews: Mapping[int, Preview] = field(default_factory=dict)
    chosen: int | None = None
    travellers: str = ""
    hint: str = ""
    main_pane: Literal["tree", "data"] = "tree"


class Legend(NamedTuple):
    """The classes' markers: as HTML for the screen, and as SVG for a saved picture."""

    html: str
    svg: str
    width: float
    height: float


@dataclass(frozen=True)
class Chunk:
    """The part of a story that is sent to the browser at one time. `goal` says what is predicted."""

    frames: Mapping[int, Frame]
    pictures: Sequence[Picture]
    legend: Legend
    goal: str = ""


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
