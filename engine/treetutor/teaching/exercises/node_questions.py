"""Questions about one node, which several topics share: its impurity, a split's gain, and the best split."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from treetutor.explain.growing import formulas
from treetutor.explain.growing.candidates import candidate_section, candidates_table
from treetutor.explain.growing.captions import brief_answer, class_breakdown
from treetutor.explain.working import Candidate, Split, Working
from treetutor.teaching.exercises import slips
from treetutor.teaching.exercises.records import Alternative, Question, Slip
from treetutor.teaching.exercises.tolerances import USUAL, target_tolerance
from treetutor.text.markup import RichText, joined, lines, listed, paragraph, say, strong
from treetutor.text.numbers import MEASURE_NAMES, counted, format_number

Item = TypeVar("Item")

GAIN_NAMES = {
    "entropy": "information gain",
    "gini": "decrease in Gini impurity",
    "variance": "variance reduction",
}
_IMPURITY_RULES = {
    "entropy": "Multiply each class's share p of the rows by log₂ p. Add these up and change the sign.",
    "gini": "Square each class's share of the rows, add the squares up, and take the sum from 1.",
    "variance": "Add up the rows' squared distances from the mean, and divide by the number of rows.",
}
_TELLING_SHARE = 0.1
TWO_DECIMALS = say("That is what rounding each step to two decimals gives.")


def candidate_name(working: Working, candidate: Candidate) -> str:
    """A candidate's name in a question: the attribute, with its threshold if it is numeric."""
    conditions = working.split(candidate.index).conditions
    return candidate.attribute.name if candidate.attribute.is_category else str(conditions[0])


def tolerance_at(working: Working) -> float:
    return target_tolerance(working.totals.impurity) if working.schema.is_regression else USUAL


def impurity_working(working: Working) -> RichText:
    if working.schema.is_regression:
        return formulas.variance_formulas(working)
    return formulas.impurity_formula(working.tree, working.totals)


def impurity_question(working: Working, whose: str, whole: Working | None = None) -> Question:
    """Ask for the impurity of the rows that `whose` names. Below the root, `whole` is the root's working."""
    tree, totals = working.tree, working.totals
    name = MEASURE_NAMES[tree.measure]
    counts = say("There are {}: {}.", counted(totals.weight, "row"), class_breakdown(tree, totals))
    first = "Start with the mean." if tree.schema.is_regression else "Count the rows of each class."
    mistakes = slips.impurity_slips(tree.measure, totals)
    return Question(
        f"{name[0].upper()}{name[1:]} of {whose}",
        say("What is the {} of {}?", strong(name), whose),
        totals.impurity,
        (say(first), counts, say(_IMPURITY_RULES[tree.measure])),
        lines(paragraph("{}", counts), impurity_working(working)),
        tolerance_at(working),
        slips=(*mistakes, *([slips.whole_table(whole.totals.impurity)] if whole else [])),
    )


def gain_question(working: Working, index: int, where: str = "", whole: Working | None = None) -> Question:
    """Ask for an attribute's gain. `where` names the rows, as in "among the rows with Outlook = Sunny"."""
    candidate, split = working.by_attribute[index], working.split(index)
    worked = lines(impurity_working(working), candidate_section(working, candidate))
    question = split_question(
        working, split, candidate.gain, candidate_name(working, candidate), where, worked
    )
    if not whole:
        return question
    is_category = candidate.attribute.is_category
    at_root = whole.split(index) if is_category else whole.split_at(index, candidate.threshold)
    return replace(question, slips=(*question.slips, *slips.gain_slips_below_root(split, at_root)))


def split_question(
    working: Working, split: Split, gain: float, name: str, where: str, worked: RichText
) -> Question:
    """Ask for the gain of any split, whether or not it is its attribute's best."""
    measure = working.tree.measure
    coarse = slips.reduction_by(lambda totals: round(totals.impurity, 2), split)
    return Question(
        f"Gain of {name} {where}".strip(),
        say("What is the {} from {}?", GAIN_NAMES[measure], joined([strong(name), where], " ")),
        gain,
        gain_hints(working, split),
        worked,
        tolerance_at(working),
        alternatives=(Alternative(coarse, TWO_DECIMALS),) if tolerance_at(working) >= USUAL else (),
        slips=tuple(slips.gain_slips(measure, split)),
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


def gain_hints(working: Working, split: Split) -> tuple[RichText, ...]:
    name = MEASURE_NAMES[working.tree.measure]
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight]
    contents = []
    for condition, branch in filled:
        size, classes = counted(branch.weight, "row"), class_breakdown(working.tree, branch)
        contents.append(say("{} has {} ({})", strong(brief_answer(condition)), size, classes))
    return (
        say(
            "From the {} before the split, subtract each branch's {} times its share of the rows.", name, name
        ),
        say("{}.", joined(contents, "; ")),
        say(
            "Before the split the {} is {}. In the branches it is {}.",
            name,
            format_number(split.known.impurity),
            listed([format_number(one.impurity) for _, one in filled], len(filled)),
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


def best_question(
    working: Working,
    label: str,
    prompt: RichText,
    score_name: str,
    option_form: str = "{}",
    other_slips: Sequence[Slip] = (),
) -> Question:
    """Ask which attribute is best. Any that ties for the best is right."""

    def option(candidate: Candidate) -> str:
        return option_form.format(candidate_name(working, candidate))

    winner, candidates = working.candidates[0], scored_attributes(working)
    remark = say(
        "It ties with {}, which the algorithm takes because its column comes first.", winner.attribute.name
    )
    figures = [f"{format_number(one.score)} for {candidate_name(working, one)}" for one in candidates]
    last = tied_for(min, candidates, lambda one: one.score)
    lowest = "That has the lowest {}. The best split has the highest."
    return Question(
        label,
        prompt,
        option(winner),
        (
            say(
                "Find the {} of every attribute that can still split these rows, and take the highest.",
                score_name,
            ),
            say("The {} is {}.", score_name, listed(figures, len(figures))),
        ),
        lines(
            impurity_working(working),
            *(candidate_section(working, one) for one in candidates),
            candidates_table(working),
        ),
        options=tuple(map(option, candidates)),
        alternatives=tuple(Alternative(option(one), remark) for one in working.tied),
        slips=(*(slips.slip("lowest", option(one), lowest, score_name) for one in last), *other_slips),
        is_close=is_close([one.score for one in candidates]),
    )
