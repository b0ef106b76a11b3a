"""The tree as a viewer should see it part of the way through a pruning."""

import numpy as np

from treetutor.data.schema import Flags
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.recounting import recounted
from treetutor.pruning.steps import RAISINGS, Outcome, Stage, Steps
from treetutor.tree.editing import draft_of, take_split, tree_from_draft
from treetutor.tree.tree import Tree


def tree_so_far(learned: Learned, number: int, with_next: bool = False) -> Tree:
    """During early stopping: the splits that the first `number` steps allowed, and maybe the next one."""
    done = learned.steps.decisions[:number]
    allowed = done["node"][(done["stage"] == Stage.EARLY_STOPPING) & (done["outcome"] == Outcome.KEPT)]
    allowed = np.append(allowed, learned.steps.decisions["node"][number : number + with_next])
    draft = draft_of(learned.grown)
    is_undecided = ~np.isin(draft.nodes["origin"], allowed)
    draft.nodes["n_children"][is_undecided] = draft.nodes["n_tests"][is_undecided] = 0
    return tree_from_draft(draft, learned.grown)


def with_cut_parts(learned: Learned, number: int) -> Tree:
    """The tree before a step with every cut undone, but not the raisings, which move nodes."""
    steps, grown = learned.steps, learned.grown
    if not np.isin(steps.decisions["outcome"][:number], RAISINGS).any():
        return grown
    draft = steps.draft_before(number)
    # Each node's latest split: as it was grown, unless pruning has grown it again.
    splits = (steps.regrown_nodes or grown).nodes.copy()
    edited = steps.edits.nodes[(steps.edits.steps < number) & (steps.edits.nodes["n_children"] > 0)]
    splits["n_children"][grown.n_nodes :] = 0
    splits[edited["origin"]] = edited
    origins = draft.nodes["origin"].copy()
    for place in np.flatnonzero(draft.nodes["n_children"] < splits["n_children"][origins]).tolist():
        take_split(draft, place, splits[origins[place]])
    return tree_from_draft(recounted(draft, learned.table, learned.settings), grown)


def splits_of(tree: Tree, steps: Steps) -> Flags:
    """For each node that was ever grown, whether its split is in this one."""
    has_split = np.zeros(steps.n_origins, bool)
    has_split[tree.nodes["origin"][tree.nodes["n_children"] > 0]] = True
    return has_split
