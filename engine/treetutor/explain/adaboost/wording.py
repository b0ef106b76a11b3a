"""AdaBoost's wording for the pages and documents that all ensembles share."""

from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.reweighting import StopReason
from treetutor.explain.adaboost.rounds import why_adaboost_ends
from treetutor.explain.ensembles.members import draws_note, round_count, tree_name
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.growing.replay import Replay
from treetutor.text.markup import RichText, TableRow, heading, lines, note, table
from treetutor.text.messages import Message, rich, sentences, tr
from treetutor.text.numbers import format_number

_ROWS_BESIDE_THE_MEDIAN = 2


class AdaBoostPrediction(PredictionWorking[AdaBoost]):
    regression_caption = Message("The weighted median of {trees} predicts {target} = **{value}**.")

    @property
    def total_name(self) -> str:
        return tr("Sum of α")

    def opening_caption(self, row: str) -> RichText:
        return rich(
            "{row} goes through **{trees}**. Each tree counts as much as its weight α.",
            row=row,
            trees=self.trees,
        )

    def tree_caption(self, number: int) -> RichText:
        alpha = format_number(float(self.ensemble.tree_weights[number]))
        if self.schema.is_regression:
            median = format_number(float(self.outputs[number, 0]))
            effect = rich("The weighted median so far is **{median}**.", median=median)
        else:
            effect = rich(
                "So far, this class has **{own}** of the trees' total weight of {whole}.",
                **self.vote_so_far(number),
            )
        return sentences(self.says(number), tr("Its weight is α = {alpha}.", alpha=alpha), effect)

    def tree_working(self, number: int) -> RichText:
        if not self.schema.is_regression:
            return self.vote_table(number)
        how = tr(
            "The predictions are sorted, not added. The sum of α so far is {total}.",
            total=format_number(float(self.totals[number + 1, 0])),
        )
        return lines(heading(tr("Weighted median")), note(how))

    def classification_working(self) -> RichText:
        return lines(super().classification_working(), note(tr("A share of the vote is not a probability.")))

    def regression_working(self) -> RichText:
        order = np.argsort(self.answers, kind="stable")
        answers, alphas = self.answers[order], self.ensemble.tree_weights[order]
        running, equal = np.cumsum(alphas), np.flatnonzero(answers == self.prediction)
        middle = int(np.clip(np.searchsorted(running, running[-1] / 2), equal[0], equal[-1]))
        rows = []
        for at in np.flatnonzero(np.abs(np.arange(len(order)) - middle) <= _ROWS_BESIDE_THE_MEDIAN):
            figures = (format_number(float(column[at])) for column in (answers, alphas, running))
            rows.append(TableRow([tree_name(order[at]), *figures], 'class="winner"' if at == middle else ""))
        total = format_number(float(running[-1]))
        return lines(
            heading(tr("The middle predictions, from low to high")),
            table(["", tr("Prediction"), "α", tr("Sum of α")], rows),
            note(
                tr(
                    "The median is the first prediction at which the sum of α reaches half of {total}.",
                    total=total,
                )
            ),
        )


class AdaBoostWording(EnsembleWording[AdaBoost]):
    prediction_type = AdaBoostPrediction

    def summary(self) -> Iterator[str]:
        model = self.ensemble
        yield self.title("AdaBoost", round_count(model.n_rounds))
        for at in self.rounds_listed():
            error, alpha = format_number(model.errors[at]), format_number(model.alphas[at])
            yield "  " + tr(
                "Round {number}: weighted error {error}, α = {alpha}", number=at + 1, error=error, alpha=alpha
            )
        if model.ending in (StopReason.PERFECT, StopReason.NO_BETTER_THAN_CHANCE):
            yield why_adaboost_ends(model)

    def training_note(self, replay: Replay) -> RichText:
        if self.ensemble.schema.is_regression:
            return lines(note(tr("Rows are drawn by AdaBoost's weights.")), draws_note(self.ensemble, replay))
        return note(tr("The rows have AdaBoost's weights for this round, which add up to 1."))
