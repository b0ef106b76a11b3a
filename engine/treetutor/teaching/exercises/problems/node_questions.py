"""Questions about one node, which several topics share: its impurity, a split's gain, and the best split."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from treetutor.explain.growing import formulas
from treetutor.explain.growing.candidates import candidate_section, candidates_table
from treetutor.explain.growing.captions import class_breakdown
from treetutor.explain.growing.terms import IMPURITY_NAMES
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import slips
from treetutor.teaching.exercises.problems.small_trees import Conditions, rows_with
from treetutor.teaching.exercises.records import Alternative, Question, Slip
from treetutor.teaching.exercises.tolerances import USUAL, target_tolerance
from treetutor.text.markup import Part, RichText, lines, paragraph, strong
from treetutor.text.messages import Message, all_of, named, rich, sentences, tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

Item = TypeVar("Item")

SCORE_NAMES = {
    "entropy": Message("information gain"),
    "gini": Message("Gini gain"),
    "variance": Message("variance reduction"),
    "gain-ratio": Message("gain ratio"),
}
_IMPURITY_LABELS = {
    "entropy": Message("Entropy of {rows}"),
    "gini": Message("Gini impurity of {rows}"),
    "variance": Message("Variance of {rows}"),
}
_IMPURITY_RULES = {
    "entropy": Message(
        "For each class, calculate −p log₂ p, where p is its share of the rows. Add these up."
    ),
    "gini": Message("Square the share of each class, add up the squares, and subtract the sum from 1."),
    "variance": Message("Add up the squared differences from the mean, and divide by the number of rows."),
}
_TELLING_SHARE = 0.1
TWO_DECIMALS = Message("Your answer comes from rounding each step to two decimals.")
COUNT_CLASSES = Message("Count the rows of each class.")


def candidate_name(working: Working, candidate: Candidate) -> str:
    """A candidate's name in a question: the attribute, with its threshold if it is numeric."""
    return working.split(candidate.index).name


def split_name(split: Split) -> RichText:
    if (condition := split.conditions[0]).attribute.is_category:
        return rich("the split on {attribute}", attribute=named(condition.attribute.name))
    return rich("the split **{condition}**", condition=str(condition))


def tolerance_at(working: Working) -> float:
    return target_tolerance(working.totals.impurity) if working.schema.is_regression else USUAL


def impurity_working(working: Working) -> RichText:
    if working.schema.is_regression:
        return formulas.variance_formulas(working)
    return formulas.impurity_formula(working.tree, working.totals)


def contents(tree: Tree, totals: Totals) -> RichText:
    """Say how many rows there are, and give their classes or their mean."""
    classes = class_breakdown(tree, totals)
    return rich(
        "There is {n} row: {classes}.", "There are {n} rows: {classes}.", n=totals.weight, classes=classes
    )


def impurity_question(working: Working, where: Conditions = (), whole: Working | None = None) -> Question:
    """Ask for the impurity of the rows that meet `where`. Below the root, `whole` is the root's working."""
    tree, totals, criterion = working.tree, working.totals, working.tree.criterion
    rows, rows_key = rows_with(where), make_key("node.rows" if where else "node.all-rows", where)
    first, counts = COUNT_CLASSES.rich(), contents(tree, totals)
    if tree.schema.is_regression:
        rows, rows_key, first = named(tree.schema.target), tree.schema.target, rich("First find the mean.")
    mistakes = slips.impurity_slips(criterion, totals)
    return Question(
        make_key("node.impurity", make_key(f"impurity.{criterion}"), rows_key),
        _IMPURITY_LABELS[criterion].tr(rows=rows),
        rich("What is the **{impurity}** of {rows}?", impurity=IMPURITY_NAMES[criterion], rows=rows),
        totals.impurity,
        (first, counts, _IMPURITY_RULES[criterion].rich()),
        lines(paragraph(counts), impurity_working(working)),
        tolerance_at(working),
        slips=(*mistakes, *([slips.whole_table(whole.totals.impurity)] if whole else [])),
    )


def gain_question(
    working: Working, index: int, where: Conditions = (), whole: Working | None = None
) -> Question:
    """Ask for an attribute's gain. `where` and `whole` are as for `impurity_question`."""
    candidate, split = working.by_attribute[index], working.split(index)
    name, worked = candidate_name(working, candidate), candidate_section(working, candidate)
    question = split_question(working, split, candidate.gain, name, lines(impurity_working(working), worked))
    if not whole:
        return question
    is_category = candidate.attribute.is_category
    at_root = whole.split(index) if is_category else whole.split_at(index, candidate.threshold)
    return replace(
        question,
        key=make_key("node.gain-below", make_key(f"score.{working.tree.criterion}"), name, where),
        label=tr("Gain of {split} for {rows}", split=name, rows=rows_with(where)),
        prompt=sentences(rich("Use only {rows}.", rows=rows_with(where)), question.prompt),
        slips=(*question.slips, *slips.gain_slips_below_root(split, at_root)),
    )


def after_impurity(question: Question, whole: Working) -> Question:
    """Let a gain on the whole table follow from the impurity that was given in part (a)."""
    return replace(question, follows=(f"{{a}} - {whole.totals.impurity - float(question.answer)}",))


def score_prompt(score: Message, split: RichText) -> RichText:
    return rich("What is the **{score}** of {split}?", score=score, split=split)


def split_question(working: Working, split: Split, gain: float, name: str, worked: RichText) -> Question:
    """Ask for the gain of any split, whether or not it is its attribute's best."""
    criterion = working.tree.criterion
    coarse = slips.reduction_by(lambda totals: round(totals.impurity, 2), split)
    return Question(
        make_key("node.gain", make_key(f"score.{criterion}"), name),
        tr("Gain of {split}", split=name),
        score_prompt(SCORE_NAMES[criterion], split_name(split)),
        gain,
        gain_hints(working, split),
        worked,
        tolerance_at(working),
        alternatives=(Alternative(coarse, TWO_DECIMALS.rich()),) if tolerance_at(working) >= USUAL else (),
        slips=tuple(slips.gain_slips(criterion, split)),
    )


def informative_attributes(working: Working, rng: np.random.Generator) -> list[Candidate]:
    """The attributes that can split these rows, shuffled, with any of little gain last.

    A slip changes a small gain by less than the tolerance, and so would go unnoticed.
    """
    candidates = [one for one in scored_attributes(working) if np.ptp(working.column(one.index))]
    least = _TELLING_SHARE * working.totals.impurity
    return sorted((candidates[i] for i in rng.permutation(len(candidates))), key=lambda one: one.gain < least)


def attribute_to_ask(working: Working, rng: np.random.Generator) -> Candidate:
    """Draw the attribute to ask about. It is the best only by chance, so it does not give the best away."""
    candidates = informative_attributes(working, rng)
    is_best = rng.integers(len(candidates)) == 0
    return next((one for one in candidates if (one is working.winner) == is_best), candidates[0])


def listing(parts: Sequence[Part]) -> RichText:
    """Join parts as "A, B and C", however many there are."""
    return all_of(parts, len(parts))


def gain_hints(working: Working, split: Split) -> tuple[RichText, ...]:
    tree, name = working.tree, IMPURITY_NAMES[working.tree.criterion]
    filled = [
        (str(way), one) for way, one in zip(split.conditions, split.branches, strict=True) if one.weight
    ]
    branch = Message("{branch} has {n} row: {classes}.", "{branch} has {n} rows: {classes}.")
    counts = (
        branch.rich(branch=strong(way), n=one.weight, classes=class_breakdown(tree, one))
        for way, one in filled
    )
    return (
        rich(
            "Multiply the {impurity} of each branch by its share of the rows, and add these up. "
            "Subtract the sum from the {impurity} before the split.",
            impurity=name,
        ),
        sentences(*counts),
        rich(
            "Before the split, the {impurity} is {before}. In the branches, it is {values}.",
            impurity=name,
            before=format_number(split.known.impurity),
            values=listing([format_number(one.impurity) for _, one in filled]),
        ),
    )


def scored_attributes(working: Working) -> list[Candidate]:
    """The attributes that can split these rows, in the table's order."""
    return [candidate for candidate in working.by_attribute if candidate.has_split]


def tied_for(
    extreme: Callable[[list[float]], float], items: Sequence[Item], score: Callable[[Item], float]
) -> list[Item]:
    """The items that tie for the lowest score or the highest, as `extreme` is min or max."""
    mark = extreme(list(map(score, items)))
    return [item for item in items if math.isclose(score(item), mark, abs_tol=1e-11)]


def is_close(scores: Sequence[float]) -> bool:
    """Whether the highest score leads by less than the tolerance for a gain worked by hand."""
    return sum(score > max(scores) - USUAL for score in scores) > 1


def lowest_slip(value: float | str, score: Message) -> Slip:
    message = rich("That split has the lowest {score}. The best split has the highest.", score=score)
    return Slip("lowest", value, message)


def best_question(
    working: Working, score: str, other_slips: Sequence[Slip] = (), option_for: Callable[[str], str] = str
) -> Question:
    """Ask which attribute is best by a score of SCORE_NAMES. Any that ties for the best is right."""

    def option(candidate: Candidate) -> str:
        return option_for(candidate_name(working, candidate))

    winner, candidates, score_name = working.candidates[0], scored_attributes(working), SCORE_NAMES[score]
    names = [candidate_name(working, one) for one in candidates]
    remark = rich(
        "It ties with {attribute}. The algorithm chooses {attribute} because its column comes first.",
        attribute=named(winner.attribute.name),
    )
    scores = [
        rich("{score} for {split}", score=format_number(one.score), split=named(name))
        for one, name in zip(candidates, names, strict=True)
    ]
    last = tied_for(min, candidates, lambda one: one.score)
    return Question(
        make_key("node.best", names, make_key(f"score.{score}")),
        tr("Best split"),
        rich(
            "Compare the splits on {splits}. Which has the **highest {score}** on the whole table?",
            splits=listing(list(map(named, names))),
            score=score_name,
        ),
        option(winner),
        (
            rich("Calculate the {score} of each candidate split, and choose the highest.", score=score_name),
            rich("The {score} is {values}.", score=score_name, values=listing(scores)),
        ),
        lines(
            impurity_working(working),
            *(candidate_section(working, one) for one in candidates),
            candidates_table(working),
        ),
        options=tuple(map(option, candidates)),
        alternatives=tuple(Alternative(option(one), remark) for one in working.tied),
        slips=(*(lowest_slip(option(one), score_name) for one in last), *other_slips),
        is_close=is_close([one.score for one in candidates]),
        spellings=tuple((one.attribute.name, option(one)) for one in candidates),
    )
