"""Splits of typed counts, scored by every criterion."""

import math
from collections.abc import Sequence

from treetutor.explain.counts import class_counts
from treetutor.explain.growing import formulas
from treetutor.explain.working import Working
from treetutor.growing.algorithms import CriterionName
from treetutor.properties import cached_property
from treetutor.teaching.impurity.from_counts import MEASURES, ClassMeasure, split_working
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.text.markup import RichText, TableRow, collapsible, lines, note, paragraph, say, strong, table
from treetutor.text.numbers import MEASURE_NAMES, format_distinct, format_number

_CRITERIA: dict[CriterionName, str] = {
    "entropy": "Entropy",
    "gini": "Gini",
    "error": "Error",
    "gain_ratio": "Gain ratio",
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
    """The sentence that gives one split's gain, or says which of two is better."""
    first = splits[0]
    if len(splits) == 1:
        return say(
            "{} lowers the {} of {} by {}: the drop from the curve to the branches' average.",
            strong(first.name),
            MEASURE_NAMES[measure],
            first.written(first.parent),
            strong(format_number(first.score(measure))),
        )
    if not share_a_parent(splits):
        return say(
            "{} splits {} and {} splits {}. These are different rows, so the gains are not rivals.",
            *(part for split in splits for part in (strong(split.name), split.written(split.parent))),
        )
    winner = better_split(splits, measure)
    if winner is None:
        others = [
            f" {title} prefers {choice.name}."
            for other, title in MEASURES.items()
            if (choice := better_split(splits, other))
        ]
        gain = strong(format_number(first.score(measure)))
        return say("By {} the two tie: each gains {}.{}", MEASURE_NAMES[measure], gain, "".join(others))
    loser = splits[winner is first]
    high, low = format_distinct(winner.score(measure), loser.score(measure))
    return say(
        "{} is the better split of {}: it lowers the {} by {}, and {} by only {}.",
        strong(winner.name),
        first.written(first.parent),
        MEASURE_NAMES[measure],
        strong(high),
        loser.name,
        low,
    )


def scores_table(splits: Sequence[TypedSplit], measure: ClassMeasure) -> RichText:
    """A table of each split's score under every criterion."""
    are_rivals = len(splits) == 2 and share_a_parent(splits)
    rows = []
    for criterion, title in _CRITERIA.items():
        cells = [title, *(format_number(split.score(criterion)) for split in splits)]
        if are_rivals:
            winner = better_split(splits, criterion)
            cells.append(winner.name if winner else "tie")
        rows.append(TableRow(cells, 'class="best"' if criterion == measure else ""))
    return table(["Gain in", *(split.name for split in splits), *["Prefers"] * are_rivals], rows)


def split_formulas(split: TypedSplit, measure: ClassMeasure) -> RichText:
    working, by_ratio = split.workings[measure], split.workings["gain_ratio"]
    found = working.split(0)
    nodes = [("Parent", working.totals), *((f"Branch {n}", one) for n, one in enumerate(found.branches, 1))]
    impurities = [
        lines(
            paragraph("{} {}", strong(name), split.written(totals.counts)),
            formulas.impurity_formula(working.tree, totals),
        )
        for name, totals in nodes
    ]
    return lines(
        formulas.gain_formula(working, working.by_attribute[0], found),
        *impurities,
        collapsible(
            "Gain ratio",
            note("The gain in entropy, divided by the entropy of the branches' sizes."),
            formulas.ratio_formulas(by_ratio, by_ratio.by_attribute[0], by_ratio.split(0)),
        ),
    )
