"""One tree of Newton boosting as a story for the player: grown node by node, then pruned by γ."""

from dataclasses import replace

import numpy as np

from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.explain.newton import node_text, rounds
from treetutor.explain.newton.nodes import NewtonWorking
from treetutor.explain.newton.rounds import NewtonRoundWorking
from treetutor.player import pictures
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.ensembles.paths import RowPaths
from treetutor.player.newton.plots import NewtonPlots
from treetutor.player.panes.goal import ENSEMBLE_LEARNS, goal
from treetutor.player.panes.pseudocode import pseudocode
from treetutor.player.story import Chunk, DataView, Frame, NodeStyle, Position, Preview, Timeline
from treetutor.text.markup import RichText, heading, lines
from treetutor.text.messages import rich, sentences, tr

_MOST_CANDIDATES, _MAX_NODES_DRAWN_WHOLE = 6, 63


def candidate_list(node: NewtonWorking, most: int, n_clickable: int = 0) -> str:
    """The list beneath the tree."""
    listed = node_text.candidates_table(node, most, n_clickable)
    return f'<div class="newton-offers candidates">{listed.html}</div>'


class NewtonTreeStory(ChapterStory):
    """Two steps for each node, one for each decision of pruning, and one for the finished tree."""

    _block = 4

    def __init__(self, key: str, run: GradientRun, regions: EnsembleRegions, number: int) -> None:
        self.working = working = NewtonRoundWorking(run, number)
        self.model = working.tree
        self._tree, self._across = working.grown, regions.axes[0]
        self._plots, nodes = NewtonPlots(working, regions.typical), working.grown.nodes
        self._paths = RowPaths(working.table, working.grown)
        # The grower goes depth-first, which without a limit on leaves gives the same tree as level by level.
        levels = np.zeros(len(nodes)) if working.settings.max_leaf_nodes else nodes["depth"]
        self._order: list[int] = np.lexsort((nodes["turn"], levels)).tolist()
        self._first_step = {node: 2 * place for place, node in enumerate(self._order)}
        decisions = enumerate(working.decisions, 2 * len(nodes))
        self._pruned_at = {node: step for step, (node, is_pruned) in decisions if is_pruned}
        self._focus = [*self._order, *(node for node, _ in working.decisions), 0]
        super().__init__(key, run.model.schema, [2] * len(nodes) + [1] * (len(working.decisions) + 1))
        self.goal = goal(working.table, ENSEMBLE_LEARNS).html

    def chunk(self, position: Position) -> Chunk:
        chunk = super().chunk(position)
        wanted = {self._focus[self.chapter_at(step)] for step in chunk.frames}
        shown = pictures.visible_nodes(self._tree, wanted, _MAX_NODES_DRAWN_WHOLE)
        steps = range(min(chunk.frames), max(chunk.frames) + 1)
        picture = pictures.draw_picture(
            self._tree, shown, steps, self._timeline, self._first_step.get, None, True
        )
        title = member_title(self.working.model, self.working.number)
        return replace(chunk, pictures=[replace(picture, remark=title)])

    def _timeline(self, node: int) -> Timeline:
        parent, pruned_at = self._tree.parent(node), self._pruned_at
        looks: list[tuple[int, NodeStyle]] = [(self._first_step[parent] + 1 if node else 0, "open")]
        looks.append((self._first_step[node] + 1, "leaf" if self._tree.is_leaf(node) else "test"))
        if node in pruned_at:
            looks.append((pruned_at[node], "leaf"))
        if parent in pruned_at:
            looks += [(pruned_at[parent], "ghost"), (len(self) - 1, "hidden")]
        return looks

    def _make(self, number: int) -> MadeChapter:
        working, node, step = self.working, self.working.at(self._focus[number]), self.steps_of(number).start
        n_nodes, n_decisions = len(self._order), len(working.decisions)
        if number < n_nodes:
            counter = tr("Node {number} of {total}", number=number + 1, total=n_nodes)
            sums = self._frame(
                node, counter, {"sums": step}, node_text.sums_caption(node), node_text.sums_section(node)
            )
            return [sums, self._decided(node, counter, step + 1)], []
        if number < n_nodes + n_decisions:
            caption = rounds.decision_caption(working, *working.decisions[number - n_nodes])
            panel = rounds.pruning_section(working, self._focus[n_nodes : number + 1])
            frame = self._frame(node, tr("Pruning"), {"prune": step}, caption, panel)
            return [
                replace(frame, data=self._paths.view(self._plots.node(node, self._across, node.splits[0])))
            ], []
        frame = self._frame(
            node, tr("Finished"), {}, rounds.leaves_caption(working), rounds.leaves_section(working)
        )
        return [replace(frame, focus=None, in_view=(), data=DataView())], []

    def _decided(self, node: NewtonWorking, counter: str, step: int) -> Frame:
        """The step at which a node is split, or gets its value."""
        tree, splits = self._tree, node.splits[:_MOST_CANDIDATES] if node.was_searched else []
        if tree.is_leaf(node.node):
            value = rich(
                "This node is a leaf with the value **{value}**.",
                value=format_short(tree.outputs[node.node, 0]),
            )
            panel = lines(heading(tr("The leaf value")), node_text.value_formula(tree, node.node))
            frame = self._frame(
                node, counter, {"leaf": step}, sentences(value, node_text.why_leaf(node)), panel
            )
        else:
            frame = self._frame(
                node, counter, {"split": step}, node_text.split_caption(node, splits[0]), lines()
            )
        if not splits:
            return frame
        previews = {
            split.index: Preview(
                node_text.split_caption(node, split).html,
                self._paths.view(self._plots.node(node, self._across, split)),
                "",
                node_text.split_section(node, split).html,
            )
            for split in splits
        }
        return replace(
            frame,
            panel=frame.panel + '<section class="previewed"></section>',
            beneath=candidate_list(node, _MOST_CANDIDATES, len(splits)),
            previews=previews,
            chosen=splits[0].index,
        )

    def _frame(
        self, node: NewtonWorking, counter: str, lit: dict[str, int], caption: RichText, panel: RichText
    ) -> Frame:
        steps = {
            "sums": tr("At a node, add up G and H"),
            "split": tr("Make the split with the highest gain"),
            "leaf": tr("Or make a leaf, with w = −G/(H + λ)"),
            "prune": tr("Then prune by γ, from the leaves up"),
        }
        return Frame(
            caption.html,
            pseudocode(tr("Growing one tree"), steps, lit) * bool(lit)
            + f'<section class="round">{panel.html}</section>',
            counter,
            focus=node.node,
            in_view=pictures.nodes_in_view(self._tree, node.node),
            data=self._paths.view(self._plots.node(node, self._across)),
        )
