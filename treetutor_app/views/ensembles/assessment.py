"""The Accuracy tab of every ensemble page, and boosting's Importance tab."""

import numpy as np
import streamlit as st

from treetutor.ensembles.importance import impurity_importance
from treetutor.pruning.scores import score_of
from treetutor.text.numbers import counted, format_count
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count
from treetutor_app.views.ensembles.tabs import EVERY_ROW_TRAINS
from treetutor_app.views.forest.figures import impurity_bars
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.tabs.accuracy import show_errors, show_score

MOST_BARS = 12


def accuracy_view(study: EnsembleStudy) -> None:
    ensemble, schema = study.ensemble, study.schema
    with show_progress("Scoring every row"):
        answers = shared(digest("answers", study.key), lambda: ensemble.predict(study.data.encoded.values))
    show_text(f"The finished model, of {counted(ensemble.n_rounds, study.page.unit)}", "title")
    tables = {"training": ensemble.training, "test": study.rows.test}
    for column, (role, table) in zip(st.columns(2, gap="medium"), tables.items(), strict=True):
        with column:
            if table is None:
                show_text(EVERY_ROW_TRAINS, "notice")
                continue
            score, counts = score_of(table, answers, table.weights), table.weights > 0
            show_score(schema, role.capitalize(), score, f"on {describe_row_count(table, role)}")
            show_errors(schema, table.targets[counts], answers[counts], f"ensemble-{role}")


def boosted_importance_view(study: EnsembleStudy) -> None:
    shares, names = impurity_importance(study.ensemble), study.schema.names
    shown = np.argsort(-shares, kind="stable")[:MOST_BARS].tolist()
    show_text(f"What the splits of all {counted(len(study.ensemble.trees), 'tree')} lean on", "title")
    chart(impurity_bars(names, shares.tolist(), shown, []), "boosted_importance")
    first = f" The first {MOST_BARS} of {format_count(len(names))} attributes are drawn." * (
        len(names) > MOST_BARS
    )
    show_text(
        "Measured on the training rows, where a column with many values offers many chances of a lucky cut. "
        f"The Forest page also measures importance by shuffling, which has no such bias.{first}",
        "aside",
    )
