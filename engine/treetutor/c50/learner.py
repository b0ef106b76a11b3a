"""One C5.0 tree from start to finish: grow, collapse, prune locally, prune globally, tidy."""

from dataclasses import dataclass, replace

import numpy as np

from treetutor.c50.pruning.estimates import ErrorEstimator, error_estimator_for
from treetutor.c50.pruning.global_pruning import prune_globally
from treetutor.c50.pruning.local_pruning import LocalPruner, prune_locally
from treetutor.c50.tidying import LeafMerging, with_merged_leaves, with_observed_thresholds
from treetutor.data.encoded import EncodedTable
from treetutor.growing.costs import cost_matrix, cost_weights, reweighted, weighs_rows
from treetutor.growing.grower import grow_by
from treetutor.growing.settings import Settings
from treetutor.growing.setup import prepare
from treetutor.properties import cached_property
from treetutor.pruning.pessimistic.collapse import collapse
from treetutor.pruning.pessimistic.confidence_limits import pessimism_for
from treetutor.pruning.pessimistic.summaries import summaries_for
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome, Stage, Steps, cutting
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import Training
from treetutor.tree.arrays import NONE
from treetutor.tree.decision_rule import DecisionRule
from treetutor.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class C50Learner:
    """Learns one C5.0 tree. `changes` replaces some of the grower's choices, for winnowing and boosting.

    `whole` is the table before boosting reweighted it, and dropped some of its rows.
    """

    table: EncodedTable
    settings: Settings
    pruning: Pruning
    changes: dict[str, float] | None = None
    whole: EncodedTable | None = None

    @cached_property
    def prepared(self) -> tuple[Training, Choices]:
        training, choices = prepare(self.table, self.settings)
        return training, choices._replace(**self.changes or {})  # type: ignore[arg-type]

    @property
    def is_later_trial(self) -> bool:
        return self.prepared[1].leaf_ratio > 0

    @cached_property
    def estimator(self) -> ErrorEstimator:
        worth = cost_weights(self.table, self.settings.costs)
        return error_estimator_for(pessimism_for(self.settings, self.pruning), worth, self.prepared[1])

    def grow(self) -> Steps:
        grown = grow_by(self.table, self.settings, *self.prepared)
        return collapse(Steps.starting_from(grown), self.settings.preset.collapse_share)

    def prune(self, steps: Steps) -> Steps:
        steps = prune_locally(steps, self._pruner())
        if self.pruning.global_pruning and not self.settings.costs:
            steps = prune_globally(steps, self.table, float((self.whole or self.table).weights.sum()))
        return steps

    def tidy(self, steps: Steps, moves_thresholds: bool = True) -> Steps:
        """Merge leaves and move thresholds, as one step. A tidying that changes nothing makes no step."""
        before = steps.tree
        classes = before.node_labels
        if steps.labels is not None:
            classes = np.where(before.nodes["weight"] > 0, classes, steps.labels[before.nodes["origin"]])
        tree = with_merged_leaves(before, classes, self._merging())
        if moves_thresholds:
            tree = with_observed_thresholds(tree, self.whole or self.table)
        if weighs_rows(tree.schema, self.settings.costs):
            decision_rule = DecisionRule(costs=cost_matrix(tree.schema, self.settings.costs))
            tree = reweighted(tree, 1 / cost_weights(self.table, self.settings.costs), decision_rule)
        elif _are_alike(tree, before):
            return steps
        decision = cutting(np.zeros(1, np.int64))
        decision["outcome"] = Outcome.TIDIED
        return replace(steps.then(Stage.TIDYING, decision), tidied=tree)

    def _merging(self) -> LeafMerging:
        if self.settings.subsets:
            return LeafMerging.ALL
        return (
            LeafMerging.ONLY_EMPTY if self.settings.rules or self.is_later_trial else LeafMerging.EMPTY_APART
        )

    def _pruner(self) -> LocalPruner:
        training, choices = self.prepared
        # Growing one branch again could not keep to a limit on the whole tree, nor repeat its draws.
        is_free = self.settings.max_leaf_nodes is None and self.settings.max_features is None
        return LocalPruner(
            training=training,
            choices=choices,
            estimator=self.estimator,
            raises=bool(self.pruning.subtree_raising),
            regrows=is_free and not self.is_later_trial,
            collapse_share=float(self.settings.preset.collapse_share or 1),
            summaries=summaries_for(training, choices, np.arange(len(training.values)), True),
        )


def _are_alike(tree: Tree, other: Tree) -> bool:
    ours, theirs = tree.arrays, other.arrays
    is_numeric = ours.tests["first_level"] == NONE
    return (
        tree.n_nodes == other.n_nodes
        and np.array_equal(ours.level_branches, theirs.level_branches)
        and np.array_equal(ours.tests["threshold"][is_numeric], theirs.tests["threshold"][is_numeric])
    )
