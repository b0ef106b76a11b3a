"""Decision regions under the training rows; for one attribute and a numeric target, the step function."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers
from treetutor.drawing.palette import ACCENT, NUMBER_COLOUR, class_styles
from treetutor.explain.regions import Regions
from treetutor.explain.short_names import short_column
from treetutor.text.messages import tr
from treetutor_app.widgets.charts import style

_HEIGHT, _HEIGHT_OF_A_NAME, _TALLEST = 440, 17, 1120
_FADED = 0.18
_WEAKEST, _STRONGEST = 0.06, 0.36


def regions_chart(regions: Regions, table: EncodedTable, rows: Integers, in_focus: Flags) -> go.Figure:
    draw = step_function if len(regions.axes) == 1 and table.schema.is_regression else region_map
    return draw(regions, table, rows, in_focus)


def region_map(regions: Regions, table: EncodedTable, rows: Integers, in_focus: Flags) -> go.Figure:
    schema = table.schema
    attributes = [schema.attributes[index] for index in regions.axes]
    places, targets, opacities = _points(regions, table, rows, in_focus)
    edges = [style.on_axis(*pair) for pair in zip(attributes, regions.edges, strict=True)]
    if len(attributes) == 2:
        up = style.attribute_axis(
            schema, attributes[1], True, showgrid=False, range=[edges[1][0], edges[1][-1]]
        )
    else:
        # One attribute has no second axis, so each class gets a line of its own.
        names = [schema.classes[index] for index in schema.display_order]
        edges.append(np.array([-0.5, len(names) - 0.5]))
        places.append(style.jittered(np.argsort(schema.display_order)[targets.astype(int)].astype(float), 1))
        up = style.named_axis(style.column_title(schema, schema.target), names, range=list(edges[1]))

    size, cells = style.point_size(len(targets)), {"x": edges[0], "y": edges[1], "hoverinfo": "skip"}
    outline = {"width": 0.7, "color": "#FFFFFF"}
    if schema.is_regression:
        shading = go.Heatmap(z=regions.outputs[..., 0], coloraxis="coloraxis", opacity=0.6, **cells)
        marker = {
            "color": targets,
            "coloraxis": "coloraxis",
            "size": size,
            "opacity": opacities,
            "line": outline,
        }
        dots = [go.Scatter(x=places[0], y=places[1], mode="markers", marker=marker, showlegend=False)]
    else:
        # A category's place is jittered, and is no value.
        hover = "x+y+name" if attributes[1:] else "x+name"
        shading = go.Heatmap(**_class_shading(regions, table), **cells)
        dots = [
            style.points(
                places[0][members],
                places[1][members],
                style.class_label(schema, one),
                style.class_marker(one, size, opacity=opacities[members], line=outline),
                hoverinfo="name" if any(one.is_category for one in attributes) else hover,
                showlegend=True,
            )
            for one in class_styles(schema)
            if (members := targets == one.code).any()
        ]
    scale_title = {"text": style.label(short_column(schema, schema.target, 36)), "side": "right"}
    return style.figure_of(
        [shading, *dots],
        min(max(_HEIGHT, 100 + _HEIGHT_OF_A_NAME * len(up.get("tickvals", ()))), _TALLEST),
        xaxis=style.attribute_axis(schema, attributes[0], showgrid=False, range=[edges[0][0], edges[0][-1]]),
        yaxis=up,
        coloraxis={"colorscale": "Viridis", "colorbar": {"title": scale_title, "thickness": 16}},
    )


def step_function(regions: Regions, table: EncodedTable, rows: Integers, in_focus: Flags) -> go.Figure:
    attribute = table.schema.attributes[regions.axes[0]]
    (across,), targets, opacities = _points(regions, table, rows, in_focus)
    marker = {"color": NUMBER_COLOUR, "size": style.point_size(len(targets)), "opacity": opacities}
    levels = regions.outputs[0, :, 0]
    steps = style.curve(
        style.on_axis(attribute, regions.edges[0]),
        np.append(levels, levels[-1]),
        tr("Prediction"),
        {"color": ACCENT, "width": 3, "shape": "hv"},
    )
    return style.figure_of(
        [style.points(across, targets, tr("Training rows"), marker), steps],
        _HEIGHT,
        xaxis=style.attribute_axis(table.schema, attribute),
        yaxis=style.axis(style.column_title(table.schema, table.schema.target)),
    )


def _points(
    regions: Regions, table: EncodedTable, rows: Integers, in_focus: Flags
) -> tuple[list[Any], Floats, Floats]:
    values = table.values[list(regions.axes)][:, rows]
    known = np.flatnonzero(~np.isnan(values).any(axis=0))
    picked = known[style.sample(len(known))]
    places = []
    for seed, (index, column) in enumerate(zip(regions.axes, values[:, picked], strict=True)):
        attribute = table.schema.attributes[index]
        places.append(
            style.jittered(column, seed) if attribute.is_category else style.on_axis(attribute, column)
        )
    return places, table.targets[rows[picked]], np.where(in_focus[picked], 1.0, _FADED)


def _class_shading(regions: Regions, table: EncodedTable) -> dict[str, Any]:
    """Shade each class in its own band of the colour scale, stronger where its probability is higher."""
    n_classes = len(table.schema.classes)
    scale = [
        [(one.code + end) / n_classes, style.translucent(one.colour, opacity)]
        for one in sorted(class_styles(table.schema))
        for end, opacity in ((0, _WEAKEST), (1, _STRONGEST))
    ]
    z = (regions.predictions + 0.1 + 0.8 * regions.confidence).astype(np.float32)
    return {"z": z, "zmin": 0, "zmax": n_classes, "colorscale": scale, "showscale": False}
