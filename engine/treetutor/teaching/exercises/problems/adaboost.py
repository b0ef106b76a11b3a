"""The exercise of one AdaBoost round: a stump's error, its weight α, and the new weights."""

import math
from fractions import Fraction

import numpy as np

from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.settings import AdaBoostSettings
from treetutor.explain.adaboost.alpha import alpha_formulas
from treetutor.explain.adaboost.rounds import AdaBoostPhase, AdaBoostRun, AdaBoostWorking, adaboost_caption
from treetutor.explain.adaboost.sections import adaboost_section
from treetutor.explain.ensembles.boosting import format_short
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems.slips import advised, log10_slip, lost_sign
from treetutor.teaching.exercises.problems.small_trees import row_numbers
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.teaching.exercises.tolerances import ROUNDING, USUAL, round_up_tolerance
from treetutor.text.markup import RichText, lines, paragraph
from treetutor.text.messages import Message, named, rich, tr

_RULES = {
    True: Message(
        "Use α = ½ ln((1 − e)/e). Multiply the weight of each misclassified row by exp(α), and of each other "
        "row by exp(−α)."
    ),
    False: Message(
        "Use α = ln((1 − e)/e). Multiply the weight of each misclassified row by exp(α). Do not multiply the "
        "other weights."
    ),
}
_NORMALISE = Message("Then divide every weight by their sum Z, so that the weights add up to 1.")
_AS_GIVEN = Message("Use the formula in this exercise.")


def adaboost(material: ExerciseData, rng: np.random.Generator, half: bool | None = None) -> Problem:
    drawn = bool(rng.random() < 0.5)  # even if it is not used, so that the later draws stay the same
    half = drawn if half is None else half
    model = fit_adaboost(material.table, AdaBoostSettings(n_estimators=2, half=half, cuts="every"))
    run = AdaBoostRun(model, model.staged_errors(material.table))
    rounds = [one for number in range(model.n_rounds) if _is_instructive(one := AdaBoostWorking(run, number))]
    if not rounds:
        raise ExerciseError(
            tr("One stump classifies all these rows correctly, or no stump helps, so no weight would change.")
        )
    # The second round's weights differ, which is what shows whether an error is weighted.
    working = rounds[-1 if rng.random() < 2 / 3 else 0]
    tree, number, (weights, weights_key) = working.tree, working.number + 1, _weights(working)
    first, condition, second = str(tree.prediction(1)), str(tree.conditions(0)[0]), str(tree.prediction(2))
    stump = rich(
        "The stump predicts {first} if **{condition}**, and {second} otherwise.",
        first=named(first),
        condition=condition,
        second=named(second),
    )
    statement = lines(
        paragraph(rich("This is round {number} of AdaBoost.", number=number), weights, stump),
        paragraph(_RULES[half].rich(), _NORMALISE.rich()),
    )
    rule_key = make_key("adaboost.half" if half else "adaboost.whole")
    key = make_key("adaboost.statement", number, weights_key, first, condition, second, rule_key)
    # In the table's order, so that the order does not tell which of them the stump gets wrong.
    rows = sorted((working.example, working.best_row))
    questions = (_error(working), _alpha(working), *(_new_weight(working, row) for row in rows))
    return Problem(key, material.frame, statement, questions, answer_tree=tree)


def _is_instructive(working: AdaBoostWorking) -> bool:
    tree = working.tree
    return not working.round.ending and tree.n_nodes == 3 and tree.prediction(1) != tree.prediction(2)


def _weights(working: AdaBoostWorking) -> tuple[RichText, str]:
    """State the row weights, which are simple fractions in the first two rounds, and give their key."""
    weights = [Fraction(weight).limit_denominator(1000) for weight in working.round.weights]
    high, low = str(max(weights)), str(min(weights))
    if high == low:
        return rich("Every row has the weight **{weight}**.", weight=high), make_key("adaboost.equal", high)
    heavy = [row for row, weight in enumerate(weights) if str(weight) == high]
    stated = Message(
        "Row {rows} has the weight **{high}**, and every other row has **{low}**.",
        "Rows {rows} each have the weight **{high}**, and every other row has **{low}**.",
    )
    key = make_key(
        "adaboost.heavy" if heavy[1:] else "adaboost.one-heavy", [row + 1 for row in heavy], high, low
    )
    return stated.rich(n=len(heavy), rows=row_numbers(heavy), high=high, low=low), key


def _worked(working: AdaBoostWorking, phase: AdaBoostPhase) -> RichText:
    return lines(paragraph(adaboost_caption(working, phase)), adaboost_section(working, phase))


def _rounding_in_error(working: AdaBoostWorking) -> float:
    return ROUNDING * len(working.wrong_rows)


def _error(working: AdaBoostWorking) -> Question:
    worked, n_wrong = working.round, len(working.wrong_rows)
    rule = rich("Add up the weights of the misclassified rows.")
    return Question(
        make_key("adaboost.error"),
        tr("Weighted error e"),
        rich("What is the stump's **weighted error e**?"),
        worked.error,
        (rule, rich("Misclassified rows: {rows}.", rows=row_numbers(working.wrong_rows))),
        _worked(working, AdaBoostPhase.ERROR),
        slips=advised(
            rule,
            Slip("unweighted", n_wrong / len(worked.weights), rich("That does not use the row weights.")),
            Slip(
                "complement", 1 - worked.error, rich("That is the weight of the correctly classified rows.")
            ),
            Slip("count", n_wrong, rich("That is the number of misclassified rows.")),
        ),
        is_share=True,
    )


def _alpha(working: AdaBoostWorking) -> Question:
    alpha, error, half = working.round.alpha, working.round.error, working.model.settings.half
    if half:
        other = Slip("convention", alpha * 2, rich("That is α without the ½, as in Bishop and scikit-learn."))
    else:
        other = Slip("convention", alpha / 2, rich("That is α with a factor ½, as in Schapire and Li Hang."))
    in_bits = Slip("log2", alpha / math.log(2), rich("You may have used log₂."))
    slope = (0.5 if half else 1) / (error * (1 - error))
    odds = format_short(1 / working.round.beta)
    return Question(
        make_key("adaboost.alpha"),
        tr("Stump's weight α"),
        rich("What is the stump's **weight α**?"),
        alpha,
        (
            rich("Put the weighted error e into the formula for α."),
            rich("With e = {error}, (1 − e)/e is {value}.", error=format_short(error), value=odds),
        ),
        lines(paragraph(adaboost_caption(working, AdaBoostPhase.ALPHA)), alpha_formulas(working)),
        round_up_tolerance(max(USUAL, slope * _rounding_in_error(working) + 2 * ROUNDING)),
        slips=(
            *advised(_AS_GIVEN.rich(), other),
            *advised(
                rich("AdaBoost uses the natural logarithm, ln."), log10_slip(alpha / math.log(10)), in_bits
            ),
            lost_sign(alpha, rich("The fraction is (1 − e)/e, not e/(1 − e).")),
        ),
        follows=(f"ln((1 - {{a}}) / {{a}}) / {2 if half else 1}",),
    )


def _new_weight(working: AdaBoostWorking, row: int) -> Question:
    worked, half = working.round, working.model.settings.half
    weight, new = float(worked.weights[row]), float(worked.new_weights[row])
    is_wrong, factor = bool(worked.wrong[row]), float(worked.factors[row])

    def scaled(when_wrong: float, when_right: float) -> float:
        total = worked.error * when_wrong + (1 - worked.error) * when_right
        return weight * (when_wrong if is_wrong else when_right) / total

    growth, up, down = math.exp(worked.alpha), "exp({b})", "exp(-{b})" if half else "1"
    if half:
        mixed = rich("That multiplies only the weights of the misclassified rows.")
    else:
        mixed = rich("That also multiplies the weights of the correctly classified rows, by exp(−α).")
    if is_wrong:
        state = rich("This row is misclassified. Its weight now is {weight}.", weight=format_short(weight))
    else:
        state = rich(
            "This row is classified correctly. Its weight now is {weight}.", weight=format_short(weight)
        )
    by_z = rich("After multiplying, divide by Z, the sum of all the multiplied weights.")
    values = Message("Its weight is multiplied by {factor}, and Z is {z}.")
    reversed_sign = rich("The sign in exp(…) is wrong. The weights of misclassified rows must increase.")
    # The new weight goes with the ratio of the old one to e, or to 1 − e, and Z adds up rounded products.
    side = worked.error if is_wrong else 1 - worked.error
    in_ratio, in_z = ROUNDING / weight + _rounding_in_error(working) / side, ROUNDING / worked.normaliser
    rounding = new * (in_ratio + len(worked.weights) * in_z) + in_z
    return Question(
        make_key("adaboost.weight", row + 1),
        tr("New weight of row {row}", row=row + 1),
        rich("What weight does **row {row}** have in the next round?", row=row + 1),
        new,
        (state, by_z, values.rich(factor=format_short(factor), z=format_short(worked.normaliser))),
        _worked(working, AdaBoostPhase.REWEIGHT),
        round_up_tolerance(rounding + ROUNDING),
        slips=(
            *advised(by_z, Slip("not-normalised", weight * factor, rich("One step is missing."))),
            Slip("sign", scaled(1 / growth, growth if half else 1.0), reversed_sign),
            *advised(
                _AS_GIVEN.rich(), Slip("convention", scaled(growth, 1.0 if half else 1 / growth), mixed)
            ),
        ),
        is_share=True,
        # Z can be found from one's own e, or by adding up the rows.
        follows=tuple(
            f"{weight} * {up if is_wrong else down} / ({error} * {up} + (1 - {error}) * {down})"
            for error in ("{a}", worked.error)
        ),
    )
