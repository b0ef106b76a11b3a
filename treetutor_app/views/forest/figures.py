"""The Forest page's charts: samples, votes, diversity, the methods compared, and importance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats, Schema
from treetutor.drawing.palette import ACCENT, COLOURS, NEUTRAL, NUMBER_COLOUR, class_styles
from treetutor.ensembles.bootstrap import LIMIT_OF_DISTINCT_SHARE, Bootstrap, expected_distinct_share
from treetutor.ensembles.diversity import Diversity
from treetutor.ensembles.importance import PermutationImportance
from treetutor.explain.forest.experiments import MethodResult
from treetutor.explain.forest.trees import METHOD_NAMES
from treetutor.explain.forest.votes import ForestVotes
from treetutor.explain.scores import error_for_display, format_error
from treetutor.explain.short_names import short_class
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number, format_percent
from treetutor_app.widgets.charts import rounds, style

# Or the chart's tools would cover the longest bar's figure.
_ROOM_FOR_TOOLS = 24
_HEIGHT = 360
_LONGEST_TABLE_DRAWN = 1000
_PATTERNS = ("", "/", "-", "\\")
_RED_AND_GREEN = (COLOURS[5], COLOURS[2])


def distinct_shares(sample: Bootstrap, shares: Floats) -> go.Figure:
    """The expected share for a table of any size, and the shares of this forest's own samples."""
    n_rows, longest = sample.n_available, max(_LONGEST_TABLE_DRAWN, 2 * sample.n_available)
    sizes = sorted({*range(2, 21), n_rows, *np.geomspace(20, longest, 40).astype(int).tolist()})
    traces = [
        style.curve(
            sizes,
            [expected_distinct_share(size, size) for size in sizes],
            "1 − (1 − 1/n)ⁿ",
            {"color": ACCENT, "width": 3},
            hovertemplate="n = %{x}: %{y:.1%}<extra></extra>",
        ),
        style.curve(
            [sizes[0], longest],
            [LIMIT_OF_DISTINCT_SHARE] * 2,
            f"1 − 1/e = {format_percent(LIMIT_OF_DISTINCT_SHARE)}",
            {"color": style.GREY, "dash": "dash"},
        ),
        style.points(
            n_rows * 1.06 ** np.linspace(-1, 1, len(shares)) if len(shares) > 1 else [n_rows],
            shares,
            tr("Each tree's sample"),
            {"color": style.PURPLE, "opacity": 0.55},
            hovertemplate="%{y:.1%}<extra></extra>",
        ),
    ]
    ticks = [first * 10**power for power in range(7) for first in (1, 2, 5)]
    across = style.axis(tr("Number of training rows, n"), type="log", tickvals=ticks, tickformat=",")
    return style.figure_of(
        traces,
        _HEIGHT,
        xaxis=across,
        yaxis=style.axis(tr("Share of the rows that are in the sample"), tickformat=".0%"),
    )


def vote_bars(votes: ForestVotes, is_red_and_green: bool) -> go.Figure:
    """A bar for each tree: its class shares, stacked, or its number."""
    schema, numbers = votes.schema, np.arange(len(votes.outputs)) + 1
    across = style.axis(tr("Tree"), **({"dtick": 1} if len(numbers) <= 20 else {}))
    if schema.is_regression:
        marker = {"color": NUMBER_COLOUR, "size": style.point_size(len(numbers))}
        span, mean = [0.5, len(numbers) + 0.5], [float(votes.means[0])] * 2
        traces = [
            style.points(numbers, votes.answers, tr("One tree's prediction"), marker),
            style.curve(span, mean, tr("Mean"), {"color": ACCENT, "width": 3}),
        ]
        return style.figure_of(traces, _HEIGHT, xaxis=across, yaxis=style.axis(schema.target))
    bars = [
        go.Bar(
            x=numbers,
            y=votes.outputs[:, one.code].astype(np.float32),
            name=style.label(short_class(schema, one.code, 30)),
            marker={
                "color": _RED_AND_GREEN[place] if is_red_and_green else one.colour,
                "pattern": {
                    "shape": _PATTERNS[place % len(_PATTERNS)],
                    "fillmode": "overlay",
                    "fgopacity": 0.3,
                },
            },
        )
        for place, one in enumerate(class_styles(schema))
        if votes.outputs[:, one.code].any()
    ]
    up = style.axis(tr("Probability"), range=[0, 1], dtick=0.25)
    stacked = style.figure_of(bars, _HEIGHT, xaxis=across, yaxis=up, barmode="stack", showlegend=True)
    return stacked.update_layout(legend_traceorder="normal", bargap=0.15 if len(numbers) <= 40 else 0)


def correlations(found: Sequence[Diversity]) -> go.Figure:
    line = _by_attributes(found, tr("Between two trees"), [one.correlation for one in found], style.PURPLE)
    up = style.axis(tr("Correlation of errors"), rangemode="tozero")
    return style.figure_of([line], _HEIGHT, xaxis=_attributes_axis(found), yaxis=up, showlegend=True)


def errors_by_attributes(schema: Schema, found: Sequence[Diversity]) -> go.Figure:
    of_trees = [error_for_display(schema, one.tree_error) for one in found]
    lines = [
        _by_attributes(found, tr("One tree (mean)"), of_trees, style.GREY, "dot"),
        _by_attributes(
            found,
            tr("The forest"),
            [error_for_display(schema, one.forest_error) for one in found],
            style.TEST,
        ),
    ]
    return style.figure_of(lines, _HEIGHT, xaxis=_attributes_axis(found), yaxis=rounds.error_axis(schema))


def _by_attributes(
    found: Sequence[Diversity], name: str, values: list[float], colour: str, dash: str = "solid"
) -> go.Scatter:
    line = {"color": colour, "width": 2.5, "dash": dash}
    return style.curve([one.max_features for one in found], values, name, line, mode="lines+markers")


def _attributes_axis(found: Sequence[Diversity]) -> dict[str, Any]:
    counts = [one.max_features for one in found]
    kind = "log" if counts[-1] > len(counts) else "linear"
    return style.axis(tr("Attributes per split"), type=kind, tickvals=counts)


def methods(schema: Schema, trials: Sequence[MethodResult]) -> dict[str, go.Figure]:
    names = [str(METHOD_NAMES[trial.settings.method]) for trial in trials]
    measures = {
        tr("Test RMSE") if schema.is_regression else tr("Test error rate"): [
            (error_for_display(schema, one.error), format_error(schema, one.error)) for one in trials
        ],
        tr("Time to grow (milliseconds)"): [(one.seconds, f"{1000 * one.seconds:,.0f}") for one in trials],
        tr("Leaves per tree (mean)"): [
            (one.mean_leaves, format_number(one.mean_leaves, 1)) for one in trials
        ],
    }
    return {
        title: _bars(
            title, names, [value for value, _ in bars], [text for _, text in bars], [ACCENT] * len(bars)
        )
        for title, bars in measures.items()
    }


def impurity_bars(names: list[str], shares: list[float], shown: list[int], noise: list[int]) -> go.Figure:
    values = [shares[index] for index in shown]
    labels, texts = [names[index] for index in shown], [format_percent(value) for value in values]
    return _bars(tr("Impurity importance"), labels, values, texts, _colours(shown, noise))


def permutation_bars(
    schema: Schema, names: list[str], found: PermutationImportance, shown: list[int], noise: list[int]
) -> go.Figure:
    scale, decimals = (1, 3) if schema.is_regression else (100, 1)
    rises, spreads = scale * found.rises[shown], scale * np.nan_to_num(found.standard_errors[shown])
    texts = [format_number(rise, decimals) for rise in rises.tolist()]
    labels = [names[index] for index in shown]
    return _bars(tr("Permutation importance"), labels, rises.tolist(), texts, _colours(shown, noise), spreads)


def _colours(shown: list[int], noise: list[int]) -> list[str]:
    return [style.PURPLE if index in noise else NEUTRAL if noise else ACCENT for index in shown]


def _bars(
    title: str,
    names: list[str],
    values: list[float],
    texts: list[str],
    colours: list[str],
    spreads: Floats | None = None,
) -> go.Figure:
    """Draw horizontal bars. Each has its value written beyond it, so the axis needs none."""
    places, reach = list(range(len(names))), np.zeros(len(names)) if spreads is None else spreads
    tips = np.maximum(values + reach, 0)
    low, high = min(float((values - reach).min()), 0), float(tips.max())
    whiskers = None if spreads is None else {"array": spreads, "color": style.GREY, "thickness": 1.5}
    traces = [
        go.Bar(
            x=values, y=places, orientation="h", marker={"color": colours}, error_x=whiskers, hoverinfo="skip"
        ),
        go.Scatter(
            x=tips,
            y=places,
            text=[f" {text}" for text in texts],
            mode="text",
            textposition="middle right",
            cliponaxis=False,
            hoverinfo="skip",
        ),
    ]
    return style.figure_of(
        traces,
        62 + _ROOM_FOR_TOOLS + (44 if len(names) <= 6 else 27) * len(names),
        xaxis=style.axis(
            title, range=[low, high + 0.35 * ((high - low) or 1)], showticklabels=False, showgrid=False
        ),
        yaxis=style.named_axis("", names, range=[len(names) - 0.5, -0.5]),
        showlegend=False,
        margin=style.bar_label_margins([texts[int(tips.argmax())]]) | {"t": _ROOM_FOR_TOOLS},
    )
