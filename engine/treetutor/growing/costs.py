"""Misclassification costs: as a matrix, and with two classes as weights on the rows."""

import math
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Schema
from treetutor.data.translation import Translation
from treetutor.splitting.criteria import Criterion, impurity
from treetutor.tree.decision_rule import DecisionRule
from treetutor.tree.tree import Tree

# The true class, the predicted class, and what that mistake costs. A mistake that is not listed costs 1.
Costs = tuple[tuple[str, str, float], ...]
LEAST_COST, MOST_COST = 1e-3, 1e6


def checked_costs(costs: object) -> Costs:
    if not isinstance(costs, tuple | list) or not all(map(_is_entry, costs)):
        raise ValueError(f"costs must list (true class, predicted class, cost), not {costs!r}.")
    for actual, predicted, cost in costs:
        if actual == predicted and cost:
            raise ValueError(
                f"A correct prediction costs 0, but the one for {actual} is given the cost {cost}."
            )
        if actual != predicted and not LEAST_COST <= cost <= MOST_COST:
            raise ValueError(
                f"The cost of misclassifying {actual} as {predicted} must be from {LEAST_COST} to "
                f"{MOST_COST:,.0f}, not {cost}."
            )
    listed = {(actual, predicted): float(cost) for actual, predicted, cost in costs if actual != predicted}
    return tuple((*mistake, cost) for mistake, cost in listed.items() if cost != 1)


def _is_entry(entry: object) -> bool:
    kinds: Iterable[type] = (str, str, Real)
    return isinstance(entry, tuple | list) and len(entry) == 3 and all(map(isinstance, entry, kinds))


def renamed_costs(costs: Costs, names: Translation, target: str) -> Costs:
    return tuple(
        (names.label(target, actual), names.label(target, predicted), cost)
        for actual, predicted, cost in costs
    )


def cost_matrix(schema: Schema, costs: Costs) -> Floats:
    """The cost of each prediction, by true class and then predicted class."""
    matrix = 1 - np.eye(len(schema.classes))
    for *mistake, cost in costs:
        for name in mistake:
            if name not in schema.classes:
                raise ValueError(f"The costs name {name}, which is not a class of {schema.target}.")
        actual, predicted = map(schema.classes.index, mistake)
        matrix[actual, predicted] = cost
    return matrix


def weighs_rows(schema: Schema, costs: Costs) -> bool:
    return bool(costs) and len(schema.classes) == 2


def cost_weights(table: EncodedTable, costs: Costs) -> Floats:
    """For each class, the cost of getting it wrong, scaled so that the rows' total weight is unchanged."""
    if not weighs_rows(table.schema, costs):
        return np.ones(max(len(table.schema.classes), 1))
    of_class = cost_matrix(table.schema, costs).sum(axis=1)
    totals = np.bincount(table.targets.astype(np.int64), table.weights, 2)
    return np.asarray(of_class * math.fsum(totals) / (of_class @ totals))


def reweighted(tree: Tree, factors: Floats, decision_rule: DecisionRule) -> Tree:
    """The tree with each class's counts multiplied: from rows to weights by cost, or back."""
    nodes, tallies = tree.nodes.copy(), tree.arrays.tallies * factors
    nodes["weight"] = tallies.sum(axis=1)
    nodes["impurity"] = [impurity(Criterion.ENTROPY, tally, tally.sum(), 0.0) for tally in tallies]
    return replace(
        tree, arrays=tree.arrays._replace(nodes=nodes, tallies=tallies), decision_rule=decision_rule
    )
