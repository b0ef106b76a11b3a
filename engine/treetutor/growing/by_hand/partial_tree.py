"""A tree built by hand, move by move. The grower divides the rows, and grows whatever is left to it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.growing.buffers.tree_builder import record_totals
from treetutor.growing.by_hand.chosen_split import UnfitMoveError, stump_for, training_on
from treetutor.growing.by_hand.leaf_shares import shares_best_first, shares_in
from treetutor.growing.grower import grow, grow_by
from treetutor.growing.moves import HANDING_OVER, Move, node_at, place_of, trail
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.growing.stopping import stop_before_search
from treetutor.splitting.choices import Choices, Surrogates
from treetutor.splitting.thresholds import place_threshold
from treetutor.text.messages import tr
from treetutor.tree.arrays import NONE, MissingPolicy, Stop, TreeArrays
from treetutor.tree.editing import draft_of
from treetutor.tree.grafting import graft
from treetutor.tree.tree import Tree

# The other reasons to stop are limits, which bind only the algorithm.
NOTHING_TO_CHOOSE = (Stop.EMPTY, Stop.PURE, Stop.NO_ATTRIBUTE_LEFT)


def grow_with_moves(table: EncodedTable, settings: Settings, surrogates: Surrogates | None = None) -> Tree:
    """The algorithm's own tree, unless the settings have moves."""
    return build(table, settings, surrogates).tree if settings.moves else grow(table, settings, surrogates)


def build(table: EncodedTable, settings: Settings, surrogates: Surrogates | None = None) -> "PartialTree":
    """Make the settings' moves, from the root alone. No attributes are drawn at random."""
    start = replace(settings, moves=(), max_features=None)
    training, choices = prepare(table, start)
    if surrogates is not None and settings.surrogates:
        choices = choices._replace(surrogates=surrogates)
    root = grow_by(table, start, training, choices._replace(max_depth=0))
    draft = draft_of(root)
    draft.nodes["stop"] = _settled(root.stop(0))
    partial_tree = PartialTree(table, start, choices, replace(root, arrays=draft))
    for move in settings.moves:
        partial_tree = partial_tree.after(move)
    return partial_tree


@dataclass(frozen=True, eq=False)
class PartialTree:
    """The tree after `settings.moves`. The moves in `unfit` were skipped, each for its reason."""

    table: EncodedTable
    settings: Settings
    choices: Choices
    tree: Tree
    unfit: tuple[tuple[Move, str], ...] = ()

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.settings.moves

    def replay(self) -> Replay:
        return Replay(self.table, self.settings, self.tree)

    def open_leaves(self, under: int = 0) -> list[int]:
        """The leaves that wait for a choice, from left to right."""
        closed = {node_at(self.tree, move.at) for move in self.moves if move.kind == "leaf"}
        is_unsplit = (self.tree.nodes["stop"] == Stop.BY_HAND).tolist()
        return [node for node in self.tree.walk(under) if is_unsplit[node] and node not in closed]

    def after(self, move: Move) -> "PartialTree":
        made = replace(self, settings=replace(self.settings, moves=(*self.moves, move)))
        try:
            return replace(made, tree=self._tree_after(move))
        except UnfitMoveError as reason:
            return replace(made, unfit=(*self.unfit, (move, str(reason))))

    def moves_without(self, node: int) -> tuple[Move, ...]:
        """The moves that are left when this node, or the leaf that the algorithm grew it from, is reopened.

        What was handed over further up stays so for the other branches.
        """
        tree, way = self.tree, self.tree.path(node)
        split = {node_at(tree, move.at) for move in self.moves if move.kind == "split"}
        opened = next(step for step in way if step == node or step not in split)
        way, kept = tree.path(opened), []
        for move in self.moves:
            if opened in trail(tree, move.at):
                continue
            if move.kind in HANDING_OVER and node_at(tree, move.at) in way:
                others = (child for step in way[len(move.at) : -1] for child in tree.children(step))
                kept += [
                    Move(move.kind, place_of(tree, other))
                    for other in others
                    if other not in way and tree.stop(other) not in NOTHING_TO_CHOOSE
                ]
            else:
                kept.append(move)
        return tuple(kept)

    def _tree_after(self, move: Move) -> Tree:
        node = node_at(self.tree, move.at)
        if node is None:
            raise UnfitMoveError(tr("The branch that it was made on is not in this tree."))
        if move.kind in HANDING_OVER:
            return self._finished(node, is_sharing=move.kind == "grow")
        if self.tree.stop(node) != Stop.BY_HAND:
            if move.kind == "leaf" and self.tree.is_leaf(node):
                return self.tree
            raise UnfitMoveError(tr("There is nothing left to choose at its node."))
        return self.tree if move.kind == "leaf" else self._split(node, move)

    def _split(self, node: int, move: Move) -> Tree:
        replay = self.replay()
        # The nodes above keep their numbers and tests, so the rows that the replay holds stay right.
        tree = replay.tree = graft(self.tree, node, stump_for(replay, self.choices, node, move))
        draft = draft_of(tree)
        for child in tree.children(node):
            stop = Stop.EMPTY
            if len(replay.rows_at(child).rows):
                stats = replay.examine(child).stats
                record_totals(draft, child, self.choices, stats)
                stop = stop_before_search(self.choices, stats, int(tree.nodes["depth"][child]))
            draft.nodes["stop"][child] = _settled(stop)
        return replace(tree, arrays=draft)

    def _finished(self, under: int, is_sharing: bool) -> Tree:
        """Let the algorithm grow the open leaves under a node, except those whose split was unfit."""
        replay, tree, limit = self.replay(), self.tree, self.choices.max_leaves
        kept = {node_at(tree, move.at) for move, _ in self.unfit}
        leaves = [leaf for leaf in self.open_leaves() if leaf not in kept]
        shares = self._shares(replay, leaves) if is_sharing and limit and leaves[1:] else {}
        for leaf in self.open_leaves(under):
            if leaf not in kept:
                most_leaves = shares.get(leaf, limit and max(limit - tree.n_leaves + 1, 1))
                tree = graft(tree, leaf, self._grown_at(replay, leaf, most_leaves))
        return tree

    def _shares(self, replay: Replay, leaves: list[int]) -> dict[int, int]:
        """How many leaves each of these open leaves may become."""
        own = grow_by(self.table, self.settings, replay.training, self.choices)
        n_spare = max(self.choices.max_leaves - self.tree.n_leaves, 0)
        return shares_in(own, self.tree, leaves) or shares_best_first(
            leaves, n_spare, partial(self._grown_at, replay)
        )

    def _grown_at(self, replay: Replay, leaf: int, most_leaves: int) -> TreeArrays:
        node_rows, whole, choices = replay.rows_at(leaf), replay.training, self.choices
        # A part of a row arrives as a weight, and must still count as only that part.
        counts_parts = choices.missing_policy == MissingPolicy.FRACTIONS and not self.tree.is_weighted
        limits = choices._replace(
            max_depth=max(choices.max_depth - int(self.tree.nodes["depth"][leaf]), 0),
            max_leaves=most_leaves,
            sizes_are_weights=choices.sizes_are_weights or counts_parts,
        )
        subtree = grow_by(self.table, self.settings, training_on(whole, node_rows), limits).arrays
        tests = subtree.tests.copy()
        if replay.settings.threshold == "observed":
            # That is a value of the whole table, not only of this leaf's rows.
            for test in map(tests.__getitem__, np.flatnonzero(tests["first_level"] == NONE)):
                test.threshold = place_threshold(whole, choices, test.attribute, test.low, test.high)
        return subtree._replace(tests=tests)


def _settled(stop: Stop) -> Stop:
    return stop if stop in NOTHING_TO_CHOOSE else Stop.BY_HAND
