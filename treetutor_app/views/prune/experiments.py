"""Experiments that prune many times: every method on the same rows, and ever smaller validation sets."""

import pandas as pd
import streamlit as st

from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.explain.scores import format_score, row_count, rows_of, score_from, score_name, score_title
from treetutor.pruning.compare_methods import compare_methods
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.pruning.scores import cross_validate
from treetutor.pruning.size_choice import Progress
from treetutor.pruning.validation_size import prune_by_size
from treetutor.text.messages import sentences, tr
from treetutor.text.numbers import format_count, format_number
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.study import Study
from treetutor_app.views.prune.figures import error_by_validation_size, leaves_by_validation_size
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.sidebar.split_settings import is_too_small_to_split
from treetutor_app.widgets.sidebar.tree_banners import folds_remark


def methods_view(study: Study) -> None:
    try:
        with show_progress(tr("Pruning by every method")) as progress:
            key = digest("methods", study.unedited)
            frame = shared(key, lambda: _compared(study, progress))
    except TooFewRowsError as error:
        show_text(str(error), "notice")
        return
    title = score_title(study.data.schema, bool(study.settings.costs))
    show_text(tr("{score}: the same full tree, pruned by each method", score=title), "title")
    st.dataframe(frame, hide_index=True)
    if (study.learned.roles == Role.VALIDATION).any():
        remark = tr(
            "Pre-pruning and reduced-error pruning used the validation rows, so those rows are not a fair "
            "test of them."
        )
    else:
        remark = tr(
            "Pre-pruning and reduced-error pruning are left out, because there are no validation rows."
        )
    show_text(sentences(remark, tr("Pruning by hand is not included.")), "aside")
    folds_remark(study)


def _compared(study: Study, progress: Progress) -> pd.DataFrame:
    table, schema, learned = study.data.encoded, study.data.schema, study.learned
    results = compare_methods(
        table, study.settings, study.pruning, learned.roles, grown=learned, progress=progress
    )
    rows = []
    for done, one in enumerate(results, start=1):
        row = {
            tr("Method"): tr("Pre-pruning") if one.early_stopping else str(METHOD_NAMES[one.method]),
            tr("Leaves"): format_count(one.leaves),
            tr("Depth"): str(one.depth),
            **{rows_of(role, score): format_score(schema, score) for role, score in one.scores.items()},
        }
        if len(one.scores) == 1:
            folded = cross_validate(table, study.settings, one.learned.pruning, seed=study.pruning.seed)
            row[tr("{folds}-fold cross-validation", folds=folded.n_folds)] = format_score(
                schema, folded.score
            )
            progress(done, len(results))
        rows.append(row)
    return pd.DataFrame(rows)


def tiny_validation_view(study: Study) -> None:
    if is_too_small_to_split(study.data):
        show_text(
            tr(
                "This table is too small to compare validation sets of different sizes. Choose a larger "
                "table."
            ),
            "notice",
        )
        return
    schema, by_cost = study.data.schema, bool(study.settings.costs)
    with show_progress(tr("Pruning with each random seed")) as progress:
        found = shared(
            digest("tiny validation", study.data.key, study.settings),
            lambda: prune_by_size(study.data.encoded, study.settings, progress=progress),
        )
    few, many = (
        tr(
            "With {rows}, {leaves} leaves remain on average, and the test {score} is {value}.",
            rows=row_count(found.sizes[i], Role.VALIDATION),
            leaves=format_number(found.leaves[i], 1),
            score=score_name(schema, by_cost),
            value=score_from(schema, found.errors[i], by_cost),
        )
        for i in (0, -1)
    )
    show_text(sentences(few, many), "title")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(leaves_by_validation_size(found.sizes, found.leaves, found.grown_leaves), "tiny-leaves")
    with right:
        errors = error_by_validation_size(schema, found.sizes, found.errors, found.grown_error, by_cost)
        chart(errors, "tiny-errors")
    show_text(
        tr(
            "If no validation row reaches a subtree, a leaf does equally well, so reduced-error pruning "
            "removes it. The errors are measured on the test rows. Each point is the mean over {seeds} "
            "random seeds, each with its own {training} and {test}.",
            seeds=found.n_seeds,
            training=row_count(found.n_training, Role.TRAINING),
            test=row_count(found.n_test, Role.TEST),
        ),
        "aside",
    )
    folds_remark(study)
