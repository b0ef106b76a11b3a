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
from treetutor.estimators.docstrings import documented
from treetutor.growing.costs import Costs
from treetutor.tree.tree import Tree


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class C50Classifier(TreeClassifier):
    """C5.0 with the defaults of R's C50 package.

    With `rules` or `trials`, `tree_` is the tree that the rules came from, or the first of the trees.
    """

    algorithm = "c50"

    subsets: bool = True
    rules: bool = False
    winnow: bool = False
    trials: int = 1
    costs: dict[Any, float] | pd.DataFrame | np.ndarray | None = None
    global_pruning: bool = True

    @property
    def rule_set_(self) -> RuleSet:
        if not isinstance(voters := self._fitted().voters, RuleSet):
            raise AttributeError("There is no rule set. Fit with rules=True.")
        return voters

    @property
    def trees_(self) -> tuple[Tree, ...]:
        voters = self._fitted().voters
        return voters.trees if isinstance(voters, BoostedTrees) else (self.tree_,)

    @property
    def winnowing_(self) -> Winnowing:
        learned = self._fitted().learned
        if learned is None or learned.winnowing is None:
            raise AttributeError("There is no record of winnowing. Fit with winnow=True.")
        return learned.winnowing

    def predict_proba(self, X: Any) -> Floats:
        """Each row's class probabilities, in the order of `classes_`."""
        # A row with a missing value loses its share of any branch too light to keep, so rescale to 1.
        shares = super().predict_proba(X)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _costs(self, labels: list[Any]) -> Costs:
        given: Any = () if self.costs is None else self.costs
        if isinstance(given, pd.DataFrame):
            given = dict(
                zip(product(given.index, given.columns), given.to_numpy().ravel().tolist(), strict=True)
            )
        elif not isinstance(given, dict):
            given = _costs_from_matrix(given, sorted(label for label in labels if label is not None))
        if not all(isinstance(mistake, tuple) and len(mistake) == 2 for mistake in given):
            raise ValueError("Each key of costs must be a pair: (true class, predicted class).")
        return tuple(
            (label_text(actual), label_text(predicted), cost) for (actual, predicted), cost in given.items()
        )


def _costs_from_matrix(matrix: Any, classes: list[Any]) -> dict[tuple[Any, Any], float]:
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
