"""Fitting and cross-validating one set-up, through the cache."""

from dataclasses import dataclass

from treetutor.data.schema import Floats
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.growing.costs import Costs
from treetutor.jit.compiling import warming
from treetutor.properties import cached_property
from treetutor.pruning.roles import assign_folds
from treetutor.pruning.scores import learn_fold
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.comparison.cross_validation import Metric, cross_validate_set_up
from treetutor.teaching.comparison.results import SetUpScores, score_set_up
from treetutor.teaching.comparison.set_ups import FittedSetUp, SetUp, TreeSetUp, fit
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.state.ensemble_settings import TEST_PERCENT
from treetutor_app.state.ensembles import TrainTestRows, limit_rounds, load_rows
from treetutor_app.state.link import Bounded, Param
from treetutor_app.state.quotas import check_rules
from treetutor_app.state.study import LoadedTable

FOLDS = Param[int | None]("compare_folds", None, Bounded(2, 20))
SEED = Param("compare_seed", 0, Bounded(0, 9999))
_MOST_ROWS_FOR_TEN_FOLDS = 5000


@dataclass(frozen=True, eq=False)
class FitResult:
    """A set-up with the model that it learns from all the training rows."""

    key: str
    set_up: SetUp
    rows: TrainTestRows
    fitted: FittedSetUp

    @cached_property
    def answers(self) -> Floats:
        return self.fitted.model.predict(self.rows.training.values)


def compared_rows(data: LoadedTable) -> TrainTestRows:
    """Return every row for the folds, unless a column marks some as not for training."""
    with link.with_choices({TEST_PERCENT.name: "0"}):
        return load_rows(data)


def n_folds(rows: TrainTestRows) -> int:
    return FOLDS.get() or (10 if rows.n_training <= _MOST_ROWS_FOR_TEN_FOLDS else 5)


def within_quota(set_up: SetUp, rows: TrainTestRows) -> SetUp:
    """Limit an ensemble's rounds, given that it is fitted once for each fold and once more."""
    return limit_rounds(rows, set_up, n_folds(rows) + 1) if isinstance(set_up, EnsembleSettings) else set_up


def load_fit(set_up: SetUp, rows: TrainTestRows, progress: Progress) -> FitResult:
    """Fit a set-up. Raises ValueError, with a message for the visitor, if it cannot learn from these rows."""
    key = digest("entrant", rows.key, set_up)

    def make() -> FitResult:
        if isinstance(set_up, TreeSetUp) and set_up.settings.rules:
            check_rules(learn_fold(rows.training, set_up.settings, set_up.pruning, progress))
        return FitResult(key, set_up, rows, fit(set_up, rows.training, progress))

    return shared(key, make)


def load_scores(
    name: str, result: FitResult, metric: Metric, costs: Costs, progress: Progress
) -> SetUpScores:
    """Cross-validate a set-up. It is not timed while the engine is still being compiled."""
    rows, dealing, is_timed = result.rows, (n_folds(result.rows), SEED.get()), not warming.is_under_way
    trial = shared(
        digest("trial", result.key, dealing, is_timed),
        lambda: cross_validate_set_up(
            result.set_up,
            rows.training,
            assign_folds(rows.training, *dealing),
            is_timed=is_timed,
            progress=progress,
        ),
    )
    return score_set_up(name, metric, result.fitted, result.answers, trial, rows.training, rows.test, costs)
