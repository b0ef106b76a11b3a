"""AdaBoost as a story for the player: rows sized by weight on the round's tree, beside the vote so far."""

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.drawing.palette import class_styles
from treetutor.drawing.plane import RegionPlot, rows_to_draw
from treetutor.drawing.shapes import INK, markers
from treetutor.drawing.sideways_tree import class_label, end_label
from treetutor.ensembles.routing import end_nodes
from treetutor.explain.adaboost.rounds import (
    AdaBoostPhase,
    AdaBoostRun,
    AdaBoostWorking,
    adaboost_caption,
    adaboost_ending,
)
from treetutor.explain.adaboost.sections import adaboost_section, adaboost_summary
from treetutor.explain.ensembles.boosting import format_short, leaves_of
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.regions import RegionGrid, Regions, attributes_by_importance
from treetutor.player.ensembles.boosting import RoundLayout, final_layers, radius, rows_drawn_note, title
from treetutor.player.ensembles.rounds import CanvasStory, Chapter, Layer, RoundStep

_WEIGHTS, _LEARNER, _ERROR, _ALPHA, _REWEIGHT, _VOTE = range(len(AdaBoostPhase))
_LARGEST_RADIUS, _SMALLEST_RADIUS = 17, 1.0


class AdaBoostStory(CanvasStory):
    """A chapter for each round, and one that says why the run ended."""

    def __init__(self, key: str, run: AdaBoostRun, regions: EnsembleRegions) -> None:
        super().__init__(key, run.model.schema, [len(AdaBoostPhase)] * run.model.n_rounds + [1])
        self.run, self._regions = run, regions
        self._rows = rows_to_draw(run.model.training)

    @property
    def _layout(self) -> RoundLayout:
        return RoundLayout.of(self.run.model, self.canvas)

    def rounds_at(self, step: int) -> int:
        return min(super().rounds_at(step), self.run.model.n_rounds)

    def chapter(self, number: int) -> Chapter:
        run = self.run
        if number == run.model.n_rounds:
            ending = RoundStep("End", adaboost_ending(run), adaboost_summary(run))
            return Chapter("Finished", [ending], *final_layers(self._regions, self._layout.whole))
        working = AdaBoostWorking(run, number)
        phases = [
            RoundStep(phase.value, adaboost_caption(working, phase), adaboost_section(working, phase))
            for phase in AdaBoostPhase
        ]
        rows, own = np.union1d(self._rows, working.listed), self._regions_of(working)
        plane = RegionPlot(working.table, own, self._layout.area(0))
        layers = [*_learner(working, plane, own, rows), *self._vote(number, rows), self._tree(working)]
        counter = f"Round {number + 1} of {run.model.n_rounds}"
        return Chapter(
            counter, phases, layers, rows_drawn_note(plane, rows, bool(self._regions.grid.not_shown))
        )

    def _regions_of(self, working: AdaBoostWorking) -> Regions:
        """The tree's regions on the vote's axes, unless its first test would be out of sight there."""
        tree, axes = working.tree, self._regions.axes
        first = attributes_by_importance(tree)[0]
        if not tree.is_leaf(0) and first not in axes:
            axes = (first, *axes[1:])
        grid = RegionGrid([tree], working.table, axes, self._regions.typical)
        return grid.regions(tree.outputs.take(end_nodes(tree, grid.values), axis=0))

    def _vote(self, number: int, rows: Integers) -> list[Layer]:
        model, area, size = self.run.model, self._layout.area(1), 0.8 * radius(len(rows))
        table, how = model.training, "Median" if model.schema.is_regression else "Vote"
        after = self._regions.after(number + 1)
        plane = RegionPlot(table, after, area)

        def drawn(n_trees: int, regions: Regions) -> str:
            wrong = model.predict(table.values_of(rows), n_trees) != table.targets[rows]
            named = f"{how} of {n_trees} trees" if n_trees > 1 else f"{how} of tree 1 alone"
            return plane.regions(regions) + _rings(plane, rows, wrong, size) + title(named, area)

        before = drawn(number, self._regions.after(number)) if number else title("No tree yet", area)
        return [
            Layer(before, last=_VOTE - 1),
            Layer(drawn(number + 1, after), _VOTE),
            Layer(plane.frame() + plane.points(rows, size)),
        ]

    def _tree(self, working: AdaBoostWorking) -> Layer:
        tree, schema = working.tree, working.schema
        styles = {style.code: style for style in class_styles(schema)}

        def answer(node: int, x: float, y: float) -> str:
            prediction = float(tree.node_predictions[node])
            if schema.is_regression:
                return end_label(format_short(prediction, 3), x, y, bold=True)
            style = styles[int(prediction)]
            marker = markers(style.shape, style.colour, [(x + 6, y)], 6)
            return marker + class_label(schema, style.code, x + 17, y)

        sketch = self._layout.sketch(tree, leaves_of(tree, end_nodes(tree, working.table.values)))
        return Layer(sketch.branches() + sketch.ends(answer), _LEARNER)


def _learner(working: AdaBoostWorking, plane: RegionPlot, regions: Regions, rows: Integers) -> list[Layer]:
    """Draw the round's tree, with each row's marker area in proportion to its weight."""
    worked, area, named = working.round, plane.area, f"Tree {working.number + 1}"
    sizes = np.sqrt(len(working.run.rows) * np.array([worked.weights[rows], worked.new_weights[rows]]))
    sizes *= min(radius(len(rows)), _LARGEST_RADIUS / sizes.max())
    before, after = np.maximum(sizes, _SMALLEST_RADIUS)
    wrong = worked.wrong[rows]
    ringed = named if working.schema.is_regression else f"{named}: mistakes ringed"
    return [
        Layer(plane.regions(regions), _LEARNER),
        Layer(plane.frame()),
        Layer(plane.points(rows, before, 0.9), last=_ALPHA),
        Layer(_rings(plane, rows, wrong, before) + title(ringed, area), _ERROR, _ALPHA),
        Layer(
            plane.points(rows, after, 0.9)
            + _rings(plane, rows, wrong, after)
            + title("Sized by new weight", area),
            _REWEIGHT,
        ),
        Layer(title("Rows sized by weight", area), last=_WEIGHTS),
        Layer(title(named, area), _LEARNER, _LEARNER),
    ]


def _rings(plane: RegionPlot, rows: Integers, wrong: Flags, sizes: Floats | float) -> str:
    """Ring the misclassified rows. Regression has no rings, since nearly every row has some error."""
    if plane.table.schema.is_regression:
        return ""
    x, y = plane.places(rows)
    # A light row's ring is thin, or a crowd of them would outweigh the few heavy rows.
    widths = np.clip(np.broadcast_to(sizes, len(rows)) / 3.5, 0.5, 2)
    radii = 1.25 * np.broadcast_to(sizes, len(rows)) + widths + 0.6
    rings = "".join(
        f'<circle cx="{x[one]:.1f}" cy="{y[one]:.1f}" r="{radii[one]:.1f}" stroke-width="{widths[one]:.1f}"/>'
        for one in np.flatnonzero(wrong & ~np.isnan(x + y))
    )
    return f'<g class="mark" fill="none" stroke="{INK}">{rings}</g>'
