"""Error against tree size: along a pruning, across the α path, and as the validation set shrinks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats, Integers, Schema
from treetutor.drawing.palette import ACCENT
from treetutor.explain.scores import ROLE_TITLES, error_for_display
from treetutor.player.ensembles.curves import ROLE_LINES
from treetutor.pruning.curves import PruningCurve
from treetutor.pruning.roles import Role
from treetutor.pruning.size_choice import CrossValidatedErrors
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count
from treetutor_app.widgets.charts import style

_HEIGHT = 380
_MOST_ON_A_PLAIN_AXIS, _MOST_TICKS, _MOST_WITH_MARKERS = 40, 14, 60


def _error_axis(schema: Schema, by_cost: bool, is_squared: bool = False) -> dict[str, Any]:
    if by_cost:
        return style.axis(tr("Average cost"), rangemode="tozero")
    if schema.is_regression:
        return style.axis(f"{'MSE' if is_squared else 'RMSE'} ({schema.target})", rangemode="tozero")
    return style.axis(tr("Error rate"), tickformat=".1~%", rangemode="tozero")


def _leaves_axis(most: int, **options: Any) -> dict[str, Any]:
    if most > _MOST_ON_A_PLAIN_AXIS:
        ticks = [first * 10**power for power in range(7) for first in (1, 2, 5)]
        return style.axis(tr("Leaves (log scale)"), **{"type": "log", "tickvals": ticks, **options})
    return style.axis(tr("Leaves"), **{"tickvals": list(range(0, most + 1, 1 + most // 20)), **options})


def _this_step(x: Any, y: Any) -> go.Scatter:
    """Ring the player's step. The method's choice is an upright line in every chart here."""
    marker = {"size": 18, "symbol": "circle-open", "color": ACCENT, "line": {"width": 3}}
    return style.points(x, y, tr("This step"), marker, hoverinfo="skip", cliponaxis=False)


def _mark_choice(figure: go.Figure, n_leaves: int) -> None:
    figure.add_shape(style.vertical_line(n_leaves, width=1.5), name=tr("Pruned tree"), showlegend=True)


def error_against_size(
    schema: Schema, curve: PruningCurve, n_leaves: int, errors: Mapping[Role, float]
) -> go.Figure:
    """Plot error against leaves. `n_leaves` and `errors` are those of the tree at the player's step."""
    picked = np.unique(np.geomspace(1, len(curve.leaves), style.MOST_POINTS).round().astype(int))
    lines = [
        style.curve(
            curve.leaves[-picked],
            error_for_display(schema, values[-picked]),
            str(ROLE_TITLES[role]),
            {"color": ROLE_LINES[role][0], "dash": ROLE_LINES[role][1], "width": 3},
            mode="lines+markers" if len(picked) <= _MOST_WITH_MARKERS else "lines",
        )
        for role, values in curve.errors.items()
    ]
    now = _this_step([n_leaves] * len(errors), [error_for_display(schema, e) for e in errors.values()])
    figure = style.figure_of(
        [*lines, now],
        _HEIGHT,
        xaxis=_leaves_axis(int(curve.leaves.max())),
        yaxis=_error_axis(schema, curve.by_cost),
    )
    _mark_choice(figure, int(curve.leaves[curve.chosen]))
    return figure


def cross_validated_sizes(
    schema: Schema,
    leaves: Integers,
    names: Sequence[str],
    folded: CrossValidatedErrors,
    chosen: int | None,
    now: int,
    by_cost: bool,
) -> go.Figure:
    """Plot each candidate tree with its error bar. `names` has the α or the depth of each."""
    labels = [f"{format_count(n)}<br>{name}" for n, name in zip(leaves.tolist(), names, strict=True)]
    is_log = leaves.max() > _MOST_ON_A_PLAIN_AXIS
    places, ticks = np.log(leaves) if is_log else leaves, [0]
    for index in range(1, len(leaves)):
        if places[index] - places[ticks[-1]] >= np.ptp(places) / _MOST_TICKS:
            ticks.append(index)
    points = go.Scatter(
        x=leaves,
        y=folded.errors,
        error_y={"array": folded.standard_errors, "thickness": 1.2},
        mode="lines+markers",
        name=tr("Cross-validated error ± 1 standard error"),
        marker={"size": 11 if len(leaves) <= _MOST_WITH_MARKERS else 6, "color": style.VALIDATION},
        hovertext=[tr("Leaves: {leaves}", leaves=text) for text in labels],
        hoverinfo="text+y",
    )
    bar = style.curve(
        leaves[[0, -1]],
        [folded.bar] * 2,
        tr("Lowest error + 1 standard error"),
        {"color": style.GREY, "dash": "dash"},
        hoverinfo="skip",
    )
    here = [chosen] if chosen is not None and leaves[chosen] == now else np.flatnonzero(leaves == now)[:1]
    step = _this_step(leaves[here], folded.errors[here])
    if not len(here) and now <= leaves.max():
        # Between two candidates there is no error to ring, so the size is pointed out on the axis.
        step.update(x=[now], y=[0], name=tr("This step (not cross-validated)"), marker_symbol="arrow-down")
    figure = style.figure_of(
        [points, bar, step],
        _HEIGHT,
        xaxis=_leaves_axis(int(leaves.max()), tickvals=leaves[ticks], ticktext=[labels[i] for i in ticks]),
        yaxis=_error_axis(schema, by_cost, is_squared=True),
        dragmode=False,
    )
    if chosen is not None:
        _mark_choice(figure, int(leaves[chosen]))
    return figure


def _by_validation_size(sizes: Integers, values: Floats, unpruned: float, axis: dict[str, Any]) -> go.Figure:
    pruned = style.curve(
        sizes,
        values,
        tr("Pruned tree"),
        {"color": ACCENT, "width": 3},
        mode="lines+markers",
        marker={"size": 9},
    )
    grown = style.curve(
        sizes[[0, -1]], [unpruned] * 2, tr("Full tree"), {"color": style.GREY, "dash": "dash"}
    )
    across = style.axis(tr("Validation rows (log scale)"), type="log", tickvals=sizes)
    return style.figure_of([pruned, grown], _HEIGHT - 40, xaxis=across, yaxis=axis)


def leaves_by_validation_size(sizes: Integers, leaves: Floats, unpruned: float) -> go.Figure:
    return _by_validation_size(sizes, leaves, unpruned, style.axis(tr("Leaves"), rangemode="tozero"))


def error_by_validation_size(
    schema: Schema, sizes: Integers, errors: Floats, unpruned: float, by_cost: bool
) -> go.Figure:
    shown = error_for_display(schema, errors), error_for_display(schema, unpruned)
    return _by_validation_size(sizes, *shown, _error_axis(schema, by_cost))
