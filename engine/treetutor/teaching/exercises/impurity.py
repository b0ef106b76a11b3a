"""Exercises on entropy, gain, gain ratio and Gini impurity."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags
from treetutor.explain.growing import formulas
from treetutor.explain.growing.candidates import branch_formulas, branches_listed
from treetutor.explain.working import Candidate, Working
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises import slips
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.node_questions import (
    GAIN_NAMES,
    TWO_DECIMALS,
    attribute_to_ask,
    best_question,
    candidate_name,
    gain_hints,
    gain_question,
    impurity_question,
    informative_attributes,
    scored_attributes,
    tied_for,
)
from treetutor.teaching.exercises.records import Alternative, Problem, Question, Slip
from treetutor.teaching.exercises.slips import slip
from treetutor.teaching.exercises.tolerances import ROUNDING, USUAL, round_up_tolerance
from treetutor.teaching.impurity.from_counts import impurity_of_counts
from treetutor.text import maths
from treetutor.text.markup import NOTHING, lines, listed, paragraph, say, strong
from treetutor.text.maths import PLUS, TIMES, equation, group
from treetutor.text.numbers import format_count, format_number

_ENTROPY = Settings("id3", max_depth=1)
_RATIO = Settings("id3", "gain_ratio", max_depth=1)
_GINI = Settings("id3", "gini", max_depth=1)
_FEWEST_ROWS_AT_A_NODE = 3
_WHOLE = "the whole table"
_BRANCHING = "A split on a category has one branch for each value."


class _Node(NamedTuple):
    rows: Flags
    whose: str


def entropy(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_ENTROPY)
    questions = [impurity_question(whole, _WHOLE)]
    for node in _mixed_nodes(material, whole, rng):
        question = impurity_question(material.working(_ENTROPY, node.rows), node.whose, whole)
        if len(questions) < 3 and question.answer_text not in [one.answer_text for one in questions]:
            questions.append(question)
    statement = paragraph("Measure how mixed {} is, in bits.", whole.schema.target)
    return Problem(material.frame, statement, tuple(questions))


def gain(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_ENTROPY)
    questions = (
        impurity_question(whole, _WHOLE),
        gain_question(whole, attribute_to_ask(whole, rng).index),
        *_gain_at_a_node(material, _ENTROPY, whole, rng),
        *_best(whole, GAIN_NAMES["entropy"]),
    )
    statement = paragraph(
        "Find how much a split tells about {}, in bits. {}", whole.schema.target, _BRANCHING
    )
    return Problem(material.frame, statement, questions)


def gain_ratio(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_RATIO)
    asked = attribute_to_ask(whole, rng)
    by_gain = tied_for(max, scored_attributes(whole), lambda one: one.gain)
    not_divided = "That has the highest gain. Divide each gain by its split information before you compare."
    questions = (
        gain_question(material.working(_ENTROPY), asked.index),
        _split_information(whole, asked),
        _ratio(whole, asked),
        *_best(
            whole,
            "gain ratio",
            *(slip("not-divided", candidate_name(whole, one), not_divided) for one in by_gain),
        ),
    )
    statement = paragraph(
        "Score splits for {} by gain ratio, in which every attribute may compete however low its gain. {}",
        whole.schema.target,
        _BRANCHING,
    )
    return Problem(material.frame, statement, questions)


def gini(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_GINI)
    questions = (
        impurity_question(whole, _WHOLE),
        _weighted_gini(whole, attribute_to_ask(whole, rng)),
        *_gain_at_a_node(material, _GINI, whole, rng),
        *_best(whole, GAIN_NAMES["gini"]),
    )
    statement = paragraph("Measure how mixed {} is by Gini impurity. {}", whole.schema.target, _BRANCHING)
    return Problem(material.frame, statement, questions)


def _mixed_nodes(material: ExerciseData, whole: Working, rng: np.random.Generator) -> list[_Node]:
    """Parts of the table that one condition picks out and that hold more than one class, shuffled."""
    table, found = material.table, []
    for candidate in scored_attributes(whole):
        column, attribute = table.values[candidate.index], candidate.attribute
        for side, condition in enumerate(whole.split(candidate.index).conditions):
            rows = column == side if attribute.is_category else (column > condition.threshold) == side
            if _FEWEST_ROWS_AT_A_NODE <= rows.sum() < len(rows) and np.ptp(table.targets[rows]):
                found.append(_Node(rows, f"the rows with {condition}"))
    return [found[index] for index in rng.permutation(len(found))]


def _gain_at_a_node(
    material: ExerciseData, settings: Settings, whole: Working, rng: np.random.Generator
) -> list[Question]:
    """A question on a gain below the root, or none if no part of the table can be split again."""
    for node in _mixed_nodes(material, whole, rng):
        working = material.working(settings, node.rows)
        if any(one.gain > 0 for one in scored_attributes(working)):
            return [
                gain_question(
                    working, informative_attributes(working, rng)[0].index, f"among {node.whose}", whole
                )
            ]
    return []


def _best(whole: Working, score_name: str, *other_slips: Slip) -> list[Question]:
    """A question on the best attribute, or none if there is only one."""
    names = [candidate_name(whole, one) for one in scored_attributes(whole)]
    if len(names) < 2:
        return []
    highest = strong(f"highest {score_name}")
    prompt = say("Of {}, which has the {} on the whole table?", listed(names, len(names)), highest)
    return [best_question(whole, "Best split", prompt, score_name, other_slips=other_slips)]


def _split_information(working: Working, candidate: Candidate) -> Question:
    name, split = candidate_name(working, candidate), working.split(candidate.index)
    sizes, information = [one.weight for one in split.branches if one.weight], candidate.split_information
    by_sizes = "Split information looks only at the sizes of the branches."
    return Question(
        f"Split information of {name}",
        say("What is the split information of {}?", strong(name)),
        information,
        (
            say("It is the entropy of the branches' sizes, whatever their classes."),
            say(
                "The branches hold {} of the {} rows.",
                listed(list(map(format_count, sizes)), len(sizes)),
                format_count(sum(sizes)),
            ),
        ),
        lines(branches_listed(working, split), formulas.split_information_formula(working, candidate, split)),
        slips=(
            *slips.wrong_base(information),
            slips.lost_sign(information, "Like any entropy, it is never negative."),
            slip(
                "class-entropy", working.totals.impurity, "That is the entropy of the classes. {}", by_sizes
            ),
            slip(
                "left-over", split.weighted_impurity, "That is the entropy left in the branches. {}", by_sizes
            ),
            slip(
                "averaged",
                math.log2(len(sizes)),
                "That counts every branch equally. Use their shares of the rows.",
            ),
        ),
    )


def _ratio(working: Working, candidate: Candidate) -> Question:
    name, split = candidate_name(working, candidate), working.split(candidate.index)
    gain, information, ratio = candidate.gain, candidate.split_information, candidate.score
    rule = "Divide the gain by the split information."
    mistakes = [
        slip("not-divided", gain, "That is the gain itself. {}", rule),
        slip(
            "class-entropy",
            gain / working.totals.impurity,
            "That divides by the entropy of the classes. {}",
            rule,
        ),
        slip(
            "left-over",
            split.weighted_impurity / information,
            "That divides the entropy that remains. {}",
            rule,
        ),
        slips.lost_sign(ratio, "Neither the gain nor the split information is ever negative."),
        *([slip("inverted", 1 / ratio, "That is upside down. {}", rule)] if ratio else []),
    ]
    return Question(
        f"Gain ratio of {name}",
        say("What is the gain ratio of {}?", strong(name)),
        ratio,
        (
            say(rule),
            say(
                "The gain is {}, and the split information is {}.",
                format_number(gain),
                format_number(information),
            ),
        ),
        lines(
            formulas.gain_formula(working, candidate, split),
            formulas.ratio_formulas(working, candidate, split),
        ),
        # Dividing by a small split information magnifies the roundings in both figures.
        round_up_tolerance(max(USUAL, 4 * ROUNDING * (1 + ratio) / information + ROUNDING)),
        alternatives=(Alternative(round(gain, 2) / round(information, 2), TWO_DECIMALS),),
        slips=tuple(mistakes),
    )


def _weighted_gini(working: Working, candidate: Candidate) -> Question:
    name, split = candidate_name(working, candidate), working.split(candidate.index)
    filled, n_rows = [one for one in split.branches if one.weight], split.known.weight
    terms = [group(maths.share(one.weight, n_rows), TIMES, maths.value(one.impurity)) for one in filled]
    in_bits = sum(one.weight * impurity_of_counts("entropy", one.counts) for one in filled) / n_rows
    coarse = sum(one.weight * round(one.impurity, 2) for one in filled) / n_rows
    return Question(
        f"Gini left by {name}",
        say("What Gini impurity is left after a split on {}, over all its branches?", strong(name)),
        split.weighted_impurity,
        (
            say("Weight each branch's Gini impurity by its share of the rows."),
            *gain_hints(working, split)[1:],
        ),
        lines(
            branches_listed(working, split),
            equation(
                maths.left_side("Left over"),
                *maths.series(PLUS, terms, NOTHING),
                maths.result(split.weighted_impurity),
            ),
            branch_formulas(working, split),
        ),
        alternatives=(Alternative(coarse, TWO_DECIMALS),),
        slips=(
            *slips.unweighted_slips(split),
            slips.other_criterion("gini", in_bits),
            slip(
                "gain", candidate.gain, "That is how much the split removes. The question asks what is left."
            ),
            slip(
                "squares-only",
                1 - split.weighted_impurity,
                "That uses the sums of squared shares. Take each from 1.",
            ),
        ),
    )
