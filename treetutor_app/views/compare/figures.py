"""Each set-up's score in every fold."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from treetutor.drawing.palette import ACCENT
from treetutor.teaching.comparison.cross_validation import METRICS, Metric, is_error
from treetutor.teaching.comparison.results import SetUpScores, best_set_ups
from treetutor.text.messages import Message, tr
from treetutor_app.widgets.charts import style


def fold_scores(results: Sequence[SetUpScores], metric: Metric) -> go.Figure:
    """Plot the scores. Each fold has its own height in a row, so equal scores do not hide each other."""
    n_folds, best = len(results[0].by_fold), [one.name for one in best_set_ups(results, metric)]
    places, written = np.arange(len(results)), "%{x:.4g}" if is_error(metric) else "%{x:.1%}"
    folds = go.Scatter(
        x=np.concatenate([one.by_fold for one in results]),
        y=(places[:, None] + np.linspace(-0.27, 0.27, n_folds)).ravel(),
        customdata=np.tile(np.arange(1, n_folds + 1), len(results)),
        mode="markers",
        name=tr("One fold"),
        marker={"color": style.translucent(style.GREY, 0.55), "size": 8},
        hovertemplate=tr("Fold {number}: {score}", number="%{customdata}", score=written) + "<extra></extra>",
    )
    overall = go.Scatter(
        x=[one.score for one in results],
        y=places,
        mode="markers",
        name=tr("All folds ± standard deviation"),
        marker={
            "color": [ACCENT if one.name in best else style.GREY for one in results],
            "size": 17,
            "symbol": "diamond",
        },
        error_x={"array": [one.by_fold.std(ddof=1) for one in results], "color": style.GREY, "width": 0},
        hovertemplate=f"{written}<extra></extra>",
    )
    title = (
        Message("{metric} (lower is better)") if is_error(metric) else Message("{metric} in cross-validation")
    )
    return style.figure_of(
        [folds, overall],
        100 + 38 * len(results),
        xaxis=style.axis(
            title.tr(metric=METRICS[metric]),
            tickformat="" if is_error(metric) else ".1~%",
            showgrid=True,
        ),
        yaxis=style.named_axis("", [one.name for one in results], range=[len(results) - 0.5, -0.5]),
    )
