"""Growing a tree, as a story for the player."""

from functools import lru_cache

from treetutor.explain.c50.growing import finishing_caption, groups_section
from treetutor.explain.growing import sections
from treetutor.explain.growing.candidates import (
    candidate_section,
    candidates_table,
    own_section,
    selection_note,
)
from treetutor.explain.growing.captions import decision_caption, node_size_text, phase_caption
from treetutor.explain.growing.phases import GrowthSteps, NodePhase, phases_for
from treetutor.explain.working import Working
from treetutor.growing.replay import Replay
from treetutor.player import pictures
from treetutor.player.story import Chunk, Frame, NodeStyle, Picture, Position, Timeline, at_phases
from treetutor.properties import cached_property
from treetutor.text.markup import NOTHING, heading, lines, say, strong, tagged
from treetutor.text.numbers import format_count
from treetutor.tree.arrays import Stop
from treetutor.tree.editing import draft_of, tree_from_draft
from treetutor.tree.tree import Tree

# A block of nodes is sent with the blocks on either side. These keep that quick, however wide the table.
_CANDIDATES_IN_A_BLOCK = 160
_MIN_IN_A_BLOCK, _MAX_IN_A_BLOCK = 2, 16
_WORKED_IN_ADVANCE = 12
_WHOLE_NODE = "whole"


class GrowthStory:
    """The steps of the grown tree, a step that sums it up, and one for the pruned tree if that differs."""

    def __init__(self, key: str, grown: Replay, final: Replay, one_step_a_node: bool, detailed: bool) -> None:
        self.key, self.grown, self.final = key, grown, final
        self._tree, self._detailed, self._one_step_a_node = grown.tree, detailed, one_step_a_node
        self.steps = GrowthSteps(grown.tree, one_step_a_node, grown.grouped)
        self._is_pruned = final.tree is not grown.tree
        per_block = _CANDIDATES_IN_A_BLOCK // len(grown.tree.schema.attributes)
        self._block = max(_MIN_IN_A_BLOCK, min(per_block, _MAX_IN_A_BLOCK))
        self._node_frames = lru_cache(4 * self._block)(self._make_node_frames)
        self._window = lru_cache(4)(self._make_window)

    def __len__(self) -> int:
        return len(self.steps) + 1 + self._is_pruned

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
        block = (self._tree.n_nodes - 1 if current is None else self.steps.turn(current)) // self._block
        frames = self._node_frames(0, None) | self._closing_frames
        for node in self._nodes_around(block):
            frames |= self._node_frames(node, None)
        if current is not None and position.choice is not None:
            frames |= self._node_frames(current, position.choice)
        shown = [self._whole] if pictures.is_drawn_whole(self._tree) else [self._window(block), *self._ends]
        return Chunk(frames, [*shown, *self._pruned], pictures.legend(self._tree.schema))

    def _nodes_around(self, block: int) -> list[int]:
        start, stop = max(block - 1, 0) * self._block, (block + 2) * self._block
        return [int(node) for node in self.steps.order[start:stop]]

    def _decisive_phase(self, node: int) -> int:
        return -1 if self._one_step_a_node or self._tree.is_leaf(node) else int(NodePhase.WINNER)

    def _timeline(self, node: int) -> Timeline:
        decided: tuple[int, NodeStyle] = (self.step_of(node), "leaf" if self._tree.is_leaf(node) else "test")
        if node == 0:
            return [(0, "open"), decided]
        parent = self._tree.parent(node)
        return [(self.step_of(parent), "preview"), (self.steps.steps(parent)[-1], "open"), decided]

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

    def _make_node_frames(self, node: int, choice: int | None) -> dict[int, Frame]:
        working = Working(self.grown, node)
        panel = self._phase_buttons(node, working.is_by_hand) + _panel(working, choice)
        counter = f"Node {format_count(self.steps.turn(node) + 1)} of {format_count(self._tree.n_nodes)}"
        in_view = {moves_on: pictures.nodes_in_view(self._tree, node, moves_on) for moves_on in (False, True)}
        if self._one_step_a_node:
            frame = Frame(decision_caption(working).html, panel, counter, node, in_view[False], _WHOLE_NODE)
            return {self.step_of(node): frame}
        frames = {}
        for step, phase in zip(self.steps.steps(node), self.steps.phases(node), strict=True):
            sentence, nodes = phase_caption(working, phase).html, in_view[phase == NodePhase.SPLIT]
            frames[step] = Frame(sentence, panel, counter, node, nodes, phase.name.lower())
        return frames

    def _phase_buttons(self, node: int, is_by_hand: bool) -> str:
        if self._one_step_a_node:
            return ""
        titles = {NodePhase.WINNER: "Choice"} if is_by_hand else {}
        buttons = (
            f'<button data-step="{step}">{titles.get(phase, phase.name.capitalize())}</button>'
            for step, phase in zip(self.steps.steps(node), self.steps.phases(node), strict=True)
        )
        return f'<nav aria-label="Beats of this node">{"".join(buttons)}</nav>'

    @cached_property
    def _closing_frames(self) -> dict[int, Frame]:
        ending = "; pruning comes next" if self._is_pruned else ""
        grown = say(
            "Every branch ends in a leaf, so the tree is grown: {}{}.",
            strong(node_size_text(self._tree)),
            ending,
        )
        frames = {len(self.steps): Frame(grown.html, "", "Grown")}
        if self._is_pruned:
            tree, before = self.final.tree, format_count(self._tree.n_leaves)
            template = "Pruning takes the tree from {} leaves to {}; the Prune page shows why."
            pruned = say(template, before, strong(node_size_text(tree)))
            if self.grown.settings.preset.has_c50_steps:
                pruned = finishing_caption(self._tree, tree, self.grown.settings)
            frames[len(self) - 1] = Frame(pruned.html, "", "Pruned")
        return frames


def _panel(working: Working, choice: int | None) -> str:
    phases = phases_for(working.stop)
    if working.stop == Stop.EMPTY:
        return at_phases(["leaf", _WHOLE_NODE], sections.leaf_section(working))
    is_leaf, comparing = phases[-1] == NodePhase.LEAF, ["candidates", "winner", "split", "leaf", _WHOLE_NODE]
    split = NOTHING if is_leaf else sections.split_section(working)
    is_grouped = not is_leaf and working.winner is not None and working.winner.index in working.replay.grouped
    groups = split if working.is_by_hand else groups_section(working) if is_grouped else NOTHING
    parts = [
        at_phases(["rows"], sections.rows_section(working)),
        at_phases(["groups"], groups, "merges"),
        at_phases(["split"], split),
        at_phases(["leaf", _WHOLE_NODE], sections.leaf_section(working)) if is_leaf else "",
        at_phases(["impurity", *comparing], sections.impurity_section(working), "impurity"),
        at_phases(["impurity"], sections.impurity_meaning(working)),
    ]
    if working.is_by_hand and not is_leaf:
        parts.append(at_phases(["winner", _WHOLE_NODE], own_section(working)))
    if working.was_searched:
        scored = [candidate for candidate in working.candidates if candidate.has_split]
        listing = lines(
            heading("Candidates (click one for its working)" if scored else "Candidates"),
            tagged("div", candidates_table(working), 'class="candidates"'),
            selection_note(working),
        )
        parts.append(at_phases(comparing, listing))
        for place, candidate in enumerate(scored):
            if place < _WORKED_IN_ADVANCE or candidate.index == choice:
                worked = tagged("div", candidate_section(working, candidate), f'data-for="{candidate.index}"')
                parts.append(at_phases(comparing, worked))
    return "".join([*parts, at_phases([_WHOLE_NODE], split)])
