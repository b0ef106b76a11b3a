"""The estimators for bagging, random forests and extra-trees."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, cast

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.ensembles.settings import ForestMethod, ForestSettings, Voting
from treetutor.estimators.docstrings import documented
from treetutor.estimators.ensemble_base import (
    EnsembleClassifier,
    EnsembleEstimator,
    EnsembleRegressor,
    MemberParameters,
)
from treetutor.estimators.parameters import count_or_share
from treetutor.export.model import EnsembleModel
from treetutor.pruning.scores import score_of


@dataclass(kw_only=True, repr=False, eq=False)
class ForestEstimator(MemberParameters, EnsembleEstimator):
    settings_type = ForestSettings
    method: ClassVar[ForestMethod]

    n_estimators: int = 100
    bootstrap: bool = True
    max_samples: int | float | None = None
    oob_score: bool = False
    n_jobs: int | None = None

    def _learn(self, table: EncodedTable, labels: list[Any]) -> EnsembleModel:
        model = super()._learn(table, labels)
        if self.oob_score:
            self.oob_score_ = _out_of_bag_score(cast(Forest, model.ensemble))
        elif hasattr(self, "oob_score_"):
            del self.oob_score_
        return model

    def _engine_values(self, table: EncodedTable) -> dict[str, Any]:
        n_draws = count_or_share("max_samples", self.max_samples, int((table.weights > 0).sum()))
        # To scikit-learn None means every attribute; to the engine, the method's own choice.
        tries_all = {"max_features": len(table.values)} if vars(self).get("max_features") is None else {}
        return {"method": self.method, "max_samples": n_draws, **tries_all}


def _out_of_bag_score(forest: Forest) -> float:
    estimate, table = out_of_bag(forest), forest.training
    if math.isnan(estimate.errors[-1]):
        raise ValueError("oob_score needs rows that some tree left out. Use bootstrap=True.")
    return score_of(table, forest.decide(estimate.outputs), table.weights * (estimate.n_trees > 0)).score


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class BaggingClassifier(ForestEstimator, EnsembleClassifier):
    """Full CART trees, each grown on a bootstrap sample."""

    method = "bagging"
    n_estimators: int = 10
    voting: Voting = "average"


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class BaggingRegressor(ForestEstimator, EnsembleRegressor):
    """The mean of full CART trees, each grown on a bootstrap sample."""

    method = "bagging"
    n_estimators: int = 10


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class RandomForestClassifier(ForestEstimator, EnsembleClassifier):
    """Bagging in which each node tries only some attributes, drawn at random."""

    method: ClassVar[ForestMethod] = "forest"
    criterion: str | None = "gini"
    max_features: int | float | str | None = "sqrt"
    class_weight: str | dict[Any, float] | None = None
    voting: Voting = "average"


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class RandomForestRegressor(ForestEstimator, EnsembleRegressor):
    """A random forest for a numeric target. By default every attribute is tried."""

    method: ClassVar[ForestMethod] = "forest"
    criterion: str | None = "squared_error"
    max_features: int | float | str | None = 1.0


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreesClassifier(RandomForestClassifier):
    """Extremely randomised trees: the whole sample, and one random cut for each attribute tried."""

    method = "extra_trees"
    bootstrap: bool = False


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreesRegressor(RandomForestRegressor):
    """Extremely randomised trees for a numeric target."""

    method = "extra_trees"
    bootstrap: bool = False
