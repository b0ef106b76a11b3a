"""The data pane of Newton boosting: a node's gradients, a split's gain at each threshold, and leaf values."""

import numpy as np

from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.drawing.plane import rows_to_draw
from treetutor.ensembles.routing import end_nodes
from treetutor.explain.newton.nodes import NewtonSplit, NewtonWorking
from treetutor.explain.newton.rounds import NewtonRoundWorking
from treetutor.explain.regions import RegionGrid
from treetutor.player.gradient.plots import ResidualPlot
from treetutor.player.panes import charts
from treetutor.splitting.newton import LEFT, RIGHT
from treetutor.text.markup import heading, note
from treetutor.text.messages import tr

_MAX_ROWS_DRAWN, _MAX_POINTS = 60, 120


class NewtonPlots:
    """The plots of one round. `typical` is a value of each attribute, for those that are not plotted."""

    def __init__(self, working: NewtonRoundWorking, typical: Floats) -> None:
        self._working, self._typical, self._zeros = working, typical, np.zeros(working.table.n_rows)

    def gradients(self, across: int, rows: Integers) -> str:
        plot = self._plot(across, rows, "g", self._working.gradients)
        faint = ~self._working.step.in_sample
        return plot.figure(tr("The gradients"), self._stems(plot), plot.points(faint=faint))

    def node(self, node: NewtonWorking, across: int, split: NewtonSplit | None = None) -> str:
        """Plot the gradients of a node's rows, with a split of them and its attribute's other gains."""
        table, across = self._working.table, split.index if split else across
        rows = rows_to_draw(table.keeping(np.isin(np.arange(table.n_rows), node.rows)), _MAX_ROWS_DRAWN)
        plot = self._plot(across, rows, "g", self._working.gradients)
        shapes, faint, beneath = self._stems(plot), np.zeros(table.n_rows, np.bool_), ""
        if split and table.schema.attributes[across].is_category:
            faint[node.rows], beneath = split.is_right, note(tr("The faint rows go right.")).html
        elif split:
            at = plot.x.percent(split.conditions[0].threshold)
            cut = "" if split.isolates_missing else charts.line([(at, 0), (at, 100)], "level")
            shapes, beneath = shapes + cut, _gain_curves(node, split, plot.x, cut)
        drawn = tr("The picture shows {n} of its {total} rows.", n=len(plot.rows), total=len(node.rows))
        figure = plot.figure(tr("The gradients at this node"), shapes, plot.points(faint=faint))
        return figure + beneath + note(drawn).html * (len(plot.rows) < len(node.rows))

    def values(self, across: int, rows: Integers, is_added: bool) -> str:
        """Plot the leaf values beside those that λ = 0 would give, or beside what the tree adds."""
        working, tree = self._working, self._working.tree
        solid, dashed = working.values, -tree.gradient_sums / tree.nodes["weight"]
        title = tr("The leaf values w (dashed: −G/H)")
        if is_added:
            solid, dashed = working.settings.learning_rate * working.values, working.values
            title = tr("What the tree adds (dashed: w)")
        nodes = working.step.nodes
        plot = self._plot(across, rows, tr("Change of F"), solid[nodes], dashed[nodes])

        def level(by_node: Floats) -> str:
            if plot.grid.not_shown:
                return plot.dashes(by_node[nodes])
            return plot.step_line(by_node[end_nodes(tree, plot.grid.values)])

        shapes = f'{self._stems(plot)}<g class="means">{level(dashed)}</g>{level(solid)}'
        return plot.figure(title, shapes, plot.points())

    def _plot(self, across: int, rows: Integers, name: str, heights: Floats, *levels: Floats) -> ResidualPlot:
        table = self._working.table
        grid = RegionGrid([self._working.tree], table, (across,), self._typical)
        return ResidualPlot(table, grid, rows, name, heights, [self._zeros, *levels])

    def _stems(self, plot: ResidualPlot) -> str:
        zero = plot.y.percent(0.0)
        return charts.line([(0, zero), (100, zero)], "guide") + plot.stems(self._zeros)


def _gain_curves(node: NewtonWorking, split: NewtonSplit, x: charts.Axis, cut: str) -> str:
    """Draw the gain at each threshold. With missing values, the direction that lost is dashed."""
    branches = (LEFT, RIGHT) if split.n_missing else (split.default_branch,)
    curves = {branch: node.cut_gains(split.index, branch) for branch in branches}
    every = np.concatenate([[0.0, split.gain], *(gains for _, gains in curves.values())])
    y, shapes, dots = (
        charts.axis_of(Attribute(tr("Gain"), "number"), *charts.padded(every.min(), every.max(), 0.1), 120),
        cut,
        "",
    )
    for branch, (thresholds, gains) in curves.items():
        if len(gains):
            kept = np.union1d(np.linspace(0, len(gains) - 1, _MAX_POINTS).astype(int), gains.argmax())
            points = list(zip(x.percent(thresholds[kept]), y.percent(gains[kept]), strict=True))
            shapes += charts.line(points, "curve" if branch == split.default_branch else "series-dash")
            dots += "".join(charts.dot(*point) for point in points) * (len(points) <= 12)
    if cut:
        dots += charts.dot(x.percent(split.conditions[0].threshold), y.percent(split.gain), "accent")
    key = tr("The dashed line has the missing values on the other side.")
    title = heading(tr("The gain at each threshold")).html
    return title + charts.chart(x, y, shapes, dots, "plot") + note(key).html * bool(split.n_missing)
