"""rpart's complexity of each node: its one-pass estimate of the α from which the node is a leaf.

It is nearly always the weakest-link value. rpart also gives up on a subtree whose complexity is bound
to be too low, which now and then removes a split that the weakest-link sequence would keep.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.cost_complexity.weakest_links import RELATIVE_TOLERANCE, link_strength
from treetutor.tree.tree import Tree


class ComplexityState(NamedTuple):
    """Each node's complexity so far, and the risk and number of leaves that its parent counts it with."""

    nodes: Records
    risks: Floats
    alpha: float
    counted_risks: Floats
    counted_leaves: Integers
    complexities: Floats


def node_complexities(tree: Tree, risks: Floats, alpha: float) -> Floats:
    """Each node's complexity, in rows. None is above its parent's, or below α unless the root's is."""
    size = tree.n_nodes
    state = ComplexityState(
        tree.nodes, risks, alpha, risks.copy(), np.ones(size, np.int64), np.full(size, alpha)
    )
    return _complexities.sized_for(size)(state)


@Kernel
def _complexities(state: ComplexityState) -> Floats:
    nodes, risks, alpha = state.nodes, state.risks, state.alpha
    stack = [(0, float(risks[0]), 0)]
    while stack:
        node, bound, n_children_done = stack.pop()
        first = int(nodes[node].first_child)
        if not nodes[node].n_children or is_within(min(risks[node], bound), alpha):
            continue
        if n_children_done == 2:
            set_complexity(state, node)
            continue
        most = risks[node] if n_children_done == 0 else most_after_first_child(state, node)
        stack.append((node, bound, n_children_done + 1))
        stack.append((first + n_children_done, float(min(bound, most) - alpha), 0))

    found = state.complexities
    for node in range(1, len(nodes)):
        found[node] = min(alpha if is_within(found[node], alpha) else found[node], found[nodes[node].parent])
    return found


@jitable
def is_within(complexity: float, alpha: float) -> bool:
    return complexity <= alpha * (1 + RELATIVE_TOLERANCE)


@jitable
def most_after_first_child(state: ComplexityState, node: int) -> float:
    """The highest complexity that the node can still have, were its second child to have no risk."""
    first, risk = state.nodes[node].first_child, state.risks[node]
    with_subtree = (risk - state.counted_risks[first]) / state.counted_leaves[first]
    return float(max(with_subtree, risk - state.risks[first]))


@jitable
def set_complexity(state: ComplexityState, node: int) -> None:
    """Work out a node's complexity. A child that would be cut before its parent counts as a leaf."""
    first = state.nodes[node].first_child
    weaker = first + int(state.complexities[first + 1] <= state.complexities[first])
    for child in (weaker, 2 * first + 1 - weaker):
        if is_within(sum_children(state, node), state.complexities[child]):
            break
        count_as_leaf(state, child)
    state.complexities[node] = sum_children(state, node)
    if is_within(state.complexities[node], state.alpha):
        state.complexities[node] = min(state.complexities[node], state.alpha)
        count_as_leaf(state, node)


@jitable
def sum_children(state: ComplexityState, node: int) -> float:
    """Add up the children's risks and leaves, and return the node's link strength."""
    first = state.nodes[node].first_child
    state.counted_risks[node] = state.counted_risks[first] + state.counted_risks[first + 1]
    state.counted_leaves[node] = state.counted_leaves[first] + state.counted_leaves[first + 1]
    return link_strength(state.risks[node], state.counted_risks[node], state.counted_leaves[node])


@jitable
def count_as_leaf(state: ComplexityState, node: int) -> None:
    state.counted_risks[node], state.counted_leaves[node] = state.risks[node], 1
