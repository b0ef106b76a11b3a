"""The pictures of a pruning. Cut parts stay in place as ghosts, so only a raising needs a new drawing."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from treetutor.data.schema import Integers
from treetutor.player import pictures
from treetutor.player.pruning.step_index import PruningStepIndex
from treetutor.player.story import NodeCommand, NodeStyle, Picture, Timeline
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.states import splits_of, with_cut_parts
from treetutor.pruning.steps import RAISINGS, Outcome, Stage
from treetutor.pruning.working import node_from
from treetutor.text.messages import named, tr
from treetutor.tree.tree import Tree

CUT, RESTORE = "cut", "restore"
_MAX_NODES_TO_SEND_EVERY_RAISING = 100
_MAX_NODES_TO_END_WITH_CUT_PARTS = 40
_MAX_SURVIVORS_DRAWN, _MAX_SURVIVORS_FOLLOWED = 300, 40


class PruningPictures:
    """Draws the steps of a pruning. A scene is a run of steps with one layout, cut parts included."""

    def __init__(self, learned: Learned, timing: PruningStepIndex) -> None:
        self._learned, self._timing = learned, timing
        outcomes = learned.steps.decisions["outcome"]
        is_raising = np.isin(outcomes, RAISINGS)
        # Restoring a node may undo a raising.
        moves_nodes = is_raising | ((outcomes == Outcome.RESTORED) & is_raising.any())
        self._scene_starts = np.append(0, np.flatnonzero(moves_nodes) + 1)
        self._tree = lru_cache(8)(lambda scene: with_cut_parts(learned, scene))
        self._drawing = lru_cache(8)(self._make_drawing)
        self._picture = lru_cache(12)(self._make_picture)

    def around(self, step: int, steps: range) -> list[Picture]:
        """Draw as many of `steps` around `step` as is quick, and both ends of the story."""
        last = self._timing.last
        between = range(max(steps.start, 1), min(steps.stop, last))
        runs = [range((run := list(group))[0], run[-1] + 1) for _, group in groupby(between, self._scene)]
        if self._learned.grown.n_nodes > _MAX_NODES_TO_SEND_EVERY_RAISING:
            present = sum(run.stop <= step for run in runs)
            runs = runs[max(present - 1, 0) : present + 2]
        return [*map(self._picture, (range(1), *runs)), self._last_picture]

    def focus(self, step: int) -> tuple[int, list[int]]:
        """Return the node that a decision's step is about, and what to keep in view with it."""
        tree = self.tree_at(step)
        node = self._node_at(step, tree)
        return node, pictures.nodes_in_view(tree, node)

    def tree_at(self, step: int) -> Tree:
        """Return the tree whose nodes a step's picture draws, pruned parts included."""
        return self._tree(self._scene(step))

    def survivors(self) -> list[int]:
        """Return the top nodes of the pruned tree, to keep in view at the end."""
        tree = self._tree(self._scene(self._timing.last))
        return _top_of(tree, self._learned.tree.nodes["origin"])[:_MAX_SURVIVORS_FOLLOWED]

    def _scene(self, step: int) -> int:
        number = self._timing.decision_at(step)
        is_restoring = number is not None and self._learned.steps[number].outcome == Outcome.RESTORED
        n_done = self._timing.n_done(step + is_restoring)
        return int(self._scene_starts[np.searchsorted(self._scene_starts, n_done, "right") - 1])

    def _node_at(self, step: int, tree: Tree) -> int:
        number = self._timing.decision_at(step)
        assert number is not None
        decision = self._learned.steps.decisions[number]
        is_replaced = decision["outcome"] in RAISINGS and not self._timing.is_weighing(step)
        return node_from(tree, decision["heaviest" if is_replaced else "node"])

    @cached_property
    def _first_steps(self) -> dict[int, int]:
        origins = self._learned.steps.decisions["node"].tolist()
        return {origin: self._timing.steps_of(n).start for n, origin in reversed(list(enumerate(origins)))}

    def _make_drawing(self, scene: int, wanted: tuple[int, ...], only_wanted: bool) -> Picture:
        tree = self._tree(scene)
        origins = tree.nodes["origin"]
        return pictures.draw_picture(
            tree,
            wanted,
            range(0),
            lambda _: (),
            lambda n: self._first_steps.get(int(origins[n])),
            only_wanted=only_wanted,
        )

    def _make_picture(self, steps: range) -> Picture:
        scene = self._scene(steps.start)
        tree = self._tree(scene)
        if steps.start == self._timing.last and tree.n_nodes > _MAX_NODES_TO_END_WITH_CUT_PARTS:
            drawing = self._drawing(scene, self._left_at_the_end(tree), True)
            if self._learned.tree.n_nodes <= _MAX_SURVIVORS_DRAWN and drawing.remark:
                drawing = replace(drawing, remark=tr("The pruned parts are not shown."))
        elif pictures.is_drawn_whole(tree) or steps.start in (0, self._timing.last):
            drawing = self._drawing(scene, (), False)
        else:
            wanted = {self._node_at(step, tree) for step in steps}
            drawing = self._drawing(scene, tuple(sorted(wanted)), False)
        timelines: dict[int, list[tuple[int, NodeStyle]]] = {node: [] for node in drawing.parents}
        for step in steps:
            for node, look in self._looks(tree, timelines, step).items():
                if not timelines[node] or timelines[node][-1][1] != look:
                    timelines[node].append((step, look))
        return replace(drawing, timelines=timelines, steps=steps)

    def _left_at_the_end(self, tree: Tree) -> tuple[int, ...]:
        """Choose the last picture's nodes: the pruned tree, and the parts cut by hand."""
        learned, origins = self._learned, tree.nodes["origin"]
        by_method = learned.steps.tree_before(learned.steps.count_before(Stage.HAND))
        left = np.union1d(learned.tree.nodes["origin"], by_method.nodes["origin"])
        edited = np.flatnonzero(np.isin(origins, [*learned.pruning.cut, *learned.pruning.restored])).tolist()
        below = [child for node in edited for child in tree.children(node)][:_MAX_SURVIVORS_DRAWN]
        wanted = [*_top_of(tree, left)[:_MAX_SURVIVORS_DRAWN], *edited, *below]
        return tuple(sorted({above for node in wanted for above in tree.path(node)}))

    def _looks(self, tree: Tree, shown: Collection[int], step: int) -> dict[int, NodeStyle]:
        timing, steps, origins = self._timing, self._learned.steps, tree.nodes["origin"]
        is_test = splits_of(timing.tree_at(step), steps)[origins]
        # Early stopping has yet to come to some nodes, and they are not cut.
        is_uncut = is_test
        if timing.is_stopping_early(step):
            is_uncut = splits_of(steps.tree_before(timing.n_done(step)), steps)[origins]
        lit = self._node_at(step, tree) if timing.is_weighing(step) else None
        if lit is not None:
            is_test[lit] = True
        looks: dict[int, NodeStyle] = {}
        for node in sorted(shown):
            parent = tree.parent(node)
            above = looks.get(parent, "test" if node == 0 or is_test[parent] else "ghost")
            if above == "lit" or node == lit:
                looks[node] = "lit" if is_test[node] else "lit-leaf"
            elif above == "test":
                looks[node] = "test" if is_test[node] else "leaf"
            else:
                looks[node] = "hidden" if is_uncut[parent] else "ghost"
        return looks

    @cached_property
    def _last_picture(self) -> Picture:
        last = self._timing.last
        picture, tree = self._make_picture(range(last, last + 1)), self._tree(self._scene(last))
        commands = {
            node: _command(self._learned, tree, node, timeline)
            for node, timeline in picture.timelines.items()
        }
        return replace(picture, links={}, commands={node: one for node, one in commands.items() if one})


def _top_of(tree: Tree, origins: Integers) -> list[int]:
    """Return the nodes with these origins, level by level."""
    nodes = np.flatnonzero(np.isin(tree.nodes["origin"], origins))
    ordered: list[int] = nodes[np.argsort(tree.nodes["depth"][nodes], kind="stable")].tolist()
    return ordered


def _command(learned: Learned, tree: Tree, node: int, timeline: Timeline) -> NodeCommand | None:
    """Return what a click on a node does. A leaf that was cut away restores its parent's split."""
    look = timeline[-1][1]
    if tree.is_leaf(node) and look != "ghost":
        return None
    target = tree.parent(node) if tree.is_leaf(node) else node
    verb = CUT if look == "test" else RESTORE
    origin = tree.nodes["origin"][target]
    if verb == RESTORE and origin >= learned.grown.n_nodes and origin not in learned.pruning.cut:
        return None  # pruning grew it, so there is no grown split to go back to
    name = named(tree.attribute(target).name)
    place = str(tree.condition_into(target)) if target else tr("the root")
    if verb == CUT:
        label = tr("Prune the split on {attribute} ({place})", attribute=name, place=place)
    else:
        label = tr("Restore the split on {attribute} ({place})", attribute=name, place=place)
    return NodeCommand(f"{verb} {origin}", label)
