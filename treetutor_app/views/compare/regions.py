"""Every set-up's decision regions over the same two attributes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from treetutor.explain.ensembles.regions import typical_row
from treetutor.explain.regions import RegionGrid, Regions, attributes_by_importance
from treetutor.teaching.comparison.baselines import ConstantModel, NaiveBayes
from treetutor.text.messages import sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.ensembles import TrainTestRows
from treetutor_app.views.compare.models import ComparedModel, columns_for
from treetutor_app.views.compare.study import FitResult
from treetutor_app.widgets.charts.regions import regions_chart
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.tabs.regions import axes_among


def regions_view(models: Sequence[ComparedModel], rows: TrainTestRows) -> None:
    if not models:
        return
    table = rows.training
    by_use = attributes_by_importance(*(one.result.fitted.trees[0] for one in models))
    with st.container(horizontal=True):
        axes = axes_among(table.schema, by_use)
    trained = np.flatnonzero(table.weights)
    sliced = [_regions(one.result, axes) for one in models]
    for place, compared, regions in zip(columns_for(len(models)), models, sliced, strict=True):
        with place, st.container(gap=None):
            show_text(compared.slot.name, "title")
            show_text(compared.remarks or " ", "aside")
            plot = regions_chart(regions, table, trained, np.ones(len(trained), bool))
            chart(plot, f"compare.regions.{compared.slot.letter}")
    remarks = [
        tr(
            "The points are training rows that have a value on each axis. At most {maximum} are drawn.",
            maximum=MOST_POINTS,
        )
    ]
    if any(regions.not_shown for regions in sliced):
        remarks.append(
            tr(
                "The other attributes are fixed at their median or most common value. A row has its own "
                "values, so it may be predicted correctly and still lie on another colour."
            )
        )
    if not all(regions.is_exact for regions in sliced):
        remarks.append(
            tr("If a model has too many thresholds to draw, its regions are approximated on a grid.")
        )
    show_text(sentences(*remarks), "aside")


def _regions(result: FitResult, axes: tuple[int, ...]) -> Regions:
    """Compute a model's regions, on the same slice for every kind so that they can be compared."""

    def make() -> Regions:
        table, model = result.rows.training, result.fitted.model
        assert not isinstance(model, ConstantModel | NaiveBayes)
        grid = RegionGrid(result.fitted.trees, table, axes, typical_row(table))
        outputs = model.predict_outputs(grid.values)
        regions = grid.regions(outputs)
        # With costs, the class that is predicted need not be the likeliest.
        return replace(regions, predictions=model.decide(outputs).reshape(regions.predictions.shape))

    return shared(digest("compared regions", result.key, axes), make)
