"""The estimators for Newton boosting, with XGBoost's parameter names and defaults."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.newton import fit_newton_boosting
from treetutor.ensembles.settings import EnsembleSettings, NewtonSettings
from treetutor.estimators.docstrings import documented
from treetutor.estimators.ensemble_base import EnsembleClassifier, EnsembleEstimator, EnsembleRegressor
from treetutor.estimators.parameters import fields_of, seed_from
from treetutor.explain.newton.nodes import NewtonWorking
from treetutor.export.model import EnsembleModel
from treetutor.growing.settings import require_at_least, require_one_of

TreeMethod = Literal["hist", "exact"]


@dataclass(kw_only=True, repr=False, eq=False)
class NewtonBoostingEstimator(EnsembleEstimator):
    settings_type = NewtonSettings

    n_estimators: int = NewtonSettings.n_estimators
    learning_rate: float = NewtonSettings.learning_rate
    max_depth: int | None = NewtonSettings.max_depth
    max_leaves: int | None = 0
    reg_lambda: float = NewtonSettings.reg_lambda
    reg_alpha: float = NewtonSettings.reg_alpha
    gamma: float = NewtonSettings.gamma
    min_child_weight: float = NewtonSettings.min_child_weight
    subsample: float = NewtonSettings.subsample
    colsample_bytree: float = NewtonSettings.colsample_bytree
    base_score: float | None = None
    tree_method: TreeMethod = "hist"
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None

    def explain(self, node: int = 0, member: int = 0) -> NewtonWorking:  # type: ignore[override]
        """The calculation at a node of the tree `estimators_[member]`: G, H and the candidate splits."""
        return NewtonWorking(super().explain(node, member).replay, node)

    @classmethod
    def parameters_for(cls, settings: EnsembleSettings) -> dict[str, Any]:
        return super().parameters_for(settings) | {
            "max_leaves": settings.max_leaf_nodes or 0,
            "tree_method": "exact" if vars(settings)["cuts"] == "every" else "hist",
        }

    def _learn(self, table: EncodedTable, labels: list[Any]) -> EnsembleModel:
        require_one_of(self, tree_method=TreeMethod)
        if self.max_leaves:
            require_at_least(self, max_leaves=2)
        renamed = {
            "max_depth": self.max_depth or None,
            "max_leaf_nodes": self.max_leaves or None,
            "cuts": "every" if self.tree_method == "exact" else "binned",
            "random_state": seed_from(self.random_state),
        }
        # The engine orders two classes by name, in which 10 comes before 2.
        pair = sorted(
            (label, name)
            for label, name in zip(labels, table.schema.classes, strict=True)
            if label is not None
        )
        if len(pair) == 2 and pair[0][1] > pair[1][1] and isinstance(self.base_score, float):
            renamed["base_score"] = 1 - self.base_score
        settings = NewtonSettings(**fields_of(NewtonSettings, vars(self) | renamed))
        return EnsembleModel(fit_newton_boosting(table, settings, n_jobs=self.n_jobs))


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class NewtonBoostingClassifier(NewtonBoostingEstimator, EnsembleClassifier):
    """Boosting by gradients and Hessians of the log loss, as XGBoost's `XGBClassifier`."""


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class NewtonBoostingRegressor(NewtonBoostingEstimator, EnsembleRegressor):
    """Boosting by gradients and Hessians of the squared error, as XGBoost's `XGBRegressor`."""
