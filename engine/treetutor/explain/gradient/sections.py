"""A tree of gradient boosting in formulas and tables, one section for each phase."""

import numpy as np

from treetutor.explain.ensembles.boosting import (
    BY_WEIGHT,
    NO_TEST_ROWS,
    Columns,
    binning_note,
    class_in_prose,
    decimals_needed,
    equals,
    format_short,
    function_call,
    indexed,
    missing_values_note,
    negated,
    plain,
    probability,
    rounds_table,
    rows_table,
    signed,
    sum_of_terms,
    term,
    weighted_median_text,
)
from treetutor.explain.ensembles.members import round_count
from treetutor.explain.gradient.leaves import leaves_section
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.scores import ROLE_TITLES, row_count
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_class
from treetutor.pruning.roles import Role
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, heading, lines, note, paragraph
from treetutor.text.maths import LESS, ONE, PLUS, TIMES, TWO, equation, fraction, group, left_side
from treetutor.text.messages import Message, tr

_MOST_CLASSES = 6


def gradient_section(working: GradientWorking, phase: GradientPhase) -> RichText:
    return (_residuals, _tree, leaves_section, _update)[phase](working)


def start_section(run: GradientRun) -> RichText:
    model, loss, set_aside = run.model, run.figure(run.losses[Role.TRAINING][0]), NOTHING
    if model.validation is not None:
        rows = row_count(int(np.count_nonzero(model.validation.weights)), Role.VALIDATION)
        set_aside = note(
            tr("Early stopping checks each round on {rows}, which no tree learns from.", rows=rows)
        )
    return lines(
        heading(tr("The initial prediction F₀")),
        _start_formulas(run),
        note(str(BY_WEIGHT)) if run.is_weighted else NOTHING,
        paragraph(tr("The {loss} on the training rows starts at {value}.", loss=run.loss_name, value=loss)),
        set_aside,
        binning_note(model),
    )


def gradient_summary(run: GradientRun) -> RichText:
    """Tabulate the losses of the first and last rounds."""
    has_sum = run.model.settings.loss == "squared_error" and len(run.losses) == 1 and not run.is_weighted

    def cells(done: int) -> list[str]:
        means = [losses[done] for losses in run.losses.values()]
        return list(map(run.figure, means + [run.total_squared_error(done)] * has_sum))

    header = [str(ROLE_TITLES[role]) for role in run.losses] + [tr("Sum of squared errors")] * has_sum
    return lines(
        heading(run.loss_title),
        rounds_table(header, cells, range(run.model.n_rounds + 1)),
        note(*best_rounds(run)),
        binning_note(run.model),
    )


def best_rounds(run: GradientRun) -> list[str]:
    """Say in which round the loss is lowest on the validation rows, and on the test rows."""
    return [
        tr(
            "On the {rows}, the loss is lowest after {rounds}: {value}.",
            rows=row_count(int(np.count_nonzero(run.tables[role].weights)), role),
            rounds=round_count(int(losses.argmin())),
            value=run.figure(losses.min()),
        )
        for role, losses in run.losses.items()
        if role != Role.TRAINING
    ] or [str(NO_TEST_ROWS)]


def _start_formulas(run: GradientRun) -> RichText:
    model, schema, symbol = run.model, run.model.schema, left_side(indexed("F", 0))
    targets, start = model.training.targets[run.rows], equals(model.start[0], run.decimals)
    weights = run.weights_of(run.rows)
    if model.settings.is_start_given:
        return equation(symbol, plain(model.start[0], run.decimals))
    if model.settings.loss == "squared_error":
        total = float(targets @ model.training.weights[run.rows])
        name = left_side(tr("Weighted sum") if run.is_weighted else "Σy")
        return lines(
            equation(name, *sum_of_terms(targets, run.decimals, weights), equals(total, run.sum_decimals)),
            equation(symbol, _ratio(run, total, run.total_weight), start),
        )
    if schema.is_regression and weights is not None:
        balance = paragraph(weighted_median_text(targets, weights, model.start[0]))
        return lines(balance, equation(symbol, plain(model.start[0], run.decimals)))
    if schema.is_regression:
        low, high = np.sort(targets)[[(len(targets) - 1) // 2, len(targets) // 2]]
        middle = paragraph(tr("The median is the middle of the {n} values of y, in order:", n=len(targets)))
        halfway = fraction(group(plain(low, run.decimals), PLUS, term(high, run.decimals)), TWO)
        median = [plain(low, run.decimals)] if len(targets) % 2 else [halfway, start]
        return lines(middle, equation(symbol, *median))
    counts = [float(model.training.weights[run.rows][targets == code].sum()) for code in model.classes]
    if len(counts) == 2:
        plus, minus = (class_in_prose(schema, code) for code in model.classes)
        odds = Message("The odds are the number of {plus} rows divided by the number of {minus} rows:")
        if run.is_weighted:
            odds = Message("The odds are the weight of the {plus} rows divided by that of the {minus} rows:")
        return lines(
            paragraph(odds.rich(plus=plus, minus=minus)),
            equation(symbol, function_call("ln", _ratio(run, *counts)), start),
            equation(left_side("p"), _logistic(model.start[0]), equals(counts[0] / sum(counts))),
        )
    names = [short_class(schema, code, ROOM_IN_A_CELL) for code in model.classes[:_MOST_CLASSES]]
    formulas = [
        equation(left_side(name), function_call("ln", _ratio(run, count, sum(counts))), equals(score))
        for name, count, score in zip(names, counts, model.start, strict=False)
    ]
    more = note(tr("The other classes start in the same way.")) if len(counts) > len(names) else NOTHING
    return lines(*formulas, more)


def _ratio(run: GradientRun, total: float, weight: float) -> RichText:
    return fraction(plain(total, run.sum_decimals), plain(weight, run.sum_decimals))


def _logistic(score: float) -> RichText:
    return fraction(ONE, group(ONE, PLUS, function_call("exp", negated(score))))


def _table(working: GradientWorking, columns: Columns) -> RichText:
    return rows_table(working.table, working.listed, columns, lambda row: row == working.example)


def _residual_column(working: GradientWorking) -> Columns:
    return {tr("Residual r"): lambda row: signed(working.residuals[row], working.run.decimals)}


def _residuals(working: GradientWorking) -> RichText:
    run, row, loss = working.run, working.example, working.model.settings.loss
    decimals, score = run.decimals, indexed("F", working.n_before)
    columns: Columns = {
        "y": lambda row: run.figure(working.targets[row]),
        score: lambda row: run.figure(working.before[row]),
    }
    finer = decimals_needed(working.differences[row], decimals) if working.targets[row] else decimals
    difference = group(plain(working.targets[row], finer), LESS, term(working.estimates[row], finer))
    weights: Columns = {tr("Weight"): lambda row: format_short(working.table.weights[row])}
    before, rule = NOTHING, "y − F"
    if loss == "log_loss":
        before, rule = probability_formulas(working), "y − p"
        columns["p"] = lambda row: probability(working.estimates[row])
    elif loss != "squared_error":
        columns["y − F"] = lambda row: signed(working.differences[row], decimals)
        if loss == "huber":
            share = format_short(working.model.settings.alpha)
            before = note(
                tr(
                    "δ = {delta} is the {share} quantile of |y − F|.",
                    delta=run.figure(working.step.delta),
                    share=share,
                )
            )
            difference, rule = (
                function_call("clip", difference, maths.operator(";"), plain(working.step.delta, decimals)),
                tr("y − F, limited to ±δ"),
            )
        else:
            difference, rule = function_call("sign", difference), "sign(y − F)"
    return lines(
        heading(tr("The residual of row {row}: {formula}", row=row + 1, formula=rule)),
        before,
        equation(left_side("r"), difference, equals(working.residuals[row], decimals)),
        _table(working, {**columns, **_residual_column(working), **(weights if run.is_weighted else {})}),
    )


def probability_formulas(working: GradientWorking) -> RichText:
    scores, result = working.scores[working.example], equals(working.estimates[working.example])
    if len(working.model.classes) == 2:
        return equation(left_side("p"), _logistic(scores[0]), result)
    powers = [function_call("exp", plain(score)) for score in scores]
    # Scores this large have no exponential that can be written, and p is the same with any amount taken off.
    shift = float(scores.max()) if np.abs(scores).max() > 30 else 0.0
    if shift:
        powers = [function_call("exp", plain(score), LESS, term(shift)) for score in scores]
    total = float(np.exp(scores - shift).sum())
    return lines(
        equation(left_side(tr("Sum")), *maths.series(PLUS, powers, NOTHING), equals(total)),
        equation(left_side("p"), fraction(powers[working.column], plain(total)), result),
    )


def _tree(working: GradientWorking) -> RichText:
    step = working.step
    columns: Columns = {
        **_residual_column(working),
        tr("Leaf"): lambda row: str(working.leaf_number(step.nodes[row])),
    }
    if not step.in_sample[working.run.rows].all():
        columns[tr("In the sample")] = lambda row: tr("yes") if step.in_sample[row] else tr("no")
    return lines(
        heading(tr("A regression tree for the residuals")),
        note(tr("Each split is the one that reduces the variance of r the most.")),
        rows_table(working.table, working.listed, columns),
        missing_values_note(working.model, working.tree),
        binning_note(working.model),
    )


def _update(working: GradientWorking) -> RichText:
    run, step, row, rate = working.run, working.step, working.example, working.model.settings.learning_rate
    before, after = (indexed("F", working.n_before + done) for done in (0, 1))
    updates, scores = working.updates, working.after
    change = group(PLUS, plain(rate), TIMES, term(working.values[step.nodes[row]], run.decimals))
    columns: Columns = {
        "y": lambda row: run.figure(working.targets[row]),
        before: lambda row: run.figure(working.before[row]),
        tr("Added"): lambda row: signed(updates[row], run.decimals),
        after: lambda row: run.figure(scores[row]),
    }
    if not working.schema.is_regression and working.closes_round:
        columns[tr("New p")] = lambda row: probability(working.new_estimates[row])
    loss = NOTHING
    if working.model.settings.loss == "squared_error":
        total, mean = (
            run.total_squared_error(working.n_before + 1),
            run.losses[Role.TRAINING][working.n_before + 1],
        )
        squares = _ratio(run, total, run.total_weight)
        loss = equation(left_side(run.loss_title), squares, equals(mean, run.decimals))
    return lines(
        heading(tr("Row {row}: F + learning rate × {value}", row=row + 1, value=working.model.leaf_symbol)),
        equation(
            left_side(after),
            plain(working.before[row], run.decimals),
            change,
            equals(scores[row], run.decimals),
        ),
        _table(working, columns),
        loss,
    )
