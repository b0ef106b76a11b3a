"""Rows along one attribute, each with a line from what is predicted to what is true."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Integers, Schema
from treetutor.drawing.palette import class_styles
from treetutor.explain.regions import RegionGrid
from treetutor.player.ensembles.plots import RowPlot

_MARKER_SCALE = 0.8


class ResidualPlot(RowPlot):
    """A plot of `truths`, with room for all `levels`. Each has an entry for every row of the table."""

    def __init__(
        self,
        table: EncodedTable,
        grid: RegionGrid,
        rows: Integers,
        name: str,
        truths: Floats,
        levels: Sequence[Floats],
    ) -> None:
        shown = np.array([heights[rows] for heights in (truths, *levels)])
        upright = replace(table, schema=Schema(table.schema.attributes, name), targets=truths)
        flat = grid.regions(np.zeros((grid.values.shape[1], 1)))
        super().__init__(upright, flat, rows, (float(shown.min()), float(shown.max())))
        self.grid, self.size = grid, _MARKER_SCALE * self.size
        if styles := sorted(class_styles(table.schema)):
            self.looks = [
                (styles[int(code)].shape, styles[int(code)].colour) for code in table.targets[self.rows]
            ]

    def step_line(self, by_cell: Floats) -> str:
        return self.regions(self.grid.regions(by_cell[:, None]))

    def dashes(self, heights: Floats) -> str:
        """Draw a dash for each row, for a level that depends on other attributes and so is not a line."""
        levels = zip(self.across, self.y.percent(heights[self.rows]), strict=True)
        return f'<path class="level" d="{"".join(f"M{x - 2:.1f} {y:.1f}h4" for x, y in levels)}"/>'

    def stems(self, starts: Floats, only: Flags | None = None) -> str:
        """Draw a line from each row's start to its marker."""
        ends = zip(self.rows, self.across, self.y.percent(starts[self.rows]), self.up, strict=True)
        path = "".join(
            f"M{x:.1f} {start:.1f}V{end:.1f}" for row, x, start, end in ends if only is None or only[row]
        )
        return f'<path class="residual" d="{path}"/>'
