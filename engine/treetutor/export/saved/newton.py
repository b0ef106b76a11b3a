"""Newton boosting's part of a saved model."""

from typing import Literal

from treetutor.ensembles.newton import NewtonBoosting
from treetutor.ensembles.settings import NewtonSettings
from treetutor.export.saved.gradient import SavedGradientBoosting


class SavedNewtonBoosting(SavedGradientBoosting):
    model_type = NewtonBoosting

    method: Literal["newton_boosting"]  # type: ignore[assignment]
    settings: NewtonSettings
