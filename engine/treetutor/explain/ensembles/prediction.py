"""How an ensemble predicts one row: what each tree adds, the running totals, and the result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.explain.class_ties import decimals_to_separate_classes, tie_note
from treetutor.explain.ensembles.boosting import decimals_needed
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.predicting.path import RowPath
from treetutor.properties import cached_property
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, say, strong, table
from treetutor.text.numbers import counted, format_number, format_percent

_MOST_CLASSES = 6


class PredictionWorking(ABC, Generic[EnsembleT]):
    """One row's prediction, tree by tree. Each method's subclass words it.

    `values` and `unseen` are as for a `RowPath`. `totals[k]` is after k trees.
    """

    combination: ClassVar[str]  # how trees give a number, as in "The mean of"

    def __init__(self, ensemble: EnsembleT, values: Floats, unseen: Mapping[int, str] | None = None) -> None:
        self.ensemble, self.schema, self.values, self.unseen = ensemble, ensemble.schema, values, unseen
        self.columns, self.trees = ensemble.classes_of_totals, counted(len(ensemble.trees), "tree")
        self._column = np.array(values, np.float64).reshape(-1, 1)
        self.parts = ensemble.contributions(self._column)
        self.answers = np.array([part.answer for part in self.parts])
        added = [ensemble.starting_totals(1)[0], *(part.added for part in self.parts)]
        self.totals: Floats = np.cumsum(added, axis=0)

    @property
    @abstractmethod
    def total_name(self) -> str:
        """What a class's total is called."""

    @abstractmethod
    def opening_caption(self, row_name: str) -> RichText: ...

    @abstractmethod
    def tree_effect(self, number: int) -> RichText:
        """The end of the sentence that begins as "Tree 3 says Yes" does."""

    @abstractmethod
    def tree_working(self, number: int) -> RichText: ...

    @abstractmethod
    def regression_working(self) -> RichText:
        """The arithmetic that gives the predicted number."""

    def share_formula(self, place: int) -> RichText:
        """The arithmetic that turns one of the totals into its class's share."""
        totals = self.totals[-1].tolist()
        return maths.fraction(*(maths.number(self.total_text(one)) for one in (totals[place], sum(totals))))

    def total_text(self, total: float) -> str:
        return format_number(total)

    @cached_property
    def outputs(self) -> Floats:
        """The class shares, or the number, after each round."""
        return np.array([outputs[0] for outputs in self.ensemble.staged_outputs(self._column)])

    @cached_property
    def prediction(self) -> float:
        return float(self.ensemble.decide(self.outputs[-1:])[0])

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

    def path(self, number: int) -> RowPath:
        return RowPath(self.ensemble.trees[number], self.values, self.unseen)

    def answer(self, number: int) -> str:
        answer = self.parts[number].answer
        is_number = self.ensemble.trees[number].schema.is_regression
        return format_number(answer) if is_number else self.schema.classes[int(answer)]

    def tree_caption(self, number: int) -> RichText:
        title, answer = member_title(self.ensemble, number), strong(self.answer(number))
        return say("{} says {}{}", title, answer, self.tree_effect(number))

    def vote_so_far(self, number: int) -> RichText:
        """The total of the class that this tree predicts, out of all classes' totals."""
        after = self.totals[number + 1]
        own, whole = map(self.total_text, (float(after[int(self.answers[number])]), float(after.sum())))
        return say("{} out of {}", strong(own), whole.removesuffix(".000"))

    def vote_table(self, number: int) -> RichText:
        """Each class's total before this tree, what the tree adds, and the total after it."""
        stages = np.column_stack([self.totals[number], self.parts[number].added, self.totals[number + 1]])
        rows = [
            TableRow([self.schema.classes[at], *map(self.total_text, stages[at].tolist())])
            for at in self.shown
        ]
        header = [self.schema.target, "Before", "This tree", "After"]
        return lines(heading(self.total_name), table(header, rows))

    def result_caption(self) -> RichText:
        if self.schema.is_regression:
            number = strong(format_number(self.prediction))
            return say("{} {} gives {} = {}.", self.combination, self.trees, self.schema.target, number)
        winner = int(self.prediction)
        opening = say("After {} the prediction is {}", self.trees, strong(self.schema.classes[winner]))
        if self.ensemble.counts_votes:
            return say("{}, with {} of the vote.", opening, format_percent(float(self.outputs[-1, winner])))
        return say("{}, with a probability of {}.", opening, self._share_text(winner))

    def result_working(self) -> RichText:
        return self.regression_working() if self.schema.is_regression else self.classification_working()

    def classification_working(self) -> RichText:
        """Each class's total and share, with the arithmetic for the leading class."""
        schema, totals, shares = self.schema, self.totals[-1], self.outputs[-1]
        kind, rows = "Share" if self.ensemble.counts_votes else "Probability", []
        for place in self.shown:
            code, total = self.columns[place], self.total_text(float(totals[place]))
            rows.append(TableRow([schema.classes[code], total, self._share_text(code)]))
        leader = self.columns[self.leading[0]]
        result = maths.group(maths.EQUALS, maths.number(self._share_text(leader)))
        formula = maths.equation(maths.left_side(kind), self.share_formula(self.leading[0]), result)
        return lines(
            table([schema.target, self.total_name, kind], rows),
            heading(f"For {schema.classes[leader]}"),
            formula if len(schema.classes) > 1 and np.count_nonzero(shares) + len(totals) > 2 else NOTHING,
            tie_note(schema, shares),
        )

    def _share_text(self, code: int) -> str:
        shares = self.outputs[-1]
        share, decimals = float(shares[code]), decimals_to_separate_classes(shares)
        return format_number(share, decimals_needed(1 - share, 3) if 0.999 < share < 1 - 1e-12 else decimals)
