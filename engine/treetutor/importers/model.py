"""Another library's model, predicting through our trees. A single tree is an ensemble of one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, softmax

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Schema
from treetutor.ensembles.ensemble import Ensemble, MemberInputs, member_predictions, votes_of
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.importers.stored import StoredModel
from treetutor.importers.trees import build_tree
from treetutor.tree.tree import Tree
from treetutor.tree.valued import ValueTree

# Gives the row weights that a tree may have been grown with, the likeliest first.
RowWeights = Callable[["ImportedModel", EncodedTable, int], list[Floats]]


class _NoSettings(EnsembleSettings):
    method, n_estimators = "imported", None

    def resolved(self, schema: Schema) -> Self:
        return self


@dataclass(frozen=True, eq=False, kw_only=True)
class ImportedModel(Ensemble):
    """Each tree counts as a round. `table` holds the given rows, which need not be training rows."""

    wording = "treetutor.explain.imported.prediction:ImportedWording"

    stored: StoredModel
    row_weights: RowWeights | None = None

    @classmethod
    def of(cls, stored: StoredModel) -> "ImportedModel":
        trees = tuple(build_tree(stored, tree) for tree in stored.trees)
        return cls(schema=stored.table_schema, settings=_NoSettings(), trees=trees, stored=stored)

    @property
    def fits_residuals(self) -> bool:  # type: ignore[override]
        return bool(self.stored.start)

    @property
    def single_tree(self) -> Tree | None:
        """The model as one ordinary tree, if it is that."""
        is_single = len(self.trees) == 1 and self.stored.link == "mean"
        return self.trees[0] if is_single and not isinstance(self.trees[0], ValueTree) else None

    @property
    def tree_weights(self) -> Floats:
        return np.array([tree.weight for tree in self.stored.trees])

    @property
    def classes_of_totals(self) -> list[int]:
        return [1] if self.stored.link == "logistic" and self.schema.classes else super().classes_of_totals

    @property
    def known_classes(self) -> Flags:
        return np.ones(len(self.schema.classes), bool)

    def member(self, number: int) -> MemberInputs:
        raise ValueError("Another library grew this tree, so our grower cannot replay it.")

    def starting_totals(self, n_rows: int) -> Floats:
        return (
            np.tile(self.stored.start, (n_rows, 1)) if self.stored.start else super().starting_totals(n_rows)
        )

    def additions(self, number: int) -> Floats:
        tree, stored = self.trees[number], self.stored.trees[number]
        if self.stored.link == "samme":
            return stored.weight * votes_of(tree)
        values: Floats = stored.value[tree.nodes["origin"]]
        return values * (np.arange(len(self.stored.start)) == stored.column) if self.stored.start else values

    def outputs_from(self, totals: Floats, n_rounds: int) -> Floats:
        link, scores = self.stored.link, self.stored.scale * totals
        if link == "mean":
            return totals / n_rounds
        if link == "samme":
            shares, n_others = totals / totals.sum(axis=1, keepdims=True), max(totals.shape[1] - 1, 1)
            scores = (shares - (1 - shares) / n_others) / n_others
        if link in ("samme", "softmax"):
            return np.asarray(softmax(scores, axis=1))
        if link == "logistic":
            return np.hstack([expit(-scores), expit(scores)] if self.schema.classes else [expit(scores)])
        return np.exp(scores) if link == "exp" else scores

    def predict_outputs(self, values: Floats, upto: int | None = None) -> Floats:
        if self.stored.link != "median":
            return super().predict_outputs(values, upto)
        return self._median(self._answers(values)[: self.rounds_in(upto)])

    def staged_outputs(self, values: Floats) -> Iterator[Floats]:
        if self.stored.link != "median":
            return super().staged_outputs(values)
        answers = self._answers(values)
        return (self._median(answers[: count + 1]) for count in range(len(answers)))

    def decide(self, outputs: Floats) -> Floats:
        """The libraries allow nothing for rounding, so the largest probability wins however narrowly."""
        if self.schema.is_regression:
            return outputs[:, 0]
        is_second = self.stored.tie_goes_to_second and outputs.shape[1] == 2
        return (outputs[:, 1] >= outputs[:, 0] if is_second else outputs.argmax(axis=1)).astype(np.float64)

    def _answers(self, values: Floats) -> Floats:
        return np.array([member_predictions(tree, values) for tree in self.trees])

    def _median(self, answers: Floats) -> Floats:
        weights = self.tree_weights[: len(answers)]
        return np.asarray(np.quantile(answers, 0.5, 0, method="inverted_cdf", weights=weights))[:, None]
