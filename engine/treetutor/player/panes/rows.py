"""The table's rows in the form that the browser draws them: each sent once, however many views show it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.drawing.palette import ClassStyle, class_styles
from treetutor.drawing.plane import colour_ramp
from treetutor.drawing.shapes import marker_outline
from treetutor.explain.counts import format_target
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_value
from treetutor.player.panes.charts import Axis, axis_of, padded
from treetutor.player.panes.glyphs import marker_run
from treetutor.player.story import DataView
from treetutor.text.markup import escape
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

MAX_POINTS = 1000
_SHADES, _JITTER, _LONGEST_NUMBER = 9, 0.3, 9
# By the number of points: up to so many, a marker has this radius.
_RADII = {40: 5.5, 200: 4.0, 600: 3.0, MAX_POINTS: 2.6}


class RowStore:
    """The rows that may be drawn: those with weight, and any that are `held_out`, which are drawn hollow.

    Columns are numbered as the attributes are, and the `target` follows them.
    """

    def __init__(self, table: EncodedTable, tree: Tree, held_out: Integers | None = None) -> None:
        self._table, self._tree, schema = table, tree, table.schema
        self.target = len(schema.attributes)
        kind = Attribute(schema.target, "category" if schema.classes else "number", schema.classes)
        self.attributes = (*schema.attributes, kind)
        self._is_held_out = np.zeros(table.n_rows, bool)
        self._is_held_out[[] if held_out is None else held_out] = True
        self.rows = np.flatnonzero((table.weights > 0) | self._is_held_out)
        self._ranks = np.random.default_rng(0).permutation(table.n_rows)
        self.sample = self.sample_of(self.rows, MAX_POINTS)
        self._axes: dict[int, Axis] = {}
        shades = (f"#{bytes(colour).hex()}" for colour in colour_ramp(_SHADES))
        self.styles = sorted(class_styles(schema)) or [
            ClassStyle(level, "", colour, "circle") for level, colour in enumerate(shades)
        ]

    def sample_of(self, rows: Integers, most: int) -> Integers:
        """Pick at most so many of these rows. A row that is picked at a node is also picked at its child."""
        if len(rows) > most:
            rows = rows[np.argpartition(self._ranks[rows], most)[:most]]
        return np.sort(rows)

    def values(self, column: int, rows: Integers) -> Floats:
        return np.asarray(
            (self._table.targets if column == self.target else self._table.values[column])[rows]
        )

    def axis(self, column: int) -> Axis:
        """Return the axis that spans all of a column."""
        if column not in self._axes:
            attribute, values = self.attributes[column], self.values(column, self.rows)
            known = values[~np.isnan(values)]
            ends = padded(float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
            ends = (-0.5, len(attribute.levels) - 0.5) if attribute.is_category else ends
            self._axes[column] = axis_of(attribute, *ends)
        return self._axes[column]

    def style_numbers(self, targets: Floats) -> Integers:
        """Return the index in `styles` of each class, or of each number's shade."""
        if self._table.schema.classes:
            return targets.astype(np.int64)
        levels = self.axis(self.target).percent(targets) / 100 * _SHADES
        return np.asarray(levels.clip(0, _SHADES - 1), np.int64)

    def cell(self, column: int, row: int) -> str:
        attribute, value = self.attributes[column], float(self.values(column, np.array(row)))
        if np.isnan(value):
            return "?"
        if attribute.is_category:
            return short_value(attribute, value, ROOM_IN_A_CELL)
        written = short_value(attribute, value, np.inf)
        if attribute.kind == "date" or len(written) <= _LONGEST_NUMBER:
            return written
        return format_target(self._tree, value) if column == self.target else f"{value:.6g}"

    def to_json(self, views: Iterable[DataView]) -> dict[str, Any]:
        plotted, asked, listed = set[int](), set[int](), dict[int, set[int]]()
        for view in views:
            plotted.update(view.plotted)
            asked.update(view.rows)
            for column in view.listed:
                listed.setdefault(column, set()).update(view.rows)
        sample = self.sample.tolist() if plotted else []
        rows = np.array([*sample, *sorted(asked.difference(sample))], np.int64)
        radius = next(radius for most, radius in _RADII.items() if len(self.sample) <= most)
        styles = self.style_numbers(self._table.targets[rows]) + len(self.styles) * self._is_held_out[rows]
        return {
            "numbers": rows.tolist(),
            "n_sample": len(sample),
            "label": escape(tr("Row {number}", number="{}")),
            "styles": [
                {"outline": marker_outline(one.shape, radius), "colour": one.colour, "is_hollow": is_hollow}
                for is_hollow in (False, True)
                for one in self.styles
            ],
            "style_of": styles.tolist(),
            "places": {column: self._places(column, rows) for column in sorted(plotted)},
            "cells": {
                column: {row: self._cell_html(column, row) for row in sorted(listed[column])}
                for column in sorted(listed)
            },
            **row_paths(self._table, self._tree, rows),
        }

    def _places(self, column: int, rows: Integers) -> list[float | None]:
        values = self.values(column, rows)
        if self.attributes[column].is_category:
            values = values + _JITTER * (2 * (rows * 0.7548776662 % 1) - 1)
        places = self.axis(column).percent(values).round(2 if len(self.rows) <= MAX_POINTS else 3)
        return [place if place == place else None for place in places.tolist()]

    def _cell_html(self, column: int, row: int) -> str:
        text = escape(self.cell(column, row))
        if column != self.target:
            return text
        return marker_run(self.styles[int(self.style_numbers(self._table.targets[[row]])[0])]) + text


def row_paths(table: EncodedTable, tree: Tree, rows: Integers) -> dict[str, Any]:
    """Give the nodes at which each row ends, and the parent of each node on the way there."""
    ends: list[list[int]] = [[] for _ in rows]
    parents: dict[int, int] = {}
    if len(rows):
        reached = tree.reached_nodes(table.values_of(rows))
        for position, node in zip(reached.rows.tolist(), reached.nodes.tolist(), strict=True):
            ends[position].append(node)
            while node > 0 and node not in parents:
                parents[node] = tree.parent(node)
                node = parents[node]
    return {"ends": ends, "parents": parents}
