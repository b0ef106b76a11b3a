"""The exercise of one AdaBoost round: a stump's error, its weight α, and the new weights."""

import math
from fractions import Fraction

import numpy as np

from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.explain.adaboost.alpha import alpha_formulas
from treetutor.explain.adaboost.rounds import AdaBoostPhase, AdaBoostRun, AdaBoostWorking, adaboost_caption
from treetutor.explain.adaboost.sections import adaboost_section
from treetutor.explain.ensembles.boosting import format_short, name_rows, row_name
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question
from treetutor.teaching.exercises.slips import lost_sign, slip
from treetutor.teaching.exercises.tolerances import ROUNDING, USUAL, round_up_tolerance
from treetutor.text.markup import RichText, lines, listed, paragraph, say, strong

_RULES = {
    True: "α = ½ ln((1 − e)/e). A wrong row's weight is multiplied by exp(α), and a right row's by exp(−α)",
    False: "α = ln((1 − e)/e). A wrong row's weight is multiplied by exp(α), and a right row's is left alone",
}


def adaboost(material: ExerciseData, rng: np.random.Generator) -> Problem:
    half = bool(rng.random() < 0.5)
    model = fit_adaboost(material.table, AdaBoostSettings(n_estimators=2, half=half, cuts="every"))
    run = AdaBoostRun(model, model.staged_errors(material.table))
    rounds = [one for number in range(model.n_rounds) if _is_instructive(one := AdaBoostWorking(run, number))]
    if not rounds:
        raise ExerciseError(
            "One stump tells the classes of these rows apart, or none helps, so no weight would change."
        )
    # The second round's weights differ, which is what shows whether an error is weighted.
    working = rounds[-1 if rng.random() < 2 / 3 else 0]
    tree = working.tree
    statement = lines(
        paragraph(
            "In round {} of AdaBoost, {}. The stump says {} where {}, and {} elsewhere.",
            str(working.number + 1),
            _weights(working),
            strong(str(tree.prediction(1))),
            strong(str(tree.conditions(0)[0])),
            strong(str(tree.prediction(2))),
        ),
        paragraph("Take {}. Then all are scaled to add up to 1.", _RULES[half]),
    )
    # In the table's order, so that the order does not tell which of them the stump gets wrong.
    rows = sorted((working.example, working.best_row))
    questions = (_error(working), _alpha(working), *(_new_weight(working, row) for row in rows))
    return Problem(material.frame, statement, questions, answer_tree=tree)


def _is_instructive(working: AdaBoostWorking) -> bool:
    tree = working.tree
    return not working.round.ending and tree.n_nodes == 3 and tree.prediction(1) != tree.prediction(2)


def _weights(working: AdaBoostWorking) -> RichText:
    """Describe the rows' weights as exact fractions, which they are in the first two rounds."""
    weights = [Fraction(weight).limit_denominator(1000) for weight in working.round.weights]
    heaviest, lightest = max(weights), min(weights)
    if heaviest == lightest:
        return say("every row has the weight {}", strong(str(heaviest)))
    heavy = [row_name(row) for row, weight in enumerate(weights) if weight == heaviest]
    who = say("rows {} each have", listed(heavy, len(heavy))) if heavy[1:] else say("row {} has", heavy[0])
    return say(
        "{} the weight {}, and every other row has {}", who, strong(str(heaviest)), strong(str(lightest))
    )


def _worked(working: AdaBoostWorking, phase: AdaBoostPhase) -> RichText:
    return lines(paragraph("{}", adaboost_caption(working, phase)), adaboost_section(working, phase))


def _rounding_in_error(working: AdaBoostWorking) -> float:
    return ROUNDING * len(working.wrong_rows)


def _error(working: AdaBoostWorking) -> Question:
    worked, n_wrong = working.round, len(working.wrong_rows)
    rule = "Add up the weights of the rows that the stump gets wrong."
    return Question(
        "Error e",
        say("What is the stump's {}?", strong("weighted error e")),
        worked.error,
        (say(rule), say("It gets {} wrong.", name_rows(working.wrong_rows, n_wrong))),
        _worked(working, AdaBoostPhase.ERROR),
        slips=(
            slip("unweighted", n_wrong / len(worked.weights), "That counts every row equally. {}", rule),
            slip("complement", 1 - worked.error, "That is the weight of the right rows. {}", rule),
            slip("count", n_wrong, "That is the number of wrong rows. {}", rule),
        ),
        is_share=True,
    )


def _alpha(working: AdaBoostWorking) -> Question:
    alpha, error, half = working.round.alpha, working.round.error, working.model.settings.half
    natural = "AdaBoost uses the natural logarithm, ln."
    other = (
        "That is α without the ½, as Bishop and scikit-learn have it."
        if half
        else "That is α with a ½ in front, as Schapire and Li Hang have it."
    )
    slope = (0.5 if half else 1) / (error * (1 - error))
    return Question(
        "Say α",
        say("What is its {}?", strong("say α")),
        alpha,
        (
            say("Put e into the formula for α."),
            say("With e = {}, (1 − e)/e is {}.", format_short(error), format_short(1 / working.round.beta)),
        ),
        lines(paragraph("{}", adaboost_caption(working, AdaBoostPhase.ALPHA)), alpha_formulas(working)),
        round_up_tolerance(max(USUAL, slope * _rounding_in_error(working) + 2 * ROUNDING)),
        slips=(
            slip("convention", alpha * 2 if half else alpha / 2, "{} Use the formula given here.", other),
            slip("log10", alpha / math.log(10), "That comes from log₁₀. {}", natural),
            slip("log2", alpha / math.log(2), "That comes from log₂. {}", natural),
            lost_sign(alpha, "The fraction is (1 − e)/e, not e/(1 − e)."),
        ),
    )


def _new_weight(working: AdaBoostWorking, row: int) -> Question:
    worked, half = working.round, working.model.settings.half
    weight, new = float(worked.weights[row]), float(worked.new_weights[row])
    is_wrong = bool(worked.wrong[row])

    def scaled(when_wrong: float, when_right: float) -> float:
        total = worked.error * when_wrong + (1 - worked.error) * when_right
        return weight * (when_wrong if is_wrong else when_right) / total

    growth = math.exp(worked.alpha)
    mixed = (
        "That leaves the right rows alone, which goes with α without the ½."
        if half
        else "That also shrinks the right rows, which goes with the α that has a ½."
    )
    shrinking = 1 / growth if half else 1.0
    # The new weight goes with the ratio of the old one to e, or to 1 − e, and Z adds up rounded products.
    side = worked.error if is_wrong else 1 - worked.error
    in_ratio, in_z = ROUNDING / weight + _rounding_in_error(working) / side, ROUNDING / worked.normaliser
    rounding = new * (in_ratio + len(worked.weights) * in_z) + in_z
    return Question(
        f"New weight of row {row_name(row)}",
        say("What weight does {} have in the next round?", strong(f"row {row_name(row)}")),
        new,
        (
            say(
                "The stump gets this row {}, and its weight now is {}.",
                "wrong" if is_wrong else "right",
                format_short(weight),
            ),
            say("After multiplying, divide by Z, the sum of all the multiplied weights."),
            say(
                "Its weight is multiplied by {}, and Z is {}.",
                format_short(worked.factors[row]),
                format_short(worked.normaliser),
            ),
        ),
        _worked(working, AdaBoostPhase.REWEIGHT),
        round_up_tolerance(rounding + ROUNDING),
        slips=(
            slip(
                "not-normalised",
                weight * float(worked.factors[row]),
                "That is the weight before scaling. Divide it by Z, so that all the weights add up to 1.",
            ),
            slip(
                "sign",
                scaled(1 / growth, 1 / shrinking),
                "That has the exponent's sign the wrong way round. Wrong rows gain weight.",
            ),
            slip(
                "convention",
                scaled(growth, 1.0 if half else 1 / growth),
                "{} Use the rule given here.",
                mixed,
            ),
        ),
        is_share=True,
    )
