"""Reads LightGBM's text models."""

import json
import re
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from treetutor.data.schema import Floats
from treetutor.data.spellings import label_text
from treetutor.importers.stored import (
    RANKING,
    StoredModel,
    StoredTree,
    attributes_named,
    numbered_classes,
    objective_refusal,
    refusal,
    set_bits,
)
from treetutor.text.messages import tr
from treetutor.tree.conditions import ABOVE_ALL

_LINKS = dict.fromkeys(("regression", "regression_l1", "huber", "fair", "quantile", "mape"), "identity")
_LINKS |= dict.fromkeys(("poisson", "gamma", "tweedie"), "exp")
_LINKS |= {"binary": "logistic", "cross_entropy": "logistic", "multiclass": "softmax"}
# The bits of a split's `decision_type`.
_CATEGORICAL, _DEFAULT_LEFT, _ZERO_IS_MISSING, _NAN_IS_MISSING = 1, 2, 4, 8
# LightGBM writes "at most 0" as "at most 1e-35".
_JUST_ABOVE_ZERO = 1.1e-35
_MAX_CODES = 100_000


def read_lightgbm_object(model: Any, X: Any) -> StoredModel:
    """Read an estimator or a `Booster`. Both write, and predict with, only the rounds up to the best."""
    stored = read_lightgbm(getattr(model, "booster_", model).model_to_string(), X)
    classes = stored.classes
    if hasattr(model, "booster_"):
        classes = tuple(map(label_text, getattr(model, "classes_", ())))
        if len(classes) != len(stored.classes) and (classes or stored.link != "logistic"):
            raise objective_refusal(str(model.objective_))
    return stored.model_copy(update={"title": type(model).__name__, "classes": classes})


def read_lightgbm(text: str, X: Any) -> StoredModel:
    body, rest = text.replace("\r\n", "\n").split("\nend of trees\n")
    head, *trees = (dict(re.findall(r"(?m)^(\w+)=?(.*)$", part)) for part in re.split(r"\nTree=\d+\n", body))
    given = dict(re.findall(r"(?m)^\[(\w+): (.*)\]$", rest))
    objective, *options = head.get("objective", "custom").split(" ")
    if objective in ("lambdarank", "rank_xendcg"):
        raise refusal(RANKING)
    if objective not in _LINKS or "sqrt" in options:
        raise objective_refusal(head.get("objective", "custom"))
    link, width, names = (
        _LINKS[objective],
        int(head["num_tree_per_iteration"]),
        head["feature_names"].split(" "),
    )
    classes = numbered_classes(width if link == "softmax" else 2 * (objective == "binary"))
    has_names, is_forest = names[0] != "Column_0", "average_output" in head
    factor = width / len(trees) if is_forest else 1.0
    training = _training(given) | {"hessian_factor": width / (width - 1) if width > 1 else 1.0}
    training["loss"] = "log_loss" if classes else "squared_error" if objective == "regression" else None
    return StoredModel.model_validate(
        {
            "library": "LightGBM",
            "title": "LightGBM",
            "attributes": attributes_named(names * has_names, len(names), _levels(head, given, rest, X)),
            "has_names": has_names,
            "classes": classes,
            "link": link,
            "scale": float(options[0].removeprefix("sigmoid:")) if objective == "binary" else 1.0,
            "start": [0.0] * (len(classes) if link == "softmax" else 1),
            "single_precision": False,
            "training": training,
            "trees": [
                _tree(tree, factor, round=0 if is_forest else at // width, column=at % width)
                for at, tree in enumerate(trees)
            ],
        }
    )


def _training(given: dict[str, str]) -> dict[str, Any]:
    def number(name: str, default: float = 0.0) -> float:
        return float(given.get(name, default))

    constraints = (
        "monotone_constraints",
        "interaction_constraints",
        "forcedsplits_filename",
        "feature_contri",
    )
    limits = {
        "attributes": min(number("feature_fraction", 1), number("feature_fraction_bynode", 1)) < 1,
        "random": number("extra_trees"),
        "bins": True,
        "constraints": any(map(given.get, constraints)) or number("path_smooth") or number("max_delta_step"),
        "unknown": not given,
    }
    is_bagged = (
        number("bagging_freq") and min(number(f"{of}bagging_fraction", 1) for of in ("", "pos_", "neg_")) < 1
    )
    is_goss = "goss" in (given.get("data_sample_strategy"), given.get("boosting"))
    return {
        "criterion": "newton",
        "limits": [name for name, applies in limits.items() if applies],
        "rows": "subsample" if is_bagged or is_goss else "all",
        "min_samples_leaf": max(int(number("min_data_in_leaf")), 1),
        "min_child_weight": number("min_sum_hessian_in_leaf"),
        "reg_lambda": number("lambda_l2"),
        "reg_alpha": number("lambda_l1"),
        "start_in_first_round": bool(number("boost_from_average", 1)),
    }


def _levels(head: dict[str, str], given: dict[str, str], rest: str, X: Any) -> dict[int, tuple[str, ...]]:
    """Name the categories: by pandas' lists, which follow its categorical columns, or else by code."""
    infos, found = head["feature_infos"].split(" "), re.search(r"(?m)^pandas_categorical:(.*)$", rest)
    lists = (found and json.loads(found[1])) or []
    coded = {index: info for index, info in enumerate(infos) if info[0] not in "[n"}
    if not lists:
        counts = {index: max(map(int, info.split(":"))) + 1 for index, info in coded.items()}
        if sum(counts.values()) > _MAX_CODES:
            raise refusal(tr("a model whose category codes go above {limit:,}", limit=_MAX_CODES))
        return {index: tuple(map(str, range(count))) for index, count in counts.items()}
    declared = sorted({*coded, *map(int, re.findall(r"(?:^|,)(\d+)", given.get("categorical_feature", "")))})
    typed = [at for at, kind in enumerate(getattr(X, "dtypes", ())) if isinstance(kind, pd.CategoricalDtype)]
    columns = typed if len(typed) == len(lists) and len(declared) != len(lists) else declared
    if len(columns) != len(lists) or not set(coded) <= set(columns):
        raise refusal(tr("a LightGBM model that mixes categories with ordered or numbered ones"))
    return {index: tuple(map(label_text, labels)) for index, labels in zip(columns, lists, strict=True)}


def _tree(tree: dict[str, str], factor: float, **place: Any) -> StoredTree:
    """LightGBM numbers its splits and its leaves apart. Here the leaves follow the splits."""

    def numbers(name: str) -> Floats:
        return np.array(tree.get(name, "").split(), np.float64)

    if tree.get("is_linear") == "1":
        raise refusal(tr("a model with linear leaves (`linear_tree`)"))
    values, thresholds, kinds = (
        numbers("leaf_value"),
        numbers("threshold"),
        numbers("decision_type").astype(int),
    )
    if (kinds & _ZERO_IS_MISSING).any():
        raise refusal(
            tr("a model that takes a number for a missing value (`{name}`)", name="zero_as_missing")
        )
    n_splits, words = len(kinds), numbers("cat_threshold")
    sets = [set_bits(words[start:end]) for start, end in pairwise(numbers("cat_boundaries").astype(int))]
    is_categorical = kinds & _CATEGORICAL > 0
    # Where training met no missing value, one counts as 0. Among categories it always goes right.
    missing_left = (
        np.where(kinds & _NAN_IS_MISSING, kinds & _DEFAULT_LEFT > 0, thresholds >= 0) & ~is_categorical
    )

    is_zero = (thresholds > 0) & (thresholds < _JUST_ABOVE_ZERO)

    def with_leaves(of_splits: Any) -> Any:
        return np.append(of_splits, np.full(len(values), -1))

    left, right = (numbers(f"{side}_child") for side in ("left", "right"))
    return StoredTree(
        left=with_leaves(np.where(left < 0, n_splits - left - 1, left)),
        right=with_leaves(np.where(right < 0, n_splits - right - 1, right)),
        attribute=with_leaves(numbers("split_feature")),
        threshold=with_leaves(np.where(is_zero, 0, thresholds.clip(-ABOVE_ALL, ABOVE_ALL))),
        missing_left=with_leaves(missing_left),
        size=np.append(numbers("internal_count"), numbers("leaf_count")),
        value=np.append(np.zeros(n_splits), factor * values)[:, None],
        gain=with_leaves(numbers("split_gain")),
        left_levels={node: sets[int(thresholds[node])] for node in np.flatnonzero(is_categorical).tolist()},
        **place,
    )
