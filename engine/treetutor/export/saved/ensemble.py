"""An ensemble's part of a saved model, and the checks that its trees, figures and settings fit together."""

import math
from dataclasses import asdict
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from treetutor.data.schema import Schema
from treetutor.ensembles.adaboost import AdaBoost, AdaBoostR2
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.gradient_boosting.steps import residual_schema
from treetutor.ensembles.members import Members
from treetutor.ensembles.reweighting import alpha_given, ending_at
from treetutor.ensembles.settings import AdaBoostSettings, EnsembleSettings, ForestSettings, GradientSettings
from treetutor.export.saved.document import MODEL, SavedFileError, SavedRecord, damaged, require
from treetutor.export.saved.tree import SavedTree, build_tree, describe_tree
from treetutor.tree.tree import Tree

# Small enough that no sum of them overflows.
_Score = Annotated[float, Field(gt=-1e200, lt=1e200)]


class _AdaBoostRound(SavedRecord):
    error: Annotated[float, Field(ge=0, le=1 + 1e-6)]
    alpha: _Score


class SavedForest(SavedRecord):
    method: Literal["forest"]
    settings: ForestSettings
    trees: list[SavedTree] = Field(min_length=1)

    def build(self, schema: Schema) -> Ensemble:
        require(len(self.trees) == self.settings.n_estimators, "it lacks trees, or has too many")
        return Forest(schema=schema, settings=self.settings, trees=_members(self.trees, schema))


class SavedAdaBoost(SavedRecord):
    method: Literal["adaboost"]
    settings: AdaBoostSettings
    binned: tuple[str, ...]
    n_classes: int
    rounds: list[_AdaBoostRound]
    trees: list[SavedTree] = Field(min_length=1)

    def build(self, schema: Schema) -> Ensemble:
        require(min(len(schema.classes), 1) <= self.n_classes <= len(schema.classes), "n_classes is wrong")
        require(len(self.rounds) == len(self.trees), "it needs one tree for each round")
        errors, alphas = tuple(each.error for each in self.rounds), tuple(each.alpha for each in self.rounds)
        *earlier, last = (ending_at(error, self.n_classes) for error in errors)
        _require_rounds(len(errors), self.settings, may_stop=last is not None)
        require(not any(earlier), "it goes on after a round that ends the run")
        for error, alpha, before in zip(errors, alphas, np.cumsum([0, *alphas[:-1]]), strict=True):
            expected = alpha_given(error, self.n_classes, self.settings, before)
            require(math.isclose(alpha, expected), "an alpha does not follow from its error")
        return (AdaBoost if self.n_classes else AdaBoostR2)(
            schema=schema,
            settings=self.settings,
            trees=_members(self.trees, schema),
            binned=self.binned,
            n_classes=self.n_classes,
            errors=errors,
            alphas=alphas,
        )


class SavedGradientBoosting(SavedRecord):
    method: Literal["gradient_boosting"]
    settings: GradientSettings
    binned: tuple[str, ...]
    classes: tuple[str, ...]
    start: tuple[_Score, ...]
    delta: Annotated[float, Field(ge=0)] | None
    node_values: list[list[_Score]]
    trees: list[SavedTree] = Field(min_length=1)

    def build(self, schema: Schema) -> Ensemble:
        are_known = len(set(self.classes).intersection(schema.classes)) == len(self.classes)
        require(are_known and bool(self.classes) != schema.is_regression, "its classes are not the target's")
        n_scores = len(self.classes) if len(self.classes) > 2 else 1
        n_rounds, n_left_over = divmod(len(self.trees), n_scores)
        require(len(self.start) == n_scores and not n_left_over, "it needs a start and trees for each score")
        _require_rounds(n_rounds, self.settings, may_stop=self.settings.n_iter_no_change is not None)
        sizes = [len(tree.nodes) for tree in self.trees]
        require(list(map(len, self.node_values)) == sizes, "it needs a value for each node")
        require((self.delta is not None) == (self.settings.loss == "huber"), "delta goes with Huber's loss")
        return GradientBoosting(
            schema=schema,
            settings=self.settings,
            trees=_members(self.trees, residual_schema(schema)),
            binned=self.binned,
            classes=tuple(map(schema.classes.index, self.classes)),
            start=self.start,
            node_values=tuple(map(np.array, self.node_values)),
            delta=math.nan if self.delta is None else self.delta,
        )


SavedEnsemble = Annotated[SavedForest | SavedAdaBoost | SavedGradientBoosting, Field(discriminator="method")]


def describe_ensemble(ensemble: Ensemble) -> dict[str, Any]:
    described: dict[str, Any] = {"method": "forest", "settings": asdict(ensemble.settings)}
    if isinstance(ensemble, AdaBoost):
        figures = zip(ensemble.errors, ensemble.alphas, strict=True)
        described |= {"method": "adaboost", "binned": ensemble.binned, "n_classes": ensemble.n_classes}
        described["rounds"] = [{"error": error, "alpha": alpha} for error, alpha in figures]
    elif isinstance(ensemble, GradientBoosting):
        described |= {
            "method": "gradient_boosting",
            "binned": ensemble.binned,
            "classes": tuple(ensemble.schema.classes[index] for index in ensemble.classes),
            "start": ensemble.start,
            "delta": None if math.isnan(ensemble.delta) else ensemble.delta,
            "node_values": [values.tolist() for values in ensemble.node_values],
        }
    return described | {"trees": list(map(describe_tree, ensemble.trees))}


def build_ensemble(saved: SavedEnsemble, schema: Schema) -> Ensemble:
    try:
        require(saved.settings.resolved(schema) == saved.settings, "its settings are incomplete")
        ensemble = saved.build(schema)
    except SavedFileError:
        raise
    except ValueError as error:
        raise damaged(MODEL, str(error).rstrip(".")) from None
    numeric = {schema.attributes[index].name for index in schema.numeric}
    require(numeric.issuperset(ensemble.binned), "it bins an attribute that is no number")
    return ensemble


def _members(saved: list[SavedTree], schema: Schema) -> tuple[Tree, ...]:
    trees = Members()
    for number, tree in enumerate(saved):
        require(tree.gaps == "surrogates", f"tree {number} divides rows, which no member does")
        trees.append(build_tree(tree, schema))
    return tuple(trees)


def _require_rounds(n_rounds: int, settings: EnsembleSettings, may_stop: bool) -> None:
    wanted = settings.n_estimators or 0
    require(n_rounds == wanted or (may_stop and n_rounds < wanted), "it lacks rounds, or has too many")
