"""Growing boosting's trees one after another, without preparing the table again for each."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers
from treetutor.ensembles.gradient_boosting.steps import GradientRound
from treetutor.ensembles.routing import end_nodes
from treetutor.growing.grower import tree_from
from treetutor.growing.repeated import RepeatedGrower
from treetutor.growing.setup import as_seed, prepare
from treetutor.tree.tree import Tree


class _Prepared(NamedTuple):
    table: EncodedTable
    grower: RepeatedGrower
    like: Tree


class ResidualTrees:
    """Grows the trees of one fit. The table is prepared again only for a new draw that needs it."""

    def __init__(self) -> None:
        self._idle: list[_Prepared] = []  # each thread takes one while it grows a tree

    def grow(self, this_round: GradientRound, column: int) -> tuple[Tree, Integers]:
        """The finished tree of `this_round.member(column)`, and the node where each row of the table ends."""
        table, settings, prepared = this_round.table, this_round.loss.settings, None
        with suppress(IndexError):
            prepared = self._idle.pop()
        if prepared is not None and prepared.table is not table:
            prepared = prepared._replace(table=table) if prepared.grower.takes_sample(table.weights) else None
        if prepared is None or this_round.left_out(column):
            member = this_round.member(column)
            training, choices = prepare(*member)
            grower = RepeatedGrower(training, choices)
            arrays, leaf_of_row = grower.grow(training.weights, training.targets, None)
            grown = this_round.as_own_kind(tree_from(arrays, *member, training, choices), member.settings)
            prepared = _Prepared(table, grower, grown)
        else:
            seed = as_seed(settings.seed_of(this_round.number_of(column))) if settings.max_features else None
            arrays, leaf_of_row = prepared.grower.grow(*this_round.weights_and_targets(column), seed)
            grown = replace(prepared.like, arrays=arrays)
        self._idle.append(prepared)
        tree = this_round.finished(grown)
        # The grower places neither a row that it does not learn from, nor one that stays at an inner node.
        are_placed = tree.n_nodes == grown.n_nodes and leaf_of_row.min() > 0
        return tree, leaf_of_row if are_placed else end_nodes(tree, table.values)
