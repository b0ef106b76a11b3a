"""C5.0's pruning as a story: the usual one, and then a step for the tidied tree."""

from dataclasses import replace

from treetutor.c50.pruning.decision_numbers import tidying_summary
from treetutor.explain.c50.pruning import tidying_caption, tidying_section
from treetutor.player import pictures
from treetutor.player.pruning.story import PruningStory
from treetutor.player.story import Chunk, Frame, Picture, Position, Timeline
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.steps import Stage
from treetutor.text.markup import lines, tagged
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree


class TidyingStory(PruningStory):
    def __init__(self, key: str, learned: Learned) -> None:
        self._finished = learned
        super().__init__(
            key, replace(learned, steps=learned.steps.first(learned.steps.count_before(Stage.TIDYING)))
        )

    def __len__(self) -> int:
        return super().__len__() + 1

    def tree_at(self, step: int) -> Tree:
        return self._finished.tree if step > self.timing.last else super().tree_at(step)

    def chunk(self, position: Position) -> Chunk:
        chunk = super().chunk(Position(min(position.step, self.timing.last), position.choice))
        frame, picture = self._tidied
        return replace(
            chunk, frames={**chunk.frames, len(self) - 1: frame}, pictures=[*chunk.pictures, picture]
        )

    @cached_property
    def _tidied(self) -> tuple[Frame, Picture]:
        last, found = len(self) - 1, tidying_summary(self._finished)
        back = tagged(
            "p", tagged("button", tr("Prune by hand"), f'class="online" data-step="{self.timing.last}"')
        )
        panel = lines(tidying_section(found), back).html
        tree, changed = self._finished.tree, self._changed_splits()

        def timeline(node: int) -> Timeline:
            # With nothing to change, the whole tree is lit: all of it was checked.
            if not changed or node in changed or tree.parent(node) in changed:
                return [(0, "lit-leaf" if tree.is_leaf(node) else "lit")]
            return [(0, "leaf" if tree.is_leaf(node) else "test")]

        focus = changed[0] if changed else None
        frame = Frame(tidying_caption(found).html, panel, tr("Tidied tree"), status=self._status(last))
        picture = pictures.draw_picture(tree, changed[:1], range(last, last + 1), timeline, lambda _: None)
        return replace(self._with_data({last: frame}, picture, tree)[last], focus=focus), picture

    def _changed_splits(self) -> list[int]:
        """List the tidied tree's nodes whose branches tidying changed, those with most rows first."""
        before, after = self.tree_at(self.timing.last), self._finished.tree
        places = {origin: node for node, origin in enumerate(before.nodes["origin"].tolist())}
        changed = [
            node
            for node, origin in enumerate(after.nodes["origin"].tolist())
            if not after.is_leaf(node)
            and list(map(str, after.conditions(node))) != list(map(str, before.conditions(places[origin])))
        ]
        return sorted(changed, key=after.weight, reverse=True)
