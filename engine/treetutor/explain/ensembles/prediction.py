"""How an ensemble predicts one row: what each tree adds, the running totals, and the result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import EnsembleT
from treetutor.explain.class_ties import decimals_to_separate_classes, tie_note
from treetutor.explain.ensembles.boosting import decimals_needed
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.predicting.path import RowPath
from treetutor.properties import cached_property
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, strong, table
from treetutor.text.messages import Message, named, rich, tr
from treetutor.text.numbers import format_number, format_percent

_MOST_CLASSES = 6


class PredictionWorking(ABC, Generic[EnsembleT]):
    """One row's prediction, tree by tree. Each method's subclass words it.

    `values` and `unseen` are as for a `RowPath`. `totals[k]` is after k trees.
    """

    regression_caption: ClassVar[Message]  # with the slots `trees`, `target` and `value`

    def __init__(self, ensemble: EnsembleT, values: Floats, unseen: Mapping[int, str] | None = None) -> None:
        self.ensemble, self.schema, self.values, self.unseen = ensemble, ensemble.schema, values, unseen
        self.columns, self.trees = ensemble.classes_of_totals, tree_count(len(ensemble.trees))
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
    def opening_caption(self, row: str) -> RichText: ...

    @abstractmethod
    def tree_caption(self, number: int) -> RichText:
        """Say what a tree predicts, and what that does to the totals."""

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

    def vote_so_far(self, number: int) -> dict[str, str]:
        """The total of the class that this tree predicts, and of all classes, as slots for a caption."""
        after = self.totals[number + 1]
        own, whole = map(self.total_text, (float(after[int(self.answers[number])]), float(after.sum())))
        return {"own": own, "whole": whole.removesuffix(".000")}

    def says(self, number: int) -> RichText:
        answer = self.answer(number)
        prediction = strong(answer) if self.schema.is_regression else named(answer)
        return rich("Tree {number} predicts {prediction}.", number=number + 1, prediction=prediction)

    def score_change(self, number: int, column: int, for_numbers: Message) -> RichText:
        """Say how a tree changes one score. `for_numbers` has the slots `before` and `after`."""
        before, after = map(format_number, self.totals[number : number + 2, column].tolist())
        if self.schema.is_regression:
            return for_numbers.rich(before=before, after=after)
        return rich(
            "The score of {name} changes from {before} to **{after}**.",
            name=named(self.schema.classes[self.columns[column]]),
            before=before,
            after=after,
        )

    def vote_table(self, number: int) -> RichText:
        """Each class's total before this tree, what the tree adds, and the total after it."""
        stages = np.column_stack([self.totals[number], self.parts[number].added, self.totals[number + 1]])
        rows = [
            TableRow([self.schema.classes[at], *map(self.total_text, stages[at].tolist())])
            for at in self.shown
        ]
        header = [self.schema.target, tr("Before"), tr("This tree"), tr("After")]
        return lines(heading(self.total_name), table(header, rows))

    def result_caption(self) -> RichText:
        if self.schema.is_regression:
            value = format_number(self.prediction)
            return self.regression_caption.rich(
                trees=self.trees, target=named(self.schema.target), value=value
            )
        winner = int(self.prediction)
        name = named(self.schema.classes[winner])
        if self.ensemble.counts_votes:
            share = format_percent(float(self.outputs[-1, winner]))
            return rich(
                "The ensemble of {trees} predicts {name}, which has {share} of the vote.",
                trees=self.trees,
                name=name,
                share=share,
            )
        return rich(
            "The ensemble of {trees} predicts {name}, with a probability of {share}.",
            trees=self.trees,
            name=name,
            share=self._share_text(winner),
        )

    def result_working(self) -> RichText:
        return self.regression_working() if self.schema.is_regression else self.classification_working()

    @property
    def share_name(self) -> str:
        return tr("Share of the vote") if self.ensemble.counts_votes else tr("Probability")

    def class_table(self) -> RichText:
        """Each class's total and share."""
        rows = []
        for place in self.shown:
            code, total = self.columns[place], self.total_text(float(self.totals[-1, place]))
            rows.append(TableRow([self.schema.classes[code], total, self._share_text(code)]))
        return table([self.schema.target, self.total_name, self.share_name], rows)

    def classification_working(self) -> RichText:
        """Each class's total and share, with the arithmetic for the leading class."""
        schema, totals, shares = self.schema, self.totals[-1], self.outputs[-1]
        leader = self.columns[self.leading[0]]
        result = maths.group(maths.EQUALS, maths.number(self._share_text(leader)))
        formula = maths.equation(
            maths.left_side(self.share_name), self.share_formula(self.leading[0]), result
        )
        return lines(
            self.class_table(),
            heading(rich("For the class {name}", name=named(schema.classes[leader]))),
            formula if len(schema.classes) > 1 and np.count_nonzero(shares) + len(totals) > 2 else NOTHING,
            tie_note(schema, shares),
        )

    def _share_text(self, code: int) -> str:
        shares = self.outputs[-1]
        share, decimals = float(shares[code]), decimals_to_separate_classes(shares)
        return format_number(share, decimals_needed(1 - share, 3) if 0.999 < share < 1 - 1e-12 else decimals)
