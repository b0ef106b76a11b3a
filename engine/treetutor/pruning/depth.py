"""Cutting the whole tree at the depth that cross-validates best."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Integers, Records
from treetutor.pruning.plan import Plan
from treetutor.pruning.size_choice import CrossValidatedErrors, FoldOptions, cross_validate_candidates
from treetutor.pruning.steps import Stage, Steps, cutting
from treetutor.tree.editing import deepest_first
from treetutor.tree.tree import Tree


class DepthScores(NamedTuple):
    """The leaves and errors of the tree cut at each depth, from the root alone to the whole tree."""

    leaves: Integers
    cross_validated: CrossValidatedErrors
    chosen: int


def prune_by_depth(steps: Steps, plan: Plan, fold_options: FoldOptions) -> tuple[Steps, DepthScores]:
    tree = steps.tree
    depths, is_leaf = tree.nodes["depth"], tree.nodes["n_children"] == 0

    def candidates(fold_tree: Tree) -> tuple[Records, Integers]:
        nodes = deepest_first(fold_tree)
        n_above = np.searchsorted(fold_tree.nodes["depth"][nodes][::-1], np.arange(tree.depth + 1))
        return cutting(nodes), len(nodes) - n_above

    scores = cross_validate_candidates(plan, candidates, fold_options)
    chosen = scores.pick(plan.pruning.choice_used or "minimum")
    leaves = np.cumsum(np.bincount(depths[is_leaf])) + np.bincount(depths[~is_leaf], minlength=tree.depth + 1)
    cuts = cutting(np.flatnonzero(~is_leaf & (depths == chosen)))
    return steps.then(Stage.METHOD, cuts), DepthScores(leaves, scores, chosen)
