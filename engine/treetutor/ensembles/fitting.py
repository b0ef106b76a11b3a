"""Fitting whichever ensemble some settings describe."""

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import AdaBoostSettings, EnsembleSettings, ForestSettings
from treetutor.pruning.size_choice import Progress


def fit_ensemble(
    table: EncodedTable,
    settings: EnsembleSettings,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Ensemble:
    """Rows of weight 0 are left out. `progress(done, total)` follows each round, and may raise to abandon.

    Only a forest uses more than one thread: a round of boosting waits for the one before.
    """
    if isinstance(settings, ForestSettings):
        return fit_forest(table, settings, n_jobs=n_jobs, progress=progress)
    if isinstance(settings, AdaBoostSettings):
        return fit_adaboost(table, settings, progress=progress)
    return fit_gradient_boosting(table, settings, progress=progress)
