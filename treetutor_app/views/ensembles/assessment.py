"""The final scores on every ensemble page, and boosting's Importance tab."""

import numpy as np
import streamlit as st

from treetutor.ensembles.importance import impurity_importance
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import score_of
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count
from treetutor_app.views.ensembles.tabs import no_test_rows
from treetutor_app.views.forest.figures import impurity_bars
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.tabs.accuracy import show_errors, show_score

MOST_BARS = 12
IMPURITY_BIAS = Message(
    "Impurity importance is measured on the training rows. It favours attributes with many values, "
    "which have more splits that can fit by chance."
)


def accuracy_view(study: EnsembleStudy) -> None:
    ensemble, schema = study.ensemble, study.schema
    with show_progress(tr("Scoring every row")):
        answers = shared(digest("answers", study.key), lambda: ensemble.predict(study.data.encoded.values))
    show_text(tr("The final model, after {size}", size=study.page.count(ensemble.n_rounds)), "title")
    tables = {Role.TRAINING: ensemble.training, Role.TEST: study.rows.test}
    for column, (role, table) in zip(st.columns(2, gap="medium"), tables.items(), strict=True):
        with column:
            if table is None:
                show_text(no_test_rows(), "notice")
                continue
            score, counts = score_of(table, answers, table.weights), table.weights > 0
            show_score(schema, describe_row_count(table, role), score, "")
            show_errors(schema, table.targets[counts], answers[counts], f"ensemble-{role.name.lower()}")


def boosted_importance_view(study: EnsembleStudy) -> None:
    shares, names = impurity_importance(study.ensemble), study.schema.names
    shown = np.argsort(-shares, kind="stable")[:MOST_BARS].tolist()
    chart(impurity_bars(names, shares.tolist(), shown, []), "boosted_importance")
    fairer = tr("The Forest page also shows permutation importance, which does not have this bias.")
    show_text(sentences(str(IMPURITY_BIAS), fairer, bars_left_out(len(names))), "aside")


def bars_left_out(total: int) -> str:
    shown = tr(
        "The chart shows the top {n} of {total} attributes, by impurity importance.", n=MOST_BARS, total=total
    )
    return shown * (total > MOST_BARS)
