"""The estimators for AdaBoost and gradient boosting."""

from dataclasses import dataclass
from typing import Any, Literal

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.settings import (
    AdaBoostSettings,
    BoostingCuts,
    EnsembleSettings,
    ErrorScale,
    GradientSettings,
    MedianRule,
)
from treetutor.estimators.docstrings import documented
from treetutor.estimators.ensemble_base import (
    EnsembleClassifier,
    EnsembleEstimator,
    EnsembleRegressor,
    MemberParameters,
)


@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostEstimator(MemberParameters, EnsembleEstimator):
    settings_type = AdaBoostSettings

    n_estimators: int = AdaBoostSettings.n_estimators
    learning_rate: float = AdaBoostSettings.learning_rate
    cuts: BoostingCuts = AdaBoostSettings.cuts


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostClassifier(AdaBoostEstimator, EnsembleClassifier):
    """AdaBoost (SAMME), on stumps unless `max_depth` is given. `predict_proba` gives vote shares."""

    half: bool = AdaBoostSettings.half


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostRegressor(AdaBoostEstimator, EnsembleRegressor):
    """Drucker's AdaBoost.R2, on trees of depth 3 unless `max_depth` is given."""

    loss: ErrorScale = AdaBoostSettings.loss


@dataclass(kw_only=True, repr=False, eq=False)
class GradientBoostingEstimator(MemberParameters, EnsembleEstimator):
    settings_type = GradientSettings

    max_depth: int | None = GradientSettings.max_depth
    max_features: int | float | str | None = None
    n_estimators: int = GradientSettings.n_estimators
    learning_rate: float = GradientSettings.learning_rate
    init: Literal["zero"] | None = None
    subsample: float = GradientSettings.subsample
    n_iter_no_change: int | None = None
    validation_fraction: float = GradientSettings.validation_fraction
    tol: float = GradientSettings.tol
    cuts: BoostingCuts = GradientSettings.cuts
    n_jobs: int | None = None

    @classmethod
    def parameters_for(cls, settings: EnsembleSettings) -> dict[str, Any]:
        return super().parameters_for(settings) | {
            "init": "zero" if vars(settings)["start"] == "zero" else None
        }

    def _engine_values(self, table: EncodedTable) -> dict[str, Any]:
        if self.init not in (None, "zero"):
            raise ValueError(f"init must be None or 'zero', not {self.init!r}.")
        return {"start": self.init or GradientSettings.start}


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class GradientBoostingClassifier(GradientBoostingEstimator, EnsembleClassifier):
    """Friedman's gradient boosting with log loss."""

    loss: Literal["log_loss"] = "log_loss"


@documented
@dataclass(kw_only=True, repr=False, eq=False)
class GradientBoostingRegressor(GradientBoostingEstimator, EnsembleRegressor):
    """Friedman's gradient boosting with squared, absolute or Huber loss."""

    loss: Literal["squared_error", "absolute_error", "huber"] = "squared_error"
    alpha: float = GradientSettings.alpha
    leaf_median: MedianRule = GradientSettings.leaf_median
