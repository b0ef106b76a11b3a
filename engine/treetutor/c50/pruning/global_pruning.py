"""C5.0's second pass of pruning: spend one standard error of training errors where it saves most leaves."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.c50.classifying import count_errors
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers, Records
from treetutor.jit.compiling import Kernel, jitable
from treetutor.pruning.steps import DECISION, Outcome, Stage, Steps
from treetutor.tree.arrays import NONE, Record
from treetutor.tree.editing import children_of, leaf_errors, make_leaf
from treetutor.tree.tree import Tree

# Prices are compared in these parts of an error, so that rounding in fractional rows breaks no tie.
_PRICE_UNITS = 1e9


class Budget(NamedTuple):
    """The tree's training errors among `n` rows. `size`, their standard error, is what may be added."""

    errors: float
    n: float

    @property
    def size(self) -> float:
        return math.sqrt(max(self.errors * (1 - self.errors / self.n), 0.0))


class NodeErrors(NamedTuple):
    """For each node: its errors as a leaf, those of its leaves, and how many of these have rows."""

    as_leaf: Floats
    as_subtree: Floats
    leaves: Floats


def budget_of(tree: Tree, table: EncodedTable, n: float) -> Budget:
    """Count the training errors. Where missing values divide rows, that takes classifying them."""
    if (
        table.has_missing_values
        and np.isnan(table.values[tree.tested_attributes][:, table.weights > 0]).any()
    ):
        return Budget(count_errors(tree, table), n)
    return Budget(float(leaf_errors(tree)[tree.nodes["n_children"] == 0].sum()), n)


def prune_globally(steps: Steps, table: EncodedTable, n: float) -> Steps:
    """Cut the cheapest nodes within the budget. The last decision keeps the next one, which exceeds it."""
    tree = steps.tree
    node_errors = NodeErrors(leaf_errors(tree), np.zeros(tree.n_nodes), np.zeros(tree.n_nodes))
    inner = np.array([node for node in tree.walk_upwards() if not tree.is_leaf(node)], np.int64)
    cut_within_budget = _cut_within_budget.sized_for(5 * tree.n_nodes)
    return steps.then(
        Stage.GLOBAL, cut_within_budget(tree.nodes.copy(), inner, node_errors, budget_of(tree, table, n).size)
    )


@Kernel
def _cut_within_budget(nodes: Records, inner: Integers, node_errors: NodeErrors, budget: float) -> Records:
    decisions, count = np.zeros(len(inner), DECISION), 0
    is_gone = np.zeros(len(nodes), np.bool_)
    while nodes[0].n_children:
        add_up(nodes, node_errors, is_gone)
        chosen = cheapest(nodes, inner, node_errors, is_gone, budget if budget > 0 else -math.inf)
        total = 0.0
        for node in chosen:
            total += extra_errors(node_errors, node)
        if not chosen or total > budget:
            chosen = chosen if chosen else cheapest(nodes, inner, node_errors, is_gone, math.inf)
            if chosen:
                record_decision(decisions[count], node_errors, chosen[0], budget, len(chosen), total)
                count += 1
            break
        for node in chosen:
            record_decision(decisions[count], node_errors, node, budget, len(chosen), total)
            decisions[count].outcome = Outcome.CUT.value
            count += 1
            budget -= extra_errors(node_errors, node)
            make_leaf(nodes[node])
            is_gone[node] = True
    return decisions[:count]


@jitable
def add_up(nodes: Records, node_errors: NodeErrors, is_gone: Flags) -> None:
    for index in range(1, len(nodes)):
        is_gone[index] = is_gone[index] or is_gone[nodes[index].parent]
    for index in range(len(nodes) - 1, -1, -1):
        is_leaf = nodes[index].n_children == 0
        node_errors.as_subtree[index] = node_errors.as_leaf[index] if is_leaf else 0.0
        node_errors.leaves[index] = 1.0 if is_leaf and nodes[index].weight > 0 else 0.0
        for child in children_of(nodes[index]):
            node_errors.as_subtree[index] += node_errors.as_subtree[child]
            node_errors.leaves[index] += node_errors.leaves[child]


@jitable
def extra_errors(node_errors: NodeErrors, node: int) -> float:
    return float(node_errors.as_leaf[node] - node_errors.as_subtree[node])


@jitable
def price_per_leaf(node_errors: NodeErrors, node: int) -> float:
    return extra_errors(node_errors, node) / max(float(node_errors.leaves[node]) - 1, 1.0)


@jitable(allocates=True)
def cheapest(
    nodes: Records, inner: Integers, node_errors: NodeErrors, is_gone: Flags, budget: float
) -> list[int]:
    """The affordable nodes with the fewest extra errors for each leaf saved. `inner` has children first."""
    chosen, least = [NONE], math.inf
    chosen.clear()
    for node in inner:
        if is_gone[node] or extra_errors(node_errors, node) > budget:
            continue
        price = math.floor(price_per_leaf(node_errors, node) * _PRICE_UNITS + 0.5) / _PRICE_UNITS
        if price < least:
            # C5.0 keeps this in single precision, so a price such as 1/3 ties with nothing.
            least = float(np.float32(price))
            chosen.clear()
        elif price > least:
            continue
        while chosen and is_below(nodes, chosen[-1], node):
            chosen.pop()
        chosen.append(node)
    return chosen


@jitable
def is_below(nodes: Records, node: int, ancestor: int) -> bool:
    while node > ancestor:
        node = nodes[node].parent
    return node == ancestor


@jitable
def record_decision(
    decision: Record, node_errors: NodeErrors, node: int, budget: float, n_tied: int, total: float
) -> None:
    decision.place, decision.leaves = node, int(node_errors.leaves[node])
    decision.alpha = price_per_leaf(node_errors, node)
    decision.as_leaf, decision.as_subtree = node_errors.as_leaf[node], node_errors.as_subtree[node]
    decision.budget, decision.n_tied, decision.tied_errors = budget, n_tied, total
