"""Reads scikit-learn's trees, forests, bagging, AdaBoost, gradient boosting and histogram boosting."""

import math
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn import ensemble
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.tree import BaseDecisionTree
from sklearn.utils.class_weight import compute_sample_weight

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.data.spellings import label_text
from treetutor.ensembles.ensemble import member_predictions
from treetutor.importers.model import ImportedModel
from treetutor.importers.stored import (
    ONE_CLASS,
    SEVERAL_OUTPUTS,
    StoredModel,
    StoredTree,
    TrainingSettings,
    attributes_named,
    objective_refusal,
    refusal,
    set_bits,
)
from treetutor.text.messages import tr
from treetutor.tree.conditions import ABOVE_ALL

_FORESTS, _BAGGING, _ADABOOST, _GRADIENT, _HISTOGRAM = (
    tuple(getattr(ensemble, name + kind) for name in names for kind in ("Classifier", "Regressor"))
    for names in (
        ["RandomForest", "ExtraTrees"],
        ["Bagging"],
        ["AdaBoost"],
        ["GradientBoosting"],
        ["HistGradientBoosting"],
    )
)
MODELS = (BaseDecisionTree, *_FORESTS, *_BAGGING, *_ADABOOST, *_GRADIENT, *_HISTOGRAM)
_CRITERIA = {"gini": "gini", "entropy": "entropy", "log_loss": "entropy"}
_CRITERIA |= dict.fromkeys(("squared_error", "friedman_mse"), "variance")
_LINKS = dict.fromkeys(("squared_error", "absolute_error", "huber", "quantile"), "identity")
_LINKS |= {"poisson": "exp", "gamma": "exp", "log_loss": "logistic", "exponential": "logistic"}


def read_scikit_learn(model: Any) -> StoredModel:
    if getattr(model, "n_outputs_", 1) > 1:
        raise refusal(SEVERAL_OUTPUTS)
    names, levels = list(getattr(model, "feature_names_in_", [])), _levels(model)
    read = (
        _histogram
        if isinstance(model, _HISTOGRAM)
        else _gradient
        if isinstance(model, _GRADIENT)
        else _voters
    )
    return StoredModel(
        library="scikit-learn",
        title=type(model).__name__,
        attributes=attributes_named(names, model.n_features_in_, levels),
        has_names=bool(names),
        classes=tuple(map(label_text, model.classes_)) if is_classifier(model) else (),
        single_precision=not isinstance(model, _HISTOGRAM),
        **read(model),
    )


def row_weights(model: Any, imported: ImportedModel, table: EncodedTable, number: int) -> list[Floats]:
    """The weights that one of the model's trees may have given these rows, the likeliest first."""
    weights, class_weight = table.weights, getattr(model, "class_weight", None)
    counts, drawn = np.ones(table.n_rows), None
    if isinstance(model, _FORESTS + _BAGGING):
        drawn = model.estimators_samples_[number]
        if drawn.max() >= table.n_rows:
            return []
        counts = np.bincount(drawn, minlength=table.n_rows).astype(np.float64)
    if class_weight is not None:
        labels = model.classes_[table.targets.astype(np.intp)]
        if len(set(labels)) < len(model.classes_):
            return []
        rule, among = ("balanced", drawn) if class_weight == "balanced_subsample" else (class_weight, None)
        weights = weights * compute_sample_weight(rule, labels, indices=among)
    if isinstance(model, ensemble.AdaBoostClassifier):
        for tree, alpha in zip(imported.trees[:number], model.estimator_weights_, strict=False):
            weights = weights * np.exp(alpha * (member_predictions(tree, table.values) != table.targets))
            weights /= weights.sum()
        weights = weights / weights.sum()
    # Depending on the release, weights either multiply a bootstrap sample or are the chances in drawing it.
    return [counts * weights, counts]


def _voters(model: Any) -> dict[str, Any]:
    members = [model] if isinstance(model, BaseDecisionTree) else model.estimators_
    if not isinstance(members[0], BaseDecisionTree):
        raise refusal(tr("an ensemble of {kind}, which is not a tree", kind=type(members[0]).__name__))
    link = "mean" if not isinstance(model, _ADABOOST) else "samme" if is_classifier(model) else "median"
    weights = getattr(model, "estimator_weights_", np.ones(len(members)))
    columns = getattr(model, "estimators_features_", [np.arange(model.n_features_in_)] * len(members))
    trees = [
        _tree(member, columns[number], round=number, weight=weights[number])
        for number, member in enumerate(members)
    ]
    training = _training(members[0], len(set(columns[0])) < model.n_features_in_)
    return {
        "link": link,
        "trees": trees,
        "training": training | {"rows": "bootstrap" if link == "median" else "all"},
    }


def _training(tree: Any, has_few_columns: bool = False) -> dict[str, Any]:
    limits = {
        "attributes": has_few_columns or tree.max_features_ < tree.n_features_in_,
        "random": tree.splitter == "random",
        "constraints": tree.monotonic_cst is not None or tree.min_weight_fraction_leaf > 0,
    }
    rows = tree.min_samples_leaf
    return {
        # Monotonic constraints clip the nodes' values, which then are no longer their rows' means or shares.
        "criterion": _CRITERIA.get(tree.criterion) if tree.monotonic_cst is None else None,
        "limits": [name for name, applies in limits.items() if applies],
        "min_samples_leaf": math.ceil(rows * tree.tree_.n_node_samples[0]) if rows < 1 else rows,
    }


def _tree(member: Any, columns: Integers, rate: float = 1.0, **place: Any) -> StoredTree:
    tree = member.tree_
    left, right, risks = tree.children_left, tree.children_right, tree.impurity * tree.weighted_n_node_samples
    return StoredTree(
        left=left,
        right=right,
        attribute=columns[np.maximum(tree.feature, 0)],
        threshold=np.minimum(tree.threshold, ABOVE_ALL),
        missing_left=tree.missing_go_to_left,
        size=tree.weighted_n_node_samples,
        value=rate * tree.value[:, 0],
        gain=np.where(left < 0, 0, (risks - risks[left] - risks[right]) / tree.weighted_n_node_samples),
        impurity=tree.impurity,
        **place,
    )


def _link(model: Any) -> str:
    if not isinstance(model.loss, str) or model.loss not in _LINKS:
        raise objective_refusal(str(model.loss))
    return "softmax" if model.n_trees_per_iteration_ > 1 else _LINKS[model.loss]


def _loss(model: Any) -> str | None:
    return model.loss if model.loss in ("squared_error", "log_loss") else None


def _gradient(model: Any) -> dict[str, Any]:
    columns, scale = np.arange(model.n_features_in_), 2.0 if model.loss == "exponential" else 1.0
    rows = "subsample" if model.subsample < 1 or model.n_iter_no_change else "all"
    return {
        "link": _link(model),
        "scale": scale,
        "start": (_start(model) / scale).tolist(),
        "tie_goes_to_second": True,
        "training": _training(model.estimators_[0, 0]) | {"loss": _loss(model), "rows": rows},
        "trees": [
            _tree(member, columns, model.learning_rate, round=number, column=column)
            for (number, column), member in np.ndenumerate(model.estimators_)
        ],
    }


def _start(model: Any) -> Floats:
    first, row = model.init_, np.zeros((1, model.n_features_in_))
    if isinstance(first, str):
        return np.zeros(model.n_trees_per_iteration_)
    if not isinstance(first, DummyClassifier | DummyRegressor) or first.strategy == "stratified":
        raise refusal(tr("gradient boosting that starts from another model (`init`)"))
    if not is_classifier(model):
        return np.asarray(first.predict(row), np.float64)
    shares = first.predict_proba(row)[0].clip(np.finfo(float).eps, 1 - np.finfo(float).eps)
    return np.asarray(logit(shares[1:]) if len(shares) == 2 else np.log(shares) - np.log(shares).mean())


def _levels(model: Any) -> dict[int, tuple[str, ...]]:
    if getattr(model, "is_categorical_", None) is None:
        return {}
    found = model._preprocessor.named_transformers_["encoder"].categories_
    return {
        index: tuple(label_text(value) for value in values if value == value)
        for index, values in zip(np.flatnonzero(model.is_categorical_).tolist(), found, strict=True)
    }


def _histogram(model: Any) -> dict[str, Any]:
    """Histogram boosting has no public view of its trees, so this reads its private attributes."""
    if is_classifier(model) and len(model.classes_) == 1:
        raise refusal(ONE_CLASS)
    columns = np.arange(model.n_features_in_)
    if model.is_categorical_ is not None:  # its preprocessor moves those to the front
        columns = np.argsort(~model.is_categorical_, kind="stable")
    is_constrained = model.monotonic_cst is not None or model.interaction_cst is not None
    training = TrainingSettings.model_validate(
        {
            "criterion": "newton",
            "loss": _loss(model),
            "limits": ["bins"] + ["attributes"] * (model.max_features < 1) + ["constraints"] * is_constrained,
            "rows": "subsample" if model.do_early_stopping_ and model.validation_fraction else "all",
            "min_samples_leaf": model.min_samples_leaf,
            "min_child_weight": 1e-3,
            "reg_lambda": model.l2_regularization,
        }
    )
    trees = [
        _predictor(predictor, columns, round=number, column=column)
        for number, predictors in enumerate(model._predictors)
        for column, predictor in enumerate(predictors)
    ]
    start = model._baseline_prediction.ravel().tolist()
    return {"link": _link(model), "start": start, "training": training, "trees": trees}


def _predictor(predictor: Any, columns: Integers, **place: Any) -> StoredTree:
    nodes, bitsets = predictor.nodes, predictor.raw_left_cat_bitsets
    is_leaf = nodes["is_leaf"] > 0
    return StoredTree(
        left=np.where(is_leaf, -1, nodes["left"].astype(np.int64)),
        right=nodes["right"],
        attribute=columns[nodes["feature_idx"]],
        threshold=np.minimum(nodes["num_threshold"], ABOVE_ALL),
        missing_left=nodes["missing_go_to_left"],
        size=nodes["count"],
        value=(nodes["value"] * is_leaf)[:, None],
        gain=np.where(is_leaf, 0, nodes["gain"]),
        left_levels={
            node: set_bits(bitsets[nodes["bitset_idx"][node]])
            for node in np.flatnonzero(nodes["is_categorical"]).tolist()
        },
        **place,
    )
