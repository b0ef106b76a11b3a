"""Gradient boosting's wording for the pages and documents that all ensembles share."""

from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.members import rows_used
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.explain.gradient.rounds import GradientRun, GradientWorking
from treetutor.growing.replay import Replay
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note, say, strong
from treetutor.text.maths import NEGATIVE, PLUS, TIMES, equation, group
from treetutor.text.numbers import counted, format_number


class GradientPrediction(PredictionWorking[GradientBoosting]):
    combination = "The start value corrected by"

    @property
    def total_name(self) -> str:
        return "Score" if self.ensemble.trees_per_round > 1 else "Log-odds"

    def opening_caption(self, row_name: str) -> RichText:
        scores, trees = self.ensemble.start, strong(self.trees)
        start = "a first score for each class" if len(scores) > 1 else format_number(scores[0])
        return say("{} starts from {}, like any row, and {} will correct it.", row_name, strong(start), trees)

    def tree_effect(self, number: int) -> RichText:
        column, what = number % self.ensemble.trees_per_round, "the prediction"
        if self.schema.classes:
            what = f"the {self.total_name.lower()} of {self.schema.classes[self.columns[column]]}"
        before, after = map(format_number, self.totals[number : number + 2, column].tolist())
        return say("; times the learning rate, that takes {} from {} to {}.", what, before, strong(after))

    def tree_working(self, number: int) -> RichText:
        before, after = self.totals[number : number + 2, number % self.ensemble.trees_per_round].tolist()
        update = self._update(before, self.parts[number].answer, after)
        return lines(heading("Before, plus the learning rate times the leaf's value"), update)

    def regression_working(self) -> RichText:
        update = self._update(self.ensemble.start[0], float(self.answers.sum()), self.prediction)
        return lines(heading("The start, plus the learning rate times the sum of the leaves' values"), update)

    def share_formula(self, place: int) -> RichText:
        """The logistic function of the log-odds, or the softmax of the scores."""
        scores, one, e = self.totals[-1].tolist(), maths.number("1"), maths.name("e")
        if len(scores) == 1:
            power = maths.power(e, group(NEGATIVE, maths.signed(scores[0])))
            return maths.fraction(one, group(one, PLUS, power))
        terms = [maths.power(e, maths.value(score)) for score in scores]
        below = terms if len(terms) <= 4 else [*terms[:2], maths.DOTS, terms[-1]]
        return maths.fraction(terms[place], group(*maths.series(PLUS, below, NOTHING)))

    def _update(self, before: float, value: float, after: float) -> RichText:
        rate = maths.number(f"{self.ensemble.settings.learning_rate:g}")
        step = group(PLUS, rate, TIMES, maths.signed(value))
        return equation(maths.left_side("F"), maths.value(before), step, maths.result(after))


class GradientWording(EnsembleWording[GradientBoosting]):
    prediction_type = GradientPrediction

    def summary(self) -> Iterator[str]:
        model = self.ensemble
        yield f"Gradient boosting for {model.schema.target}: {counted(model.n_rounds, 'round')}"
        if model.table is not None:
            losses, name = model.staged_losses(model.table), str(model.settings.loss).replace("_", " ")
            yield f"Mean loss ({name}) on the training rows: {format_number(losses[0])} at the start"
            for number in self.rounds_listed():
                yield f"  Round {number + 1}: {format_number(losses[number + 1])}"
        if model.stopped_early:
            yield "The loss on the validation rows had stopped falling, so the run ends."

    def training_note(self, replay: Replay) -> RichText:
        model = self.ensemble
        is_sample = np.count_nonzero(replay.table.weights) < np.count_nonzero(model.training.weights)
        rows = f", on a subsample of {rows_used(model, replay)}" if is_sample else ""
        return note("It learns the residuals of this round, not {} itself{}.", model.schema.target, rows)

    def leaf_note(self, number: int, node: int) -> RichText:
        value, rate = float(self.ensemble.answers(number)[node]), self.ensemble.settings.learning_rate
        takes = "In place of the mean, boosting takes the value that suits its loss"
        if self.ensemble.settings.loss == "squared_error":
            takes = "Boosting takes this mean"
        added = format_number(rate * value)
        return note(
            "{}, {}, and adds {} × that = {}.", takes, strong(format_number(value)), f"{rate:g}", added
        )

    def node_labels(self, number: int) -> list[str]:
        working = GradientWorking(GradientRun(self.ensemble), number)
        return [working.adds(node) for node in range(working.tree.n_nodes)]
