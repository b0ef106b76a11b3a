"""A round of AdaBoost in formulas and tables, one section for each phase."""

import numpy as np

from treetutor.ensembles.adaboost_round import StopReason
from treetutor.explain.adaboost.alpha import alpha_section
from treetutor.explain.adaboost.rounds import AdaBoostPhase, AdaBoostRun, AdaBoostWorking
from treetutor.explain.adaboost.votes import vote_formulas
from treetutor.explain.ensembles.boosting import (
    MOST_ROWS_LISTED,
    NOTHING_HELD_OUT,
    ONE,
    Columns,
    answer_cell,
    binning_note,
    bracketed,
    equals,
    format_short,
    function_call,
    missing_values_note,
    negated,
    one_minus,
    plain,
    row_name,
    rows_table,
    signed,
    term,
)
from treetutor.explain.scores import error_for_display
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, table
from treetutor.text.maths import LESS, NEGATIVE, PLUS, TIMES, equation, fraction, group, left_side
from treetutor.text.numbers import MEASURE_NAMES, format_percent

_MOST_TERMS = 4


def adaboost_section(working: AdaBoostWorking, phase: AdaBoostPhase) -> RichText:
    write = {
        AdaBoostPhase.WEIGHTS: _weights,
        AdaBoostPhase.LEARNER: _learner,
        AdaBoostPhase.ERROR: _loss_of_numbers if working.schema.is_regression else _error,
        AdaBoostPhase.ALPHA: alpha_section,
        AdaBoostPhase.REWEIGHT: _reweight,
        AdaBoostPhase.VOTE: _vote,
    }
    return write[phase](working)


def adaboost_summary(run: AdaBoostRun) -> RichText:
    """Tabulate the errors and α of the first and last rounds."""
    model, are_numbers = run.model, run.model.schema.is_regression
    rows = [
        TableRow(
            [
                str(number + 1),
                format_short(model.errors[number]),
                format_short(model.alphas[number]),
                *(
                    format_short(error_for_display(model.schema, one[number]), 3)
                    if are_numbers
                    else format_percent(one[number])
                    for one in run.errors.values()
                ),
            ]
        )
        for number in range(model.n_rounds)
        if number < MOST_ROWS_LISTED - 2 or number >= model.n_rounds - 2
    ]
    if model.n_rounds > len(rows):
        rows.insert(-2, TableRow(["…"]))
    measure = "root mean squared error (RMSE)" if are_numbers else "share of wrong rows"
    return lines(
        heading("Round by round"),
        table(["Round", "Error e", "Say α", *(f"{name.capitalize()} error" for name in run.errors)], rows),
        note("e is one tree's weighted error. To its right is the {} with all the trees so far.", measure),
        NOTHING if "test" in run.errors else note(NOTHING_HELD_OUT),
        binning_note(model),
    )


def _table(working: AdaBoostWorking, columns: Columns, marks_wrong: bool = False) -> RichText:
    schema, targets = working.schema, working.table.targets
    return rows_table(
        working.table,
        working.listed,
        {"y": lambda row: answer_cell(schema, targets[row]), **columns},
        lambda row: marks_wrong and not schema.is_regression and bool(working.round.wrong[row]),
    )


def _weight_column(working: AdaBoostWorking) -> Columns:
    return {"Weight": lambda row: format_short(working.round.weights[row])}


def _tree_column(working: AdaBoostWorking) -> Columns:
    return {"Tree says": lambda row: answer_cell(working.schema, working.round.predicted[row])}


def _weights(working: AdaBoostWorking) -> RichText:
    n_rows = len(working.run.rows)
    origin = note("These are the new weights of round {}. They add up to 1.", str(working.number))
    if not working.number:
        origin = equation(left_side("w"), maths.share(1, n_rows), equals(1 / n_rows))
    return lines(
        heading(f"Weights in round {working.number + 1}"), origin, _table(working, _weight_column(working))
    )


def _learner(working: AdaBoostWorking) -> RichText:
    how = note(
        "Splits are chosen by weighted {}. A tie goes to the first column and the lowest cut.",
        MEASURE_NAMES[working.tree.measure],
    )
    if working.schema.is_regression:
        how = note("A heavier row is more likely to be drawn. A leaf says the mean of the rows drawn.")
    return lines(
        heading("The weak learner"),
        how,
        _table(working, {**_weight_column(working), **_tree_column(working)}),
        missing_values_note(working.model, working.tree),
        binning_note(working.model),
    )


def _error(working: AdaBoostWorking) -> RichText:
    worked = working.round
    weights = np.sort(worked.weights[working.wrong_rows])[::-1]
    starts = np.flatnonzero(np.diff(weights, prepend=np.inf) < -1e-9 * weights)
    counts = np.diff(starts, append=len(weights))
    terms = [
        plain(weight) if count == 1 else group(maths.rows(count), TIMES, plain(weight))
        for weight, count in zip(weights[starts], counts.tolist(), strict=True)
    ]
    return lines(
        heading("Error: the weight of the wrong rows"),
        equation(left_side("e"), *_sum_of(terms), equals(worked.error))
        if len(weights) > 1
        else equation(left_side("e"), plain(worked.error)),
        _table(working, {**_weight_column(working), **_tree_column(working), **working.verdicts}, True),
    )


def _sum_of(terms: list[RichText]) -> list[RichText]:
    shown = terms if len(terms) <= _MOST_TERMS else [*terms[:2], maths.DOTS, terms[-1]]
    return maths.series(PLUS, shown, NOTHING)


def _in_a_sum(working: AdaBoostWorking) -> list[int]:
    """Enough of the training rows for `_sum_of` to show how a sum over all of them starts and ends."""
    rows = working.run.rows
    return [*rows[:-1][:_MOST_TERMS], rows[-1]]


def _loss_of_numbers(working: AdaBoostWorking) -> RichText:
    worked, rows = working.round, working.listed
    columns = {**_tree_column(working), **working.verdicts, **_weight_column(working)}
    if worked.ending == StopReason.PERFECT:
        return lines(heading("No row is missed"), _table(working, columns))
    # The worst row's ratio is always 1, so the next worst shows more.
    missed = rows[worked.losses[rows] > 0]
    row = int(missed[np.argsort(worked.losses[missed])[-2:][0]])
    low, high = sorted((working.table.targets[row], worked.predicted[row]))
    ratio = fraction(group(plain(high, 3), LESS, term(low, 3)), plain(worked.max_residual, 3))
    loss = {
        "linear": ratio,
        "square": maths.squared(ratio),
        "exponential": group(ONE, LESS, function_call("exp", NEGATIVE, ratio)),
    }[working.model.settings.loss]
    terms = [
        group(plain(worked.weights[one]), TIMES, plain(worked.losses[one])) for one in _in_a_sum(working)
    ]
    return lines(
        equation(left_side(f"Loss of row {row_name(row)}"), loss, equals(worked.losses[row])),
        equation(left_side("e"), *_sum_of(terms), equals(worked.error)),
        _table(working, columns),
    )


def _reweight(working: AdaBoostWorking) -> RichText:
    worked = working.round
    columns: Columns = {
        **working.verdicts,
        **_weight_column(working),
        "New weight": lambda row: format_short(worked.new_weights[row]),
    }
    if worked.ending:
        return lines(heading("The weights stay"), _table(working, columns, True))
    rows = (working.example, working.best_row)
    if working.schema.is_regression:
        terms = _sum_of([plain(worked.weights[row] * worked.factors[row]) for row in _in_a_sum(working)])
    else:
        wrong, right = (_factor(working, row) for row in rows)
        terms = [group(plain(worked.error), *wrong), group(PLUS, plain(1 - worked.error), *right)]
    updates = [
        equation(
            left_side(f"Row {row_name(row)}"),
            group(plain(worked.weights[row]), *_factor(working, row)),
            group(maths.operator("/"), plain(worked.normaliser)),
            equals(worked.weights[row] * worked.factors[row] / worked.normaliser),
        )
        for row in rows
    ]
    return lines(
        heading("The normaliser Z, and the new weights"),
        equation(left_side("Z"), *terms, equals(worked.normaliser)),
        *updates,
        _table(working, columns, True),
    )


def _factor(working: AdaBoostWorking, row: int) -> list[RichText]:
    """Write the factor of a row's weight, with its operator. Without the half, a right row has none."""
    worked, settings = working.round, working.model.settings
    if working.schema.is_regression:
        kept = one_minus(worked.losses[row])
        if settings.learning_rate != 1:
            kept = group(plain(settings.learning_rate), TIMES, bracketed(kept))
        return [TIMES, maths.power(plain(worked.beta), kept)]
    if worked.wrong[row]:
        return [TIMES, function_call("exp", plain(worked.alpha))]
    return [TIMES, function_call("exp", negated(worked.alpha))] if settings.half else []


def _vote(working: AdaBoostWorking) -> RichText:
    schema, targets, combined = working.schema, working.table.targets, working.combined
    columns: Columns = {"y": lambda row: answer_cell(schema, targets[row])}
    if schema.is_regression:
        columns |= _tree_column(working)
    elif working.two_classes:
        columns["Sum f"] = lambda row: signed(working.leads[row])
    else:
        columns["Votes for y"] = lambda row: format_short(working.votes[row, int(targets[row])])
    columns["Median" if schema.is_regression else "Vote says"] = lambda row: answer_cell(
        schema, combined[row]
    )
    return lines(
        vote_formulas(working),
        rows_table(
            working.table,
            working.listed,
            columns,
            lambda row: not schema.is_regression and bool(combined[row] != targets[row]),
        ),
    )
