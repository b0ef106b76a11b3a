"""C5.0 as an estimator."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.c50.winnowing import Winnowing
from treetutor.data.schema import Floats
from treetutor.data.spellings import label_text
from treetutor.estimators.base import TreeClassifier
from treetutor.growing.costs import Costs
from treetutor.tree.tree import Tree


@dataclass(kw_only=True, repr=False, eq=False)
class C50Classifier(TreeClassifier):
    """C5.0 with the defaults of R's C50 package.

    `costs` is a dict such as {("bad", "good"): 5}, from (true class, predicted class) to that mistake's
    cost; or a matrix with a row for each true class, as a DataFrame or in the order of `classes_`.
    With `rules` or `trials`, `tree_` is the tree that the rules came from, or the first of the trees.
    """

    algorithm = "c50"

    subsets: bool = True
    rules: bool = False
    winnow: bool = False
    trials: int = 1
    costs: Any = None
    global_pruning: bool = True

    @property
    def rule_set_(self) -> RuleSet:
        if not isinstance(voters := self._fitted().voters, RuleSet):
            raise AttributeError("There is no rule set. Fit with rules=True.")
        return voters

    @property
    def trees_(self) -> tuple[Tree, ...]:
        """The boosted trees, or the one tree."""
        voters = self._fitted().voters
        return voters.trees if isinstance(voters, BoostedTrees) else (self.tree_,)

    @property
    def winnowing_(self) -> Winnowing:
        learned = self._fitted().learned
        if learned is None or learned.winnowing is None:
            raise AttributeError("There is no record of winnowing. Fit with winnow=True.")
        return learned.winnowing

    def predict_proba(self, X: Any) -> Floats:
        """A branch too light to keep takes a sliver of a divided row with it, so the rest is scaled up."""
        shares = super().predict_proba(X)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _costs(self, labels: list[Any]) -> Costs:
        given: Any = () if self.costs is None else self.costs
        if isinstance(given, pd.DataFrame):
            given = dict(
                zip(product(given.index, given.columns), given.to_numpy().ravel().tolist(), strict=True)
            )
        elif not isinstance(given, dict):
            given = _by_position(given, sorted(label for label in labels if label is not None))
        if not all(isinstance(mistake, tuple) and len(mistake) == 2 for mistake in given):
            raise ValueError("Each key of costs must be a pair: (true class, predicted class).")
        return tuple(
            (label_text(actual), label_text(predicted), cost) for (actual, predicted), cost in given.items()
        )


def _by_position(matrix: Any, classes: list[Any]) -> dict[tuple[Any, Any], float]:
    size = len(classes)
    try:
        costs = np.array(matrix, np.float64)
    except (TypeError, ValueError):
        costs = np.zeros(1)
    if costs.size and costs.shape != (size, size):
        raise ValueError(
            f"costs must be a dict, or a {size} × {size} matrix of numbers: y has {size} classes."
        )
    return dict(zip(product(classes, classes), costs.ravel().tolist(), strict=False))
