"""The tree as a viewer should see it part of the way through a pruning."""

import numpy as np

from treetutor.data.schema import Flags
from treetutor.pruning.learning import Learned
from treetutor.pruning.recounting import recounted
from treetutor.pruning.steps import Outcome, Stage
from treetutor.tree.editing import draft_of, finish, take_split
from treetutor.tree.tree import Tree


def tree_so_far(learned: Learned, number: int) -> Tree:
    """During early stopping: only the splits that the first `number` steps have allowed."""
    done = learned.steps.decisions[:number]
    allowed = done["node"][(done["stage"] == Stage.EARLY_STOPPING) & (done["outcome"] == Outcome.KEPT)]
    draft = draft_of(learned.grown)
    waiting = ~np.isin(draft.nodes["origin"], allowed)
    draft.nodes["n_children"][waiting] = draft.nodes["n_tests"][waiting] = 0
    return finish(draft, learned.grown)


def with_cut_parts(learned: Learned, number: int) -> Tree:
    """The tree before a step with every cut undone, but not the raisings, which move nodes."""
    steps, grown = learned.steps, learned.grown
    if not (steps.decisions["outcome"][:number] == Outcome.RAISED).any():
        return grown
    draft = steps.draft_before(number)
    origins = draft.nodes["origin"].copy()
    for place in np.flatnonzero(draft.nodes["n_children"] < grown.nodes["n_children"][origins]).tolist():
        take_split(draft, place, grown.nodes[origins[place]])
    return finish(recounted(draft, learned.table, learned.settings), grown)


def splits_of(tree: Tree, grown: Tree) -> Flags:
    """For each node of the grown tree, whether its split is in this one."""
    has_split = np.zeros(grown.n_nodes, bool)
    has_split[tree.nodes["origin"][tree.nodes["n_children"] > 0]] = True
    return has_split
