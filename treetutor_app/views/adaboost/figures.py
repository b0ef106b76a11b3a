"""AdaBoost's charts: α against the error, a round's loss against α, and the margins."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats
from treetutor.drawing.palette import ACCENT, NEUTRAL
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.adaboost_round import alpha_of, chance_error, stop_reason_for
from treetutor.explain.adaboost.loss import RoundLoss
from treetutor.explain.ensembles.boosting import format_short
from treetutor_app.widgets.charts import style

_HEIGHT, _POINTS_ON_A_CURVE = 360, 200


def alpha_against_error(model: AdaBoost, number: int) -> go.Figure:
    """Plot α against the error, with the rounds so far. One that ended the run is not on the curve."""
    usual = [index for index, error in enumerate(model.errors) if not stop_reason_for(error, model.n_classes)]
    lowest = min([0.01, *(model.errors[index] for index in usual)])
    errors = np.union1d(
        np.geomspace(lowest, 0.05, 40), np.linspace(0.05, chance_error(model.n_classes), _POINTS_ON_A_CURVE)
    )
    alphas = [alpha_of(error, model.n_classes, model.settings) for error in errors]
    traces = [_line(errors, np.array(alphas), "α for any error")]
    if earlier := [index for index in usual if index < number]:
        places = np.array([model.errors, model.alphas])[:, earlier]
        marker = {"color": style.PURPLE, "size": 8, "symbol": "circle-open"}
        traces.append(style.points(places[0], places[1], "Earlier rounds", marker))
    if number in usual:
        error, alpha = model.errors[number], model.alphas[number]
        traces.append(
            _dot(error, alpha, f"Round {number + 1}: e = {format_short(error)}, α = {format_short(alpha)}")
        )
    return _figure(traces, style.axis("Weighted error e", rangemode="tozero"), style.axis("Say α"))


def loss_against_alpha(loss: RoundLoss, alpha_taken: float) -> go.Figure:
    alphas = np.linspace(0, 1.1 * max(2 * loss.best_alpha, alpha_taken), _POINTS_ON_A_CURVE)
    lowest = float(loss.at(loss.best_alpha))
    traces = [
        _line(alphas, loss.at(alphas), "L for any α"),
        _dot(
            loss.best_alpha,
            lowest,
            f"Lowest: L = {format_short(lowest)} at α = {format_short(loss.best_alpha)}",
        ),
    ]
    if not np.isclose(alpha_taken, loss.best_alpha):
        named = f"With the learning rate: α = {format_short(alpha_taken)}"
        traces.append(_dot(alpha_taken, float(loss.at(alpha_taken)), named, style.PURPLE, "diamond"))
    return _figure(traces, style.axis("Say α"), style.axis("Exponential loss L, from 1 before the round"))


def margin_shares(margins: Mapping[str, Floats]) -> go.Figure:
    """Plot the cumulative margins, training rows first. Rounding keeps the chart small for any table."""
    traces = []
    for (name, of_rows), colour, dash in zip(
        margins.items(), (style.TRAINING, style.TEST), ("dot", "solid"), strict=False
    ):
        values, counts = np.unique(of_rows.round(3), return_counts=True)
        line = {"color": colour, "dash": dash, "width": 2.5, "shape": "hv"}
        shares = [0, *np.cumsum(counts) / counts.sum(), 1]
        traces.append(style.curve([-1, *values, 1], shares, name, line))
    return _figure(
        traces,
        style.axis("Margin", range=[-1.03, 1.03], zeroline=True, zerolinecolor=NEUTRAL),
        style.axis("Rows with this margin or less", tickformat=".0%"),
    )


def _line(x: Floats, y: Floats, name: str) -> go.Scatter:
    return style.curve(x, y, name, {"color": style.GREY, "width": 2.5}, showlegend=False)


def _dot(x: float, y: float, name: str, colour: str = ACCENT, symbol: str = "circle") -> go.Scatter:
    return style.points([x], [y], name, {"color": colour, "size": 14, "symbol": symbol})


def _figure(traces: list[go.Scatter], across: dict[str, Any], up: dict[str, Any]) -> go.Figure:
    return style.figure_of(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)
