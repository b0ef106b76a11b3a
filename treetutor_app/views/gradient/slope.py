"""The tab that draws one row's loss with its tangent, beside the derivation of the residual."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from treetutor.drawing.palette import ACCENT
from treetutor.explain.ensembles.boosting import signed
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.gradient.rounds import GradientWorking
from treetutor.explain.gradient.slope import row_losses, slope_derivation
from treetutor.text.messages import tr
from treetutor_app.state.ensemble_settings import GRADIENT_BOOSTING
from treetutor_app.state.link import Bounded, Param
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.controls import chart, show_text, value_args
from treetutor_app.widgets.player.working_box import show_working_box

_HEIGHT, _POINTS_ON_THE_CURVE = 320, 201
_LOG_ODDS_EACH_SIDE = 4.0


def slope_view(working: GradientWorking) -> None:
    rows, n_rows = working.run.rows, working.table.n_rows
    param = Param(GRADIENT_BOOSTING.named("slope_row"), working.example + 1, Bounded(1, n_rows), is_view=True)
    text, picture = st.columns(2, gap="medium")
    with text:
        st.number_input(tr("Row"), 1, n_rows, width=160, **value_args(param.name, param.get(), param.set))
        row = param.get() - 1
        if row not in rows:
            show_text(tr("Row {row} is not a training row. Choose another row.", row=row + 1), "notice")
            return
        show_working_box(slope_derivation(working, row), "slope")
    with picture:
        show_text(member_title(working.model, working.number), "title")
        chart(loss_with_tangent(working, row), "slope")


def loss_with_tangent(working: GradientWorking, row: int) -> go.Figure:
    """Plot a row's loss against its F, with the tangent at the start of the round and the F after it."""
    before, after, slope = working.before[row], working.after[row], 0.0 - working.residuals[row]
    middle, reach = before, _LOG_ODDS_EACH_SIDE
    if working.schema.is_regression:
        middle = working.targets[row]
        reach = 1.5 * max(abs(before - middle), np.abs(working.differences[working.run.rows]).mean()) or 1.0
    reach = max(reach, 1.2 * abs(after - middle))
    scores = np.linspace(middle - reach, middle + reach, _POINTS_ON_THE_CURVE)
    loss, new_loss = row_losses(working, row, np.array([before, after]))
    along = np.array([-0.3, 0.3]) * reach
    name = tr("Slope {slope}", slope=signed(slope, working.run.decimals))
    curve = {"color": style.GREY, "width": 2.5}
    moved = {"color": style.PURPLE, "size": 12, "symbol": "diamond"}
    traces = [
        style.curve(scores, row_losses(working, row, scores), "L", curve, showlegend=False),
        style.curve(
            before + along, loss + slope * along, name, {"color": ACCENT, "width": 3, "dash": "dash"}
        ),
        style.points([before], [loss], tr("Before this tree"), {"color": ACCENT, "size": 14}),
        style.points([after], [new_loss], tr("After this tree"), moved),
    ]
    across = style.axis(tr("Prediction F") if working.schema.is_regression else tr("Score F"), zeroline=False)
    up = style.axis(tr("Loss L of row {row}", row=row + 1))
    return style.figure_of(traces, _HEIGHT, xaxis=across, yaxis=up, showlegend=True)
