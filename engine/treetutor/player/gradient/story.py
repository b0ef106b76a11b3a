"""Gradient boosting as a story for the player: the residuals, the tree fitted to them, and what it adds."""

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.drawing.plane import rows_to_draw
from treetutor.ensembles.routing import end_nodes
from treetutor.explain.ensembles.boosting import indexed, signed
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.gradient.captions import gradient_caption, gradient_ending, start_caption
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.gradient.sections import gradient_section, gradient_summary, start_section
from treetutor.explain.regions import RegionGrid, attributes_by_importance
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_class
from treetutor.player.ensembles.chapters import MadeChapter
from treetutor.player.ensembles.curves import RoundsChart, RoundSeries
from treetutor.player.ensembles.story import EnsembleStep, EnsembleStory, no_tree_yet
from treetutor.player.gradient.plots import ResidualPlot
from treetutor.player.panes import charts
from treetutor.player.story import Picture
from treetutor.text.messages import Message, tr
from treetutor.tree.tree import Tree

# Lines crowd a plot sooner than points do.
_MAX_ROWS_DRAWN = 60
# Every leaf's calculation is sent with its tree, so fewer of such trees are sent at a time.
_MANY_LEAVES = 16


class GradientStory(EnsembleStory):
    """The start, a chapter for each tree, and one that says why boosting ended."""

    n_opening = 1
    algorithm = Message("Gradient boosting")
    n_phases = len(GradientPhase)

    def __init__(self, key: str, run: GradientRun, regions: EnsembleRegions) -> None:
        curves = [RoundSeries.on(role, losses, first=0) for role, losses in run.losses.items()]
        chart = RoundsChart(run.loss_title, tr("Number of rounds"), curves, run.figure)
        lengths = [1, *[self.n_phases] * len(run.model.trees), 1]
        super().__init__(key, regions, lengths, chart, str(self.algorithm))
        self.run = run
        if max(tree.n_leaves for tree in run.model.trees) > _MANY_LEAVES:
            self._block = self.n_phases
        self._few_rows = rows_to_draw(run.model.training, _MAX_ROWS_DRAWN)

    def rounds_at(self, step: int) -> int:
        return super().rounds_at(step) if step else 0

    def _lines(self) -> list[str]:
        return [
            tr("Start from a constant F₀"),
            tr("Calculate each row's residual r"),
            tr("Fit a tree to the residuals"),
            tr("Calculate each leaf's value γ"),
            tr("Add rate × γ to F; repeat from 2"),
        ]

    def _make(self, number: int) -> MadeChapter:
        run, model = self.run, self.run.model
        if number == 0:
            return self._start()
        if number > len(model.trees):
            ending = EnsembleStep(
                None, model.n_rounds, gradient_ending(run), gradient_summary(run), self._final_plot()
            )
            return self._frames(number, tr("Finished"), [ending]), [self._last_picture(self.steps_of(number))]
        return self._round(number)

    def _last_picture(self, steps: range) -> Picture:
        working = GradientWorking(self.run, len(self.run.model.trees) - 1)
        return self._pictures(working, range(steps.start - 3, steps.stop))[-1]

    def _round(self, number: int) -> MadeChapter:
        model, steps, working = self.run.model, self.steps_of(number), GradientWorking(self.run, number - 1)
        across = self._regions.axes[0] if working.tree.is_leaf(0) else attribute_to_plot(working.tree)
        rows = np.union1d(self._few_rows, working.listed)
        plot = self._fit_plot(across, working.column, rows, [working.estimates, working.new_estimates])
        before = self._fit(plot, working.column, working.n_before, working.estimates)
        after = self._fit(plot, working.column, working.n_before + 1, working.new_estimates)
        scenes = []
        for phase, residuals in zip(GradientPhase, self._residuals(working, across, rows), strict=True):
            is_done = phase == GradientPhase.UPDATE and working.closes_round
            data = (after if is_done else before) + residuals + plot.remarks()
            caption, panel = gradient_caption(working, phase), gradient_section(working, phase)
            scenes.append(
                EnsembleStep(
                    phase + 1, working.n_before + is_done, caption, panel, data, phase == GradientPhase.LEAVES
                )
            )
        counter = tr("Round {number} of {total}", number=working.n_before + 1, total=model.n_rounds)
        return self._frames(number, counter, scenes), self._pictures(working, steps)

    def _start(self) -> MadeChapter:
        run, model = self.run, self.run.model
        estimates = run.estimates(model.starting_totals(model.training.n_rows), 0)
        plot = self._fit_plot(self._regions.axes[0], 0, self._few_rows, [estimates])
        level = plot.step_line(np.full(plot.grid.values.shape[1], estimates[0]))
        data = plot.figure(tr("The same prediction for every row"), level, plot.points()) + plot.remarks()
        scene = EnsembleStep(0, 0, start_caption(run), start_section(run), data)
        value = f"F₀ = {run.figure(model.start[0])}" if model.trees_per_round == 1 else "F₀"
        picture = no_tree_yet(value, self.steps_of(0))
        return self._frames(0, tr("Start", context="noun"), [scene], shows_tree=False), [picture]

    def _fit_plot(self, across: int, column: int, rows: Integers, estimates: list[Floats]) -> ResidualPlot:
        model, schema = self.run.model, self.run.model.schema
        grid = RegionGrid(model.trees, model.training, (across,), self._regions.typical)
        name = schema.target
        if schema.classes:
            name = tr("y and p for {name}", name=short_class(schema, model.classes[column], ROOM_IN_A_CELL))
        return ResidualPlot(model.training, grid, rows, name, self.run.is_scored(column), estimates)

    def _fit(self, plot: ResidualPlot, column: int, n_rounds: int, estimates: Floats) -> str:
        model, line = self.run.model, plot.dashes(estimates)
        if not plot.grid.not_shown:
            line = plot.step_line(self.run.estimates(model.totals(plot.grid.values, n_rounds), column))
        title = tr(
            "The prediction {symbol} and the true values",
            symbol=indexed("p" if model.classes else "F", n_rounds),
        )
        return plot.figure(title, plot.stems(estimates) + line, plot.points())

    def _residuals(self, working: GradientWorking, across: int, rows: Integers) -> list[str]:
        """Plot the residuals at each phase, with the tree's means, its leaf values, and what it adds."""
        tree, step, zeros = working.tree, working.step, np.zeros(working.table.n_rows)
        grid = RegionGrid([tree], working.table, (across,), self._regions.typical)
        means, added = working.tidy(tree.outputs[:, 0]), working.model.settings.learning_rate * working.values

        def figure(title: str, plot: ResidualPlot, by_node: Floats | None, kind: str = "") -> str:
            zero, line = plot.y.percent(0.0), ""
            if by_node is not None and grid.not_shown:
                line = plot.dashes(by_node[step.nodes])
            elif by_node is not None:
                line = plot.step_line(by_node[end_nodes(tree, grid.values)])
            stems = charts.line([(0, zero), (100, zero)], "guide") + plot.stems(zeros, step.in_sample)
            return plot.figure(
                title, f'{stems}<g class="{kind}">{line}</g>', plot.points(faint=~step.in_sample)
            )

        def plot_of(name: str, truths: Floats, *levels: Floats) -> ResidualPlot:
            heights = [zeros, *(by_node[step.nodes] for by_node in levels)]
            return ResidualPlot(working.table, grid, rows, name, truths, heights)

        if working.model.settings.loss in ("squared_error", "huber"):
            plots = [plot_of(tr("Residual r"), working.residuals, means, working.values, added)] * 3
        else:
            # These leaf values are not on the scale of the residuals, so they have an axis of their own.
            plots = [plot_of(tr("Residual r"), working.residuals, means)]
            plots += [
                plot_of(tr("Change of F"), one[step.nodes], working.values, added)
                for one in (working.values, added)
            ]
        return [
            figure(tr("The residuals"), plots[0], None),
            figure(tr("The mean residual of each leaf"), plots[0], means, "means"),
            figure(tr("The leaf values γ"), plots[1], working.values),
            figure(tr("What the tree adds"), plots[2], added),
        ]

    def _pictures(self, working: GradientWorking, steps: range) -> list[Picture]:
        """Draw the tree with its leaves' numbers, then with their values, then with what they add."""
        leaves, decimals, number = list(enumerate(working.leaves, 1)), working.run.decimals, working.number
        names = {node: tr("Leaf {number}", number=leaf) for leaf, node in leaves}
        values = {
            node: f"{indexed('γ', leaf)} = {signed(working.values[node], decimals)}" for leaf, node in leaves
        }
        return [
            self._tree_picture(number, steps[:2], steps[GradientPhase.TREE], names),
            self._tree_picture(number, steps[2:3], labels=values),
            self._tree_picture(number, steps[3:], labels={node: working.adds(node) for _, node in leaves}),
        ]


def attribute_to_plot(tree: Tree) -> int:
    """Choose the tree's most important attribute. A numeric one is preferred, as it spreads the rows."""
    used = [index for index in attributes_by_importance(tree) if index in tree.tested_attributes]
    return min(used, key=lambda index: tree.schema.attributes[index].is_category)
