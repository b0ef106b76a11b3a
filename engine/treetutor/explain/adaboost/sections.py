"""A round of AdaBoost in formulas and tables, one section for each phase."""

import numpy as np

from treetutor.ensembles.reweighting import StopReason
from treetutor.explain.adaboost.alpha import alpha_section
from treetutor.explain.adaboost.rounds import AdaBoostPhase, AdaBoostRun, AdaBoostWorking
from treetutor.explain.adaboost.votes import vote_formulas
from treetutor.explain.ensembles.boosting import (
    NO_TEST_ROWS,
    Columns,
    answer_cell,
    binning_note,
    equals,
    format_short,
    function_call,
    has_row_weights,
    missing_values_note,
    negated,
    one_minus,
    plain,
    rounds_table,
    rows_table,
    signed,
    term,
)
from treetutor.explain.growing.terms import IMPURITY_NAMES
from treetutor.explain.scores import ROLE_TITLES, format_error
from treetutor.pruning.roles import Role
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note
from treetutor.text.maths import (
    LESS,
    NEGATIVE,
    ONE,
    PLUS,
    TIMES,
    bracketed,
    equation,
    fraction,
    group,
    left_side,
)
from treetutor.text.messages import tr

_MOST_TERMS = 4


def adaboost_section(working: AdaBoostWorking, phase: AdaBoostPhase) -> RichText:
    error = _loss_of_numbers if working.schema.is_regression else _error
    return (_weights, _learner, error, alpha_section, _reweight, _vote)[phase](working)


def adaboost_summary(run: AdaBoostRun) -> RichText:
    """Tabulate the errors and α of the first and last rounds."""
    model = run.model

    def cells(done: int) -> list[str]:
        errors = (format_error(model.schema, staged[done - 1]) for staged in run.errors.values())
        return [format_short(model.errors[done - 1]), format_short(model.alphas[done - 1]), *errors]

    header = ["e", "α", *(str(ROLE_TITLES[role]) for role in run.errors)]
    return lines(
        heading(tr("Round by round")),
        rounds_table(header, cells, range(1, model.n_rounds + 1)),
        note(
            tr("e is one tree's weighted error, and α is its weight."),
            tr("The other columns give the RMSE of all the trees so far.")
            if model.schema.is_regression
            else tr("The other columns give the error rate of all the trees so far."),
            "" if Role.TEST in run.errors else str(NO_TEST_ROWS),
        ),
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
    return {tr("Weight"): lambda row: format_short(working.round.weights[row])}


def _tree_column(working: AdaBoostWorking) -> Columns:
    return {tr("Tree predicts"): lambda row: answer_cell(working.schema, working.round.predicted[row])}


def _weights(working: AdaBoostWorking) -> RichText:
    n_rows = len(working.run.rows)
    origin = note(
        tr("These weights come from the end of round {number}. They add up to 1.", number=working.number)
    )
    if not working.number and has_row_weights(working.table):
        origin = note(tr("These are the given row weights, divided by their sum."))
    elif not working.number:
        origin = equation(left_side("w"), maths.share(1, n_rows), equals(1 / n_rows))
    return lines(
        heading(tr("Row weights in round {number}", number=working.number + 1)),
        origin,
        _table(working, _weight_column(working)),
    )


def _learner(working: AdaBoostWorking) -> RichText:
    how = note(
        tr(
            "Splits are chosen by {impurity}, and each row counts as much as its weight. "
            "A tie goes to the first "
            "attribute and the lowest threshold.",
            impurity=IMPURITY_NAMES[working.tree.criterion],
        )
    )
    if working.schema.is_regression:
        how = note(
            tr(
                "A row with a higher weight is more likely to be drawn. "
                "A leaf predicts the mean of its sample."
            )
        )
    return lines(
        heading(tr("The weak learner")),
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
        heading(tr("Weighted error: the sum of the weights of the wrong rows")),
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
        return lines(heading(tr("Every residual is 0")), _table(working, columns))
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
        equation(left_side(tr("Loss of row {row}", row=row + 1)), loss, equals(worked.losses[row])),
        equation(left_side("e"), *_sum_of(terms), equals(worked.error)),
        _table(working, columns),
    )


def _reweight(working: AdaBoostWorking) -> RichText:
    worked = working.round
    columns: Columns = {
        **working.verdicts,
        **_weight_column(working),
        tr("New weight"): lambda row: format_short(worked.new_weights[row]),
    }
    if worked.ending:
        return lines(heading(tr("The row weights do not change")), _table(working, columns, True))
    rows = (working.example, working.best_row)
    if working.schema.is_regression:
        terms = _sum_of([plain(worked.weights[row] * worked.factors[row]) for row in _in_a_sum(working)])
    else:
        wrong, right = (_factor(working, row) for row in rows)
        terms = [group(plain(worked.error), *wrong), group(PLUS, plain(1 - worked.error), *right)]
    updates = [
        equation(
            left_side(tr("Row {number}", number=row + 1)),
            group(plain(worked.weights[row]), *_factor(working, row)),
            group(maths.operator("/"), plain(worked.normaliser)),
            equals(worked.weights[row] * worked.factors[row] / worked.normaliser),
        )
        for row in rows
    ]
    return lines(
        heading(tr("New weights, divided by their sum Z")),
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
        columns[tr("Sum f")] = lambda row: signed(working.leads[row])
    else:
        columns[tr("Votes for y")] = lambda row: format_short(working.votes[row, int(targets[row])])
    columns[tr("Ensemble predicts")] = lambda row: answer_cell(schema, combined[row])
    return lines(
        vote_formulas(working),
        rows_table(
            working.table,
            working.listed,
            columns,
            lambda row: not schema.is_regression and bool(combined[row] != targets[row]),
        ),
    )
