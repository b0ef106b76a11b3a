"""Experiments that prune many times: every method on the same rows, and ever smaller validation sets."""

import pandas as pd
import streamlit as st

from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.explain.scores import format_score, rows_of, score_from, score_name, score_title
from treetutor.pruning.compare_methods import compare_methods
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.pruning.scores import cross_validate
from treetutor.pruning.size_choice import Progress
from treetutor.pruning.validation_size import prune_by_size
from treetutor.text.numbers import counted, format_count, format_number
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.study import Study
from treetutor_app.views.prune.figures import error_by_validation_size, leaves_by_validation_size
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.sidebar.pruning_settings import is_too_small_to_split
from treetutor_app.widgets.sidebar.tree_banners import folds_remark


def methods_view(study: Study) -> None:
    try:
        with show_progress("Pruning by every method") as progress:
            key = digest("methods", study.unedited)
            frame = shared(key, lambda: _compared(study, progress))
    except TooFewRowsError as error:
        show_text(str(error), "notice")
        return
    title = score_title(study.data.schema, bool(study.settings.costs))
    show_text(f"{title} of one grown tree, pruned by each method", "title")
    st.dataframe(frame, hide_index=True)
    if (study.learned.roles == Role.VALIDATION).any():
        remark = (
            "Early stopping and reduced-error pruning chose by the validation rows: no fair test of them."
        )
    else:
        remark = "Early stopping and reduced-error pruning are left out, as there are no validation rows."
    show_text(f"{remark} Pruning by hand is not included.", "aside")
    folds_remark(study)


def _compared(study: Study, progress: Progress) -> pd.DataFrame:
    table, schema, learned = study.data.encoded, study.data.schema, study.learned
    results = compare_methods(
        table, study.settings, study.pruning, learned.roles, grown=learned, progress=progress
    )
    rows = []
    for done, one in enumerate(results, start=1):
        row = {
            "Method": "Early stopping" if one.early_stopping else METHOD_NAMES[one.method],
            "Leaves": format_count(one.leaves),
            "Depth": str(one.depth),
            **{rows_of(role, score): format_score(schema, score) for role, score in one.scores.items()},
        }
        if len(one.scores) == 1:
            folded = cross_validate(table, study.settings, one.learned.pruning, seed=study.pruning.seed)
            row[f"Cross-validated, {folded.n_folds} folds"] = format_score(schema, folded.score)
            progress(done, len(results))
        rows.append(row)
    return pd.DataFrame(rows)


def tiny_validation_view(study: Study) -> None:
    if is_too_small_to_split(study.data):
        n_rows = counted(study.data.encoded.n_rows, "row")
        show_text(
            f"With {n_rows}, every validation set is tiny. Choose a larger table to compare sizes.", "notice"
        )
        return
    schema, by_cost = study.data.schema, bool(study.settings.costs)
    with show_progress("Pruning with each seed") as progress:
        found = shared(
            digest("tiny validation", study.data.key, study.settings),
            lambda: prune_by_size(study.data.encoded, study.settings, progress=progress),
        )
    few, many = (
        f"{counted(found.sizes[i], 'validation row')}, {format_number(found.leaves[i], 1)} leaves are left "
        f"and test {score_name(schema, by_cost)} is {score_from(schema, found.errors[i], by_cost)}"
        for i in (0, -1)
    )
    show_text(f"With {few}. With {many}.", "title")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(leaves_by_validation_size(found.sizes, found.leaves, found.grown_leaves), "tiny-leaves")
    with right:
        errors = error_by_validation_size(schema, found.sizes, found.errors, found.grown_error, by_cost)
        chart(errors, "tiny-errors")
    show_text(
        "A subtree that no validation row reaches ties with a leaf, and reduced-error pruning cuts it. "
        f"Means over {found.n_seeds} seeds, each with its own {counted(found.n_training, 'training row')} "
        f"and {counted(found.n_test, 'test row')}.",
        "aside",
    )
    folds_remark(study)
