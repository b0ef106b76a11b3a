"""A story of still pictures, for what a page shows without a player."""

from collections.abc import Sequence
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.player import pictures
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.story import Chunk, DataView, Frame, Legend, Position
from treetutor.text.markup import Part, RichText, as_rich_text
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

_NO_LEGEND = Legend("", "", 0, 0)


class Slide(NamedTuple):
    """A caption over a `tree`, and beside it its `rows` or other `content`."""

    caption: Part
    tree: Tree | None = None
    rows: EncodedTable | None = None
    content: Part = ""


class SlideStory:
    """One step for each slide."""

    def __init__(self, key: str, slides: Sequence[Slide]) -> None:
        self.key, trees = key, {step: slide.tree for step, slide in enumerate(slides) if slide.tree}
        self._chunk = Chunk(
            {step: _frame(slide, step, len(slides)) for step, slide in enumerate(slides)},
            [pictures.draw_finished(tree, range(at, at + 1), lambda _: None) for at, tree in trees.items()],
            next((pictures.legend(tree.schema) for tree in trees.values()), _NO_LEGEND),
        )

    def __len__(self) -> int:
        return len(self._chunk.frames)

    def chunk(self, position: Position) -> Chunk:
        return self._chunk


def _frame(slide: Slide, step: int, n_steps: int) -> Frame:
    data = DataView(as_rich_text(slide.content).html)
    if (tree := slide.tree) and slide.rows:
        pane = DataPane(slide.rows, tree, lambda node: [(0, "leaf" if tree.is_leaf(node) else "test")])
        data = pane.whole()
    return Frame(
        as_rich_text(slide.caption).html,
        "",
        tr("{n} of {total}", n=step + 1, total=n_steps),
        data=data,
        main_pane="data" if data.html else "tree",
    )


def bar(share: float) -> RichText:
    """Draw a bar that fills this share of its table cell."""
    return RichText("", f'<span class="bar share-bar" style="width:{max(share, 0):.1%}"></span>')
