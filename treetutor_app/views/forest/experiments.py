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
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.forest.experiments import compare_forest_methods, with_noise_columns
from treetutor.pruning.roles import Role
from treetutor.pruning.size_choice import Progress
from treetutor.text.markup import RichText
from treetutor.text.messages import sentences, tr
from treetutor.text.numbers import format_number, format_percent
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
from treetutor_app.views.ensembles.assessment import IMPURITY_BIAS, MOST_BARS, bars_left_out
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
    with show_progress(tr("Growing a forest for each number of attributes")) as progress:
        found = shared(
            digest("diversity", study.rows.key, settings),
            lambda: diversity_by_attributes_tried(
                training, test, settings, n_jobs=threads_to_use(), progress=progress
            ),
        )
    show_text(tr("A forest improves on its trees only if they make different errors."), "title")
    left, right = st.columns(2, gap="medium")
    with left:
        if all(math.isnan(one.correlation) for one in found):
            show_text(
                tr("Fewer than two trees have errors that vary from row to row, so there is no correlation.")
            )
        else:
            chart(figures.correlations(found), "correlations")
    with right:
        chart(figures.errors_by_attributes(study.schema, found), "errors_by_attributes")
    meaning = tr(
        "The correlation compares two trees' errors row by row, and is the mean over all pairs of trees. "
        "With fewer attributes per split, the trees are usually less alike, but each tree is less accurate."
    )
    few = tr("This table has few attributes. A table with more shows the effect better.") * (len(found) <= 2)
    show_text(sentences(_how_scored(study, rows, settings), meaning, few), "aside")


def methods_view(study: EnsembleStudy[Forest]) -> None:
    if (rows := _rows_to_try(study)) is None:
        return
    training, test = rows
    own = study.ensemble.settings
    usual = replace(own, method="forest", bootstrap=None, max_samples=None, max_features=None)
    settings = _within_bounds(study, training, usual, _FITS_FOR_METHODS)
    with show_progress(tr("Growing a forest with each algorithm")) as progress:
        trials = shared(
            digest("methods", study.rows.key, settings),
            lambda: compare_forest_methods(training, test, settings, progress),
        )
    plots = figures.methods(study.schema, trials).values()
    for place, (column, plot) in enumerate(zip(st.columns(3), plots, strict=True)):
        with column:
            chart(plot, f"methods.{place}")
    n_tried, total = trials[1].settings.max_features or 0, len(study.schema.attributes)
    tried = tr(
        "Bagging tries every attribute at a node. The other two try {n} of the {total}.",
        n=n_tried,
        total=total,
    )
    if n_tried == total:
        tried = tr("When every attribute is tried, a random forest is the same as bagging.")
    caveat = tr("Another random seed may change the ranking. The time is for one core of this server.")
    show_text(sentences(_how_scored(study, rows, settings), tried, caveat), "aside")


def importance_view(study: EnsembleStudy[Forest]) -> None:
    forest = study.ensemble
    noise_help = tr(
        "One is a random number for each row, and one is a coin toss. Neither helps to predict the target."
    )
    has_noise = st.toggle(tr("Add two columns of noise"), help=noise_help, **param_args(_WITH_NOISE))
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

    with show_progress(tr("Calculating importance")) as progress:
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
        show_text(str(IMPURITY_BIAS), "aside")
    with right:
        if shuffled is None:
            show_text(
                tr(
                    "Permutation importance needs out-of-bag rows, but here every tree learns from every row."
                ),
                "notice",
            )
        else:
            chart(figures.permutation_bars(study.schema, names, shuffled, shown, noise), "permutation")
            how = tr(
                "One attribute at a time is shuffled among a tree's out-of-bag rows. "
                "The bars show the mean over {trees}, ± one standard error.",
                trees=tree_count(shuffled.n_trees),
            )
            unit = tr("The importance is the increase in error rate, in percentage points.")
            if study.schema.is_regression:
                unit = tr("The importance is the increase in MSE.")
            show_text(sentences(how, unit), "aside")
    some = tr("To save time, this uses {n} of the forest's {total} trees.", n=n_trees, total=forest.n_rounds)
    show_text(sentences(some * (n_trees < forest.n_rounds), bars_left_out(len(names))), "aside")


def _noise_summary(
    shares: list[float], ranked: list[int], shuffled: PermutationImportance | None, study: EnsembleStudy
) -> RichText:
    number = len(shares) - 2
    by_impurity = tr(
        "The random number has an impurity importance of {share}, and ranks {rank} of {total}. "
        "The coin toss has {coin}.",
        share=format_percent(shares[number]),
        rank=ranked.index(number) + 1,
        total=len(shares),
        coin=format_percent(shares[-1]),
    )
    if shuffled is None:
        return sentences(by_impurity)
    rise = float(shuffled.rises[number])
    return sentences(
        by_impurity,
        tr("Shuffling the random number changes the MSE by {change}.", change=format_number(rise))
        if study.schema.is_regression
        else tr(
            "Shuffling the random number changes the error rate by {change} percentage points.",
            change=format_number(100 * rise, 1),
        ),
    )


def _within_bounds(
    study: EnsembleStudy, training: EncodedTable, settings: ForestSettings, n_fits: int
) -> ForestSettings:
    rows = TrainTestRows(digest("sampled", study.rows.key), training, None)
    if settings.max_samples:
        share = rows.n_training / study.rows.n_training
        settings = replace(settings, max_samples=math.ceil(share * settings.max_samples))
    n_trees = limit_rounds(rows, settings, n_fits).n_estimators or 1
    return replace(settings, n_estimators=min(n_trees, _MOST_TREES))


def _how_scored(
    study: EnsembleStudy, rows: tuple[EncodedTable, EncodedTable], settings: ForestSettings
) -> RichText:
    training, test = rows
    how = tr(
        "Each forest has {trees}, learns from {training}, and is scored on {test}.",
        trees=tree_count(settings.n_estimators or 0),
        training=describe_row_count(training, Role.TRAINING),
        test=describe_row_count(test, Role.TEST),
    )
    is_sample = training is not study.rows.training or test is not study.rows.test
    return sentences(how, tr("To save time, these are a sample of the rows.") * is_sample)


def _rows_to_try(study: EnsembleStudy) -> tuple[EncodedTable, EncodedTable] | None:
    """Training and test rows, or a sample of each."""
    if study.rows.test is None:
        show_text(tr("This experiment needs test rows, and there are none."))
        # The whole page must follow, not only the part beneath the player.
        if study.data.role_column is None and st.button(
            tr("Use {percent}% of the rows as test rows", percent=USUAL_TEST_PERCENT)
        ):
            TEST_PERCENT.set(USUAL_TEST_PERCENT)
            st.rerun()
        return None
    return sample_of(study.rows.training, _MOST_ROWS), sample_of(study.rows.test, _MOST_ROWS)
