"""A lesson's picture, drawn by the engine from the choices in an address."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treetutor.data.encoded import EncodedTable
from treetutor.explain.regions import Regions, attributes_by_importance, find_regions
from treetutor.explain.working import Working
from treetutor.pruning.curves import size_curve
from treetutor.teaching.worksheets.papers import counts_legend
from treetutor_app.state import link, sources
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.ensembles import EnsembleStudy, load_ensemble
from treetutor_app.state.study import Study, load_data, load_study
from treetutor_app.views.ensembles.tabs import chosen_regions, error_curves
from treetutor_app.views.impurity.figures import three_curves
from treetutor_app.views.lessons.course.lesson import LessonPicture, Shows
from treetutor_app.views.prune.figures import error_against_size
from treetutor_app.widgets.charts.gains import gain_bars, threshold_curve
from treetutor_app.widgets.charts.regions import regions_chart
from treetutor_app.widgets.charts.rounds import errors_by_round
from treetutor_app.widgets.controls import chart, show_progress
from treetutor_app.widgets.player.static_tree import show_beside

_CHART_HEIGHT = 420


def room_for(picture: LessonPicture) -> DeltaGenerator:
    """A container as tall as the picture will be, so that the text beneath it does not move."""
    key = f"lesson-{picture.shows if picture.shows in ('tree', 'gains') else 'chart'}"
    return st.container(key=key, height=_CHART_HEIGHT, border=False, gap=None)


def show_picture(picture: LessonPicture) -> None:
    """Draw a lesson's picture. Raises ValueError if its choices cannot be carried out."""
    page = ENSEMBLE_PAGES.get(picture.address.page)
    drawn: go.Figure | str | None
    with link.with_choices(picture.address.choices), show_progress("Drawing the picture") as progress:
        data = load_data(sources.current())
        if page:
            drawn = _ensemble_chart(load_ensemble(page, data, progress), picture.shows)
        else:
            study = load_study(data, progress)
            drawn = None if picture.shows == "tree" else _tree_chart(study, picture.shows)
    if drawn is None:
        tree = study.learned.tree
        show_beside(tree, data.source.file.name, counts_legend(tree.schema))
    elif isinstance(drawn, str):
        st.html(drawn)
    else:
        chart(drawn.update_layout(height=_CHART_HEIGHT), "lesson")


def _tree_chart(study: Study, shows: Shows) -> go.Figure | str:
    learned = study.learned
    if shows == "regions":
        axes = tuple(sorted(attributes_by_importance(learned.tree)[:2]))
        return _with_training_rows(find_regions(learned.tree, learned.table, axes), learned.table)
    if shows == "errors":
        return error_against_size(study.data.schema, size_curve(learned), learned.tree.n_leaves, {})
    root = Working(study.grown, 0)
    if shows == "impurity":
        if len(root.totals.counts) != 2:
            raise ValueError("The curves of impurity need a table with two classes.")
        return three_curves(root.totals.counts, halves_entropy=False)
    scored = [one for one in root.candidates if one.has_split] if root.was_searched else []
    if shows == "thresholds":
        scored = [one for one in scored if not one.attribute.is_category]
    if not scored:
        raise ValueError(f"The root has no {shows} to show.")
    return gain_bars(root, scored) if shows == "gains" else threshold_curve(root, scored[0])


def _ensemble_chart(study: EnsembleStudy, shows: Shows) -> go.Figure:
    if shows == "errors":
        across = str(study.page.count_label)
        return errors_by_round(study.schema, error_curves(study), {}, across)
    return _with_training_rows(chosen_regions(study).after(study.ensemble.n_rounds), study.ensemble.training)


def _with_training_rows(regions: Regions, table: EncodedTable) -> go.Figure:
    rows = np.flatnonzero(table.weights)
    return regions_chart(regions, table, rows, np.ones(len(rows), bool))
