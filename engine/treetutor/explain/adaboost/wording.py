"""AdaBoost's wording for the pages and documents that all ensembles share."""

from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.adaboost_round import StopReason
from treetutor.explain.ensembles.members import draws_note
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.growing.replay import Replay
from treetutor.text.markup import RichText, TableRow, heading, lines, note, say, strong, table
from treetutor.text.numbers import counted, format_number

_ROWS_BESIDE_THE_MEDIAN = 2


class AdaBoostPrediction(PredictionWorking[AdaBoost]):
    combination = "The weighted median of"
    total_name = "Sum of α"

    def opening_caption(self, row_name: str) -> RichText:
        return say("{} is put to {}, whose answers are weighted by their α.", row_name, strong(self.trees))

    def tree_effect(self, number: int) -> RichText:
        alpha = format_number(float(self.ensemble.tree_weights[number]))
        if self.schema.is_regression:
            median = strong(format_number(float(self.outputs[number, 0])))
            return say(" with a weight of {}, so the weighted median so far is {}.", alpha, median)
        return say(" with a weight of {}, which brings that class to {}.", alpha, self.vote_so_far(number))

    def tree_working(self, number: int) -> RichText:
        if not self.schema.is_regression:
            return self.vote_table(number)
        alpha, so_far = (
            format_number(float(self.parts[number].added[0])),
            format_number(float(self.totals[number + 1, 0])),
        )
        return lines(
            heading("Weighted median"),
            note("This tree's α is {}, of {} so far. The answers are sorted, not added.", alpha, so_far),
        )

    def classification_working(self) -> RichText:
        return lines(super().classification_working(), note("A share of the vote is not a probability."))

    def regression_working(self) -> RichText:
        order = np.argsort(self.answers, kind="stable")
        answers, alphas = self.answers[order], self.ensemble.tree_weights[order]
        running, equal = np.cumsum(alphas), np.flatnonzero(answers == self.prediction)
        middle = int(np.clip(np.searchsorted(running, running[-1] / 2), equal[0], equal[-1]))
        rows = []
        for at in np.flatnonzero(np.abs(np.arange(len(order)) - middle) <= _ROWS_BESIDE_THE_MEDIAN):
            figures = (format_number(float(column[at])) for column in (answers, alphas, running))
            rows.append(
                TableRow([f"Tree {order[at] + 1}", *figures], 'class="winner"' if at == middle else "")
            )
        total = format_number(float(running[-1]))
        return lines(
            heading("The answers in rising order, around the middle"),
            table(["", "Answer", "α", "α so far"], rows),
            note("The median is the first answer at which α so far reaches half of {}.", total),
        )


class AdaBoostWording(EnsembleWording[AdaBoost]):
    prediction_type = AdaBoostPrediction

    def summary(self) -> Iterator[str]:
        model = self.ensemble
        yield f"AdaBoost for {model.schema.target}: {counted(model.n_rounds, 'round')}"
        for number in self.rounds_listed():
            error, alpha = format_number(model.errors[number]), format_number(model.alphas[number])
            yield f"  Round {number + 1}: weighted error {error}, α = {alpha}"
        if model.ending == StopReason.PERFECT:
            yield "The last tree makes no mistake, so the run ends and that tree decides alone."
        elif model.ending == StopReason.NO_BETTER_THAN_CHANCE:
            yield "The last tree is no better than chance, so the run ends."

    def training_note(self, replay: Replay) -> RichText:
        if self.ensemble.schema.is_regression:
            return draws_note(self.ensemble, replay, ", by AdaBoost's weights,")
        return note("The weights are AdaBoost's for this round, and add up to 1.")
