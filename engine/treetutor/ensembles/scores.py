"""An ensemble's score on its own rows, and on rows that it never saw."""

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.pruning.roles import assign_folds
from treetutor.pruning.scores import Score, score_of
from treetutor.pruning.size_choice import Progress


def training_score(ensemble: Ensemble) -> Score:
    table = ensemble.training
    return score_of(table, ensemble.predict(table.values), table.weights)


def cross_validated_score(
    table: EncodedTable,
    settings: EnsembleSettings,
    folds: int,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> tuple[Score, int]:
    """Return the score and the number of folds, which is less than asked for if there are fewer rows."""
    fold_numbers = assign_folds(table, folds, settings.random_state)
    predictions, n_folds = np.zeros(table.n_rows), int(fold_numbers.max()) + 1
    for fold in range(n_folds):
        held_out = fold_numbers == fold
        ensemble = fit_ensemble(table.keeping(~held_out), settings, n_jobs=n_jobs)
        predictions[held_out] = ensemble.predict(table.values_of(held_out))
        if progress:
            progress(fold + 1, n_folds)
    return score_of(table, predictions, table.weights), n_folds
