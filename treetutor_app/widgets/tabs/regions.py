"""A tree's decision regions over two attributes that the visitor picks."""

import numpy as np
import streamlit as st

from treetutor.data.schema import Integers, Schema
from treetutor.explain.regions import attributes_by_importance, find_regions, uncrowded_first
from treetutor.text.messages import all_named, rich, sentences, tr
from treetutor.tree.tree import Tree
from treetutor_app.state import link
from treetutor_app.state.study import Study
from treetutor_app.widgets.charts.regions import regions_chart
from treetutor_app.widgets.charts.style import MOST_POINTS
from treetutor_app.widgets.controls import chart, pick, show_text

ACROSS, UP = link.verbatim("across", is_view=True), link.verbatim("up", is_view=True)


def regions_view(study: Study, tree: Tree, rows_in_focus: Integers | None) -> None:
    controls, plot = st.columns([1, 3], gap="medium")
    with controls:
        axes = chosen_axes(study)
        if rows_in_focus is not None:
            show_text(
                tr("These are the regions of the tree so far. Rows outside the current node are faded."),
                "aside",
            )
    with plot:
        show_regions(study, tree, axes, "regions", rows_in_focus)


def chosen_axes(study: Study) -> tuple[int, ...]:
    """Ask for two attributes. The defaults are those that the grown tree uses most."""
    return axes_among(study.data.schema, attributes_by_importance(study.learned.grown))


def axes_among(schema: Schema, by_use: list[int]) -> tuple[int, ...]:
    axes = linked_axes(schema, by_use)
    if len(axes) == 2:
        axis_pickers(schema, axes)
    return axes


def linked_axes(schema: Schema, by_use: list[int]) -> tuple[int, ...]:
    """The attributes across and up: those that the link names, or else those that are used most."""
    usual, names = sorted(uncrowded_first(schema, by_use)[:2]), schema.original.names
    if len(usual) == 1:
        return tuple(usual)
    across = names.index(ACROSS.get()) if ACROSS.get() in names else usual[0]
    linked = [names.index(UP.get())] if UP.get() in names else []
    return across, next(index for index in (*linked, *usual[::-1]) if index != across)


def axis_pickers(schema: Schema, axes: tuple[int, ...]) -> None:
    titles = dict(zip(schema.original.names, schema.names, strict=True))
    across, up = (schema.original.names[index] for index in axes)
    pick(tr("Horizontal axis"), ACROSS, titles, across)
    pick(tr("Vertical axis"), UP, {name: title for name, title in titles.items() if name != across}, up)


def show_regions(
    study: Study, tree: Tree, axes: tuple[int, ...], key: str, rows_in_focus: Integers | None = None
) -> None:
    table, schema = study.learned.table, study.data.schema
    regions = find_regions(tree, table, axes)
    rows = np.flatnonzero(table.weights > 0)
    in_focus = np.ones(len(rows), bool) if rows_in_focus is None else np.isin(rows, rows_in_focus)
    chart(regions_chart(regions, table, rows, in_focus), key)

    remarks = [rich("The points are the training rows.")]
    if n_missing := int(np.isnan(table.values[list(axes)][:, rows]).any(axis=0).sum()):
        remarks.append(
            rich(
                "{n} row with a missing value is not shown.",
                "{n} rows with missing values are not shown.",
                n=n_missing,
            )
        )
    if len(rows) - n_missing > MOST_POINTS:
        remarks.append(rich("The chart shows a sample of {n:,} rows.", n=MOST_POINTS))
    if not regions.is_exact:
        remarks.append(
            rich("There are too many thresholds to draw, so the regions are drawn on a regular grid.")
        )
    if regions.not_shown:
        hidden = rich(
            "The tree also splits on {attributes}, which this chart cannot show. There the colours of the "
            "branches are mixed in proportion to their training rows, so a correctly predicted point can "
            "lie on another colour.",
            attributes=all_named(schema.names[index] for index in regions.not_shown),
        )
        remarks.append(hidden)
    show_text(sentences(*remarks), "aside")
