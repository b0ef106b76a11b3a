"""The steps of growing a tree, and the part of them that is sent at one time."""

from functools import lru_cache

from treetutor.explain.c50.growing import finishing_caption
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.growing.phases import GrowthSteps, NodePhase
from treetutor.explain.working import Working
from treetutor.growing.replay import Replay
from treetutor.player import pictures
from treetutor.player.growing.data_views import finished_view
from treetutor.player.growing.frames import NodeFrames
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.panes.goal import goal
from treetutor.player.story import Chunk, Frame, NodeStyle, Picture, Position, Timeline
from treetutor.properties import cached_property
from treetutor.text.markup import in_app_only
from treetutor.text.messages import rich, sentences, tr
from treetutor.tree.editing import draft_of, tree_from_draft
from treetutor.tree.tree import Tree

# A block of steps is sent with the blocks on either side. The least is more than the browser looks ahead, so
# that it has the next block in time. The others keep a chunk small, however wide the table.
_MIN_IN_A_BLOCK, _MAX_IN_A_BLOCK = 10, 20
_CANDIDATE_STEPS_IN_A_BLOCK = 80
_USUAL_STEPS_OF_A_NODE = 3


class GrowthStory:
    """The steps of the grown tree, a step that sums it up, and one for the pruned tree if that differs."""

    def __init__(self, key: str, grown: Replay, final: Replay, one_step_a_node: bool, detailed: bool) -> None:
        self.key, self.grown, self.final = key, grown, final
        self._tree, self._detailed, self._one_step_a_node = grown.tree, detailed, one_step_a_node
        self.steps = GrowthSteps(grown.tree, one_step_a_node, grown.grouped)
        self._is_pruned = final.tree is not grown.tree
        per_block = _CANDIDATE_STEPS_IN_A_BLOCK // len(grown.tree.schema.attributes)
        per_block = max(_MIN_IN_A_BLOCK, min(per_block, _MAX_IN_A_BLOCK))
        self._block = per_block // _USUAL_STEPS_OF_A_NODE if one_step_a_node else per_block
        self._pane = DataPane(grown.table, grown.tree, self._timeline)
        self._nodes = lru_cache(2 * per_block)(self._make_node)
        self._window = lru_cache(4)(self._make_window)

    def __len__(self) -> int:
        return len(self.steps) + 1 + self._is_pruned

    @property
    def model(self) -> Replay | Tree:
        return self.final

    def node_at(self, step: int) -> int | None:
        return self.steps.at(step)[0] if step < len(self.steps) else None

    def step_of(self, node: int) -> int:
        """Return the step at which the node's split is chosen, or it becomes a leaf."""
        return self.steps.steps(node)[self._decisive_phase(node)]

    def tree_at(self, step: int) -> Tree:
        """Return the tree as grown by this step. A node that is still waiting counts as a leaf."""
        node = self.node_at(step)
        if node is None:
            return self.final.tree if step == len(self) - 1 else self._tree
        turns = self._tree.nodes["turn"]
        waiting = turns >= turns[node] + (step >= self.step_of(node))
        draft = draft_of(self._tree)
        draft.nodes["n_children"][waiting] = draft.nodes["n_tests"][waiting] = 0
        return tree_from_draft(draft, self._tree)

    def chunk(self, position: Position) -> Chunk:
        current = self.node_at(position.step)
        block = min(position.step, len(self.steps) - 1) // self._block
        frames = self._node_frames(0, None) | self._closing_frames
        for node in self._nodes_around(block):
            frames |= self._node_frames(node, None)
        if current is not None and position.choice is not None:
            frames |= self._node_frames(current, position.choice)
        shown = [self._whole] if pictures.is_drawn_whole(self._tree) else [self._window(block), *self._ends]
        legend = pictures.legend(self._tree.schema)
        return Chunk(frames, [*shown, *self._pruned], legend, self._goal)

    def _nodes_around(self, block: int) -> list[int]:
        steps = range(len(self.steps))[max(block - 1, 0) * self._block : (block + 2) * self._block]
        first, last = (self.steps.turn(self.steps.at(step)[0]) for step in (steps[0], steps[-1]))
        return [int(node) for node in self.steps.order[first : last + 1]]

    def _decisive_phase(self, node: int) -> int:
        return -1 if self._one_step_a_node or self._tree.is_leaf(node) else int(NodePhase.WINNER)

    def _timeline(self, node: int) -> Timeline:
        decided: tuple[int, NodeStyle] = (self.step_of(node), "leaf" if self._tree.is_leaf(node) else "test")
        if node == 0:
            return [(0, "open"), decided]
        parent = self._tree.parent(node)
        return [(self.step_of(parent), "preview"), (self.steps.steps(parent)[-1], "open"), decided]

    @cached_property
    def _goal(self) -> str:
        return goal(self.grown.table).html

    def _draw(self, wanted: list[int], steps: range) -> Picture:
        detail = self.grown if self._detailed else None
        return pictures.draw_picture(self._tree, wanted, steps, self._timeline, self.step_of, detail)

    @cached_property
    def _whole(self) -> Picture:
        return self._draw([], range(len(self.steps) + 1))

    def _make_window(self, block: int) -> Picture:
        nodes = self._nodes_around(block)
        return self._draw(nodes, range(self.steps.steps(nodes[0]).start, self.steps.steps(nodes[-1]).stop))

    @cached_property
    def _ends(self) -> list[Picture]:
        return [
            self._draw([0], self.steps.steps(0)),
            self._draw([0], range(len(self.steps), len(self.steps) + 1)),
        ]

    @cached_property
    def _pruned(self) -> list[Picture]:
        if not self._is_pruned:
            return []
        origins, detail = self.final.tree.nodes["origin"], self.final if self._detailed else None
        last = range(len(self) - 1, len(self))

        def link(node: int) -> int:
            """Return the step of the node or, if pruning grew it, of its nearest grown ancestor."""
            way_up = origins[self.final.tree.path(node)[::-1]]
            return self.step_of(next(iter(way_up[way_up < self._tree.n_nodes]), 0))

        return [pictures.draw_finished(self.final.tree, last, link, detail)]

    def _node_frames(self, node: int, choice: int | None) -> dict[int, Frame]:
        return self._nodes(node).frames(choice)

    def _make_node(self, node: int) -> NodeFrames:
        steps = dict(zip(self.steps.phases(node), self.steps.steps(node), strict=True))
        counter = tr("Node {number} of {total}", number=self.steps.turn(node) + 1, total=self._tree.n_nodes)
        return NodeFrames(self._pane, Working(self.grown, node), steps, counter)

    @cached_property
    def _closing_frames(self) -> dict[int, Frame]:
        grown = sentences(
            rich(
                "Every branch ends in a leaf, so the tree is finished: **{size}**.",
                size=node_size_text(self._tree),
            ),
            tr("Pruning comes next.") if self._is_pruned else "",
        )
        frames = {
            len(self.steps): Frame(grown.html, "", tr("Grown"), data=finished_view(self._pane, self.grown))
        }
        if self._is_pruned:
            tree, table = self.final.tree, self.final.table
            pruned = sentences(
                rich(
                    "Pruning changes the tree from {n} leaves to **{size}**.",
                    n=self._tree.n_leaves,
                    size=node_size_text(tree),
                ),
                in_app_only(tr("The Prune page shows why.")),
            )
            if self.grown.settings.preset.has_c50_steps:
                pruned = finishing_caption(self._tree, tree, self.grown.settings)
            pane = DataPane(table, tree, lambda node: [(0, "leaf" if tree.is_leaf(node) else "test")])
            data = finished_view(pane, self.final)
            frames[len(self) - 1] = Frame(pruned.html, "", tr("Pruned"), data=data)
        return frames
