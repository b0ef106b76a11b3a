"""AdaBoost's part of a saved model."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from treetutor.data.schema import Schema
from treetutor.ensembles.adaboost import AdaBoost, AdaBoostR2
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.reweighting import alpha_for_any_error, stop_reason_for
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.export.saved.document import SavedRecord, require
from treetutor.export.saved.ensemble import EnsembleRecord, SavedScore, build_trees, require_rounds
from treetutor.export.saved.tree import SavedTree


class _AdaBoostRound(SavedRecord):
    error: Annotated[float, Field(ge=0, le=1 + 1e-6)]
    alpha: SavedScore


class SavedAdaBoost(EnsembleRecord):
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
        *earlier, last = (stop_reason_for(error, self.n_classes) for error in errors)
        require_rounds(len(errors), self.settings, may_stop=last is not None)
        require(not any(earlier), "it goes on after a round that ends the run")
        for error, alpha, before in zip(errors, alphas, np.cumsum([0, *alphas[:-1]]), strict=True):
            expected = alpha_for_any_error(error, self.n_classes, self.settings, before)
            require(math.isclose(alpha, expected), "an alpha does not follow from its error")
        return (AdaBoost if self.n_classes else AdaBoostR2)(
            schema=schema,
            settings=self.settings,
            trees=build_trees(self.trees, schema),
            binned=self.binned,
            n_classes=self.n_classes,
            errors=errors,
            alphas=alphas,
        )

    @staticmethod
    def describe(ensemble: AdaBoost) -> dict[str, Any]:
        rounds = zip(ensemble.errors, ensemble.alphas, strict=True)
        return {
            "binned": ensemble.binned,
            "n_classes": ensemble.n_classes,
            "rounds": [{"error": error, "alpha": alpha} for error, alpha in rounds],
        }
