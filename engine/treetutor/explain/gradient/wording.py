"""Gradient boosting's wording for the pages and documents that all ensembles share."""

from collections.abc import Iterator

import numpy as np

from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.members import round_count, rows_used
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.ensembles.wording import EnsembleWording
from treetutor.explain.gradient.captions import why_gradient_boosting_ends
from treetutor.explain.gradient.rounds import GradientRun, GradientWorking
from treetutor.growing.replay import Replay
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note
from treetutor.text.maths import NEGATIVE, ONE, PLUS, TIMES, equation, group
from treetutor.text.messages import Message, named, rich, sentences, tr
from treetutor.text.numbers import format_number


class GradientPrediction(PredictionWorking[GradientBoosting]):
    regression_caption = Message(
        "After the corrections of {trees}, the ensemble predicts {target} = **{value}**."
    )

    @property
    def total_name(self) -> str:
        return tr("Score") if self.ensemble.trees_per_round > 1 else tr("Log-odds")

    def opening_caption(self, row: str) -> RichText:
        scores = self.ensemble.start
        start = rich("Each class has a starting score F₀, which is the same for every row.")
        if len(scores) == 1:
            start = rich("Every row starts at F₀ = **{value}**.", value=format_number(scores[0]))
        path = rich(
            "{row} then goes through **{trees}**, and each adds a correction.", row=row, trees=self.trees
        )
        return sentences(start, path)

    def tree_caption(self, number: int) -> RichText:
        in_round, column = divmod(number, self.ensemble.trees_per_round)
        change = self.score_change(
            number, column, Message("The prediction changes from {before} to **{after}**.")
        )
        leaf = rich(
            "In round {number}, the row reaches a leaf with the value **{value}**.",
            number=in_round + 1,
            value=self.answer(number),
        )
        return sentences(leaf, change)

    def tree_working(self, number: int) -> RichText:
        before, after = self.totals[number : number + 2, number % self.ensemble.trees_per_round].tolist()
        update = self._update(before, self.parts[number].answer, after)
        return lines(heading(tr("F + learning rate × leaf value")), update)

    def regression_working(self) -> RichText:
        update = self._update(self.ensemble.start[0], float(self.answers.sum()), self.prediction)
        return lines(heading(tr("F₀ + learning rate × sum of the leaf values")), update)

    def share_formula(self, place: int) -> RichText:
        """The logistic function of the log-odds, or the softmax of the scores."""
        scores, e = self.totals[-1].tolist(), maths.name("e")
        if len(scores) == 1:
            power = maths.power(e, group(NEGATIVE, maths.signed(scores[0])))
            return maths.fraction(ONE, group(ONE, PLUS, power))
        terms = [maths.power(e, maths.value(score)) for score in scores]
        below = terms if len(terms) <= 4 else [*terms[:2], maths.DOTS, terms[-1]]
        return maths.fraction(terms[place], group(*maths.series(PLUS, below, NOTHING)))

    def _update(self, before: float, value: float, after: float) -> RichText:
        rate = maths.number(f"{self.ensemble.settings.learning_rate:g}")
        step = group(PLUS, rate, TIMES, maths.signed(value))
        return equation(maths.left_side("F"), maths.value(before), step, maths.result(after))


class GradientWording(EnsembleWording[GradientBoosting]):
    prediction_type = GradientPrediction
    algorithm = Message("Gradient boosting")

    def summary(self) -> Iterator[str]:
        model = self.ensemble
        yield self.title(self.algorithm, round_count(model.n_rounds))
        if model.table is not None:
            losses, name = model.staged_losses(model.table), GradientRun(model).loss_name
            yield tr(
                "The {loss} on the training rows starts at {value}.",
                loss=name,
                value=format_number(losses[0]),
            )
            for at in self.rounds_listed():
                yield "  " + tr("Round {number}: {value}", number=at + 1, value=format_number(losses[at + 1]))
        if model.stopped_early:
            yield why_gradient_boosting_ends(model)

    def training_note(self, replay: Replay) -> RichText:
        model = self.ensemble
        is_sample = np.count_nonzero(replay.table.weights) < np.count_nonzero(model.training.weights)
        return note(
            rich(
                "This tree predicts the residuals of its round, not {target} itself.",
                target=named(model.schema.target),
            ),
            rows_used(model, replay) if is_sample else "",
        )

    def leaf_note(self, number: int, node: int) -> RichText:
        value, rate = float(self.ensemble.answers(number)[node]), self.ensemble.settings.learning_rate
        is_mean = self.ensemble.settings.loss == "squared_error"
        return note(
            "" if is_mean else tr("Boosting replaces the mean with a value that suits its loss."),
            rich(
                "The leaf value is γ = **{value}**, so the leaf adds {rate} × γ = {added}.",
                value=format_number(value),
                rate=f"{rate:g}",
                added=format_number(rate * value),
            ),
        )

    def node_labels(self, number: int) -> list[str]:
        working = GradientWorking(GradientRun(self.ensemble), number)
        return [working.adds(node) for node in range(working.tree.n_nodes)]
