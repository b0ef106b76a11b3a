"""Reads XGBoost's JSON models."""

import json
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from treetutor.data.spellings import label_text
from treetutor.importers.stored import (
    RANKING,
    SEVERAL_OUTPUTS,
    StoredModel,
    StoredTree,
    attributes_named,
    numbered_classes,
    objective_refusal,
    refusal,
)
from treetutor.text.messages import named, tr

_REGRESSIONS = ("squarederror", "squaredlogerror", "pseudohubererror", "absoluteerror", "quantileerror")
_LINKS = {f"reg:{name}": "identity" for name in _REGRESSIONS}
_LINKS |= dict.fromkeys(("count:poisson", "reg:gamma", "reg:tweedie"), "exp")
_LINKS |= dict.fromkeys(("binary:logistic", "reg:logistic"), "logistic")
_LINKS |= dict.fromkeys(("multi:softprob", "multi:softmax"), "softmax")


def read_xgboost_object(model: Any, X: Any) -> StoredModel:
    """Read an estimator, which stops at its best round, or a `Booster`, which uses every round."""
    is_estimator = hasattr(model, "get_booster")
    booster = model.get_booster() if is_estimator else model
    if not pd.isna(getattr(model, "missing", None)):
        raise refusal(tr("a model that takes a number for a missing value (`{name}`)", name="missing"))
    kind = ("classifier" if hasattr(model, "predict_proba") else "regressor") if is_estimator else None
    config = json.loads(booster.save_config())["learner"]["gradient_booster"]
    stored = read_xgboost(json.loads(booster.save_raw("json")), X, kind, config.get("gbtree", config))
    return stored.model_copy(update={"title": type(model).__name__})


def read_xgboost(document: Any, X: Any, kind: str | None = None, config: Any = None) -> StoredModel:
    """Read a parsed file. A file holds no `config`, and names the `kind` of estimator that saved it."""
    learner = document["learner"]
    booster, sizes, marks = learner["gradient_booster"], learner["learner_model_param"], learner["attributes"]
    objective = learner["objective"]["name"]
    if booster["name"] == "gblinear":
        raise refusal(tr("a linear booster (`gblinear`), which has no trees"))
    if objective not in _LINKS:
        raise refusal(RANKING) if objective.startswith("rank:") else objective_refusal(objective)
    forest, link = booster.get("gbtree", booster)["model"], _LINKS[objective]
    if int(sizes.get("num_target", 1)) > 1 or int(forest["trees"][0]["tree_param"]["size_leaf_vector"]) > 1:
        raise refusal(SEVERAL_OUTPUTS)
    if config is None and "scikit_learn" in marks:
        kind = json.loads(marks["scikit_learn"]).get("_estimator_type")
    is_binary = link == "logistic" and (kind == "classifier" if kind else objective.startswith("binary"))
    if kind and (kind == "classifier") != (is_binary or link == "softmax"):
        raise objective_refusal(objective)
    classes = numbered_classes(int(sizes["num_class"]) if link == "softmax" else 2 * is_binary)
    n_scores = len(classes) if link == "softmax" else 1
    base = np.array(sizes["base_score"].strip("[]").split(","), np.float32).astype(np.float64)
    start = logit(base) if link == "logistic" else np.log(base) if link == "exp" else base
    per_round = n_scores * int(forest["gbtree_model_param"].get("num_parallel_tree", 1))
    n_trees = per_round * (int(marks["best_iteration"]) + 1) if kind and "best_iteration" in marks else None
    factors, names = booster.get("weight_drop", [1.0] * len(forest["trees"])), learner.get("feature_names")
    types = enumerate(learner.get("feature_types", []))
    levels = {index: _levels(forest, index, names, X) for index, each in types if each == "c"}
    training = _training(config) | {"hessian_factor": 2.0 if link == "softmax" else 1.0}
    training["loss"] = "log_loss" if classes else "squared_error" if objective == "reg:squarederror" else None
    return StoredModel.model_validate(
        {
            "library": "XGBoost",
            "title": "XGBoost",
            "attributes": attributes_named(names, int(sizes["num_feature"]), levels),
            "has_names": bool(names),
            "classes": classes,
            "link": link,
            "start": np.broadcast_to(start, n_scores).tolist(),
            **dict.fromkeys(("single_precision", "strict", "size_is_cover"), True),
            "training": training,
            "trees": [
                _tree(tree, factors[at], levels, round=at // per_round, column=forest["tree_info"][at])
                for at, tree in enumerate(forest["trees"][:n_trees])
            ],
        }
    )


def _training(config: Any) -> dict[str, Any]:
    if config is None:
        return {"criterion": "newton", "limits": ["unknown"], "reg_lambda": 1.0, "min_child_weight": 1.0}
    given = config["tree_train_param"]
    limits = {
        "attributes": any(float(given[f"colsample_by{part}"]) < 1 for part in ("tree", "level", "node")),
        "bins": config["gbtree_train_param"]["tree_method"] != "exact",
        "constraints": given["monotone_constraints"] != "()" or given["interaction_constraints"],
    }
    return {
        "criterion": "newton",
        "limits": [name for name, applies in limits.items() if applies],
        "rows": "subsample" if float(given["subsample"]) < 1 else "all",
        **{name: float(given[name]) for name in ("reg_lambda", "reg_alpha", "min_child_weight")},
    }


def _levels(forest: Any, index: int, names: list[str] | None, X: Any) -> tuple[str, ...]:
    name = names[index] if names else f"x{index}"
    if not forest.get("cats", {}).get("enc"):
        what = tr(
            "an XGBoost model that does not record the categories of {column} (train it on a data frame, "
            "with XGBoost 3.1 or later)",
            column=named(name),
        )
        raise refusal(what)
    stored = forest["cats"]["enc"][index]
    if "offsets" not in stored:
        return tuple(map(label_text, stored["values"]))
    text, ends = bytes(value % 256 for value in stored["values"]), stored["offsets"]
    if text.isascii():
        return tuple(text[start:end].decode() for start, end in pairwise(ends))
    # XGBoost 3.2 counts characters and keeps that many bytes, so only the rows have the whole names.
    given = list(map(str, pd.Categorical(X[name]).categories)) if name in getattr(X, "columns", ()) else []
    for levels in (given, sorted(given)):
        lengths = [[0, *accumulate(map(len, each))] for each in (levels, map(str.encode, levels))]
        if ends in lengths and "".join(levels).encode().startswith(text):
            return tuple(levels)
    what = tr(
        "an XGBoost model whose categories of {column} are not ASCII, unless its training rows are given",
        column=named(name),
    )
    raise refusal(what)


def _tree(tree: Any, factor: float, levels: dict[int, tuple[str, ...]], **place: Any) -> StoredTree:
    is_leaf = np.array(tree["left_children"]) < 0
    conditions = np.array(tree["split_conditions"], np.float32).astype(np.float64)
    left_levels = {}
    sets = (tree.get(f"categories_{part}", []) for part in ("nodes", "segments", "sizes"))
    for node, first, size in zip(*sets, strict=True):
        on_the_right = tree["categories"][first : first + size]
        codes = range(len(levels[tree["split_indices"][node]]))
        left_levels[node] = sorted(set(codes).difference(on_the_right))
    return StoredTree(
        left=tree["left_children"],
        right=tree["right_children"],
        attribute=tree["split_indices"],
        threshold=np.nan_to_num(conditions),
        missing_left=tree["default_left"],
        size=tree["sum_hessian"],
        value=np.where(is_leaf, factor * conditions, 0)[:, None],
        gain=tree["loss_changes"],
        left_levels=left_levels,
        **place,
    )
