"""Charts of what the impurities mean: surprise, a Huffman code, deviance and wrong labels."""

from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from treetutor.data.schema import Floats
from treetutor.drawing.palette import ACCENT, COLOURS, NEUTRAL, SHAPES
from treetutor.teaching.impurity.from_counts import impurity_of_counts
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.teaching.impurity.meanings import EVENTS, Event, deviance, huffman_code, surprise
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count, format_number
from treetutor_app.views.impurity.figures import BARE, HEIGHT, LINES, dots, patch, stroke
from treetutor_app.widgets.charts import style

_POINTS = 200


def surprise_curve(event: Event) -> go.Figure:
    bits = surprise(event.chance)
    chances = np.geomspace(2 ** -max(6, bits + 1), 1, _POINTS)
    return style.figure_of(
        [
            stroke(chances, [surprise(chance) for chance in chances], LINES["entropy"]),
            dots([event.chance], [bits], [f"<b>{format_number(bits)}</b>"], "top right"),
        ],
        HEIGHT,
        xaxis=style.axis(tr("Probability, p"), range=[-0.03, 1.15], tickvals=[0, 0.25, 0.5, 0.75, 1]),
        yaxis=style.axis(tr("Surprise (bits)"), rangemode="tozero"),
    )


def surprise_bars(own: Event) -> go.Figure:
    events = sorted([*EVENTS, own], key=lambda event: -event.chance)
    bits = [surprise(event.chance) for event in events]
    bars = go.Bar(
        x=bits,
        y=list(range(len(events))),
        orientation="h",
        text=[format_number(one, 1) for one in bits],
        textposition="outside",
        hoverinfo="skip",
        marker={"color": [ACCENT if event is own else NEUTRAL for event in events]},
    )
    names = [f"{event.name}<br>{event.ways:,}/{event.outcomes:,}" for event in events]
    return style.figure_of(
        [bars],
        HEIGHT,
        xaxis=style.axis(tr("Surprise (bits)"), range=[0, 1.25 * max(bits)]),
        yaxis=style.axis("", tickvals=bars.y, ticktext=names, autorange="reversed"),
    )


def code_tree(counts: Counts) -> go.Figure:
    """The Huffman tree. A class's code word is the 0s and 1s on the way down to it."""
    class_of = {word: index for index, word in huffman_code(counts).items()}
    words = sorted(class_of)
    starts = sorted({word[:length] for word in words for length in range(len(word) + 1)})
    below = {start: [word for word in words if word.startswith(start)] for start in starts}
    across = {start: float(np.mean([words.index(word) for word in below[start]])) for start in starts}
    rows = {start: sum(counts[class_of[word]] for word in below[start]) for start in starts}
    edges, bits = [], []
    for start in starts[1:]:
        x, y = [across[start[:-1]], across[start]], [len(start) - 1, len(start)]
        edges.append(stroke(x, y, {"color": NEUTRAL, "width": 2 + 14 * rows[start] / rows[""]}))
        bit = {"text": f"<b>{start[-1]}</b>", "xshift": 20 if start[-1] == "1" else -20, "yshift": 12}
        bits.append(bit | {"x": np.mean(x), "y": np.mean(y), "showarrow": False, "font": {"size": 18}})
    classes = [class_of[word] for word in words]
    marker = {
        "color": [COLOURS[index] for index in classes],
        "symbol": [SHAPES[index % len(SHAPES)] for index in classes],
        "size": 26,
        "opacity": 1,
    }
    texts = [
        f"{ascii_uppercase[class_of[word]]}: {format_count(rows[word])}<br><b>{word}</b>" for word in words
    ]
    depths = list(map(len, words))
    leaves = dots(list(range(len(words))), depths, texts, "bottom center", marker=marker)
    return style.figure_of(
        [*edges, leaves],
        HEIGHT,
        xaxis=BARE | {"range": [-0.6, len(words) - 0.4]},
        yaxis=style.axis(tr("Bits"), range=[1.18 * max(*depths, 1), -0.1], dtick=1, zeroline=False),
        annotations=bits,
    )


def deviance_curve(counts: Counts, claim: float) -> go.Figure:
    claims, share = np.linspace(0.005, 0.995, _POINTS), counts[0] / sum(counts)
    least, claimed = deviance(counts, (share, 1 - share)), deviance(counts, (claim, 1 - claim))
    return style.figure_of(
        [
            stroke(claims, [deviance(counts, (one, 1 - one)) for one in claims], LINES["entropy"]),
            dots(
                [share],
                [least],
                [tr("Lowest: {value}", value=format_number(least))],
                "bottom center",
                style.GREY,
            ),
            dots([claim], [claimed], [f"<b>{format_number(claimed)}</b>"], "top center"),
        ],
        HEIGHT,
        xaxis=style.axis(tr("Predicted probability of +, q"), range=[-0.05, 1.05], zeroline=False),
        yaxis=style.axis(tr("Deviance"), range=[-0.3 * sum(counts), max(4 * sum(counts), 1.15 * claimed)]),
    )


def pairs_square(counts: Counts) -> go.Figure:
    """Every pair of a row and a label. They agree in the coloured squares."""
    edges = np.cumsum([0, *counts]) / sum(counts)
    present = [index for index, count in enumerate(counts) if count]
    spans = {index: (edges[index], edges[index + 1]) for index in present}
    patches = [
        patch(spans[row], spans[label], *((COLOURS[row], 0.85) if row == label else (style.GREY, 0.18)))
        for row in present
        for label in present
    ]
    ticks = {
        "tickvals": [np.mean(span) for span in spans.values()],
        "ticktext": [ascii_uppercase[index] for index in present],
        "showgrid": False,
        "zeroline": False,
        "range": [0, 1],
        "constrain": "domain",
    }
    return style.figure_of(
        patches,
        HEIGHT,
        xaxis=style.axis(tr("Class of the first row"), **ticks),
        yaxis=style.axis(tr("Class of the second row"), scaleanchor="x", **ticks),
    )


def running_share(counts: Counts, n_wrong: Floats) -> go.Figure:
    """The share of wrong labels after each draw, which tends to the Gini impurity."""
    draws = np.unique(np.geomspace(1, len(n_wrong), 2 * _POINTS).round().astype(np.int64))
    gini = impurity_of_counts("gini", counts)
    return style.figure_of(
        [
            stroke([1, len(n_wrong)], [gini] * 2, LINES["gini"] | {"width": 3}, tr("Gini impurity")),
            stroke(
                draws, n_wrong[draws - 1] / draws, {"color": ACCENT, "width": 3}, tr("Share in the draws")
            ),
        ],
        HEIGHT,
        xaxis=style.axis(tr("Number of draws"), type="log", dtick=1),
        yaxis=style.axis(tr("Pairs with different classes"), range=[-0.02, 1.02], tickformat=".0%"),
    )
