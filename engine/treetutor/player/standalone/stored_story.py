"""A model without its training rows, as a story for the player."""

from functools import lru_cache
from typing import Protocol, runtime_checkable

from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.counts import format_size
from treetutor.explain.ensembles.boosting import snap_to_zero
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.growing.candidates import candidates_table, selection_note
from treetutor.explain.growing.captions import class_breakdown, node_size_text
from treetutor.explain.growing.formulas import general_impurity, impurity_formula
from treetutor.explain.growing.phases import GrowthSteps
from treetutor.explain.working import Working, node_totals
from treetutor.growing.replay import Replay
from treetutor.player import pictures
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.ensembles.members import labelled, without_rounding_error
from treetutor.player.ensembles.story import top_of
from treetutor.player.story import Frame, Picture, Story, Timeline, at_phases
from treetutor.text.markup import NOTHING, RichText, heading, lines, paragraph
from treetutor.text.messages import Message, named, rich, sentences, tr
from treetutor.text.numbers import format_number
from treetutor.tree.newton import NewtonTree
from treetutor.tree.tree import Tree

WITH_ROWS = Message("This page holds values from the rows of the table.")
WITHOUT_ROWS = Message("This page holds the model, but not the rows of the table.")
_MAX_NODES_OF_A_MEMBER, _STEPS_PER_WINDOW = 63, 24
_PHASE = "node"


@runtime_checkable
class ShowsModel(Protocol):
    """A story that can also be told without its rows."""

    @property
    def model(self) -> Replay | Tree | Ensemble: ...


def stored_story(model: Replay | Tree | Ensemble, key: str = "") -> Story:
    """Show what a saved model holds. A `Replay` adds each attribute's gain, and nothing else of the rows."""
    story = _TreeByTree(model) if isinstance(model, Ensemble) else _NodeByNode(model)
    story.key = key
    return story


def member_tree(ensemble: Ensemble, number: int) -> Tree:
    """Return one tree, whose leaves show what they add to the ensemble if that is not their mean."""
    if not ensemble.fits_residuals or isinstance(ensemble.trees[number], NewtonTree):
        return ensemble.trees[number]
    added = ensemble.additions(number).sum(axis=1)
    amounts = enumerate(snap_to_zero(added, float(abs(added).max())).tolist())
    labels = {node: tr("adds {amount}", amount=format_number(amount)) for node, amount in amounts}
    return labelled(without_rounding_error(ensemble, number), labels)


class _TreeByTree(ChapterStory):
    def __init__(self, ensemble: Ensemble) -> None:
        super().__init__("", ensemble.schema, [1] * len(ensemble.trees))
        self._ensemble = ensemble

    def _make(self, number: int) -> MadeChapter:
        tree, title = member_tree(self._ensemble, number), member_title(self._ensemble, number)
        caption = rich("**{tree}**: {size}.", tree=title, size=node_size_text(tree))
        counter = tr("Tree {number} of {total}", number=number + 1, total=len(self))
        picture = top_of(tree, title, self.steps_of(number), max_nodes=_MAX_NODES_OF_A_MEMBER)
        return [Frame(caption.html, "", counter)], [picture]


class _NodeByNode(ChapterStory):
    """A step for each node, in the order of growing, and one for the whole tree."""

    def __init__(self, model: Replay | Tree) -> None:
        self._tree = model.tree if isinstance(model, Replay) else model
        self._replay = model if isinstance(model, Replay) else None
        super().__init__("", self._tree.schema, [1] * (self._tree.n_nodes + 1))
        self._order = GrowthSteps(self._tree, one_step_a_node=True)
        self._per_picture = len(self) if pictures.is_drawn_whole(self._tree) else _STEPS_PER_WINDOW
        self._picture = lru_cache(4)(self._draw)

    def _make(self, number: int) -> MadeChapter:
        tree = self._tree
        if number == tree.n_nodes:
            caption = rich(
                "Every branch ends in a leaf, so the tree is finished: **{size}**.", size=node_size_text(tree)
            )
            return [Frame(caption.html, "", tr("Grown"))], [self._picture(-1)]
        node = self._order.at(number)[0]
        counter = tr("Node {number} of {total}", number=number + 1, total=tree.n_nodes)
        panel, in_view = at_phases([_PHASE], self._panel(node)), pictures.nodes_in_view(tree, node)
        frame = Frame(self._caption(node).html, panel, counter, node, in_view, _PHASE)
        return [frame], [self._picture(number // self._per_picture)]

    def _caption(self, node: int) -> RichText:
        tree = self._tree
        size = rich("It has **{size}**.", size=format_size(tree, tree.weight(node)))
        if isinstance(tree, NewtonTree):  # whose weights are sums of Hessians, not rows
            size = NOTHING
        if tree.is_leaf(node):
            return sentences(
                rich("This node is a leaf: **{prediction}**.", prediction=tree.prediction(node)), size
            )
        return sentences(
            rich("This node splits on {attribute}.", attribute=named(tree.attribute(node).name)), size
        )

    def _panel(self, node: int) -> RichText:
        tree, totals = self._tree, node_totals(self._tree, node)
        parts = []
        if totals.weight and totals.counts:
            parts += [heading(tr("Rows at this node")), paragraph(class_breakdown(tree, totals))]
            parts += [general_impurity(tree.criterion), impurity_formula(tree, totals)]
        if self._replay and not tree.is_leaf(node) and (working := Working(self._replay, node)).uses_winner:
            gains = candidates_table(working, with_thresholds=False)
            parts += [heading(tr("Candidate splits")), gains, selection_note(working)]
        return lines(*parts)

    def _draw(self, block: int) -> Picture:
        """Draw the nodes of a block of steps or, for -1, the finished tree."""
        tree, turn, size = self._tree, self._order.turn, self._per_picture
        steps = range(tree.n_nodes)[block * size :][:size] if block >= 0 else self.steps_of(tree.n_nodes)
        wanted = self._order.order[steps.start : steps.stop].tolist()

        def timeline(node: int) -> Timeline:
            opened = turn(tree.parent(node)) if node else 0
            return [(opened, "open"), (turn(node), "leaf" if tree.is_leaf(node) else "test")]

        return pictures.draw_picture(tree, wanted, steps, timeline, turn)
