"""Gradient boosting as a story for the player: what is still missed, beside the tree that is fitted to it."""

from collections.abc import Callable

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.drawing.plane import PlotArea
from treetutor.drawing.sideways_tree import end_label
from treetutor.ensembles.routing import end_nodes
from treetutor.explain.ensembles.boosting import indexed, signed
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.gradient.captions import gradient_caption, gradient_ending, start_caption
from treetutor.explain.gradient.leaves import leaf_section, shows_every_leaf
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.gradient.sections import gradient_section, gradient_summary, start_section
from treetutor.explain.regions import RegionGrid, attributes_by_importance
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_class
from treetutor.player.ensembles.boosting import RoundLayout, final_layers, rows_drawn_note, title
from treetutor.player.ensembles.rounds import CanvasStory, Chapter, Layer, RoundStep
from treetutor.player.gradient.arrows import ArrowChart, arrow_rows
from treetutor.text.markup import RichText, joined, tagged
from treetutor.text.numbers import counted

_RESIDUALS, _TREE, _LEAVES, _UPDATE = range(len(GradientPhase))


class GradientStory(CanvasStory):
    """The start, a chapter for each tree, and one that says why the run ended."""

    def __init__(self, key: str, run: GradientRun, regions: EnsembleRegions) -> None:
        model = run.model
        super().__init__(key, model.schema, [1, *[len(GradientPhase)] * len(model.trees), 1])
        self.run, self._regions = run, regions
        self._rows = arrow_rows(model.training)

    @property
    def _layout(self) -> RoundLayout:
        return RoundLayout.of(self.run.model, self.canvas)

    def rounds_at(self, step: int) -> int:
        model = self.run.model
        return min(-(-self.at(step)[0] // model.trees_per_round), model.n_rounds)

    def chapter(self, number: int) -> Chapter:
        run, model = self.run, self.run.model
        if number == 0:
            return self._start()
        if number > len(model.trees):
            ending = RoundStep("End", gradient_ending(run), gradient_summary(run))
            return Chapter("Finished", [ending], *final_layers(self._regions, self._layout.whole))
        working = GradientWorking(run, number - 1)
        phases = [
            RoundStep(phase.value, gradient_caption(working, phase), _panel(working, phase))
            for phase in GradientPhase
        ]
        across = (
            self._regions.axes[0] if working.tree.is_leaf(0) else attributes_by_importance(working.tree)[0]
        )
        rows = np.union1d(self._rows, working.listed)
        estimates = [working.estimates, working.new_estimates]
        fit = self._fit_chart(across, working.column, self._layout.area(0), rows, estimates)
        layers = [*self._fit(working, fit), *self._residuals(working, fit), *self._tree(working)]
        counter = f"Round {working.n_before + 1} of {model.n_rounds}"
        return Chapter(counter, phases, layers, rows_drawn_note(fit.plane, rows))

    def _start(self) -> Chapter:
        run, model, whole = self.run, self.run.model, self._layout.whole
        estimates = run.estimates(model.starting_totals(model.training.n_rows), 0)
        chart = self._fit_chart(self._regions.axes[0], 0, whole, self._rows, [estimates])
        level = chart.step_line(np.full(chart.grid.values.shape[1], estimates[0]))
        named = "The same prediction" if model.schema.is_regression else "The same probability p"
        drawn = chart.plane.frame() + level + chart.points() + title(f"{named} for every row", whole)
        phase = RoundStep("Start", start_caption(run), start_section(run))
        return Chapter("Start", [phase], [Layer(drawn)], rows_drawn_note(chart.plane, chart.rows))

    def _fit_chart(
        self, across: int, column: int, area: PlotArea, rows: Integers, estimates: list[Floats]
    ) -> ArrowChart:
        model, schema = self.run.model, self.run.model.schema
        grid = RegionGrid(model.trees, model.training, (across,), self._regions.typical)
        name = schema.target
        if not schema.is_regression:
            name = f"y and p of {short_class(schema, model.classes[column], ROOM_IN_A_CELL)}"
        return ArrowChart(model.training, grid, area, rows, name, self.run.is_scored(column), estimates)

    def _fit(self, working: GradientWorking, chart: ArrowChart) -> list[Layer]:
        model, is_number = working.model, working.schema.is_regression

        def drawn(n_rounds: int, estimates: Floats) -> str:
            line = chart.dashes(estimates)
            if not chart.grid.not_shown:
                scores = model.totals(chart.grid.values, n_rounds)
                line = chart.step_line(self.run.estimates(scores, working.column))
            named = f"From {indexed('F' if is_number else 'p', n_rounds)} to the truth"
            return line + chart.arrows(estimates) + title(named, chart.plane.area)

        before = drawn(working.n_before, working.estimates)
        points = Layer(chart.plane.frame() + chart.points())
        if not working.closes_round:
            return [points, Layer(before)]
        after = drawn(working.n_before + 1, working.new_estimates)
        return [points, Layer(before, last=_LEAVES), Layer(after, _UPDATE)]

    def _residuals(self, working: GradientWorking, fit: ArrowChart) -> list[Layer]:
        tree, step, area = working.tree, working.step, self._layout.area(1)
        grid = RegionGrid([tree], working.table, fit.grid.axes, self._regions.typical)
        means, zeros = working.tidy(tree.outputs[:, 0]), np.zeros(working.table.n_rows)
        added = working.model.settings.learning_rate * working.values
        # Any other loss has leaf values that are not on the scale of its residuals.
        is_comparable = working.model.settings.loss in ("squared_error", "huber")
        levels = [
            zeros,
            means[step.nodes],
            *([working.values[step.nodes], added[step.nodes]] * is_comparable),
        ]
        chart = ArrowChart(working.table, grid, area, fit.rows, "residual r", working.residuals, levels)

        def drawn(by_node: Floats, named: str) -> str:
            if grid.not_shown:
                return chart.dashes(by_node[step.nodes]) + title(named, area)
            return chart.step_line(by_node[end_nodes(tree, grid.values)]) + title(named, area)

        layers = [
            Layer(chart.plane.frame() + chart.zero_line() + chart.arrows(zeros, step.in_sample)),
            Layer(title("The residuals", area), last=_RESIDUALS),
            Layer(drawn(means, "The tree's mean residuals"), _TREE, _TREE if is_comparable else None),
        ]
        if is_comparable:
            layers.append(Layer(drawn(working.values, "The leaves' values γ"), _LEAVES, _LEAVES))
            layers.append(Layer(drawn(added, "What is added: rate × γ"), _UPDATE))
        return layers

    def _tree(self, working: GradientWorking) -> list[Layer]:
        sketch, decimals = self._layout.sketch(working.tree, working.leaves), working.run.decimals

        def labels(write: Callable[[int, int], str], bold: bool = True) -> str:
            return sketch.ends(
                lambda node, x, y: end_label(write(node, working.leaf_number(node)), x, y, bold=bold)
            )

        sizes = labels(lambda node, leaf: f"Leaf {leaf}: {counted(working.tree.weight(node), 'row')}", False)
        values = labels(lambda node, leaf: f"{indexed('γ', leaf)} = {signed(working.values[node], decimals)}")
        added = labels(lambda node, _: working.adds(node))
        return [
            Layer(sketch.branches(), _TREE),
            Layer(sizes, _TREE, _TREE),
            Layer(values, _LEAVES, _LEAVES),
            Layer(added, _UPDATE),
        ]


def _panel(working: GradientWorking, phase: GradientPhase) -> RichText:
    section = gradient_section(working, phase)
    if phase != GradientPhase.LEAVES or shows_every_leaf(working):
        return section
    # The browser shows the one that is marked for the chosen row of the table.
    worked = [
        tagged("div", tagged("div", leaf_section(working, node), f'data-for="{node}"'), 'data-phases=""')
        for node in working.leaves
    ]
    return joined([section, *worked])
