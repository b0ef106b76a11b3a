"""A forest's part of a saved model."""

from typing import Literal

from pydantic import Field

from treetutor.data.schema import Schema
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.settings import ForestSettings
from treetutor.export.saved.document import require
from treetutor.export.saved.ensemble import EnsembleRecord, build_trees
from treetutor.export.saved.tree import SavedTree


class SavedForest(EnsembleRecord):
    method: Literal["forest"]
    settings: ForestSettings
    trees: list[SavedTree] = Field(min_length=1)

    def build(self, schema: Schema) -> Ensemble:
        require(len(self.trees) == self.settings.n_estimators, "it lacks trees, or has too many")
        return Forest(schema=schema, settings=self.settings, trees=build_trees(self.trees, schema))
