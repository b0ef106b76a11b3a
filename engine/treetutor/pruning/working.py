"""The numbers behind a pruning step, worked out on request by the functions that the pruners call.

Nodes are named by their origin. Totals are the ones that the pruner itself compared.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treetutor.pruning.cost_complexity.weakest_links import link_strength, node_risks
from treetutor.pruning.depth import DepthScores
from treetutor.pruning.learning import Learned
from treetutor.pruning.pessimistic.confidence_limits import (
    Pessimism,
    estimated_errors,
    pessimism_of,
    upper_limit,
)
from treetutor.pruning.pessimistic.recounting import recounted
from treetutor.pruning.steps import Outcome, Stage
from treetutor.tree.arrays import NONE, Record
from treetutor.tree.editing import (
    count_leaves,
    draft_of,
    leaf_errors,
    sum_over_leaves,
    take_split,
    tree_from_draft,
)
from treetutor.tree.tree import Tree

MOST_RIVALS = 8


class ErrorCount(NamedTuple):
    """A node's training rows, and the errors that it makes on them as a leaf."""

    node: int
    n: float
    errors: float


class ErrorEstimate(NamedTuple):
    node: int
    n: float
    errors: float
    limit: float
    estimated_errors: float
    worth: float = 1.0  # what each error counts for, under costs
    n_pooled: int = 1  # C5.0: the light branches that are estimated together


class LinkStrength(NamedTuple):
    node: int
    risk_as_leaf: float  # R(t)
    risk_as_subtree: float  # R(T_t)
    n_leaves: int
    strength: float  # g(t)


@dataclass(frozen=True)
class TrainingErrors:
    """The numbers behind a collapse or an edit by hand. In regression, errors are sums of squares."""

    as_leaf: ErrorCount
    leaves: list[ErrorCount]
    as_subtree: float


@dataclass(frozen=True)
class EstimatedErrors:
    """The numbers behind a pessimistic step. The smaller tree wins unless it is worse by the slack."""

    pessimism: Pessimism
    as_leaf: ErrorEstimate
    leaves: list[ErrorEstimate]
    as_subtree: float
    heaviest: int | None
    raised_leaves: list[ErrorEstimate]
    as_raised: float | None


@dataclass(frozen=True)
class ValidationErrors:
    """The numbers behind a reduced-error step: weights of rows (with class weights), or sums of squares.

    The overall errors are the whole tree's, per validation row: 1 less the accuracy, or the mean square. In
    early stopping that tree is the one grown so far, and the subtree is the node's split alone.
    """

    reaching: float
    as_leaf: float
    as_subtree: float
    n_validation: float
    overall_as_leaf: float
    overall_as_subtree: float
    cuts_if_equal: bool


@dataclass(frozen=True)
class WeakestLink:
    """The numbers behind a cost-complexity step. The node is cut if `leaf_from` is at most `alpha`.

    `leaf_from` is the link's strength, except under rpart's rule, where it is never below cp's α.
    """

    link: LinkStrength
    rivals: list[LinkStrength]  # the weakest of the others
    n_rivals: int
    leaf_from: float
    alpha: float
    n_training: float  # the risks were divided by this


Working = TrainingErrors | EstimatedErrors | ValidationErrors | WeakestLink | DepthScores


def working(learned: Learned, number: int) -> Working:
    """The numbers behind step `number` of a pruning."""
    step = learned.steps[number]
    decision = learned.steps.decisions[step.number]
    if step.stage == Stage.EARLY_STOPPING or (step.stage, learned.method) == (Stage.METHOD, "reduced_error"):
        return _validation_errors(learned, decision)
    if step.stage == Stage.METHOD and learned.depth_scores:
        return learned.depth_scores
    tree = learned.steps.tree_before(step.number + (step.outcome == Outcome.RESTORED))
    node = node_from(tree, step.node)
    if step.stage != Stage.METHOD:
        leaves = _leaf_counts(tree, node)
        return TrainingErrors(_counts(tree, [node])[0], leaves, sum(leaf.errors for leaf in leaves))
    if learned.path:
        return _weakest_link(learned, tree, node, decision, learned.path.alpha)
    return _estimated_errors(learned, tree, node, decision)


def node_from(tree: Tree, origin: int) -> int:
    """The number that a node of the grown tree has in a pruned one."""
    found = np.flatnonzero(tree.nodes["origin"] == origin)
    if not len(found):
        raise ValueError(f"Node {origin} of the grown tree is not in this tree.")
    return int(found[0])


def _counts(tree: Tree, nodes: list[int]) -> list[ErrorCount]:
    columns = (tree.nodes["origin"], tree.nodes["weight"], leaf_errors(tree))
    return list(map(ErrorCount, *(column[nodes].tolist() for column in columns)))


def _leaf_counts(tree: Tree, top: int) -> list[ErrorCount]:
    return _counts(tree, [node for node in tree.walk(top) if tree.is_leaf(node)])


def _validation_errors(learned: Learned, decision: Record) -> ValidationErrors:
    total = float(learned.validation.weights.sum())
    return ValidationErrors(
        reaching=float(decision.reaching),
        as_leaf=float(decision.as_leaf),
        as_subtree=float(decision.as_subtree),
        n_validation=total,
        overall_as_leaf=float(decision.elsewhere + decision.as_leaf) / total,
        overall_as_subtree=float(decision.elsewhere + decision.as_subtree) / total,
        cuts_if_equal=decision.stage == Stage.EARLY_STOPPING or learned.pruning.equal_error == "prune",
    )


def _estimated_errors(learned: Learned, tree: Tree, node: int, decision: Record) -> EstimatedErrors:
    pessimism = pessimism_of(learned.pruning)

    def estimate(count: ErrorCount) -> ErrorEstimate:
        numbers = (count.n, count.errors, pessimism)
        return ErrorEstimate(*count, upper_limit(*numbers), estimated_errors(*numbers))

    def leaves(tree: Tree, top: int) -> list[ErrorEstimate]:
        return list(map(estimate, _leaf_counts(tree, top)))

    return compare_estimates(
        learned, tree, node, decision, pessimism, estimate(_counts(tree, [node])[0]), leaves
    )


def compare_estimates(
    learned: Learned,
    tree: Tree,
    node: int,
    decision: Record,
    pessimism: Pessimism,
    as_leaf: ErrorEstimate,
    leaves: Callable[[Tree, int], list[ErrorEstimate]],
) -> EstimatedErrors:
    """The estimates for a node as a leaf, a subtree and raised. `leaves` estimates a subtree's leaves."""
    can_raise, raised_leaves = decision.heaviest != NONE, []
    if can_raise:
        draft = draft_of(tree)
        take_split(draft, node, tree.nodes[node_from(tree, decision.heaviest)])
        raised = tree_from_draft(recounted(draft, learned.table, learned.settings), tree)
        raised_leaves = leaves(raised, node_from(raised, decision.heaviest))
    return EstimatedErrors(
        pessimism=pessimism,
        as_leaf=as_leaf,
        leaves=leaves(tree, node),
        as_subtree=float(decision.as_subtree),
        heaviest=int(decision.heaviest) if can_raise else None,
        raised_leaves=raised_leaves,
        as_raised=float(decision.as_raised) if can_raise else None,
    )


def _weakest_link(learned: Learned, tree: Tree, node: int, decision: Record, alpha: float) -> WeakestLink:
    risks = node_risks(tree, learned.pruning.risk_used) / tree.weight(0)
    inner = tree.nodes["n_children"] > 0
    columns = (tree.nodes["origin"], risks, sum_over_leaves(tree, risks), count_leaves(tree))
    links = {
        origin: LinkStrength(
            origin, as_leaf, as_subtree, n_leaves, link_strength(as_leaf, as_subtree, n_leaves)
        )
        for origin, as_leaf, as_subtree, n_leaves in zip(*(c[inner].tolist() for c in columns), strict=True)
    }
    link = links.pop(int(tree.nodes["origin"][node]))
    rivals = sorted(links.values(), key=lambda rival: rival.strength)[:MOST_RIVALS]
    return WeakestLink(link, rivals, len(links), float(decision.alpha), alpha, tree.weight(0))
