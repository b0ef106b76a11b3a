"""Exercises on entropy, gain, gain ratio and Gini impurity."""

import math

import numpy as np

from treetutor.data.schema import Flags
from treetutor.explain.growing import formulas
from treetutor.explain.growing.candidates import branch_formulas, branches_listed
from treetutor.explain.working import Candidate, Working
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import node_questions as ask
from treetutor.teaching.exercises.problems import slips
from treetutor.teaching.exercises.problems.small_trees import Conditions
from treetutor.teaching.exercises.records import Alternative, Problem, Question, Slip
from treetutor.teaching.exercises.tolerances import ROUNDING, USUAL, round_up_tolerance
from treetutor.teaching.impurity.from_counts import impurity_of_counts
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, lines, paragraph
from treetutor.text.maths import PLUS, TIMES, equation, group
from treetutor.text.messages import Message, named, rich, tr
from treetutor.text.numbers import format_count, format_number

_ENTROPY = Settings("id3", max_depth=1)
_RATIO = Settings("id3", "gain_ratio", max_depth=1)
_GINI = Settings("id3", "gini", max_depth=1)
_FEWEST_ROWS_AT_A_NODE = 3
BRANCHING = Message("A split on a categorical attribute has one branch for each category.")
_RATIO_RULE = Message("The gain ratio is the information gain divided by the split information.")


def entropy(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_ENTROPY)
    questions = [ask.impurity_question(whole)]
    for rows, where in _mixed_nodes(material, whole, rng):
        question = ask.impurity_question(material.working(_ENTROPY, rows), where, whole)
        if len(questions) < 3 and question.answer_text not in [one.answer_text for one in questions]:
            questions.append(question)
    target = whole.schema.target
    statement = paragraph(
        rich("Calculate the entropy of the column {target}, in bits.", target=named(target))
    )
    return Problem(make_key("statement.entropy", target), material.frame, statement, tuple(questions))


def gain(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_ENTROPY)
    questions = (
        ask.impurity_question(whole),
        ask.after_impurity(ask.gain_question(whole, ask.attribute_to_ask(whole, rng).index), whole),
        *_gain_at_a_node(material, _ENTROPY, whole, rng),
        *_best(whole, "entropy"),
    )
    task = rich("Compare splits by their information gain, in bits.")
    return splits_problem("statement.gain", material, task, questions)


def gain_ratio(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_RATIO)
    asked = ask.attribute_to_ask(whole, rng)
    by_gain = ask.tied_for(max, ask.scored_attributes(whole), lambda one: one.gain)
    highest_gain = rich("That split has the highest information gain.")
    mistakes = (Slip("not-divided", ask.candidate_name(whole, one), highest_gain) for one in by_gain)
    questions = (
        ask.gain_question(material.working(_ENTROPY), asked.index),
        _split_information(whole, asked),
        _ratio(whole, asked),
        *_best(whole, "gain-ratio", *slips.advised(_RATIO_RULE.rich(), *mistakes)),
    )
    task = rich("Compare splits by their gain ratio. Include every attribute, even if its gain is low.")
    return splits_problem("statement.gain-ratio", material, task, questions)


def gini(material: ExerciseData, rng: np.random.Generator) -> Problem:
    whole = material.working(_GINI)
    questions = (
        ask.impurity_question(whole),
        _weighted_gini(whole, ask.attribute_to_ask(whole, rng)),
        *_gain_at_a_node(material, _GINI, whole, rng),
        *_best(whole, "gini"),
    )
    task = rich("Compare splits by their Gini gain, which is the decrease in Gini impurity.")
    return splits_problem("statement.gini", material, task, questions)


def splits_problem(
    form: str, material: ExerciseData, task: RichText, questions: tuple[Question, ...]
) -> Problem:
    """Pose a problem about splits of the whole table. `form` names its key."""
    statement = paragraph(material.target_sentence, task, BRANCHING.rich())
    return Problem(make_key(form, material.table.schema.target), material.frame, statement, questions)


def _mixed_nodes(
    material: ExerciseData, whole: Working, rng: np.random.Generator
) -> list[tuple[Flags, Conditions]]:
    """Parts of the table that one condition picks out and that hold more than one class, shuffled."""
    table, found = material.table, []
    for candidate in ask.scored_attributes(whole):
        column, attribute = table.values[candidate.index], candidate.attribute
        for side, condition in enumerate(whole.split(candidate.index).conditions):
            rows = column == side if attribute.is_category else (column > condition.threshold) == side
            if _FEWEST_ROWS_AT_A_NODE <= rows.sum() < len(rows) and np.ptp(table.targets[rows]):
                found.append((rows, (condition,)))
    return [found[index] for index in rng.permutation(len(found))]


def _gain_at_a_node(
    material: ExerciseData, settings: Settings, whole: Working, rng: np.random.Generator
) -> list[Question]:
    """A question on a gain below the root, or none if no part of the table can be split again."""
    for rows, where in _mixed_nodes(material, whole, rng):
        working = material.working(settings, rows)
        if any(one.gain > 0 for one in ask.scored_attributes(working)):
            return [
                ask.gain_question(working, ask.informative_attributes(working, rng)[0].index, where, whole)
            ]
    return []


def _best(whole: Working, score: str, *other_slips: Slip) -> list[Question]:
    """A question on the best attribute, or none if there is only one."""
    return [ask.best_question(whole, score, other_slips)] if ask.scored_attributes(whole)[1:] else []


def _split_information(working: Working, candidate: Candidate) -> Question:
    name, split = ask.candidate_name(working, candidate), working.split(candidate.index)
    sizes, information = [one.weight for one in split.branches if one.weight], candidate.split_information
    rule = rich("Split information is the entropy of the branch sizes. It does not use the classes.")
    return Question(
        make_key("node.split-information", name),
        tr("Split information of {split}", split=name),
        ask.score_prompt(Message("split information"), ask.split_name(split)),
        information,
        (rule, rich("The branch sizes are {sizes}.", sizes=ask.listing(list(map(format_count, sizes))))),
        lines(branches_listed(working, split), formulas.split_information_formula(working, candidate, split)),
        slips=(
            *slips.wrong_base(information),
            slips.lost_sign(information, rich("Split information is never negative.")),
            *slips.advised(
                rule,
                Slip("class-entropy", working.totals.impurity, rich("That is the entropy of the classes.")),
                slips.weighted_impurity_slip("entropy", split.weighted_impurity),
                Slip("averaged", math.log2(len(sizes)), rich("That treats the branches as equal in size.")),
            ),
        ),
    )


def _ratio(working: Working, candidate: Candidate) -> Question:
    name, split = ask.candidate_name(working, candidate), working.split(candidate.index)
    gain, information, ratio = candidate.gain, candidate.split_information, candidate.score
    mistakes = slips.advised(
        _RATIO_RULE.rich(),
        Slip("not-divided", gain, rich("That is the information gain.")),
        Slip(
            "class-entropy",
            gain / working.totals.impurity,
            rich("That divides by the entropy of the classes."),
        ),
        Slip(
            "left-over",
            split.weighted_impurity / information,
            rich("That uses the weighted entropy as the gain."),
        ),
        slips.lost_sign(ratio, NOTHING),
        *(
            [Slip("inverted", 1 / ratio, rich("That divides the split information by the gain."))]
            if ratio
            else []
        ),
    )
    values = rich(
        "The information gain is {gain}, and the split information is {information}.",
        gain=format_number(gain),
        information=format_number(information),
    )
    return Question(
        make_key("node.gain-ratio", name),
        tr("Gain ratio of {split}", split=name),
        ask.score_prompt(ask.SCORE_NAMES["gain-ratio"], ask.split_name(split)),
        ratio,
        (_RATIO_RULE.rich(), values),
        lines(
            formulas.gain_formula(working, candidate, split),
            formulas.ratio_formulas(working, candidate, split),
        ),
        # Dividing by a small split information magnifies the roundings in both figures.
        round_up_tolerance(max(USUAL, 4 * ROUNDING * (1 + ratio) / information + ROUNDING)),
        alternatives=(Alternative(round(gain, 2) / round(information, 2), ask.TWO_DECIMALS.rich()),),
        slips=mistakes,
        follows=("{a} / {b}",),
    )


def _weighted_gini(working: Working, candidate: Candidate) -> Question:
    name, split = ask.candidate_name(working, candidate), working.split(candidate.index)
    filled, n_rows = [one for one in split.branches if one.weight], split.known.weight
    terms = [group(maths.share(one.weight, n_rows), TIMES, maths.value(one.impurity)) for one in filled]
    in_bits = sum(one.weight * impurity_of_counts("entropy", one.counts) for one in filled) / n_rows
    coarse = sum(one.weight * round(one.impurity, 2) for one in filled) / n_rows
    answer, left_side = split.weighted_impurity, maths.left_side(tr("Weighted Gini"))
    formula = equation(left_side, *maths.series(PLUS, terms, NOTHING), maths.result(answer))
    return Question(
        make_key("node.weighted-gini", name),
        tr("Weighted Gini impurity of {split}", split=name),
        ask.score_prompt(Message("weighted Gini impurity"), ask.split_name(split)),
        answer,
        (slips.BY_SHARES.rich(), *ask.gain_hints(working, split)[1:]),
        lines(branches_listed(working, split), formula, branch_formulas(working, split)),
        alternatives=(Alternative(coarse, ask.TWO_DECIMALS.rich()),),
        slips=(
            *slips.unweighted_slips(split),
            slips.other_criterion("gini", in_bits),
            Slip("gain", candidate.gain, rich("That is the Gini gain. Give the impurity after the split.")),
            slips.squares_only(1 - answer),
        ),
    )
