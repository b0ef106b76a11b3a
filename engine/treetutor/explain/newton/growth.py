"""Other ways to grow a round's tree: level-wise or leaf-wise, and with exact cuts or with bins."""

from dataclasses import replace

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import MemberInputs
from treetutor.ensembles.newton.trees import grow_newton_tree
from treetutor.explain.newton.nodes import NewtonWorking
from treetutor.growing.replay import Replay
from treetutor.tree.newton import NewtonTree


def level_wise_and_leaf_wise(member: MemberInputs, depth: int) -> tuple[NewtonTree, NewtonTree]:
    """Grow every level down to `depth`, and then as many leaves by always making the best split next."""
    table, settings = member
    by_level = grow_newton_tree(MemberInputs(table, replace(settings, max_depth=depth, max_leaf_nodes=None)))
    by_leaf = replace(settings, max_depth=None, max_leaf_nodes=max(by_level.n_leaves, 2))
    return by_level, grow_newton_tree(MemberInputs(table, by_leaf))


def exact_root(member: MemberInputs) -> NewtonWorking:
    """The root's calculation, with every threshold tried."""
    exact = MemberInputs(member.table, replace(member.settings, cuts="every", max_depth=1))
    return NewtonWorking(Replay(*exact, grow_newton_tree(exact)), 0)


def cuts_between_bins(values: Floats, thresholds: Floats, n_bins: int) -> Floats:
    """Of these rising thresholds, those between bins that hold about equally many of the known values."""
    ascending = np.sort(values[~np.isnan(values)])
    distinct, counts = np.unique(ascending, return_counts=True)
    if len(distinct) <= n_bins:
        return thresholds
    n_below = np.cumsum(counts)[:-1]
    wanted = len(ascending) * np.arange(1, n_bins) / n_bins
    edges = n_below[np.rint(np.interp(wanted, n_below, np.arange(len(n_below)))).astype(int)]
    return thresholds[np.isin(np.searchsorted(ascending, thresholds), edges)]
