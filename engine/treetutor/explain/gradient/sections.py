"""A tree of gradient boosting in formulas and tables, one section for each phase."""

import numpy as np

from treetutor.explain.ensembles.boosting import (
    MOST_ROWS_LISTED,
    NOTHING_HELD_OUT,
    ONE,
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
    row_name,
    rows_table,
    signed,
    sum_of_terms,
    term,
)
from treetutor.explain.gradient.leaves import leaves_section
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_class
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, paragraph, table
from treetutor.text.maths import LESS, PLUS, TIMES, equation, fraction, group, left_side
from treetutor.text.numbers import format_count

_MOST_CLASSES = 6


def gradient_section(working: GradientWorking, phase: GradientPhase) -> RichText:
    write = {
        GradientPhase.RESIDUALS: _residuals,
        GradientPhase.TREE: _tree,
        GradientPhase.LEAVES: leaves_section,
        GradientPhase.UPDATE: _update,
    }
    return write[phase](working)


def start_section(run: GradientRun) -> RichText:
    model = run.model
    set_aside = NOTHING
    if model.validation is not None:
        n_rows = format_count(int(np.count_nonzero(model.validation.weights)))
        set_aside = note("Early stopping keeps {} of the rows aside, to judge each round by.", n_rows)
    loss = run.figure(run.losses["training"][0])
    return lines(
        heading("The start value"),
        _start_formulas(run),
        paragraph("The {} on the training rows starts at {}.", run.loss_name, loss),
        set_aside,
        binning_note(model),
    )


def gradient_summary(run: GradientRun) -> RichText:
    """Tabulate the losses of the first and last rounds."""
    n_rounds, is_squared = run.model.n_rounds, run.model.settings.loss == "squared_error"
    rows = [
        TableRow(
            [
                str(done or "Start"),
                *(run.figure(losses[done]) for losses in run.losses.values()),
                *([run.figure(run.total_squared_error(done))] if is_squared and len(run.losses) == 1 else []),
            ]
        )
        for done in range(n_rounds + 1)
        if done < MOST_ROWS_LISTED - 2 or done > n_rounds - 2
    ]
    header = ["Round", *(name.capitalize() for name in run.losses), "Sum over the rows"][: len(rows[0].cells)]
    if n_rounds >= len(rows):
        rows.insert(-2, TableRow(["…"]))
    return lines(
        heading(f"The {run.loss_name}, round by round"),
        table(header, rows),
        note("{}", " ".join(best_rounds(run))),
        binning_note(run.model),
    )


def best_rounds(run: GradientRun) -> list[str]:
    """Say in which round the loss is lowest, for each kind of held-out rows."""
    return [
        f"The loss on the {role} rows is lowest {_after(int(losses.argmin()))}: {run.figure(losses.min())}."
        for role, losses in run.losses.items()
        if role != "training"
    ] or [NOTHING_HELD_OUT]


def _after(n_rounds: int) -> str:
    return f"after round {n_rounds}" if n_rounds else "at the start"


def _start_formulas(run: GradientRun) -> RichText:
    model, schema, symbol = run.model, run.model.schema, left_side(indexed("F", 0))
    targets, start = model.training.targets[run.rows], equals(model.start[0], run.decimals)
    if model.settings.start == "zero":
        return equation(symbol, plain(0))
    if model.settings.loss == "squared_error":
        total = float(targets.sum())
        return lines(
            equation(
                left_side("Sum of y"), *sum_of_terms(targets, run.decimals), equals(total, run.decimals)
            ),
            equation(symbol, fraction(plain(total, run.decimals), maths.rows(len(targets))), start),
        )
    if schema.is_regression:
        low, high = np.sort(targets)[[(len(targets) - 1) // 2, len(targets) // 2]]
        if len(targets) % 2:
            middle = paragraph("Of {} values in order, the middle one is:", format_count(len(targets)))
            return lines(middle, equation(symbol, plain(low, run.decimals)))
        halfway = fraction(group(plain(low, run.decimals), PLUS, term(high, run.decimals)), maths.number("2"))
        middle = paragraph(
            "Of {} values in order, go halfway between the middle two:", format_count(len(targets))
        )
        return lines(middle, equation(symbol, halfway, start))
    counts = [int((targets == code).sum()) for code in model.classes]
    if len(counts) == 2:
        plus, minus = (class_in_prose(schema, code) for code in model.classes)
        return lines(
            paragraph("The rows of {} against those of {}:", plus, minus),
            equation(symbol, function_call("ln", maths.share(*counts)), start),
            equation(left_side("p"), _logistic(model.start[0]), equals(counts[0] / sum(counts))),
        )
    return lines(
        *(
            equation(
                left_side(short_class(schema, code, ROOM_IN_A_CELL)),
                function_call("ln", maths.share(count, sum(counts))),
                equals(score),
            )
            for code, count, score in list(zip(model.classes, counts, model.start, strict=True))[
                :_MOST_CLASSES
            ]
        ),
        note("The other {} classes start in the same way.", str(len(counts) - _MOST_CLASSES))
        if len(counts) > _MOST_CLASSES
        else NOTHING,
    )


def _logistic(score: float) -> RichText:
    return fraction(ONE, group(ONE, PLUS, function_call("exp", negated(score))))


def _table(working: GradientWorking, columns: Columns) -> RichText:
    return rows_table(working.table, working.listed, columns, lambda row: row == working.example)


def _residual_column(working: GradientWorking) -> Columns:
    return {"Residual r": lambda row: signed(working.residuals[row], working.run.decimals)}


def _residuals(working: GradientWorking) -> RichText:
    run, row, loss = working.run, working.example, working.model.settings.loss
    decimals, score = run.decimals, indexed("F", working.n_before)
    columns: Columns = {
        "y": lambda row: run.figure(working.targets[row]),
        score: lambda row: run.figure(working.before[row]),
    }
    finer = decimals_needed(working.differences[row], decimals) if working.targets[row] else decimals
    miss = group(plain(working.targets[row], finer), LESS, term(working.estimates[row], finer))
    before, rule = NOTHING, "y − F"
    if loss == "log_loss":
        before, rule = _probability(working), "y − p"
        columns["p"] = lambda row: probability(working.estimates[row])
    elif loss != "squared_error":
        columns["y − F"] = lambda row: signed(working.differences[row], decimals)
        if loss == "huber":
            share = format_short(working.model.settings.alpha)
            before = note(
                "δ = {} is the {} quantile of the misses' sizes.", run.figure(working.step.delta), share
            )
            miss, rule = (
                function_call("clip", miss, maths.operator(";"), plain(working.step.delta, decimals)),
                "y − F, within ±δ",
            )
        else:
            miss, rule = function_call("sign", miss), "the sign of y − F"
    return lines(
        heading(f"The residual of row {row_name(row)}: {rule}"),
        before,
        equation(left_side("r"), miss, equals(working.residuals[row], decimals)),
        _table(working, {**columns, **_residual_column(working)}),
    )


def _probability(working: GradientWorking) -> RichText:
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
        equation(left_side("Sum"), *maths.series(PLUS, powers, NOTHING), equals(total)),
        equation(left_side("p"), fraction(powers[working.column], plain(total)), result),
    )


def _tree(working: GradientWorking) -> RichText:
    step = working.step
    columns: Columns = {
        **_residual_column(working),
        "Leaf": lambda row: str(working.leaf_number(step.nodes[row])),
    }
    if not step.in_sample[working.run.rows].all():
        columns["Drawn"] = lambda row: "yes" if step.in_sample[row] else "no"
    return lines(
        heading("A regression tree for the residuals"),
        note("Each split is the one that most lowers the variance of r."),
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
        "Added": lambda row: signed(updates[row], run.decimals),
        after: lambda row: run.figure(scores[row]),
    }
    if not working.schema.is_regression and working.closes_round:
        columns["New p"] = lambda row: probability(working.new_estimates[row])
    loss = NOTHING
    if working.model.settings.loss == "squared_error":
        total, mean = (
            run.total_squared_error(working.n_before + 1),
            run.losses["training"][working.n_before + 1],
        )
        squares = fraction(plain(total, run.decimals), maths.rows(len(run.rows)))
        loss = equation(left_side("Mean squared error"), squares, equals(mean, run.decimals))
    return lines(
        heading(f"Row {row_name(row)}: add rate × leaf value"),
        equation(
            left_side(after),
            plain(working.before[row], run.decimals),
            change,
            equals(scores[row], run.decimals),
        ),
        _table(working, columns),
        loss,
    )
