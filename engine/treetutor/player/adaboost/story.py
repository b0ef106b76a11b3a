"""AdaBoost as a story for the player: the rows sized by weight, the round's tree, and its α."""

import numpy as np

from treetutor.data.schema import Attribute
from treetutor.ensembles.reweighting import alpha_of, chance_error, stop_reason_for
from treetutor.explain.adaboost.rounds import (
    AdaBoostPhase,
    AdaBoostRun,
    AdaBoostWorking,
    adaboost_caption,
    adaboost_ending,
)
from treetutor.explain.adaboost.sections import adaboost_section, adaboost_summary
from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.player.ensembles.chapters import MadeChapter
from treetutor.player.ensembles.curves import RoundsChart, RoundSeries
from treetutor.player.ensembles.plots import RowPlot
from treetutor.player.ensembles.story import EnsembleStep, EnsembleStory
from treetutor.player.panes import charts
from treetutor.text.messages import tr

_LARGEST_MARKER, _SMALLEST_MARKER = 36, 2.5
_LOWEST_ERROR, _POINTS_ON_THE_CURVE = 0.02, 40


class AdaBoostStory(EnsembleStory):
    """A chapter for each round, and one that says why boosting ended."""

    n_opening = 0

    def __init__(self, key: str, run: AdaBoostRun, regions: EnsembleRegions) -> None:
        curves = [RoundSeries.on(role, errors) for role, errors in run.errors.items()]
        chart = RoundsChart.of_errors(run.model.schema, tr("Number of rounds"), curves)
        super().__init__(key, regions, [len(AdaBoostPhase)] * run.model.n_rounds + [1], chart, "AdaBoost")
        self.run = run

    def _lines(self) -> list[str]:
        is_number = self.run.model.schema.is_regression
        return [
            tr("Take the rows and their weights"),
            tr("Grow a small tree on them"),
            tr("Calculate its weighted error e"),
            tr("Calculate its weight α from e"),
            tr("Raise the weights of wrong rows"),
            tr("Take the weighted median; repeat") if is_number else tr("Add the tree to the vote; repeat"),
        ]

    def _make(self, number: int) -> MadeChapter:
        run, steps, n_rounds = self.run, self.steps_of(number), self.run.model.n_rounds
        if number == n_rounds:
            ending = EnsembleStep(
                None, n_rounds, adaboost_ending(run), adaboost_summary(run), self._final_plot()
            )
            return self._frames(number, tr("Finished"), [ending]), [self._tree_picture(number - 1, steps)]
        working = AdaBoostWorking(run, number)
        scenes = [
            EnsembleStep(
                int(phase),
                number + (phase == AdaBoostPhase.VOTE),
                adaboost_caption(working, phase),
                adaboost_section(working, phase),
                figure + _alpha_chart(working, phase) + remarks,
                phase == AdaBoostPhase.LEARNER,
            )
            for phase, (figure, remarks) in zip(
                AdaBoostPhase, [*self._weighted(working), self._vote(working)], strict=True
            )
        ]
        counter = tr("Round {number} of {total}", number=number + 1, total=n_rounds)
        return self._frames(number, counter, scenes), [
            self._tree_picture(number, steps, steps[AdaBoostPhase.LEARNER])
        ]

    def _weighted(self, working: AdaBoostWorking) -> list[tuple[str, str]]:
        """Plot every phase but the vote. A marker's area is in proportion to its row's weight."""
        worked, own, number = working.round, self._regions.showing_root(working.number), working.number + 1
        plot = RowPlot(working.table, own, np.union1d(self._rows, working.listed))
        sizes = np.sqrt(len(self.run.rows) * np.array([worked.weights, worked.new_weights])[:, plot.rows])
        before, after = np.maximum(
            sizes * min(plot.size, _LARGEST_MARKER / sizes.max(initial=1)), _SMALLEST_MARKER
        )
        wrong, errors = worked.wrong, tr("The rows that tree {number} misclassifies", number=number)
        if working.schema.is_regression:
            # Nearly every row has some error, so only the one that scales the losses is ringed.
            wrong = (np.arange(working.table.n_rows) == working.example) & (worked.max_residual > 0)
            errors = tr("The row with the largest error")
        shading, plain, ringed = plot.regions(own), plot.points(before), plot.points(before, wrong)
        if working.schema.is_regression:
            name, is_worst = tr("Row {number}", number=working.example + 1), wrong[plot.rows]
            for place in zip(plot.across[is_worst], plot.up[is_worst], strict=True):
                ringed += charts.label(name, *place, "accent above")
        predicts = tr("What tree {number} predicts", number=number)
        figures = [
            plot.figure(tr("Rows, sized by weight"), "", plain),
            plot.figure(predicts, shading, plain),
            *[plot.figure(errors, shading, ringed)] * 2,
            plot.figure(tr("Rows, sized by new weight"), shading, plot.points(after, wrong)),
        ]
        return [(figure, plot.remarks(holds_others=bool(own.not_shown))) for figure in figures]

    def _vote(self, working: AdaBoostWorking) -> tuple[str, str]:
        shown, table = self._regions.after(working.number + 1), working.table
        plot = RowPlot(table, shown, np.union1d(self._rows, working.listed))
        wrong = None if working.schema.is_regression else working.combined != table.targets
        title = tr("The ensemble of {trees}", trees=tree_count(working.number + 1))
        figure = plot.figure(title, plot.regions(shown), plot.points(ringed=wrong))
        return figure, plot.remarks(holds_others=bool(shown.not_shown))


def _alpha_chart(working: AdaBoostWorking, phase: AdaBoostPhase) -> str:
    """Draw α against the weighted error, with the earlier rounds, and this one as far as it has come."""
    model, worked = working.model, working.round
    usual = [at for at, error in enumerate(model.errors) if not stop_reason_for(error, model.n_classes)]
    chance = chance_error(model.n_classes)
    errors = np.geomspace(
        min([_LOWEST_ERROR, *(model.errors[at] for at in usual)]), chance, _POINTS_ON_THE_CURVE
    )
    alphas = np.array([alpha_of(error, model.n_classes, model.settings) for error in errors])
    x = charts.axis_of(Attribute(tr("Weighted error e"), "number"), 0.0, 1.05 * max(chance, *model.errors))
    y = charts.axis_of(Attribute(tr("Tree weight α"), "number"), 0.0, 1.1 * float(alphas[0]))
    shapes = charts.line(list(zip(x.percent(errors), y.percent(alphas), strict=True)), "curve")
    earlier = {
        (round(x.percent(model.errors[at])), round(y.percent(model.alphas[at])))
        for at in usual
        if at < working.number
    }
    marks = "".join(charts.dot(*place, "small") for place in sorted(earlier))
    across, up = x.percent(worked.error), min(y.percent(worked.alpha), 100)
    if phase == AdaBoostPhase.ERROR:
        shapes += charts.line([(across, 0), (across, 75)], "cut")
        marks += charts.label(f"e = {format_short(worked.error)}", across, 75, "accent above")
    elif phase > AdaBoostPhase.ERROR:
        shapes += charts.line([(across, 0), (across, up), (0, up)], "cut")
        marks += charts.dot(across, up, "accent")
        marks += charts.label(f"α = {format_short(worked.alpha)}", across, min(up, 75), "accent above")
    return charts.chart(x, y, shapes, marks, "alpha")
