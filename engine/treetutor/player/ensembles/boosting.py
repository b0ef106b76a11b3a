"""The stage of a boosting round: two charts side by side, above the round's tree."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.schema import Integers
from treetutor.drawing.plane import PlotArea, RegionPlot, rows_to_draw, title_above
from treetutor.drawing.sideways_tree import LINE_HEIGHT, MOST_LINES, SidewaysTree
from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.player.ensembles.rounds import NARROW, Canvas, Layer
from treetutor.text.numbers import format_count
from treetutor.tree.tree import Tree

_LEFT, _TOP, _BELOW, _BETWEEN, _RIGHT = 44, 24, 42, 12, 6
_TITLE = 16


@dataclass(frozen=True)
class RoundLayout:
    """Where a round's charts and tree are drawn. It is the same for every round, so that nothing jumps."""

    tree_height: float
    canvas: Canvas

    @classmethod
    def of(cls, model: Ensemble, canvas: Canvas) -> "RoundLayout":
        n_lines = min(max(tree.n_leaves for tree in model.trees), MOST_LINES)
        return cls(max(4, n_lines) * LINE_HEIGHT, canvas)

    @property
    def whole(self) -> PlotArea:
        return PlotArea(_LEFT, _TOP, self.canvas.width - _LEFT - _RIGHT, self.canvas.height - _TOP - _BELOW)

    def area(self, side: int) -> PlotArea:
        width = (self.whole.width - _LEFT - _BETWEEN) / 2
        top = _TOP + _TITLE if self.canvas == NARROW else _TOP
        height = self.canvas.height - top - _BELOW - self.tree_height
        return PlotArea(_LEFT + side * (width + _LEFT + _BETWEEN), top, width, height)

    def sketch(self, tree: Tree, leaves: list[int]) -> SidewaysTree:
        width, height = self.canvas
        return SidewaysTree(tree, leaves, width, height - self.tree_height, self.tree_height)


def title(content: str, area: PlotArea) -> str:
    """Draw a chart's title, in two lines if the area leaves room for them."""
    return title_above(content, area, _TITLE, area.width + _LEFT, 1 + (area.top > _TOP), bold=True)


def radius(n_drawn: int) -> float:
    return 7.5 if n_drawn <= 30 else 4.5 if n_drawn <= 120 else 3.2


def rows_drawn_note(plane: RegionPlot, rows: Integers, regions_hold_others: bool = False) -> str:
    """Say how many rows are drawn. A row is left out by sampling, or for a missing value on an axis."""
    n_drawn = int(np.count_nonzero(~np.isnan(np.add(*plane.places(rows)))))
    n_rows = int(np.count_nonzero(plane.table.weights))
    parts = [f"{format_count(n_drawn)} of {format_count(n_rows)} training rows drawn."] * (n_drawn < n_rows)
    return " ".join(parts + ["Shading holds other attributes at typical values."] * regions_hold_others)


def final_layers(regions: EnsembleRegions, area: PlotArea) -> tuple[list[Layer], str]:
    """The layers and the remark of a run's last step."""
    model = regions.ensemble
    predicted, rows = regions.after(model.n_rounds), rows_to_draw(model.training)
    plane = RegionPlot(model.training, predicted, area)
    parts = plane.regions(predicted), plane.frame(), plane.points(rows, radius(len(rows)))
    layer = Layer("".join(parts) + title("What the finished model predicts", area))
    return [layer], rows_drawn_note(plane, rows, bool(predicted.not_shown))
