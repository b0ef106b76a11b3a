"""One row put to every tree of an ensemble: what each adds, and the running totals."""

from collections.abc import Mapping

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.adaboost import AdaBoost, AdaBoostR2
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.predicting.path import RowPath
from treetutor.properties import cached_property
from treetutor.text import maths
from treetutor.text.markup import Row, Written, heading, lines, note, say, strong, table
from treetutor.text.maths import EQUALS, PLUS, TIMES, equation, group
from treetutor.text.numbers import amount, counted, figure

_MOST_CLASSES = 6


class Tally:
    """`values` and `unseen` are as for a RowPath. `totals[k]` is after k trees."""

    def __init__(self, ensemble: Ensemble, values: Floats, unseen: Mapping[int, str] | None = None) -> None:
        self.ensemble, self.schema, self.values, self.unseen = ensemble, ensemble.schema, values, unseen
        self._column = np.array(values, np.float64).reshape(-1, 1)
        self.parts = ensemble.contributions(self._column)
        added = [ensemble.starting_totals(1)[0], *(part.added for part in self.parts)]
        self.totals: Floats = np.cumsum(added, axis=0)

    @cached_property
    def outputs(self) -> Floats:
        """The class shares, or the number, after each round."""
        return np.array([outputs[0] for outputs in self.ensemble.staged_outputs(self._column)])

    @cached_property
    def prediction(self) -> float:
        return float(self.ensemble.decide(self.outputs[-1:])[0])

    @property
    def columns(self) -> list[int]:
        """For classes, the class that each of the totals belongs to."""
        if isinstance(self.ensemble, GradientBoosting):
            return list(self.ensemble.classes[: self.ensemble.trees_per_round])
        return list(range(len(self.schema.classes)))

    @cached_property
    def leading(self) -> list[int]:
        """The totals from the largest down. The predicted class's is first, however rounding orders a tie."""
        columns, totals = self.columns, self.totals[-1]
        return sorted(range(len(columns)), key=lambda at: (columns[at] != self.prediction, -totals[at]))

    @cached_property
    def shown(self) -> list[int]:
        """The totals that end largest, in the order in which classes are listed."""
        order = self.schema.display_order
        return sorted(self.leading[:_MOST_CLASSES], key=lambda place: order.index(self.columns[place]))

    @property
    def total_name(self) -> str:
        ensemble = self.ensemble
        if isinstance(ensemble, Forest):
            return "Votes" if ensemble.settings.voting == "majority" else "Sum of probabilities"
        if isinstance(ensemble, AdaBoost):
            return "Sum of α"
        return "Score" if ensemble.trees_per_round > 1 else "Log-odds"

    def total_text(self, total: float) -> str:
        return amount(total) if self.total_name == "Votes" else figure(total)

    def path(self, number: int) -> RowPath:
        return RowPath(self.ensemble.trees[number], self.values, self.unseen)

    def answer(self, number: int) -> str:
        answer = self.parts[number].answer
        is_number = self.ensemble.trees[number].schema.is_regression
        return figure(answer) if is_number else self.schema.classes[int(answer)]


def opening_caption(tally: Tally, who: str) -> Written:
    ensemble, trees = tally.ensemble, strong(counted(len(tally.parts), "tree"))
    if isinstance(ensemble, GradientBoosting):
        start = "a first score for each class" if len(ensemble.start) > 1 else figure(ensemble.start[0])
        return say("{} starts from {}, like any row, and {} will correct it.", who, strong(start), trees)
    if isinstance(ensemble, AdaBoost):
        return say("{} is put to {}, whose answers are weighted by their α.", who, trees)
    return say("{} is put to {}, whose answers count alike.", who, trees)


def tree_caption(tally: Tally, number: int) -> Written:
    ensemble, part, after = tally.ensemble, tally.parts[number], tally.totals[number + 1]
    says = say("{} says {}", member_title(ensemble, number), strong(tally.answer(number)))
    if isinstance(ensemble, GradientBoosting):
        column = number % ensemble.trees_per_round
        what = "the prediction"
        if tally.schema.classes:
            what = f"the {tally.total_name.lower()} of {tally.schema.classes[tally.columns[column]]}"
        moves = (figure(float(tally.totals[number, column])), strong(figure(float(after[column]))))
        return say("{}; times the learning rate, that takes {} from {} to {}.", says, what, *moves)
    if tally.schema.is_regression:
        so_far = strong(figure(float(tally.outputs[number, 0])))
        if isinstance(ensemble, AdaBoostR2):
            weight = figure(float(part.added[0]))
            return say("{} with a weight of {}, so the weighted median so far is {}.", says, weight, so_far)
        return say("{}, so the mean of the answers so far is {}.", says, so_far)
    total, own = tally.total_text(float(after[int(part.answer)])), float(part.added[int(part.answer)])
    out_of = (strong(total), tally.total_text(float(after.sum())).removesuffix(".000"))
    if isinstance(ensemble, AdaBoost):
        return say(
            "{} with a weight of {}, which brings that class to {} out of {}.", says, figure(own), *out_of
        )
    if tally.total_name == "Votes":
        return say("{}, which brings that class's votes to {} out of {}.", says, *out_of)
    return say(
        "{} with probability {}, which brings that class's sum to {} out of {}.", says, figure(own), *out_of
    )


def tree_working(tally: Tally, number: int) -> Written:
    ensemble, part = tally.ensemble, tally.parts[number]
    before, after = tally.totals[number : number + 2]
    if isinstance(ensemble, GradientBoosting):
        column, rate = number % ensemble.trees_per_round, maths.number(f"{ensemble.settings.learning_rate:g}")
        step = group(PLUS, rate, TIMES, maths.signed(part.answer))
        update = equation(
            maths.defined("F"), maths.value(float(before[column])), step, maths.result(float(after[column]))
        )
        return lines(heading("Before, plus the learning rate times the leaf's value"), update)
    if isinstance(ensemble, AdaBoostR2):
        weights = (figure(float(part.added[0])), figure(float(after[0])))
        return lines(
            heading("Weighted median"),
            note("This tree's α is {}, of {} so far. The answers are sorted, not added.", *weights),
        )
    if tally.schema.is_regression:
        total = group(maths.value(float(before[0])), PLUS, maths.signed(part.answer))
        mean = maths.fraction(total, maths.rows(number + 1))
        return lines(
            heading("The sum so far plus this answer, divided by the number of trees"),
            equation(group(maths.name("Mean"), EQUALS), mean, maths.result(float(tally.outputs[number, 0]))),
        )
    rows = [
        Row(
            [
                tally.schema.classes[place],
                *(tally.total_text(float(of[place])) for of in (before, part.added, after)),
            ]
        )
        for place in tally.shown
    ]
    return lines(
        heading(tally.total_name), table([tally.schema.target, "Before", "This tree", "After"], rows)
    )
