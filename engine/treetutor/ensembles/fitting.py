"""Fitting whichever ensemble some settings describe."""

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.methods import METHODS
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.pruning.size_choice import Progress


def fit_ensemble(
    table: EncodedTable,
    settings: EnsembleSettings,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Ensemble:
    """Fit the method that the settings belong to, on the rows whose weight is not 0.

    `progress(done, total)` follows each round, and may raise to abandon the fit. AdaBoost ignores `n_jobs`,
    and no result depends on it.
    """
    threads = {"n_jobs": n_jobs} if settings.uses_threads else {}
    return METHODS[settings.method].fit(table, settings, progress=progress, **threads)
