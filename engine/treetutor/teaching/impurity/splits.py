"""Splits of typed counts, scored by every criterion."""

import math
from collections.abc import Sequence

from treetutor.explain.counts import class_counts
from treetutor.explain.growing import formulas
from treetutor.explain.growing.terms import GAIN_TITLES, IMPURITY_NAMES
from treetutor.explain.working import Working
from treetutor.growing.algorithms import CriterionName
from treetutor.properties import cached_property
from treetutor.teaching.impurity.from_counts import MEASURES, ClassMeasure, split_working
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.text.markup import (
    RichText,
    TableRow,
    collapsible,
    joined,
    lines,
    note,
    paragraph,
    strong,
    table,
)
from treetutor.text.messages import Message, rich, sentences, tr
from treetutor.text.numbers import format_distinct, format_number

_CRITERIA: dict[CriterionName, Message] = {
    "entropy": GAIN_TITLES["entropy"],
    "gini": GAIN_TITLES["gini"],
    "error": GAIN_TITLES["error"],
    "gain_ratio": Message("Gain ratio"),
}


class TypedSplit:
    """A split given as each branch's class counts."""

    def __init__(self, name: str, branches: Sequence[Counts]) -> None:
        self.name, self.branches = name, [branch for branch in branches if any(branch)]
        self.parent: Counts = tuple(map(math.fsum, zip(*branches, strict=True)))

    @cached_property
    def workings(self) -> dict[CriterionName, Working]:
        return {criterion: split_working(self.branches, criterion) for criterion in _CRITERIA}

    def score(self, criterion: CriterionName) -> float:
        return self.workings[criterion].by_attribute[0].score

    def written(self, counts: Counts) -> str:
        return class_counts(self.workings["entropy"].schema, counts)


def share_a_parent(splits: Sequence[TypedSplit]) -> bool:
    return len({tuple(round(count, 6) for count in split.parent) for split in splits}) == 1


def better_split(splits: Sequence[TypedSplit], criterion: CriterionName) -> TypedSplit | None:
    """The better of two splits. None for a tie, which is judged as the grower judges one."""
    first, second = splits
    lead = first.score(criterion) - second.score(criterion)
    if abs(lead) <= first.workings[criterion].examination.stats.tolerance:
        return None
    return first if lead > 0 else second


def comparison_caption(splits: Sequence[TypedSplit], measure: ClassMeasure) -> RichText:
    """Say which of two splits of the same rows is better, or else give each gain."""
    first, impurity = splits[0], IMPURITY_NAMES[measure]
    if len(splits) == 1:
        return _gain_caption(first, measure)
    if not share_a_parent(splits):
        gains = (_gain_caption(split, measure) for split in splits)
        return sentences(*gains, tr("They split different rows, so their gains cannot be compared."))
    winner = better_split(splits, measure)
    if winner is None:
        others = [
            tr("By {impurity}, {split} is better.", impurity=IMPURITY_NAMES[other], split=choice.name)
            for other in MEASURES
            if (choice := better_split(splits, other))
        ]
        tie = rich(
            "By {impurity}, the two splits tie: each gains **{gain}**.",
            impurity=impurity,
            gain=format_number(first.score(measure)),
        )
        return sentences(tie, *others)
    loser = splits[winner is first]
    high, low = format_distinct(winner.score(measure), loser.score(measure))
    return rich(
        "**{split}** is the better split of {counts}. It lowers the {impurity} by **{gain}**, and {other} "
        "lowers it by {other_gain}.",
        split=winner.name,
        counts=first.written(first.parent),
        impurity=impurity,
        gain=high,
        other=loser.name,
        other_gain=low,
    )


def _gain_caption(split: TypedSplit, measure: ClassMeasure) -> RichText:
    working = split.workings[measure]
    return rich(
        "**{split}** has a gain of **{gain}**. It lowers the {impurity} of {counts} from {before} to "
        "{after}.",
        split=split.name,
        gain=format_number(split.score(measure)),
        impurity=IMPURITY_NAMES[measure],
        counts=split.written(split.parent),
        before=format_number(working.totals.impurity),
        after=format_number(working.split(0).weighted_impurity),
    )


def scores_table(splits: Sequence[TypedSplit], measure: ClassMeasure) -> RichText:
    """A table of each split's score under every criterion."""
    are_rivals = len(splits) == 2 and share_a_parent(splits)
    rows = []
    for criterion, title in _CRITERIA.items():
        cells = [str(title), *(format_number(split.score(criterion)) for split in splits)]
        if are_rivals:
            winner = better_split(splits, criterion)
            cells.append(winner.name if winner else tr("Tie"))
        rows.append(TableRow(cells, 'class="best"' if criterion == measure else ""))
    return table(["", *(split.name for split in splits), *[tr("Better")] * are_rivals], rows)


def split_formulas(split: TypedSplit, measure: ClassMeasure) -> RichText:
    working, by_ratio = split.workings[measure], split.workings["gain_ratio"]
    found = working.split(0)
    nodes = [
        (tr("Parent"), working.totals),
        *((tr("Branch {number}", number=n), one) for n, one in enumerate(found.branches, 1)),
    ]
    impurities = [
        lines(
            paragraph(joined([strong(name), split.written(totals.counts)], " ")),
            formulas.impurity_formula(working.tree, totals),
        )
        for name, totals in nodes
    ]
    return lines(
        formulas.gain_formula(working, working.by_attribute[0], found),
        *impurities,
        collapsible(
            tr("Gain ratio"),
            note(
                tr(
                    "Gain ratio is the gain divided by the split information, which is the entropy of the "
                    "branch sizes."
                )
            ),
            formulas.ratio_formulas(by_ratio, by_ratio.by_attribute[0], by_ratio.split(0)),
        ),
    )
