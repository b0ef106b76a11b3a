"""The Forest page's experiments. Each grows forests of its own, and only while its tab is open."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st

from treetutor.data.encoded import EncodedTable
from treetutor.data.sampling import sample_of
from treetutor.ensembles.diversity import diversity_by_attributes_tried
from treetutor.ensembles.forest import Forest, fit_forest
from treetutor.ensembles.importance import PermutationImportance, impurity_importance, permutation_importance
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.forest.experiments import METHODS, compare_forest_methods, with_noise_columns
from treetutor.pruning.size_choice import Progress
from treetutor.text.numbers import counted, format_count, format_number, format_percent
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.visitors import threads_to_use
from treetutor_app.state import link
from treetutor_app.state.ensemble_settings import FOREST, TEST_PERCENT
from treetutor_app.state.ensembles import (
    USUAL_TEST_PERCENT,
    EnsembleStudy,
    TrainTestRows,
    describe_row_count,
    limit_rounds,
)
from treetutor_app.views.ensembles.assessment import MOST_BARS
from treetutor_app.views.forest import figures
from treetutor_app.widgets.controls import chart, param_args, show_progress, show_text

_WITH_NOISE = link.switch(FOREST.named("noise"), is_view=True)
_MOST_TREES = 100
# An experiment may cost about a third of what a fit may.
_FITS_FOR_DIVERSITY, _FITS_FOR_METHODS, _FITS_FOR_IMPORTANCE = 24, 9, 6
# Beyond these, an experiment would take minutes to show what a sample shows in seconds.
_MOST_ROWS, _MOST_ROWS_SHUFFLED = 2000, 600_000
_FEWEST_TREES_SHUFFLED = 10


def diversity_view(study: EnsembleStudy[Forest]) -> None:
    if (rows := _rows_to_try(study)) is None:
        return
    training, test = rows
    settings = _within_bounds(study, training, study.ensemble.settings, _FITS_FOR_DIVERSITY)
    settings = replace(settings, max_features=None)
    with show_progress("Growing a forest for each number of attributes") as progress:
        found = shared(
            digest("diversity", study.rows.key, settings),
            lambda: diversity_by_attributes_tried(
                training, test, settings, n_jobs=threads_to_use(), progress=progress
            ),
        )
    show_text("Averaging cancels errors only as far as the trees make different ones.", "title")
    left, right = st.columns(2, gap="medium")
    with left:
        if all(math.isnan(one.correlation) for one in found):
            show_text(
                "Fewer than two trees have errors that vary from row to row, so there is no correlation."
            )
        else:
            chart(figures.correlations(found), "correlations")
    with right:
        chart(figures.errors_by_attributes(study.schema, found), "errors_by_attributes")
    errors = "residuals" if study.schema.is_regression else "being wrong"
    few = " This table has few attributes: try Breast cancer or Wine." if len(found) <= 2 else ""
    show_text(
        f"Each point is a forest of {counted(settings.n_estimators or 0, 'tree')}, measured on "
        f"{_test_rows(study, test)}.{_sampled(study, training)} The correlation is of {errors}, row by "
        "row, averaged over every pair of trees. Fewer attributes usually make trees less alike, but each "
        f"weaker.{few}",
        "aside",
    )


def methods_view(study: EnsembleStudy[Forest]) -> None:
    if (rows := _rows_to_try(study)) is None:
        return
    training, test = rows
    own = study.ensemble.settings
    usual = replace(own, method="forest", bootstrap=None, max_samples=None, max_features=None)
    settings = _within_bounds(study, training, usual, _FITS_FOR_METHODS)
    with show_progress(f"Growing {len(METHODS)} forests") as progress:
        trials = shared(
            digest("methods", study.rows.key, settings),
            lambda: compare_forest_methods(training, test, settings, progress),
        )
    for column, (title, plot) in zip(
        st.columns(3), figures.methods(study.schema, trials).items(), strict=True
    ):
        with column:
            chart(plot, f"methods.{title}")
    n_tried, n_attributes = trials[1].settings.max_features, len(study.schema.attributes)
    tried = f"Bagging tries every attribute at a node, and the other two {n_tried} of {n_attributes}."
    if n_tried == n_attributes:
        tried = "Here all three try every attribute, which makes the random forest the same as bagging."
    show_text(
        f"Each has {counted(settings.n_estimators or 0, 'tree')} and is scored on "
        f"{_test_rows(study, test)}; another seed may change their order. {tried} The time is that of one "
        f"core of this server.{_sampled(study, training)}",
        "aside",
    )


def importance_view(study: EnsembleStudy[Forest]) -> None:
    forest = study.ensemble
    noise_help = "A random number with a value for each row, and a coin toss. Neither says anything."
    has_noise = st.toggle("Add two columns of noise", help=noise_help, **param_args(_WITH_NOISE))
    n_trees = limit_rounds(study.rows, forest.settings, _FITS_FOR_IMPORTANCE).n_estimators or 1
    n_trees = min(n_trees, max(_MOST_ROWS_SHUFFLED // study.rows.n_training, _FEWEST_TREES_SHUFFLED))

    def measure(progress: Progress) -> tuple[list[str], list[float], PermutationImportance | None]:
        measured = replace(forest, trees=forest.trees[:n_trees])
        if has_noise:
            noisy = with_noise_columns(study.rows.training, forest.settings.random_state)
            tried = FOREST.settings(noisy.schema).max_features
            settings = replace(forest.settings, n_estimators=n_trees, max_features=tried)
            measured = fit_forest(noisy, settings, n_jobs=threads_to_use(), progress=progress)
        shuffled = None
        if any(measured.bootstrap(number).out_of_bag.any() for number in range(measured.n_rounds)):
            shuffled = permutation_importance(measured, n_jobs=threads_to_use(), progress=progress)
        return measured.schema.names, impurity_importance(measured).tolist(), shuffled

    with show_progress("Measuring importance") as progress:
        key = digest("importance", study.key, has_noise, FOREST.chosen("max_features"))
        names, shares, shuffled = shared(key, lambda: measure(progress))
    noise = [len(names) - 2, len(names) - 1] if has_noise else []
    ranked = np.argsort(-np.array(shares), kind="stable").tolist()
    shown = [index for place, index in enumerate(ranked) if place < MOST_BARS or index in noise]
    if has_noise:
        show_text(_noise_summary(shares, ranked, shuffled, study), "title")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(figures.impurity_bars(names, shares, shown, noise), "impurity")
        show_text(
            "Measured on the rows that the trees learned from, where a column with many values offers many "
            "chances of a lucky cut.",
            "aside",
        )
    with right:
        if shuffled is None:
            show_text(
                "Shuffling is judged on rows that are out of bag, and here every tree has every row.",
                "notice",
            )
        else:
            chart(figures.permutation_bars(study.schema, names, shuffled, shown, noise), "permutation")
            show_text(
                f"One column at a time is shuffled among a tree's out-of-bag rows. This is the mean over "
                f"{counted(shuffled.n_trees, 'tree')}, with one standard error either side.",
                "aside",
            )
    if n_trees < forest.n_rounds:
        show_text(
            f"To be quick, this uses {n_trees} of the forest's {format_count(forest.n_rounds)} trees.",
            "aside",
        )
    if len(shown) < len(names):
        show_text(
            f"The first {MOST_BARS} by impurity are drawn, of {format_count(len(names))} attributes.", "aside"
        )


def _noise_summary(
    shares: list[float], ranked: list[int], shuffled: PermutationImportance | None, study: EnsembleStudy
) -> str:
    number = len(shares) - 2
    by_impurity = (
        f"By impurity the random number gets {format_percent(shares[number])}, "
        f"place {ranked.index(number) + 1} of "
        f"{len(shares)}, and the coin {format_percent(shares[-1])}."
    )
    if shuffled is None:
        return by_impurity
    rise = float(shuffled.rises[number])
    change = (
        format_number(rise)
        if study.schema.is_regression
        else f"{format_number(100 * rise, 1)} percentage points"
    )
    error = "mean squared error" if study.schema.is_regression else "error"
    return f"{by_impurity} Shuffling the number changes the {error} by {change}."


def _within_bounds(
    study: EnsembleStudy, training: EncodedTable, settings: ForestSettings, n_fits: int
) -> ForestSettings:
    rows = TrainTestRows(digest("sampled", study.rows.key), training, None)
    if settings.max_samples:
        share = rows.n_training / study.rows.n_training
        settings = replace(settings, max_samples=math.ceil(share * settings.max_samples))
    n_trees = limit_rounds(rows, settings, n_fits).n_estimators or 1
    return replace(settings, n_estimators=min(n_trees, _MOST_TREES))


def _test_rows(study: EnsembleStudy, test: EncodedTable) -> str:
    return "a sample of " * (test is not study.rows.test) + describe_row_count(test, "test")


def _sampled(study: EnsembleStudy, training: EncodedTable) -> str:
    if training is study.rows.training:
        return ""
    return f" To be quick, these forests learn from a sample of {describe_row_count(training, 'training')}."


def _rows_to_try(study: EnsembleStudy) -> tuple[EncodedTable, EncodedTable] | None:
    """Training and test rows, or a sample of each."""
    if study.rows.test is None:
        show_text("This experiment is scored on test rows, and at present every row trains.")
        # The whole page must follow, not only the part beneath the player.
        if study.data.role_column is None and st.button(f"Hold out {USUAL_TEST_PERCENT}% of the rows"):
            TEST_PERCENT.set(USUAL_TEST_PERCENT)
            st.rerun()
        return None
    return sample_of(study.rows.training, _MOST_ROWS), sample_of(study.rows.test, _MOST_ROWS)
