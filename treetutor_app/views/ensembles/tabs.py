"""Tabs that any ensemble page can have. `n_rounds` is how far the player has come."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from treetutor.drawing.plane import RAMP
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.explain.ensembles.boosting import NO_TEST_ROWS
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.regions import attributes_by_importance
from treetutor.export.formats import FORMATS, export
from treetutor.export.model import EnsembleModel
from treetutor.player.ensembles.curves import ROLE_LINES, RoundSeries
from treetutor.pruning.roles import Role
from treetutor.text.messages import sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count
from treetutor_app.widgets.charts.regions import regions_chart
from treetutor_app.widgets.charts.rounds import errors_by_round
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.grids import download
from treetutor_app.widgets.tabs.regions import linked_axes


def no_test_rows() -> str:
    return sentences(str(NO_TEST_ROWS), tr("You can add test rows under More settings.")).text


def chosen_regions(study: EnsembleStudy[EnsembleT]) -> EnsembleRegions[EnsembleT]:
    """The regions over the attributes that the visitor picked, or else those that the trees use most."""
    used = shared(digest("used", study.key), lambda: attributes_by_importance(*study.ensemble.trees))
    axes = linked_axes(study.schema, used)

    def make() -> EnsembleRegions[EnsembleT]:
        regions = EnsembleRegions(study.ensemble, axes)
        # Every page opens on this, and the first time it may have to wait for the compiler.
        regions.after(study.ensemble.n_rounds)
        return regions

    return shared(digest("regions", study.key, axes), make)


def regions_view(study: EnsembleStudy, n_rounds: int) -> None:
    regions, table = chosen_regions(study), study.ensemble.training
    rows = np.flatnonzero(table.weights)
    n_rounds = max(n_rounds, study.ensemble.fewest_rounds)
    show_text(tr("What the ensemble predicts after {size}", size=study.page.count(n_rounds)), "title")
    plot = regions_chart(regions.after(n_rounds), table, rows, np.ones(len(rows), bool))
    # The colours of the player.
    chart(plot.update_layout(coloraxis_colorscale=list(RAMP)), "ensemble_regions")
    remarks = [tr("The points are the training rows.")]
    if np.isnan(table.values[list(regions.axes)][:, rows]).any():
        remarks.append(tr("Rows with a missing value on an axis are not drawn."))
    if len(rows) > MOST_POINTS:
        remarks.append(tr("The chart shows a sample of {n:,} rows.", n=MOST_POINTS))
    if not regions.grid.is_exact:
        remarks.append(tr("There are too many thresholds to draw each one, so the regions are approximate."))
    show_text(sentences(*remarks, regions.held()), "aside")


def error_curves(study: EnsembleStudy) -> list[RoundSeries]:
    measured = {
        Role.TRAINING: (study.ensemble.training, study.training_errors),
        Role.TEST: (study.rows.test, study.test_errors),
    }
    return [
        RoundSeries(describe_row_count(table, role), errors, *ROLE_LINES[role])
        for role, (table, errors) in measured.items()
        if table is not None and errors is not None
    ]


def errors_view(study: EnsembleStudy, n_rounds: int, more: Sequence[RoundSeries] = ()) -> None:
    curves, marks = [*error_curves(study), *more], {tr("This step"): n_rounds}
    chart(errors_by_round(study.schema, curves, marks, str(study.page.count_label)), "errors")
    if study.rows.test is None:
        show_text(no_test_rows(), "aside")


def export_view(study: EnsembleStudy) -> None:
    model = EnsembleModel(study.ensemble, study.data.table.columns)
    show_text(tr("The whole ensemble"), "title")
    with st.container(horizontal=True):
        for name, title in (("json", tr("Saved model")), ("text", tr("Summary as text"))):
            form = FORMATS[name]
            download(title, partial(export, model, name), study.page.path + form.suffix, form.mime_type)
    show_text(tr("The library and the command line can predict with a saved model."), "aside")
