"""Tabs that any ensemble page can have. `n_rounds` is how far the player has come."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from treetutor.drawing.plane import RAMP
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.regions import attributes_by_importance
from treetutor.export.formats import FORMATS, export
from treetutor.export.model import EnsembleModel
from treetutor.text.numbers import counted, format_count
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.charts.regions import regions_chart
from treetutor_app.widgets.charts.rounds import RoundSeries, errors_by_round
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, pick, show_text
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.grids import download
from treetutor_app.widgets.saving import work_file_button
from treetutor_app.widgets.tabs.regions import ACROSS, UP, uncrowded_first

EVERY_ROW_TRAINS = "Every row trains, so expect worse on new rows. Hold some out under Rows in the sidebar."


def chosen_regions(study: EnsembleStudy[EnsembleT]) -> EnsembleRegions[EnsembleT]:
    """The regions over the attributes that the visitor picked, or else those that the trees use most."""
    schema = study.schema
    used = shared(digest("used", study.key), lambda: attributes_by_importance(*study.ensemble.trees))
    axes = sorted(uncrowded_first(schema, used)[:2])
    if len(axes) == 2:
        across = schema.index_of(ACROSS.get()) if ACROSS.get() in schema.names else axes[0]
        up = schema.index_of(UP.get()) if UP.get() in schema.names else axes[1]
        axes = [across, next(index for index in (up, *axes) if index != across)]

    def make() -> EnsembleRegions[EnsembleT]:
        regions = EnsembleRegions(study.ensemble, tuple(axes))
        # Every page opens on this, and the first time it may have to wait for the compiler.
        regions.after(study.ensemble.n_rounds)
        return regions

    return shared(digest("regions", study.key, axes), make)


def axis_settings(study: EnsembleStudy) -> None:
    """Draw the choice of axes. It is in the sidebar, since the player's picture follows it too."""
    names, axes = study.schema.names, chosen_regions(study).axes
    if len(names) > 2:
        with st.sidebar, expander("Picture", "picture") as is_open:
            if is_open:
                across, up = (names[index] for index in axes)
                pick(
                    "Across",
                    ACROSS,
                    {name: name for name in names},
                    across,
                    "The attribute along the bottom.",
                )
                pick("Up", UP, {name: name for name in names if name != across}, up, "The one up the side.")


def regions_view(study: EnsembleStudy, n_rounds: int) -> None:
    regions, table = chosen_regions(study), study.ensemble.training
    rows = np.flatnonzero(table.weights)
    n_rounds = max(n_rounds, study.ensemble.fewest_rounds)
    show_text(f"The prediction after {counted(n_rounds, study.page.unit)}", "title")
    plot = regions_chart(regions.after(n_rounds), table, rows, np.ones(len(rows), bool))
    # The colours of the player and of the thumbnails.
    chart(plot.update_layout(coloraxis_colorscale=list(RAMP)), "ensemble_regions")
    remarks = ["The points are the training rows."]
    if np.isnan(table.values[list(regions.axes)][:, rows]).any():
        remarks.append("Those that lack a value on an axis are not drawn.")
    if len(rows) > MOST_POINTS:
        remarks.append(f"At most {format_count(MOST_POINTS)} are drawn.")
    if not regions.grid.is_exact:
        remarks.append("There are too many cuts to draw each, so the regions are on an even grid.")
    show_text(" ".join(remarks), "aside")
    show_text(regions.held(), "aside")


def error_curves(study: EnsembleStudy) -> list[RoundSeries]:
    curves = [
        RoundSeries(
            describe_row_count(study.ensemble.training, "training"),
            study.training_errors,
            style.TRAINING,
            "dot",
        )
    ]
    if study.rows.test is not None and study.test_errors is not None:
        curves.append(RoundSeries(describe_row_count(study.rows.test, "test"), study.test_errors, style.TEST))
    return curves


def errors_view(
    study: EnsembleStudy, n_rounds: int, more: Sequence[RoundSeries] = (), across: str = "Rounds"
) -> None:
    marks = {"This step": n_rounds} if n_rounds else {}
    chart(errors_by_round(study.schema, [*error_curves(study), *more], marks, across), "errors")
    if study.rows.test is None:
        show_text(EVERY_ROW_TRAINS, "aside")


def export_view(study: EnsembleStudy) -> None:
    model = EnsembleModel(study.ensemble, study.data.table.columns)
    show_text("The whole ensemble", "title")
    with st.container(horizontal=True):
        for name, title in (("json", str(FORMATS["json"].title)), ("text", "Summary as text")):
            form = FORMATS[name]
            download(title, partial(export, model, name), study.page.path + form.suffix, form.mime_type)
    show_text("The library and the command line can predict with a saved model.", "aside")
    show_text("To carry on later", "title")
    work_file_button(study.data.source)
