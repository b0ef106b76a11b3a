"""What a user may set about an ensemble. None means the method's own choice, or no limit."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, ClassVar, Literal, Self

from treetutor.data.schema import Schema
from treetutor.ensembles.rare_categories import MinCategoryRows
from treetutor.growing.algorithms import ClassWeight, CriterionName, CutRule
from treetutor.growing.settings import Settings, require_at_least, require_one_of
from treetutor.splitting.random_numbers import seed_at

ForestMethod = Literal["bagging", "forest", "extra_trees"]
Voting = Literal["average", "majority"]
BoostingCuts = Literal["binned", "every"]
ErrorScale = Literal["linear", "square", "exponential"]
LossName = Literal["squared_error", "absolute_error", "huber", "log_loss"]
Start = Literal["best_constant", "zero"]
MedianRule = Literal["lower", "middle"]

MOST_MEMBERS = 100_000
MOST_DRAWS = 100_000_000
# Any higher, and AdaBoost's exp(α) could overflow.
HIGHEST_LEARNING_RATE = 10.0


@dataclass(frozen=True, kw_only=True)
class MemberSettings:
    """What every method passes on to its trees, which are CART without surrogates."""

    criterion: CriterionName | None = None
    max_depth: int | None = None
    min_samples_split: int = 2  # extra-trees' n_min
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    max_features: int | None = None
    random_state: int = 0

    def __post_init__(self) -> None:
        if self.criterion == "gain_ratio":
            raise ValueError("An ensemble's criterion is gini, entropy, error or variance, not gain_ratio.")
        require_at_least(self, random_state=0, min_samples_leaf=1)
        self.of_member(0, "every", ())

    def seed_of(self, number: int) -> int:
        return seed_at(int(self.random_state), number)

    def of_member(
        self, number: int, cuts: CutRule, min_category_rows: MinCategoryRows, *, random_ties: bool = False
    ) -> Settings:
        shared = {field.name: getattr(self, field.name) for field in fields(MemberSettings)}
        shared |= {"random_state": self.seed_of(number), "min_category_rows": min_category_rows}
        return Settings("cart", cuts=cuts, surrogates=False, random_ties=random_ties, **shared)


class EnsembleSettings(MemberSettings, ABC):
    """The base of each method's settings, which are a dataclass whose fields are keys of saved models."""

    has_independent_trees: ClassVar[bool] = False  # so they are of similar size
    uses_threads: ClassVar[bool] = False

    method: str  # its key in `methods.METHODS`
    n_estimators: int | None

    @abstractmethod
    def resolved(self, schema: Schema) -> Self:
        """Fill in the method's defaults for this table. Raises ValueError if a setting does not suit it."""

    def unused(self, schema: Schema) -> dict[str, str]:
        """Name the fields that would have no effect, each with what it is for."""
        return {}

    def trees_per_round(self, schema: Schema) -> int:
        return 1

    def with_rounds(self, n_estimators: int) -> Self:
        return replace(self, n_estimators=n_estimators)  # type: ignore[call-arg]

    def with_sample_limit(self, n_draws: int) -> Self:
        """Limit the number of rows drawn for a tree, if the method lets the user choose it."""
        return self

    def for_growing(self) -> Self:
        """Reset the fields that change no tree, so that one fit can serve all their values."""
        return self


@dataclass(frozen=True, kw_only=True)
class ForestSettings(EnsembleSettings):
    has_independent_trees = uses_threads = True

    method: ForestMethod = "forest"
    n_estimators: int | None = None
    bootstrap: bool | None = None  # whether a row can be drawn again
    max_samples: int | None = None  # n′; by default as many as there are training rows
    voting: Voting = "average"
    class_weight: ClassWeight | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_one_of(self, method=ForestMethod, voting=Voting, class_weight=ClassWeight)
        require_one_of(self, bootstrap=Literal[True, False])
        _require_counts(self, n_estimators=MOST_MEMBERS, max_samples=MOST_DRAWS)

    def resolved(self, schema: Schema) -> Self:
        Settings("cart", self.criterion, class_weight=self.class_weight).resolved(schema)
        n_attributes = len(schema.attributes)
        tries_all = self.method == "bagging" or schema.is_regression
        tried = self.max_features or (n_attributes if tries_all else math.isqrt(n_attributes))
        return replace(
            self,
            n_estimators=self.n_estimators or (10 if self.method == "bagging" else 100),
            bootstrap=self.method != "extra_trees" if self.bootstrap is None else bool(self.bootstrap),
            max_features=min(tried, n_attributes),
        )

    def unused(self, schema: Schema) -> dict[str, str]:
        return {"voting": "classification"} if schema.is_regression else {}

    def with_sample_limit(self, n_draws: int) -> Self:
        return replace(self, max_samples=self.max_samples and min(self.max_samples, n_draws))

    def for_growing(self) -> Self:
        return replace(self, voting="average")


@dataclass(frozen=True, kw_only=True)
class AdaBoostSettings(EnsembleSettings):
    method = "adaboost"

    n_estimators: int = 50
    learning_rate: float = 1.0
    half: bool = False  # α = ½·ln((1−e)/e), as Li Hang and Schapire write it; for classes only
    loss: ErrorScale = "linear"  # AdaBoost.R2's
    cuts: BoostingCuts = "binned"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_one_of(self, loss=ErrorScale, cuts=BoostingCuts, half=Literal[True, False])
        _require_counts(self, n_estimators=MOST_MEMBERS)
        _require_positive(self, learning_rate=HIGHEST_LEARNING_RATE)

    def resolved(self, schema: Schema) -> Self:
        Settings("cart", self.criterion).resolved(schema)
        own_depth = 3 if schema.is_regression else 1
        depth = own_depth if self.max_depth is None else self.max_depth
        return replace(self, max_depth=depth, half=bool(self.half))

    def unused(self, schema: Schema) -> dict[str, str]:
        return {"half": "classification"} if schema.is_regression else {"loss": "regression"}


@dataclass(frozen=True, kw_only=True)
class GradientSettings(EnsembleSettings):
    method = "gradient_boosting"
    uses_threads = True

    max_depth: int | None = 3
    n_estimators: int = 100
    learning_rate: float = 0.1
    loss: LossName | None = None
    start: Start = "best_constant"  # the mean, the median or the log-odds, as the loss asks
    subsample: float = 1.0
    alpha: float = 0.9  # Huber's δ is this quantile of the absolute differences
    leaf_median: MedianRule = "lower"  # of an even number of rows; "lower" is scikit-learn's
    n_iter_no_change: int | None = None  # stop after this many rounds that bring no new best
    validation_fraction: float = 0.1
    tol: float = 1e-4
    cuts: BoostingCuts = "binned"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.criterion not in (None, "variance"):
            raise ValueError(f"Gradient boosting fits residuals by variance, not by {self.criterion}.")
        require_one_of(self, loss=LossName, start=Start, leaf_median=MedianRule, cuts=BoostingCuts)
        require_at_least(self, tol=0.0)
        _require_counts(self, n_estimators=MOST_MEMBERS, n_iter_no_change=MOST_MEMBERS)
        _require_positive(self, learning_rate=HIGHEST_LEARNING_RATE, subsample=1, alpha=1)
        _require_positive(self, validation_fraction=1)

    def resolved(self, schema: Schema) -> Self:
        loss = self.loss or ("squared_error" if schema.is_regression else "log_loss")
        if (loss == "log_loss") == schema.is_regression:
            holds = "numbers" if schema.is_regression else "classes, so it needs log_loss"
            raise ValueError(f"The loss {loss} does not fit: {schema.target} holds {holds}.")
        return replace(self, loss=loss)

    @property
    def is_start_given(self) -> bool:
        """Whether the initial prediction is set by the user, and not found from the rows."""
        return self.start == "zero"

    def unused(self, schema: Schema) -> dict[str, str]:
        unused = {}
        if not self.n_iter_no_change:
            unused["validation_fraction"] = unused["tol"] = "early stopping by n_iter_no_change"
        if self.loss != "huber":
            unused["alpha"] = "the Huber loss"
        if self.loss not in ("absolute_error", "huber"):
            unused["leaf_median"] = "the absolute and Huber losses"
        return unused

    def trees_per_round(self, schema: Schema) -> int:
        return len(schema.classes) if len(schema.classes) > 2 else 1


@dataclass(frozen=True, kw_only=True)
class NewtonSettings(GradientSettings):
    """The defaults are XGBoost's. Its `max_leaves` is `max_leaf_nodes` here, and `tree_method` is `cuts`."""

    method = "newton_boosting"

    max_depth: int | None = 6
    learning_rate: float = 0.3
    reg_lambda: float = 1.0
    reg_alpha: float = 0.0
    gamma: float = 0.0
    min_child_weight: float = 1.0
    colsample_bytree: float = 1.0
    base_score: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_one_of(self, loss=Literal[None, "squared_error", "log_loss"])
        require_at_least(self, reg_lambda=0.0, reg_alpha=0.0, gamma=0.0, min_child_weight=0.0)
        _require_positive(self, colsample_bytree=1)
        if not (
            self.base_score is None or (isinstance(self.base_score, Real) and abs(self.base_score) < 1e100)
        ):
            raise ValueError(f"base_score must be a number, not {self.base_score!r}.")

    @property
    def is_start_given(self) -> bool:
        return self.base_score is not None or super().is_start_given

    @property
    def prunes_afterwards(self) -> bool:
        """As in XGBoost, exact trees are pruned by γ from the leaves up, and binned ones stop at it."""
        return self.cuts == "every"

    def unused(self, schema: Schema) -> dict[str, str]:
        names = ("min_samples_split", "min_samples_leaf", "min_impurity_decrease", "max_features")
        return super().unused(schema) | dict.fromkeys(names, "methods other than Newton boosting")


def _require_counts(settings: Any, **limits: int) -> None:
    require_at_least(settings, **dict.fromkeys(limits, 1))
    for name, limit in limits.items():
        if (getattr(settings, name) or 0) > limit:
            raise ValueError(f"{name} must be at most {limit:,}, not {getattr(settings, name):,}.")


def _require_positive(settings: Any, **limits: float) -> None:
    require_at_least(settings, **dict.fromkeys(limits, 0.0))
    for name, limit in limits.items():
        if not 0 < getattr(settings, name) <= limit:
            raise ValueError(
                f"{name} must be above 0 and at most {limit:g}, not {getattr(settings, name)!r}."
            )
