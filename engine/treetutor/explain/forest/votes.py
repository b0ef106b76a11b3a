"""The two ways for trees to agree on a class, worked side by side, and their mean for a number."""

from dataclasses import dataclass

import numpy as np

from treetutor.data.schema import Floats, Integers, Schema
from treetutor.ensembles.forest import Forest
from treetutor.explain.class_ties import decimals_to_separate_classes, tie_note, tied_classes
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.scores import more_row
from treetutor.properties import cached_property
from treetutor.text import maths
from treetutor.text.markup import NOTHING, Part, RichText, TableRow, heading, lines, note, strong, table
from treetutor.text.maths import CLOSE, OPEN, PLUS, TIMES, equation, group
from treetutor.text.messages import Message, named, rich, tr
from treetutor.text.numbers import format_count, format_number
from treetutor.tree.tree import decide

_MOST_CLASSES = 5
MEAN_CAPTION = Message("The mean of {trees} predicts {target} = **{value}**.")


@dataclass(frozen=True, eq=False)
class ForestVotes:
    """The trees' votes on one row. `outputs[tree]` is that tree's class shares, or its number."""

    schema: Schema
    outputs: Floats

    @classmethod
    def of(cls, forest: Forest, values: Floats, row: int, n_trees: int) -> "ForestVotes":
        parts = forest.with_voting("average").contributions(values, row)[:n_trees]
        return cls(forest.schema, np.array([part.added for part in parts]))

    @cached_property
    def answers(self) -> Floats:
        return decide(self.schema, self.outputs)

    @property
    def counts(self) -> Integers:
        return np.bincount(self.answers.astype(np.int64), minlength=len(self.schema.classes))

    @property
    def means(self) -> Floats:
        return np.asarray(self.outputs.mean(axis=0))

    @property
    def by_majority(self) -> int:
        return int(self.counts.argmax())

    @property
    def by_average(self) -> int:
        return int(decide(self.schema, self.means[None])[0])


# The exercise on bagging in chapter 8 of James, Witten, Hastie and Tibshirani's Statistical Learning.
_CHANCES_OF_RED = np.array([0.1, 0.15, 0.2, 0.2, 0.55, 0.6, 0.6, 0.65, 0.7, 0.75])


def red_or_green() -> ForestVotes:
    schema = Schema((), tr("Colour"), (tr("Red"), tr("Green")))
    return ForestVotes(schema, np.column_stack([_CHANCES_OF_RED, 1 - _CHANCES_OF_RED]))


def vote_caption(votes: ForestVotes) -> RichText:
    schema, trees = votes.schema, tree_count(len(votes.outputs))
    if schema.is_regression:
        return MEAN_CAPTION.rich(
            trees=trees, target=named(schema.target), value=format_number(votes.means[0])
        )
    return rich(
        "With {trees}, the majority vote predicts {voted}, and the mean probability predicts {averaged}.",
        trees=trees,
        voted=named(schema.classes[votes.by_majority]),
        averaged=named(schema.classes[votes.by_average]),
    )


def vote_working(votes: ForestVotes) -> RichText:
    schema = votes.schema
    if schema.is_regression:
        return lines(heading(tr("The mean of the predictions")), mean_formula(votes.outputs[:, 0]))
    counts, means = votes.counts.astype(np.float64), votes.means
    # Every class that the notes name has its row, the winners before all.
    first = [votes.by_majority, votes.by_average, *tied_classes(counts), *tied_classes(means)]
    leading = list(dict.fromkeys([*first, *np.argsort(-means, kind="stable").tolist()]))
    decimals = decimals_to_separate_classes(means)
    shown = [index for index in schema.display_order if index in leading[:_MOST_CLASSES]]
    rows = [
        TableRow(
            [
                schema.classes[index],
                _emphasised(format_count(int(counts[index])), index == votes.by_majority),
                _emphasised(format_number(float(means[index]), decimals), index == votes.by_average),
            ]
        )
        for index in shown
    ]
    return lines(
        table(
            [schema.target, tr("Votes"), tr("Mean probability")], rows + more_row(len(counts) - len(shown))
        ),
        heading(rich("Mean probability of {name}", name=named(schema.classes[votes.by_average]))),
        mean_formula(votes.outputs[:, votes.by_average]),
        tie_note(schema, counts, Message("{classes} have the same number of votes.")),
        tie_note(schema, means, Message("{classes} have the same mean probability.")),
        note(
            tr("This row reaches a pure leaf in every tree, so the two methods must agree.")
            if np.isin(votes.outputs, (0, 1)).all()
            else tr(
                "A vote uses only each tree's most probable class. The mean also uses how sure the tree is."
            )
        ),
    )


def mean_formula(numbers: Floats) -> RichText:
    terms = maths.series(PLUS, [maths.signed(number) for number in numbers.tolist()], NOTHING)
    terms[0] = group(maths.share(1, len(numbers)), TIMES, OPEN, terms[0])
    terms[-1] = group(terms[-1], CLOSE)
    total = group(maths.EQUALS, maths.fraction(maths.value(float(numbers.sum())), maths.rows(len(numbers))))
    return equation(*terms, total, maths.result(float(numbers.mean())))


def _emphasised(text: str, wins: bool) -> Part:
    return strong(text) if wins else text
