"""A table with an ensemble fitted to it: what the three ensemble pages work on."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Schema
from treetutor.ensembles.ensemble import Ensemble, EnsembleT
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.explain.scores import row_count
from treetutor.properties import cached_property
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.size_choice import Progress
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.visitors import threads_to_use
from treetutor_app.state import settings as choices
from treetutor_app.state.ensemble_settings import TEST_PERCENT, EnsemblePage
from treetutor_app.state.study import LoadedTable

# Below this, a table trains whole, so that its numbers are the book's.
_FEWEST_ROWS_TO_SPLIT, USUAL_TEST_PERCENT = 40, 25
# What one fit may take of a server that a class shares. A tree reads each cell once for each level.
_MOST_BYTES, _MOST_TREES, _MOST_CELLS_READ = 300_000_000, 5000, 12_000_000_000
_BYTES_A_NODE, _BYTES_A_CLASS = 90, 16
_MOST_DRAWS_A_ROW = 5

SettingsT = TypeVar("SettingsT", bound=EnsembleSettings)


@dataclass(frozen=True, eq=False)
class TrainTestRows:
    """The training and test rows. Both tables have every row; those of the other have weight 0."""

    key: str
    training: EncodedTable
    test: EncodedTable | None

    @property
    def n_training(self) -> int:
        return int(np.count_nonzero(self.training.weights))


@dataclass(frozen=True, eq=False)
class EnsembleStudy(Generic[EnsembleT]):
    """An ensemble page's data and fit. `ensemble.training` is `rows.training`, less any validation rows."""

    key: str
    page: EnsemblePage
    data: LoadedTable
    rows: TrainTestRows
    ensemble: EnsembleT

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @cached_property
    def training_errors(self) -> Floats:
        """The share wrong, or the mean squared error, after each round."""
        return self.ensemble.staged_errors(self.ensemble.training)

    @cached_property
    def test_errors(self) -> Floats | None:
        return None if self.rows.test is None else self.ensemble.staged_errors(self.rows.test)

    def refit(self, settings: EnsembleSettings, progress: Progress | None = None) -> EnsembleT:
        """Fit the same method to the same rows, with other settings."""
        return cast(EnsembleT, fitted(self.rows, settings, progress))


def describe_row_count(table: EncodedTable, role: Role) -> str:
    """Count a table's weighted rows, as in "150 training rows"."""
    return row_count(int(np.count_nonzero(table.weights)), role)


def test_percent(data: LoadedTable) -> int:
    chosen = TEST_PERCENT.get()
    usual = USUAL_TEST_PERCENT if data.encoded.n_rows >= _FEWEST_ROWS_TO_SPLIT else 0
    return usual if chosen is None else chosen


def load_rows(data: LoadedTable) -> TrainTestRows:
    """Split the rows. If a column gives their roles, all that it does not mark for training are test rows."""
    table, share, seed = data.encoded, test_percent(data) / 100, choices.chosen("seed")
    key = digest("rows", data.key, share, seed)

    def make() -> TrainTestRows:
        if (roles := data.marked_roles()) is None:
            roles = split_rows(table, 0, share, seed)
        trains = roles == Role.TRAINING
        return TrainTestRows(key, table.keeping(trains), None if trains.all() else table.keeping(~trains))

    return shared(key, make)


def max_draws(rows: TrainTestRows) -> int:
    return _MOST_DRAWS_A_ROW * rows.n_training


def limit_rounds(rows: TrainTestRows, settings: SettingsT, n_fits: int = 1) -> SettingsT:
    """Limit the rounds to what the server can spare if it must make `n_fits` such fits."""
    schema, n_rows = rows.training.schema, rows.n_training
    settings, n_trees = settings.with_sample_limit(max_draws(rows)), settings.trees_per_round(schema)
    n_leaves = min(n_rows // settings.min_samples_leaf + 1, 2 ** (settings.max_depth or n_rows.bit_length()))
    cells_read = n_fits * rows.training.values.size * n_leaves.bit_length()
    most_nodes = _MOST_BYTES // (_BYTES_A_NODE + _BYTES_A_CLASS * (len(schema.classes) // n_trees or 1))
    n_nodes = 2 * n_leaves
    if settings.has_independent_trees and (settings.n_estimators or _MOST_TREES) * n_nodes > most_nodes:
        # A leaf for every row is rare, and such trees are much the same size as the first.
        n_nodes = fitted(rows, settings.with_rounds(1)).trees[0].n_nodes
    most = min(most_nodes // n_nodes, _MOST_TREES, _MOST_CELLS_READ // cells_read) // n_trees
    return settings.with_rounds(min(settings.n_estimators or most, max(most, 1)))


def fitted(rows: TrainTestRows, settings: EnsembleSettings, progress: Progress | None = None) -> Ensemble:
    """Fit an ensemble, once for all visitors."""
    if settings != settings.for_growing():
        ensemble = fitted(rows, settings.for_growing(), progress)
        return replace(ensemble, settings=settings.resolved(ensemble.schema))
    return shared(
        digest("ensemble", rows.key, settings),
        lambda: fit_ensemble(rows.training, settings, n_jobs=threads_to_use(), progress=progress),
    )


def settings_in_use(page: EnsemblePage, data: LoadedTable) -> EnsembleSettings:
    return limit_rounds(load_rows(data), page.settings(data.schema))


def load_ensemble(
    page: EnsemblePage[EnsembleT], data: LoadedTable, progress: Progress | None = None
) -> EnsembleStudy[EnsembleT]:
    """Fit what the page is set to. Raises ValueError, with a message for the visitor, if it cannot."""
    return study_with(page, data, settings_in_use(page, data), progress)


def study_with(
    page: EnsemblePage[EnsembleT],
    data: LoadedTable,
    settings: EnsembleSettings,
    progress: Progress | None = None,
) -> EnsembleStudy[EnsembleT]:
    rows, key = load_rows(data), study_key(data, settings)
    study = shared(key, lambda: EnsembleStudy(key, page, data, rows, fitted(rows, settings, progress)))
    return cast(EnsembleStudy[EnsembleT], study)


def study_key(data: LoadedTable, settings: EnsembleSettings) -> str:
    return digest("ensemble study", load_rows(data).key, settings)
