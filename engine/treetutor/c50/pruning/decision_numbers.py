"""The numbers behind a step of C5.0's pruning, from the functions that the pruners call."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treetutor.c50.learner import C50Learner
from treetutor.c50.pruning.estimates import ErrorEstimator, estimate_leaf, leaf_figures
from treetutor.c50.pruning.global_pruning import Budget, NodeErrors, budget_of, extra_errors, price_per_leaf
from treetutor.pruning import working as usual
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.confidence_limits import upper_limit
from treetutor.pruning.steps import Stage
from treetutor.pruning.working import MOST_RIVALS, ErrorEstimate, node_from
from treetutor.tree.arrays import Record
from treetutor.tree.editing import leaf_errors, sum_over_leaves
from treetutor.tree.tree import Tree


class CutCandidate(NamedTuple):
    """What making one node a leaf would cost: `extra` errors, or `price` of them for each leaf saved."""

    node: int
    as_leaf: float
    as_subtree: float
    n_leaves: int
    extra: float
    price: float


@dataclass(frozen=True)
class GlobalPruningStep:
    """A step of global pruning. Nodes that tie on price are cut together or not at all."""

    budget: Budget
    left: float
    offer: CutCandidate
    rivals: list[CutCandidate]  # the cheapest of the others
    n_rivals: int
    n_tied: int
    tied_errors: float


class TidyingSummary(NamedTuple):
    n_leaves_before: int
    n_leaves: int
    moves: list[tuple[str, str]]  # each moved threshold's condition, before and after
    drops_weights: bool


def working(learned: Learned, number: int) -> usual.Working | GlobalPruningStep:
    """The numbers behind any algorithm's pruning step, other than tidying."""
    step = learned.steps[number]
    is_local = step.stage == Stage.METHOD and learned.method == "pessimistic"
    if not (learned.settings.preset.has_c50_steps and (is_local or step.stage == Stage.GLOBAL)):
        return usual.working(learned, number)
    tree, decision = learned.steps.tree_before(step.number), learned.steps.decisions[step.number]
    if not is_local:
        return _global_cut(learned, tree, decision)
    estimator = C50Learner(learned.table, learned.settings, learned.pruning).estimator

    def leaves(tree: Tree, top: int) -> list[ErrorEstimate]:
        return _leaves(estimator, tree, top)

    node = node_from(tree, step.node)
    as_leaf = _estimate(estimator, tree, [node])
    return usual.compare_estimates(learned, tree, node, decision, estimator.pessimism, as_leaf, leaves)


def _estimate(estimator: ErrorEstimator, tree: Tree, nodes: list[int]) -> ErrorEstimate:
    tally = tree.arrays.tallies[nodes].sum(axis=0)
    n, errors, worth = map(float, leaf_figures(estimator, tally))
    limit, total = upper_limit(n, errors, estimator.pessimism), float(estimate_leaf(estimator, tally))
    return ErrorEstimate(int(tree.nodes["origin"][nodes[0]]), n, errors, limit, total, worth, len(nodes))


def _leaves(estimator: ErrorEstimator, tree: Tree, top: int) -> list[ErrorEstimate]:
    """Estimate a subtree's leaves. Each split's light branches are one entry; empty ones are left out."""
    found, stack = [], [top]
    while stack:
        if tree.is_leaf(node := stack.pop()):
            found.append(_estimate(estimator, tree, [node]))
            continue
        filled = [child for child in tree.children(node) if tree.weight(child) > 0]
        if light := [child for child in filled if tree.weight(child) < estimator.pooled_below]:
            found.append(_estimate(estimator, tree, light))
        stack += [child for child in reversed(filled) if child not in light]
    return found


def initial_budget(learned: Learned) -> Budget:
    tree = learned.steps.tree_before(learned.steps.count_before(Stage.GLOBAL))
    return budget_of(tree, learned.table, float(learned.table.weights.sum()))


def _global_cut(learned: Learned, tree: Tree, decision: Record) -> GlobalPruningStep:
    as_leaf = leaf_errors(tree)
    node_errors = NodeErrors(
        as_leaf, sum_over_leaves(tree, as_leaf), sum_over_leaves(tree, np.sign(tree.nodes["weight"]))
    )

    def candidate(node: int) -> CutCandidate:
        errors = float(node_errors.as_leaf[node]), float(node_errors.as_subtree[node])
        costs = extra_errors(node_errors, node), price_per_leaf(node_errors, node)
        return CutCandidate(int(tree.nodes["origin"][node]), *errors, int(node_errors.leaves[node]), *costs)

    own, inner = node_from(tree, int(decision.node)), np.flatnonzero(tree.nodes["n_children"]).tolist()
    offer = candidate(own)
    rivals = sorted((candidate(node) for node in inner if node != own), key=lambda one: one.price)
    left, n_tied, tied_errors = float(decision.budget), int(decision.n_tied), float(decision.tied_errors)
    return GlobalPruningStep(
        initial_budget(learned), left, offer, rivals[:MOST_RIVALS], len(rivals), n_tied, tied_errors
    )


def tidying_summary(learned: Learned) -> TidyingSummary:
    before, after = learned.steps.tree_before(learned.steps.count_before(Stage.TIDYING)), learned.tree
    places = {origin: node for node, origin in enumerate(before.nodes["origin"].tolist())}
    cuts = [node for node in after.walk() if not (after.is_leaf(node) or after.attribute(node).is_category)]
    pairs = [
        (before.conditions(places[after.nodes["origin"][node]])[0], after.conditions(node)[0])
        for node in cuts
    ]
    moves = [(str(old), str(new)) for old, new in pairs if old.written != new.written]
    return TidyingSummary(
        before.n_leaves,
        after.n_leaves,
        moves,
        after.decision_rule.has_costs != before.decision_rule.has_costs,
    )
