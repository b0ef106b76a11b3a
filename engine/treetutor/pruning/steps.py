"""The record of a pruning: each decision, and the edits that lead from the grown tree to the final one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.properties import cached_property
from treetutor.tree.arrays import NODE, NONE, TreeArrays, record_type
from treetutor.tree.editing import draft_of, make_leaf, places_in_use, tree_from_draft
from treetutor.tree.tree import Tree


class Stage(IntEnum):
    COLLAPSE = 0
    EARLY_STOPPING = 1
    METHOD = 2
    GLOBAL = 3
    HAND = 4
    TIDYING = 5


class Outcome(IntEnum):
    KEPT = 0
    CUT = 1
    RAISED = 2
    RESTORED = 3
    REGROWN = 4  # raised, and its branches grown afresh
    TIDIED = 5


RAISINGS = (Outcome.RAISED, Outcome.REGROWN)

# The two sides of a comparison are in the method's own terms: training errors, validation errors,
# estimated errors or risk.
DECISION = record_type(
    as_leaf=np.float64,
    as_subtree=np.float64,
    as_raised=np.float64,  # pessimistic: with the heaviest branch in the node's place
    reaching=np.float64,  # validation: the weight of the rows that reach the node
    elsewhere=np.float64,  # validation: the errors on all the other rows
    alpha=np.float64,  # cost-complexity: the α from which the node is a leaf
    budget=np.float64,  # global pruning: the errors that are left to spend
    tied_errors=np.float64,  # global pruning: the extra errors of all the nodes at this price
    n_tied=np.int32,
    place=np.int32,  # the node's index in the draft
    node=np.int32,  # its origin: its index in the grown tree
    leaves=np.int32,  # cost-complexity: of the subtree
    heaviest=np.int32,  # pessimistic: the origin of the branch that could be raised
    stage=np.int32,
    outcome=np.int32,
)


class TreeEdits(NamedTuple):
    """Step `steps[i]` wrote `nodes[i]` and `tallies[i]` into place `places[i]` of the draft."""

    steps: Integers
    places: Integers
    nodes: Records
    tallies: Floats

    def first(self, count: int) -> "TreeEdits":
        return TreeEdits(self.steps[:count], self.places[:count], self.nodes[:count], self.tallies[:count])


class Step(NamedTuple):
    """One decision about the node whose origin is `node`. `treetutor.pruning.working` has its numbers."""

    number: int
    stage: Stage
    outcome: Outcome
    node: int


def cutting(nodes: Integers) -> Records:
    """Decisions to cut these nodes."""
    decisions = np.zeros(len(nodes), DECISION)
    decisions["place"], decisions["outcome"] = nodes, Outcome.CUT
    return decisions


@dataclass(frozen=True, eq=False)
class Steps:
    """A sequence of `Step`. `decisions` has them all as one record array.

    Where pruning grows nodes, `regrown_nodes` is `start` with room for them and with their tests. A last step
    that rewrites the whole tree has no edits: its result is `tidied`.
    """

    start: Tree
    decisions: Records
    edits: TreeEdits
    regrown_nodes: Tree | None = None
    tidied: Tree | None = None
    labels: Integers | None = None  # by origin: the class that an empty leaf last had, which tidying goes by

    @classmethod
    def starting_from(cls, tree: Tree) -> "Steps":
        none = np.zeros(0, np.int64)
        return cls(tree, cutting(none), TreeEdits(none, none, tree.nodes[none], tree.arrays.tallies[none]))

    def __len__(self) -> int:
        return len(self.decisions)

    def __getitem__(self, number: int) -> Step:
        number = range(len(self))[number]
        stage, outcome, node = self.decisions[["stage", "outcome", "node"]][number].tolist()
        return Step(number, Stage(stage), Outcome(outcome), node)

    def __iter__(self) -> Iterator[Step]:
        return map(self.__getitem__, range(len(self)))

    @property
    def n_origins(self) -> int:
        """The nodes of the grown tree, and any that pruning grew."""
        return (self.regrown_nodes or self.start).n_nodes

    @cached_property
    def tree(self) -> Tree:
        """The tree after the last step."""
        return self.tree_before(len(self))

    def tree_before(self, number: int) -> Tree:
        """The tree before a step, or with `len(steps)` the final one. Nodes keep only their `origin`."""
        if not 0 <= number <= len(self):
            raise IndexError(f"There is no step {number}: there are {len(self)}.")
        if self.tidied and number == len(self):
            return self.tidied
        is_untouched = not len(self.edits.steps) or self.edits.steps[0] >= number
        return self.start if is_untouched else tree_from_draft(self.draft_before(number), self.start)

    def draft_before(self, number: int) -> TreeArrays:
        draft = draft_of(self.regrown_nodes or self.start)
        latest = np.full(len(draft.nodes), NONE)
        n_edits = int(np.searchsorted(self.edits.steps, number))
        np.maximum.at(latest, self.edits.places[:n_edits], np.arange(n_edits))
        edited = latest != NONE
        draft.nodes[edited] = self.edits.nodes[latest[edited]]
        draft.tallies[edited] = self.edits.tallies[latest[edited]]
        return draft

    def draft(self) -> TreeArrays:
        return self.draft_before(len(self))

    def count_before(self, stage: Stage) -> int:
        """The number of the first step of a stage, or of where it would be."""
        return int(np.searchsorted(self.decisions["stage"], stage))

    def first(self, count: int) -> "Steps":
        n_edits = int(np.searchsorted(self.edits.steps, count))
        tidied = self.tidied if count >= len(self) else None
        return replace(self, decisions=self.decisions[:count], edits=self.edits.first(n_edits), tidied=tidied)

    def then(self, stage: Stage, decisions: Records) -> "Steps":
        """These steps and some more that only keep or cut. Their places are node numbers of `self.tree`."""
        if not len(decisions):
            return self
        draft, decisions = self.draft(), decisions.view(DECISION).copy()
        decisions["place"] = places_in_use(draft)[decisions["place"]]
        decisions["node"] = draft.nodes["origin"][decisions["place"]]
        cuts = np.flatnonzero(decisions["outcome"] == Outcome.CUT)
        places = decisions["place"][cuts].astype(np.int64)
        leaves = draft.nodes[places]
        make_leaf(leaves.view(np.recarray))
        return self.then_edit(stage, decisions, TreeEdits(cuts, places, leaves, draft.tallies[places]))

    def then_edit(self, stage: Stage, decisions: Records, edits: TreeEdits) -> "Steps":
        """These steps and some more, which were made on `self.draft()`."""
        all_decisions = _joined(self.decisions, decisions.view(DECISION))
        all_decisions["stage"][len(self) :] = stage
        edits = edits._replace(steps=edits.steps + len(self), nodes=edits.nodes.view(NODE))
        return replace(self, decisions=all_decisions, edits=TreeEdits(*map(_joined, self.edits, edits)))


def _joined(first: Records, second: Records) -> Records:
    """Concatenate, keeping the first array's type, which for records NumPy would otherwise repack."""
    return np.concatenate((first, second), dtype=first.dtype)
