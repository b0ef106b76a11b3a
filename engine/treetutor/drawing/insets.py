"""The small charts inside a node: a marker for each row, a class bar, or a histogram."""

from collections.abc import Sequence

import numpy as np

from treetutor.data.schema import Floats
from treetutor.drawing.palette import NEUTRAL, NUMBER_COLOUR, ClassStyle
from treetutor.drawing.shapes import INK, markers, text
from treetutor.growing.replay import Replay
from treetutor.text.numbers import format_number
from treetutor.tree.conditions import write_value
from treetutor.tree.tree import Tree

STRIP_HEIGHT, CHART_HEIGHT = 14, 60
_SMALLEST_PITCH, _LARGEST_PITCH, _BINS, _BAR_AREA = 7, 10, 20, 40


def width_of_dots(tally: Sequence[float], room: float) -> float:
    """Return the width that a marker for each row takes, or 0 if the rows are too many or not whole."""
    n_rows = sum(tally)
    fits = n_rows * _SMALLEST_PITCH <= room and all(count == int(count) for count in tally)
    return min(room, n_rows * _LARGEST_PITCH) if fits else 0


def class_dots(tally: Sequence[float], styles: list[ClassStyle], width: float) -> str:
    pitch, parts, done = width / sum(tally), [], 0
    for style in styles:
        count = int(tally[style.code])
        places = (((dot + 0.5) * pitch - width / 2, 5.0) for dot in range(done, done + count))
        parts.append(markers(style.shape, style.colour, places, 0.44 * pitch))
        done += count
    return "".join(parts)


def class_bar(tally: Sequence[float], styles: list[ClassStyle], width: float) -> str:
    scale, parts, left = width / sum(tally), [], -width / 2
    for style in styles:
        if length := scale * tally[style.code]:
            parts.append(f'<path fill="{style.colour}" d="M{left:.1f} 1h{length:.1f}v8H{left:.1f}z"/>')
            left += length
    return "".join(parts)


def has_chart(tree: Tree, node: int) -> bool:
    if tree.schema.is_regression:
        return tree.weight(node) > 0
    return not tree.is_leaf(node) and not tree.attribute(node).is_category


def split_histogram(replay: Replay, node: int, styles: list[ClassStyle], width: float) -> str:
    """Draw the tested attribute's histogram and threshold; for regression, the target's and its mean."""
    tree, table, here = replay.tree, replay.table, replay.rows_at(node)
    weights, targets = table.weights[here.rows] * here.fractions, table.targets[here.rows]
    if tree.schema.is_regression:
        # One scale for every node, so that the spread is seen to narrow.
        trained = table.targets[table.weights > 0]
        span = (float(trained.min()), float(trained.max()))
        labels = [format_number(end).removesuffix(".000") for end in span]
        layers, mark = [(NUMBER_COLOUR, _histogram(targets, weights, span))], float(tree.outputs[node, 0])
    else:
        test = tree.tests(node)[0]
        column = table.values[test.attribute, here.rows]
        span = (float(np.nanmin(column)), float(np.nanmax(column)))
        attribute = tree.attribute(node)
        is_date = attribute.kind == "date"
        labels = [write_value(attribute, end)[:10] if is_date else f"{end:.4g}" for end in span]
        layers = [(s.colour, _histogram(column, weights * (targets == s.code), span)) for s in styles]
        mark = float(test.threshold)
    x = width * (float(np.clip((mark - span[0]) / ((span[1] - span[0]) or 1), 0, 1)) - 0.5)
    return (
        _stacked_bars(layers, width)
        + f'<path stroke="{NEUTRAL}" d="M{-width / 2:.0f} {_BAR_AREA}h{width:.0f}"/>'
        + f'<path class="mark" stroke="{INK}" stroke-width="2" d="M{x:.1f} -2V{_BAR_AREA + 3}"/>'
        + f'<g text-anchor="start">{text(labels[0], -width / 2, _BAR_AREA + 14, 12, faint=True)}</g>'
        + f'<g text-anchor="end">{text(labels[1], width / 2, _BAR_AREA + 14, 12, faint=True)}</g>'
    )


def _histogram(values: Floats, weights: Floats, span: tuple[float, float]) -> Floats:
    known = ~np.isnan(values)
    places = (values[known] - span[0]) / ((span[1] - span[0]) or 1)
    bins = np.minimum((places * _BINS).astype(np.int64), _BINS - 1)
    return np.bincount(bins, weights[known], _BINS).astype(np.float64)


def _stacked_bars(layers: list[tuple[str, Floats]], width: float) -> str:
    scale = _BAR_AREA / np.sum([heights for _, heights in layers], axis=0).max()
    pitch, floor, parts = width / _BINS, np.full(_BINS, float(_BAR_AREA)), []
    for colour, counts in layers:
        heights = counts * scale
        bars = "".join(
            f"M{bar * pitch - width / 2:.1f} {floor[bar]:.1f}v{-height:.1f}h{pitch - 1:.1f}v{height:.1f}z"
            for bar, height in enumerate(heights)
            if height
        )
        parts.append(f'<path fill="{colour}" d="{bars}"/>' if bars else "")
        floor -= heights
    return "".join(parts)
