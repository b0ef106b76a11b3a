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


class Reports(NamedTuple):
    """What each node tells its parent: the risk and the number of leaves that it is counted with."""

    nodes: Records
    risks: Floats
    alpha: float
    counted_risks: Floats
    counted_leaves: Integers
    complexities: Floats


def node_complexities(tree: Tree, risks: Floats, alpha: float) -> Floats:
    """In rows, like `risks` and `alpha`. None is above its parent's, or below α unless the root's is."""
    size = tree.n_nodes
    reports = Reports(tree.nodes, risks, alpha, risks.copy(), np.ones(size, np.int64), np.full(size, alpha))
    return _complexities.sized_for(size)(reports)


@Kernel
def _complexities(reports: Reports) -> Floats:
    nodes, risks, alpha = reports.nodes, reports.risks, reports.alpha
    waiting = [(0, float(risks[0]), 0)]
    while waiting:
        node, bound, n_children_done = waiting.pop()
        first = int(nodes[node].first_child)
        if not nodes[node].n_children or is_within(min(risks[node], bound), alpha):
            continue
        if n_children_done == 2:
            report(reports, node)
            continue
        most = risks[node] if n_children_done == 0 else most_after_first_child(reports, node)
        waiting.append((node, bound, n_children_done + 1))
        waiting.append((first + n_children_done, float(min(bound, most) - alpha), 0))

    found = reports.complexities
    for node in range(1, len(nodes)):
        found[node] = min(alpha if is_within(found[node], alpha) else found[node], found[nodes[node].parent])
    return found


@jitable
def is_within(complexity: float, alpha: float) -> bool:
    return complexity <= alpha * (1 + RELATIVE_TOLERANCE)


@jitable
def most_after_first_child(reports: Reports, node: int) -> float:
    """The highest complexity that the node can still have, were its second child to have no risk."""
    first, risk = reports.nodes[node].first_child, reports.risks[node]
    with_subtree = (risk - reports.counted_risks[first]) / reports.counted_leaves[first]
    return float(max(with_subtree, risk - reports.risks[first]))


@jitable
def report(reports: Reports, node: int) -> None:
    """A child that would be cut before its parent counts as a leaf."""
    first = reports.nodes[node].first_child
    weaker = first + int(reports.complexities[first + 1] <= reports.complexities[first])
    for child in (weaker, 2 * first + 1 - weaker):
        if is_within(add_up(reports, node), reports.complexities[child]):
            break
        count_as_leaf(reports, child)
    reports.complexities[node] = add_up(reports, node)
    if is_within(reports.complexities[node], reports.alpha):
        reports.complexities[node] = min(reports.complexities[node], reports.alpha)
        count_as_leaf(reports, node)


@jitable
def add_up(reports: Reports, node: int) -> float:
    """Count the node with its children's reports, and return its strength."""
    first = reports.nodes[node].first_child
    reports.counted_risks[node] = reports.counted_risks[first] + reports.counted_risks[first + 1]
    reports.counted_leaves[node] = reports.counted_leaves[first] + reports.counted_leaves[first + 1]
    return link_strength(reports.risks[node], reports.counted_risks[node], reports.counted_leaves[node])


@jitable
def count_as_leaf(reports: Reports, node: int) -> None:
    reports.counted_risks[node], reports.counted_leaves[node] = reports.risks[node], 1
