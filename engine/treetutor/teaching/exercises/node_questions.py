"""Questions about one node, which several topics share: its impurity, a split's gain, and the best split."""

from collections.abc import Callable, Sequence

from treetutor.explain import formulas
from treetutor.explain.candidates import candidate_section, candidates_table
from treetutor.explain.captions import brief_answer, make_up
from treetutor.explain.numbers import MEASURE_NAMES, counted, figure
from treetutor.explain.working import Candidate, Split, Working
from treetutor.explain.writing import Written, joined, lines, listed, paragraph, say, strong
from treetutor.teaching.exercises import slips
from treetutor.teaching.exercises.records import Alternative, Question, Slip

GAIN_NAMES = {
    "entropy": "information gain",
    "gini": "decrease in Gini impurity",
    "variance": "variance reduction",
}
_IMPURITY_RULES = {
    "entropy": "Multiply each class's share p of the rows by log₂ p. Add these up and change the sign.",
    "gini": "Square each class's share of the rows, add the squares up, and take the sum from 1.",
}
TWO_DECIMALS = say("That is what rounding each step to two decimals gives.")


def contender(working: Working, candidate: Candidate) -> str:
    """A numeric attribute is named with its threshold."""
    conditions = working.split(candidate.index).conditions
    return candidate.attribute.name if candidate.attribute.is_category else str(conditions[0])


def impurity_question(working: Working, whose: str, whole: Working | None = None) -> Question:
    """`whose` names the rows. `whole` is the working for all of the table, if these are only some of it."""
    tree, totals = working.tree, working.totals
    name = MEASURE_NAMES[tree.measure]
    counts = say("There are {}: {}.", counted(totals.weight, "row"), make_up(tree, totals))
    mistakes = slips.impurity_slips(tree.measure, totals)
    return Question(
        f"{name[0].upper()}{name[1:]} of {whose}",
        say("What is the {} of {}?", strong(name), whose),
        totals.impurity,
        (say("Count the rows of each class."), counts, say("{}", _IMPURITY_RULES[tree.measure])),
        lines(paragraph("{}", counts), formulas.impurity_formula(tree, totals)),
        slips=(*mistakes, *([slips.whole_table(whole.totals.impurity)] if whole else [])),
    )


def gain_question(working: Working, index: int, where: str = "", whole: Working | None = None) -> Question:
    """`where` names the rows, as in "among the rows with Outlook = Sunny"."""
    candidate, split = working.by_attribute[index], working.split(index)
    measure, name = working.tree.measure, contender(working, candidate)
    mistakes = slips.gain_slips(measure, split)
    if whole:
        is_category = candidate.attribute.is_category
        at_root = whole.split(index) if is_category else whole.split_at(index, candidate.threshold)
        mistakes += slips.gain_slips_below_root(split, at_root)
    return Question(
        f"Gain of {name} {where}".strip(),
        say("What is the {} of {}?", GAIN_NAMES[measure], joined([strong(name), where], " ")),
        candidate.gain,
        gain_hints(working, split),
        lines(formulas.impurity_formula(working.tree, working.totals), candidate_section(working, candidate)),
        alternatives=(Alternative(gain_at_two_decimals(split), TWO_DECIMALS),),
        slips=tuple(mistakes),
    )


def gain_at_two_decimals(split: Split) -> float:
    left_over = sum(one.weight * round(one.impurity, 2) for one in split.branches) / split.known.weight
    return round(split.known.impurity, 2) - left_over


def gain_hints(working: Working, split: Split) -> tuple[Written, ...]:
    name = MEASURE_NAMES[working.tree.measure]
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight]
    contents = [
        say(
            "{} has {} ({})",
            strong(brief_answer(condition)),
            counted(one.weight, "row"),
            make_up(working.tree, one),
        )
        for condition, one in filled
    ]
    return (
        say("Take the {} before the split, less each branch's {} times its share of the rows.", name, name),
        say("{}.", joined(contents, "; ")),
        say(
            "Before the split the {} is {}. In the branches it is {}.",
            name,
            figure(split.known.impurity),
            listed([figure(one.impurity) for _, one in filled], len(filled)),
        ),
    )


def scored(working: Working) -> list[Candidate]:
    """The attributes that can split these rows, in the table's order."""
    return [candidate for candidate in working.by_attribute if candidate.has_split]


def best_question(
    working: Working,
    label: str,
    prompt: Written,
    score_name: str,
    option: Callable[[Candidate], str] = lambda candidate: candidate.attribute.name,
    other_options: Sequence[str] = (),
    other_slips: Sequence[Slip] = (),
) -> Question:
    """Any of the tied best is right."""
    winner, candidates = working.candidates[0], scored(working)
    remark = say(
        "It ties with {}, which comes first in the table and is used from here on.", winner.attribute.name
    )
    figures = [f"{figure(one.score)} for {contender(working, one)}" for one in candidates]
    last = min(candidates, key=lambda one: one.score)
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
            formulas.impurity_formula(working.tree, working.totals),
            *(candidate_section(working, one) for one in candidates),
            candidates_table(working),
        ),
        options=(*map(option, candidates), *other_options),
        alternatives=tuple(Alternative(option(one), remark) for one in working.tied),
        slips=(slips.slip("lowest", option(last), lowest, score_name), *other_slips),
    )
