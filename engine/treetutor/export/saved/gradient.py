"""Gradient boosting's part of a saved model."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from treetutor.data.schema import Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.gradient_boosting.steps import residual_schema
from treetutor.ensembles.settings import GradientSettings
from treetutor.export.saved.document import require
from treetutor.export.saved.ensemble import EnsembleRecord, SavedScore, build_trees, require_rounds
from treetutor.export.saved.tree import SavedTree


class SavedGradientBoosting(EnsembleRecord):
    method: Literal["gradient_boosting"]
    settings: GradientSettings
    binned: tuple[str, ...]
    classes: tuple[str, ...]
    start: tuple[SavedScore, ...]
    delta: Annotated[float, Field(ge=0)] | None
    node_values: list[list[SavedScore]]
    trees: list[SavedTree] = Field(min_length=1)

    def build(self, schema: Schema) -> Ensemble:
        are_known = len(set(self.classes).intersection(schema.classes)) == len(self.classes)
        require(are_known and bool(self.classes) != schema.is_regression, "its classes are not the target's")
        n_scores = len(self.classes) if len(self.classes) > 2 else 1
        n_rounds, n_left_over = divmod(len(self.trees), n_scores)
        require(len(self.start) == n_scores and not n_left_over, "it needs a start and trees for each score")
        require_rounds(n_rounds, self.settings, may_stop=self.settings.n_iter_no_change is not None)
        sizes = [len(tree.nodes) for tree in self.trees]
        require(list(map(len, self.node_values)) == sizes, "it needs a value for each node")
        require((self.delta is not None) == (self.settings.loss == "huber"), "delta goes with Huber's loss")
        return GradientBoosting(
            schema=schema,
            settings=self.settings,
            trees=build_trees(self.trees, residual_schema(schema)),
            binned=self.binned,
            classes=tuple(map(schema.classes.index, self.classes)),
            start=self.start,
            node_values=tuple(map(np.array, self.node_values)),
            delta=math.nan if self.delta is None else self.delta,
        )

    @staticmethod
    def describe(ensemble: GradientBoosting) -> dict[str, Any]:
        return {
            "binned": ensemble.binned,
            "classes": tuple(ensemble.schema.classes[index] for index in ensemble.classes),
            "start": ensemble.start,
            "delta": None if math.isnan(ensemble.delta) else ensemble.delta,
            "node_values": [values.tolist() for values in ensemble.node_values],
        }
