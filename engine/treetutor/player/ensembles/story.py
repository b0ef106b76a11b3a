"""What the stories of forests and boosting share: plots, a tree above the error by round, and pseudocode."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from treetutor.drawing.plane import centred_text, rows_to_draw
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.player.ensembles.canvas import canvas_picture
from treetutor.player.ensembles.chapters import ChapterStory
from treetutor.player.ensembles.curves import RoundsChart
from treetutor.player.ensembles.members import labelled, without_rounding_error
from treetutor.player.ensembles.paths import RowPaths
from treetutor.player.ensembles.plots import RowPlot
from treetutor.player.panes.goal import ENSEMBLE_LEARNS, goal
from treetutor.player.panes.pseudocode import pseudocode
from treetutor.player.pictures import draw_picture
from treetutor.player.story import Frame, Picture, Timeline
from treetutor.text.markup import RichText, escape
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

OPEN_COMMAND = "open"
_MAX_NODES_DRAWN, _MAX_ROWS_DRAWN = 31, 200
# Such a tree is sent once for each set of labels.
_MAX_LABELLED_NODES = 15
_WORDS_WIDTH, _WORDS_HEIGHT = 260, 70


class EnsembleStep(NamedTuple):
    """One step: the `line` of pseudocode that it carries out, and how many rounds are finished by then.

    `tree` is the tree on the stage, if that is not the chapter's member of the ensemble.
    """

    line: int | None
    n_done: int
    caption: RichText
    working: RichText
    data: str
    is_about_tree: bool = False
    tree: Tree | None = None


class EnsembleStory(ChapterStory):
    """A chapter for each tree, and any that open or close the story."""

    n_opening: ClassVar[int]  # chapters before the first tree's

    def __init__(
        self, key: str, regions: EnsembleRegions, lengths: Sequence[int], chart: RoundsChart, title: str
    ) -> None:
        super().__init__(key, regions.ensemble.schema, lengths)
        self.chart, self._regions, self._title = chart, regions, title
        self.model = regions.ensemble
        self._rows = rows_to_draw(regions.ensemble.training, _MAX_ROWS_DRAWN)
        self.goal = goal(regions.ensemble.training, ENSEMBLE_LEARNS).html

    @abstractmethod
    def _lines(self) -> Sequence[str]:
        """The pseudocode."""

    def tree_at(self, step: int) -> int:
        """The number of the tree that a step is about, or is nearest to."""
        return min(max(self.chapter_at(step) - self.n_opening, 0), len(self._regions.ensemble.trees) - 1)

    def rounds_at(self, step: int) -> int:
        """How many rounds the views beneath the player should show."""
        return self.tree_at(step) // self._regions.ensemble.trees_per_round + 1

    def _frames(
        self, chapter: int, counter: str, scenes: Sequence[EnsembleStep], shows_tree: bool = True
    ) -> list[Frame]:
        steps, lines = self.steps_of(chapter), {str(line): text for line, text in enumerate(self._lines())}
        firsts = {str(scene.line): step for step, scene in zip(steps[::-1], scenes[::-1], strict=True)}
        command = f'data-command="{OPEN_COMMAND} {self.tree_at(steps.start)}"'
        button = f"<button {command}>{escape(tr('Watch this tree grow'))}</button>" * shows_tree
        member = self.model.trees[self.tree_at(steps.start)]
        return [
            Frame(
                scene.caption.html,
                pseudocode(self._title, lines, firsts | {str(scene.line): step})
                * (scene.line is not None or not step)
                + f'<section class="round">{scene.working.html}</section>',
                counter,
                data=RowPaths(self.model.training, scene.tree or member).view(scene.data),
                beneath=self.chart.html(scene.n_done, button),
                main_pane="tree" if scene.is_about_tree else "data",
            )
            for step, scene in zip(steps, scenes, strict=True)
        ]

    def _tree_picture(
        self, number: int, steps: range, grown_at: int = 0, labels: Mapping[int, str] | None = None
    ) -> Picture:
        tree = without_rounding_error(self._regions.ensemble, number)
        title = member_title(self._regions.ensemble, number)
        if labels:
            return top_of(labelled(tree, labels), title, steps, grown_at, _MAX_LABELLED_NODES)
        return top_of(tree, title, steps, grown_at)

    def _final_plot(self) -> str:
        model = self._regions.ensemble
        shown = self._regions.after(model.n_rounds)
        plot = RowPlot(model.training, shown, self._rows)
        figure = plot.figure(tr("What the final model predicts"), plot.regions(shown), plot.points())
        return figure + plot.remarks(holds_others=bool(shown.not_shown))


def top_of(
    tree: Tree, title: str, steps: range, grown_at: int = 0, max_nodes: int = _MAX_NODES_DRAWN
) -> Picture:
    """Draw the top of a tree. Before the step `grown_at` there is only its root, not yet split."""
    shown = [0]
    for node in shown:
        if len(shown) + len(tree.children(node)) <= max_nodes:
            shown += tree.children(node)

    def timeline(node: int) -> Timeline:
        return [(0, "hidden" if node else "open"), (grown_at, "leaf" if tree.is_leaf(node) else "test")]

    return replace(draw_picture(tree, shown, steps, timeline, lambda _: None, only_wanted=True), remark=title)


def no_tree_yet(headline: str, steps: range) -> Picture:
    words = centred_text(headline, _WORDS_WIDTH / 2, 30, 22, math.inf, bold=True)
    words += centred_text(tr("There is no tree yet."), _WORDS_WIDTH / 2, 56, 15, math.inf, faint=True)
    return canvas_picture(words, steps, _WORDS_WIDTH, _WORDS_HEIGHT)
