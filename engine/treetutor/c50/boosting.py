"""C5.0's boosting: each tree gives more weight to the rows that the one before got wrong, and all vote."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treetutor.c50.classifying import classify
from treetutor.c50.learner import C50Learner
from treetutor.c50.voting import VotingModel
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.jit.cancelling import checkpoint
from treetutor.pruning.steps import Stage, Steps
from treetutor.tree.decision_rule import DecisionRule
from treetutor.tree.tree import Tree

LEAF_ALLOWANCE = 1.1
FEWEST_TREES = 3
_LEAST_WRONG_WEIGHT = 0.1
_WORST_ERROR_RATE = 0.49
_LEAST_WEIGHT = 0.001


class TreeVotes(NamedTuple):
    """One tree's vote on each row."""

    classes: Integers
    confidences: Floats


@dataclass(frozen=True, eq=False)
class BoostedTrees(VotingModel):
    trees: tuple[Tree, ...]

    @property
    def schema(self) -> Schema:
        return self.trees[0].schema

    @property
    def decision_rule(self) -> DecisionRule:
        return self.trees[0].decision_rule

    @property
    def prior(self) -> Floats:
        return np.asarray(self.trees[0].outputs[0])

    def ballots(self, values: Floats) -> list[TreeVotes]:
        return [self._votes_of(tree, values) for tree in self.trees]

    def votes(self, values: Floats) -> Floats:
        votes = np.zeros((values.shape[1], len(self.schema.classes)))
        for vote in self.ballots(values):
            votes[np.arange(len(votes)), vote.classes] += vote.confidences
        return votes

    def _votes_of(self, tree: Tree, values: Floats) -> TreeVotes:
        """One tree's votes. One more row draws confidence towards the root's: a small leaf is less sure."""
        weights = tree.nodes["weight"]
        sizes = np.where(weights > 0, weights, weights[tree.nodes["parent"]])
        mixed = tree.mix(np.column_stack((tree.outputs, sizes)), values)
        shares, size = mixed[:, :-1], mixed[:, -1]
        classes = self.decision_rule.classes_of(shares)
        probability = shares[np.arange(len(classes)), classes]
        return TreeVotes(classes, (size * probability + tree.outputs[0, classes]) / (size + 1))


def boost(learner: C50Learner, steps: Steps) -> BoostedTrees:
    """Boost the first tree. A perfect or useless tree ends it early; under three, only the first is kept."""
    table, n_trials = learner.table, learner.settings.trials
    truth, rows = table.targets.astype(np.int64), np.arange(table.n_rows)
    # Leaves that are merged only to shorten the printed tree still count apart.
    first = steps.tree
    counted = first if learner.settings.subsets else steps.tree_before(steps.count_before(Stage.TIDYING))
    n_leaves = np.count_nonzero(counted.nodes["weight"][counted.nodes["n_children"] == 0])
    choices = learner.prepared[1]
    changes = {name: getattr(choices, name) for name in ("floor_of_average", "floor_of_naming")}
    changes["leaf_ratio"] = float(LEAF_ALLOWANCE * n_leaves / table.weights.sum())
    trees, weights, votes = [first], table.weights, np.zeros((table.n_rows, len(table.schema.classes)))
    for trial in range(n_trials - 1):
        checkpoint()
        classes, probabilities = classify(trees[-1], table.values)
        votes[rows, classes] += probabilities
        if trial + 1 > n_trials / 2:
            is_lost = votes.max(axis=1) > votes[rows, truth] + n_trials - 1 - trial
            weights = np.where(is_lost, 0.0, weights)
        given = np.where(weights > 0, table.weights, 0.0)
        wrong_weight = weights @ (classes != truth)
        if wrong_weight < _LEAST_WRONG_WEIGHT:
            break
        if wrong_weight >= _WORST_ERROR_RATE * given.sum():
            trees.pop()
            break
        weights = reweight(weights, classes != truth, given)
        later = C50Learner(table.with_weights(weights), learner.settings, learner.pruning, changes, table)
        # A later tree has no held-out rows or folds of its own, so any pruning of it is C5.0's.
        grown = later.grow()
        tree = later.tidy(grown if learner.pruning.method == "none" else later.prune(grown)).tree
        # The last tree is never judged, so it stays even as a single leaf.
        if tree.n_nodes == 1 and len(trees) + 1 < n_trials:
            break
        trees.append(replace(tree, decision_rule=first.decision_rule))
    return BoostedTrees(tuple(trees) if len(trees) >= FEWEST_TREES else (first,))


def reweight(weights: Floats, is_wrong: Flags, given: Floats) -> Floats:
    """Move a quarter of the difference from the right rows to the wrong ones. `given` is 0 for a lost row."""
    right, wrong = weights @ ~is_wrong, weights @ is_wrong
    moved = (right - wrong) / 4
    weights = np.where(is_wrong, weights + given * moved / (given @ is_wrong), weights * (1 - moved / right))
    weights *= given.sum() / weights.sum()
    return np.where(is_wrong, weights, np.maximum(weights, _LEAST_WEIGHT * given))
