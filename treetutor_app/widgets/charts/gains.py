"""A numeric attribute's gain at every threshold."""

import numpy as np
import plotly.graph_objects as go

from treetutor.drawing.palette import ACCENT, NUMBER_COLOUR, class_styles
from treetutor.explain.growing.terms import GAIN_TITLES
from treetutor.explain.working import Candidate, Working
from treetutor.text.messages import Message, tr
from treetutor.text.numbers import format_number
from treetutor_app.widgets.charts import style


def threshold_curve(working: Working, candidate: Candidate) -> go.Figure:
    """Plot the node's rows along the attribute, above the gain of each threshold between them."""
    attribute, schema = candidate.attribute, working.schema
    cuts, gains = working.cut_gains(candidate.index)
    drawn = np.union1d(style.sample(len(cuts)), np.flatnonzero(cuts == candidate.threshold))
    curve = go.Scatter(
        x=style.on_axis(attribute, cuts[drawn]),
        y=gains[drawn],
        mode="lines+markers" if len(drawn) <= 120 else "lines",
        line={"color": style.GREY},
        showlegend=False,
        hovertemplate=tr("Threshold {threshold}: gain {gain}", threshold="%{x}", gain="%{y:.3f}")
        + "<extra></extra>",
    )
    cut, best_gain = style.on_axis(attribute, [candidate.threshold])[0], candidate.gain + candidate.penalty
    is_random = working.replay.settings.cuts == "random"
    kind = Message("Random cut: {cut}, gain {gain}") if is_random else Message("Best cut: {cut}, gain {gain}")
    name = kind.tr(cut=working.split(candidate.index).conditions[0].answer, gain=format_number(best_gain))
    best = style.points(
        [cut], [best_gain], style.label(name), {"color": ACCENT, "size": 14}, hoverinfo="skip"
    )
    names = [schema.classes[one.code] for one in class_styles(schema)]
    target = style.column_title(schema, schema.target)
    rows_axis = style.named_axis(target, names, autorange="reversed") if names else style.axis(target)
    return style.figure_of(
        [*_points(working, candidate), curve, best],
        440,
        xaxis=style.attribute_axis(schema, attribute),
        yaxis=style.axis(str(GAIN_TITLES[working.tree.criterion]), domain=[0, 0.5], rangemode="tozero"),
        yaxis2=rows_axis | {"domain": [0.56, 1]},
        shapes=[style.vertical_line(cut, dash="dash")],
    )


def _points(working: Working, candidate: Candidate) -> list[go.Scatter]:
    picked = style.sample(len(working.rows))
    values = working.column(candidate.index)[picked]
    targets = working.replay.table.targets[working.rows[picked]]
    size = style.point_size(len(picked))
    common = {"mode": "markers", "yaxis": "y2", "showlegend": False, "hoverinfo": "x"}
    if working.schema.is_regression:
        marker = {"color": NUMBER_COLOUR, "size": size}
        return [go.Scatter(x=style.on_axis(candidate.attribute, values), y=targets, marker=marker, **common)]
    return [
        go.Scatter(
            x=style.on_axis(candidate.attribute, values[members]),
            y=style.jittered(np.full(members.sum(), float(place)), place),
            marker=style.class_marker(one, size, opacity=0.85),
            **common,
        )
        for place, one in enumerate(class_styles(working.schema))
        if (members := targets == one.code).any()
    ]
