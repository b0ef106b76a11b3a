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
    """The tree's training errors among `n` rows."""

    errors: float
    n: float

    @property
    def size(self) -> float:
        return math.sqrt(max(self.errors * (1 - self.errors / self.n), 0.0))


class Prices(NamedTuple):
    """For each node: its errors as a leaf, those of its leaves, and how many of these have rows."""

    as_leaf: Floats
    as_subtree: Floats
    leaves: Floats


def budget_of(tree: Tree, table: EncodedTable, n: float) -> Budget:
    """Where gaps divide rows among leaves, the leaves' errors are not the tree's, so rows are classified."""
    if table.has_gaps and np.isnan(table.values[tree.tested_attributes][:, table.weights > 0]).any():
        return Budget(count_errors(tree, table), n)
    return Budget(float(leaf_errors(tree)[tree.nodes["n_children"] == 0].sum()), n)


def prune_globally(steps: Steps, table: EncodedTable, n: float) -> Steps:
    """The last decision keeps the cheapest node that the rest of the budget could not pay for."""
    tree = steps.tree
    prices = Prices(leaf_errors(tree), np.zeros(tree.n_nodes), np.zeros(tree.n_nodes))
    inner = np.array([node for node in tree.walk_upwards() if not tree.is_leaf(node)], np.int64)
    spend = _spend.sized_for(5 * tree.n_nodes)
    return steps.then(Stage.GLOBAL, spend(tree.nodes.copy(), inner, prices, budget_of(tree, table, n).size))


@Kernel
def _spend(nodes: Records, inner: Integers, prices: Prices, budget: float) -> Records:
    decisions, count = np.zeros(len(inner), DECISION), 0
    is_gone = np.zeros(len(nodes), np.bool_)
    while nodes[0].n_children:
        add_up(nodes, prices, is_gone)
        chosen = cheapest(nodes, inner, prices, is_gone, budget if budget > 0 else -math.inf)
        total = 0.0
        for node in chosen:
            total += extra_errors(prices, node)
        if not chosen or total > budget:
            chosen = chosen if chosen else cheapest(nodes, inner, prices, is_gone, math.inf)
            if chosen:
                note(decisions[count], prices, chosen[0], budget, len(chosen), total)
                count += 1
            break
        for node in chosen:
            note(decisions[count], prices, node, budget, len(chosen), total)
            decisions[count].outcome = Outcome.CUT.value
            count += 1
            budget -= extra_errors(prices, node)
            make_leaf(nodes[node])
            is_gone[node] = True
    return decisions[:count]


@jitable
def add_up(nodes: Records, prices: Prices, is_gone: Flags) -> None:
    for index in range(1, len(nodes)):
        is_gone[index] = is_gone[index] or is_gone[nodes[index].parent]
    for index in range(len(nodes) - 1, -1, -1):
        is_leaf = nodes[index].n_children == 0
        prices.as_subtree[index] = prices.as_leaf[index] if is_leaf else 0.0
        prices.leaves[index] = 1.0 if is_leaf and nodes[index].weight > 0 else 0.0
        for child in children_of(nodes[index]):
            prices.as_subtree[index] += prices.as_subtree[child]
            prices.leaves[index] += prices.leaves[child]


@jitable
def extra_errors(prices: Prices, node: int) -> float:
    return float(prices.as_leaf[node] - prices.as_subtree[node])


@jitable
def price_per_leaf(prices: Prices, node: int) -> float:
    return extra_errors(prices, node) / max(float(prices.leaves[node]) - 1, 1.0)


@jitable(allocates=True)
def cheapest(nodes: Records, inner: Integers, prices: Prices, is_gone: Flags, budget: float) -> list[int]:
    """The affordable nodes with the fewest extra errors for each leaf saved. `inner` has children first."""
    chosen, least = [NONE], math.inf
    chosen.clear()
    for node in inner:
        if is_gone[node] or extra_errors(prices, node) > budget:
            continue
        price = math.floor(price_per_leaf(prices, node) * _PRICE_UNITS + 0.5) / _PRICE_UNITS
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
def note(decision: Record, prices: Prices, node: int, budget: float, n_tied: int, total: float) -> None:
    decision.place, decision.leaves, decision.alpha = (
        node,
        int(prices.leaves[node]),
        price_per_leaf(prices, node),
    )
    decision.as_leaf, decision.as_subtree = prices.as_leaf[node], prices.as_subtree[node]
    decision.budget, decision.n_tied, decision.tied_errors = budget, n_tied, total
