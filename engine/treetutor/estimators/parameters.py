"""The estimators' parameters, and how scikit-learn's spellings become the engine's settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from treetutor.growing.algorithms import AlgorithmName, GroupingRule, RatioRule, ThresholdRule, ZeroGainRule
from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Choice, EqualErrorRule, Formula, Method, Pruning, Risk

_CRITERION_ALIASES = {"log_loss": "entropy", "squared_error": "variance", "friedman_mse": "variance"}


@dataclass(kw_only=True, repr=False, eq=False)
class Parameters:
    """A single tree's parameters. The generated constructor only stores them, as scikit-learn requires."""

    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int | float = Settings.min_samples_split
    min_samples_leaf: int | float | None = None
    max_leaf_nodes: int | None = None
    min_gain: float = Settings.min_gain
    min_impurity_decrease: float = Settings.min_impurity_decrease
    max_features: int | float | str | None = None
    random_state: int | np.random.RandomState | None = None

    pruning: Method | None = Pruning.method
    early_stopping: bool = Pruning.early_stopping
    confidence: float = Pruning.confidence
    subtree_raising: bool = Pruning.subtree_raising
    validation_share: float = Pruning.validation_share
    ccp_alpha: float = 0.0
    cp: float | None = None
    choice: Choice | None = None
    folds: int = Pruning.folds

    threshold: ThresholdRule | None = None
    ratio_rule: RatioRule | None = None
    zero_gain: ZeroGainRule | None = None
    grouping: GroupingRule = Settings.grouping
    tie_order: tuple[str, ...] = ()
    formula: Formula = Pruning.formula
    z: float | None = None
    equal_error: EqualErrorRule = Pruning.equal_error
    risk: Risk | None = None


def engine_settings(
    parameters: Parameters, algorithm: AlgorithmName, n_rows: int, n_attributes: int
) -> tuple[Settings, Pruning]:
    given = growing_values(vars(parameters), n_rows, n_attributes)
    translated = given | {
        "algorithm": algorithm,
        "tie_order": tuple(parameters.tie_order),
        "costs": (),  # these are given by label, so they wait until the classes are known
        "method": "none" if parameters.pruning is None else parameters.pruning,
        "ccp_alpha": parameters.ccp_alpha or None,
        "seed": given["random_state"],
    }
    return Settings(**fields_of(Settings, translated)), Pruning(**fields_of(Pruning, translated))


def growing_values(given: Mapping[str, Any], n_rows: int, n_attributes: int) -> dict[str, Any]:
    """Convert the parameters that trees and ensembles share to the engine's form, and keep the rest."""
    return dict(given) | {
        "criterion": _CRITERION_ALIASES.get(str(given["criterion"]), given["criterion"]),
        "min_samples_split": _row_count("min_samples_split", given["min_samples_split"], n_rows, at_least=2),
        "min_samples_leaf": _row_count("min_samples_leaf", given["min_samples_leaf"], n_rows, at_least=1),
        "max_features": _attribute_count(given.get("max_features"), n_attributes),
        # A weight for each class reaches the engine as weights on the rows.
        "class_weight": None if isinstance(given.get("class_weight"), dict) else given.get("class_weight"),
        "random_state": seed_from(given["random_state"]),
    }


def parameters_for(estimator: type[Parameters], settings: Settings, pruning: Pruning) -> dict[str, Any]:
    """The constructor's arguments that give these settings."""
    renamed: dict[str, Any] = {"pruning": pruning.method, "ccp_alpha": pruning.ccp_alpha or 0.0}
    renamed["costs"] = {(actual, predicted): cost for actual, predicted, cost in settings.costs} or None
    return fields_of(estimator, vars(settings) | vars(pruning) | renamed)


def fields_of(record: type[Any], values: dict[str, Any]) -> dict[str, Any]:
    """Those of the values that are fields of this dataclass."""
    return {field.name: values[field.name] for field in fields(record) if field.name in values}


def _is_share(name: str, value: object) -> bool:
    if not isinstance(value, float | np.floating):
        return False
    if not 0 < value <= 1:
        raise ValueError(f"{name} must be a whole number, or a share above 0 and at most 1, not {value!r}.")
    return True


def _row_count(name: str, value: Any, n_rows: int, at_least: int) -> Any:
    return max(at_least, math.ceil(value * n_rows)) if _is_share(name, value) else value


def _attribute_count(value: Any, n_attributes: int) -> Any:
    if value in ("sqrt", "log2"):
        return max(1, int(getattr(math, value)(n_attributes)))
    if isinstance(value, str):
        raise ValueError(f"max_features must be sqrt, log2, a whole number or a share, not {value!r}.")
    return count_or_share("max_features", value, n_attributes)


def count_or_share(name: str, value: Any, total: int) -> Any:
    return max(1, int(value * total)) if _is_share(name, value) else value


def seed_from(random_state: Any) -> Any:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    return 0 if random_state is None else random_state
