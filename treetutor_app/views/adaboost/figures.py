"""AdaBoost's charts: a round's loss against α, and the margins."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats
from treetutor.drawing.palette import ACCENT, NEUTRAL
from treetutor.explain.adaboost.loss import RoundLoss
from treetutor.explain.ensembles.boosting import format_short
from treetutor.text.messages import tr
from treetutor_app.widgets.charts import style

_HEIGHT, _POINTS_ON_A_CURVE = 300, 200


def loss_against_alpha(loss: RoundLoss, alpha_taken: float) -> go.Figure:
    best, lowest = loss.best_alpha, float(loss.at(loss.best_alpha))
    alphas = np.linspace(0, 1.1 * max(2 * best, alpha_taken), _POINTS_ON_A_CURVE)
    name = tr("Minimum: L = {loss} at α = {alpha}", loss=format_short(lowest), alpha=format_short(best))
    traces = [
        style.curve(alphas, loss.at(alphas), "L", {"color": style.GREY, "width": 2.5}, showlegend=False),
        style.points([best], [lowest], name, {"color": ACCENT, "size": 14}),
    ]
    if not np.isclose(alpha_taken, best):
        name = tr("With the learning rate: α = {alpha}", alpha=format_short(alpha_taken))
        marker = {"color": style.PURPLE, "size": 14, "symbol": "diamond"}
        traces.append(style.points([alpha_taken], [float(loss.at(alpha_taken))], name, marker))
    across, up = style.axis(tr("Tree weight α")), style.axis(tr("Exponential loss L"))
    return style.figure_of(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)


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
    across = style.axis(tr("Margin"), range=[-1.03, 1.03], zeroline=True, zerolinecolor=NEUTRAL)
    up = style.axis(tr("Rows with this margin or less"), tickformat=".0%")
    return style.figure_of(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)
