"""Newton boosting, as in XGBoost: each tree is scored by the loss's gradients and Hessians."""

import math
from dataclasses import dataclass, replace

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.gradient_boosting import GradientBoosting, boost, initial_model
from treetutor.ensembles.newton.trees import NewtonRound, incomplete_attributes
from treetutor.ensembles.settings import NewtonSettings
from treetutor.properties import cached_property
from treetutor.pruning.size_choice import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class NewtonBoosting(GradientBoosting):
    """A fitted Newton boosting. In its trees a node's weight is H, and its tally is −G."""

    leaf_symbol = "w"

    settings: NewtonSettings

    def round_from(self, number: int, scores: Floats) -> NewtonRound:
        shared = vars(super().round_from(number, scores))
        return NewtonRound(**shared, settings=self.settings, incomplete=self._incomplete)

    @cached_property
    def _incomplete(self) -> tuple[int, ...]:
        return incomplete_attributes(self.training)


def fit_newton_boosting(
    table: EncodedTable,
    settings: NewtonSettings,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> NewtonBoosting:
    model = initial_model(NewtonBoosting, table, settings, n_jobs)
    if settings.base_score is not None:
        model = replace(model, start=(_score_of(model, settings.base_score),) * model.trees_per_round)
    return boost(model, n_jobs, progress)


def _score_of(model: NewtonBoosting, base_score: float) -> float:
    """Of two classes, `base_score` is the probability of the one whose name sorts last."""
    if len(model.classes) != 2:
        return float(base_score)
    if not 0 < base_score < 1:
        raise ValueError(f"With two classes, base_score must be above 0 and below 1, not {base_score!r}.")
    scored, other = (model.schema.classes[index] for index in model.classes)
    return math.log(base_score / (1 - base_score)) * (1 if scored > other else -1)
