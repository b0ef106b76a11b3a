"""Newton boosting's part of a saved model."""

from dataclasses import replace
from typing import Literal

from treetutor.data.schema import Schema
from treetutor.ensembles.newton import NewtonBoosting
from treetutor.ensembles.newton.trees import as_newton_tree
from treetutor.ensembles.settings import NewtonSettings
from treetutor.export.saved.gradient import SavedGradientBoosting


class SavedNewtonBoosting(SavedGradientBoosting):
    method: Literal["newton_boosting"]  # type: ignore[assignment]
    settings: NewtonSettings

    def build(self, schema: Schema) -> NewtonBoosting:
        model = super().build(schema)
        trees = tuple(as_newton_tree(tree, self.settings) for tree in model.trees)
        return replace(NewtonBoosting(**vars(model)), trees=trees)
