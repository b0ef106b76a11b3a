"""Breiman's weakest-link sequence: cut the node whose subtree saves least risk per leaf, again and again."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.settings import Risk
from treetutor.pruning.steps import DECISION, Outcome
from treetutor.tree.arrays import NONE
from treetutor.tree.editing import children_of, leaf_errors
from treetutor.tree.tree import Tree

# Risks and values of α that are closer than this share of themselves differ only by rounding.
RELATIVE_TOLERANCE = 1e-10


class Links(NamedTuple):
    """Each node's subtree as it now stands."""

    nodes: Records
    risks: Floats  # as a leaf
    priorities: Floats  # lower ones go first, whatever their strength
    subtree_risks: Floats
    leaves: Integers
    strengths: Floats
    weakest: Integers  # in the subtree; NONE for a leaf


@jitable
def link_strength(risk_as_leaf: float, risk_as_subtree: float, n_leaves: int) -> float:
    """g(t) = (R(t) − R(T_t)) / (|T_t| − 1): the risk added for each leaf that a cut removes."""
    added = risk_as_leaf - risk_as_subtree
    return added / max(n_leaves - 1, 1) if added > RELATIVE_TOLERANCE * risk_as_leaf else 0.0


def node_risks(tree: Tree, risk: Risk) -> Floats:
    """Each node's risk as a leaf, in rows. Dividing by the root's weight gives the books' R(t)."""
    return leaf_errors(tree) if risk == "errors" else tree.nodes["weight"] * tree.nodes["impurity"]


def weakest_links(tree: Tree, risk: Risk, complexities: Floats | None = None) -> Records:
    """The cuts that lead down to the root alone, as decisions with ascending α.

    With rpart's `complexities`, those are the values of α, and strength only orders equal ones.
    """
    size = tree.n_nodes
    priorities = np.zeros(size) if complexities is None else complexities
    risks = node_risks(tree, risk)
    links = Links(
        tree.nodes,
        risks,
        priorities,
        risks.copy(),
        np.ones(size, np.int64),
        np.zeros(size),
        np.full(size, NONE),
    )
    cuts = _cut_one_by_one.sized_for(5 * size)(links).view(DECISION)
    if complexities is not None:
        cuts["alpha"] = complexities[cuts["place"]]
    for amount in ("as_leaf", "as_subtree", "alpha"):
        cuts[amount] /= tree.weight(0)
    return cuts


@Kernel
def _cut_one_by_one(links: Links) -> Records:
    for node in range(len(links.nodes) - 1, -1, -1):
        if links.nodes[node].n_children:
            refresh(links, node)
    cuts, count, alpha = np.zeros(len(links.nodes), DECISION), 0, 0.0
    while links.weakest[0] != NONE:
        node, cut = links.weakest[0], cuts[count]
        count += 1
        if links.strengths[node] > alpha * (1 + RELATIVE_TOLERANCE):
            alpha = links.strengths[node]
        cut.place, cut.outcome, cut.alpha, cut.leaves = node, Outcome.CUT.value, alpha, links.leaves[node]
        cut.as_leaf, cut.as_subtree = links.risks[node], links.subtree_risks[node]
        links.subtree_risks[node], links.leaves[node], links.weakest[node] = links.risks[node], 1, NONE
        while node != 0:
            node = links.nodes[node].parent
            refresh(links, node)
    return cuts[:count]


@jitable
def refresh(links: Links, node: int) -> None:
    """Update a node from its children. Of equally weak links the highest goes first, with those below it."""
    risk, n_leaves = 0.0, 0
    for child in children_of(links.nodes[node]):
        risk += links.subtree_risks[child]
        n_leaves += links.leaves[child]
    links.subtree_risks[node], links.leaves[node] = risk, n_leaves
    links.strengths[node] = link_strength(links.risks[node], risk, n_leaves)
    links.weakest[node] = node
    for child in children_of(links.nodes[node]):
        if links.weakest[child] != NONE and is_weaker(links, links.weakest[child], links.weakest[node]):
            links.weakest[node] = links.weakest[child]


@jitable
def is_weaker(links: Links, node: int, other: int) -> bool:
    if links.priorities[node] != links.priorities[other]:
        return bool(links.priorities[node] < links.priorities[other])
    return bool(links.strengths[node] * (1 + RELATIVE_TOLERANCE) < links.strengths[other])
