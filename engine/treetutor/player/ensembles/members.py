"""One member of an ensemble being grown, as a story for the player."""

from dataclasses import replace

from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.members import about_leaf, about_member, member_title
from treetutor.player.gradient.story import AddingTree
from treetutor.player.growing import GrowthStory
from treetutor.player.story import Frame, Picture, at_beats


class MemberStory(GrowthStory):
    """Grow's story, with the member's name on the picture and what the ensemble changes in the working."""

    def __init__(self, key: str, ensemble: Ensemble, number: int) -> None:
        replay = ensemble.replay(number)
        super().__init__(key, replay, replay, one_step_a_node=False, detailed=False)
        self._ensemble, self._number = ensemble, number
        if isinstance(ensemble, GradientBoosting):
            self._tree = AddingTree.of(ensemble, number)

    def _draw(self, wanted: list[int], steps: range) -> Picture:
        picture, title = super()._draw(wanted, steps), member_title(self._ensemble, self._number)
        return replace(picture, remark=". ".join(filter(None, (title, picture.remark))))

    def _make_node_frames(self, node: int, choice: int | None) -> dict[int, Frame]:
        more = at_beats(["rows"], about_member(self._ensemble, self.grown)) if node == 0 else ""
        if self.grown.tree.is_leaf(node):
            more += at_beats(["leaf"], about_leaf(self._ensemble, self._number, node))
        frames = super()._make_node_frames(node, choice)
        return {step: replace(frame, panel=frame.panel + more) for step, frame in frames.items()}
