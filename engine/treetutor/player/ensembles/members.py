"""One member of an ensemble being grown, as a story for the player."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.boosting import snap_to_zero
from treetutor.explain.ensembles.members import member_note, member_title
from treetutor.explain.ensembles.wording import wording_of
from treetutor.player.growing.story import GrowthStory
from treetutor.player.story import Frame, Picture, at_phases
from treetutor.text.markup import joined, lines
from treetutor.tree.newton import NewtonTree
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class _LabelledTree(Tree):
    """A tree for drawing only, whose nodes show these labels in place of their predictions."""

    labels: Mapping[int, str] = field(default_factory=dict)

    def prediction(self, node: int) -> str:
        return self.labels.get(node, "")


def labelled(tree: Tree, labels: Mapping[int, str]) -> Tree:
    return _LabelledTree(
        tree.schema, tree.arrays, tree.criterion, is_weighted=tree.is_weighted, labels=labels
    )


def without_rounding_error(ensemble: Ensemble, number: int) -> Tree:
    """Return a tree to draw. Where residuals cancel or are equal, their mean or variance is exactly 0."""
    tree = ensemble.trees[number]
    if not isinstance(ensemble, GradientBoosting) or isinstance(tree, NewtonTree):
        return tree
    nodes, means = tree.nodes.copy(), tree.outputs[:, 0]
    scale = float(np.abs(means).max()) + math.sqrt(tree.impurity(0))
    if ensemble.schema.is_regression and ensemble.settings.loss in ("squared_error", "huber"):
        # Late residuals are tiny, but they carry the rounding error of the targets.
        scale = max(scale, abs(float(ensemble.start[0])), math.sqrt(ensemble.trees[0].impurity(0)))
    nodes["impurity"] *= snap_to_zero(np.sqrt(nodes["impurity"]), scale) != 0
    tallies = tree.arrays.tallies * (snap_to_zero(means, scale) != 0)[:, None]
    return replace(tree, arrays=tree.arrays._replace(nodes=nodes, tallies=tallies))


class MemberStory(GrowthStory):
    """Grow's story, with the member's name on the picture and what the ensemble changes in the working."""

    def __init__(self, key: str, ensemble: Ensemble, number: int) -> None:
        replay = ensemble.replay(number)
        super().__init__(key, replay, replay, one_step_a_node=False, detailed=False)
        self._wording, self._number = wording_of(ensemble), number
        if labels := self._wording.node_labels(number):
            self._tree = labelled(without_rounding_error(ensemble, number), dict(enumerate(labels)))

    @property
    def model(self) -> Tree:
        return self._tree

    def _draw(self, wanted: list[int], steps: range) -> Picture:
        picture, title = super()._draw(wanted, steps), member_title(self._wording.ensemble, self._number)
        return replace(picture, remark=joined([title, picture.remark], " · ").text)

    def _node_frames(self, node: int, choice: int | None) -> dict[int, Frame]:
        wording, more = self._wording, ""
        if node == 0:
            notes = wording.training_note(self.grown), member_note(wording.ensemble, self.grown)
            more = at_phases(["rows"], lines(*notes))
        if self.grown.tree.is_leaf(node):
            more += at_phases(["leaf"], wording.leaf_note(self._number, node))
        frames = super()._node_frames(node, choice)
        return {step: replace(frame, panel=frame.panel + more) for step, frame in frames.items()}
