"""The caption that says what happened at a step of gradient boosting, and why."""

import numpy as np

from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.ensembles.boosting import (
    BY_WEIGHT,
    class_in_prose,
    first_condition,
    format_short,
    signed,
)
from treetutor.explain.ensembles.members import round_count
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.scores import row_count
from treetutor.explain.short_names import ROOM_IN_A_SENTENCE, short_column
from treetutor.pruning.roles import Role
from treetutor.text.markup import RichText, strong
from treetutor.text.messages import Message, all_of, named, rich, sentences, tr

_LEAF_VALUES = {
    "squared_error": Message(
        "A leaf value γ is the mean of the leaf's residuals, which minimises the squared error."
    ),
    "absolute_error": Message(
        "A leaf value γ is the median of y − F in the leaf, which minimises the absolute error."
    ),
    "huber": Message(
        "A leaf value γ is the median of y − F, plus the mean limited distance from that median."
    ),
    "log_loss": Message(
        "A leaf value γ is the change in log-odds that best corrects its rows, by Newton's method."
    ),
}


def start_caption(run: GradientRun) -> RichText:
    model, schema, value = run.model, run.model.schema, run.figure(run.model.start[0])
    target = named(short_column(schema, schema.target, ROOM_IN_A_SENTENCE))
    start = rich("Every row starts at F₀ = **{value}**.", value=value)
    if model.settings.is_start_given:
        why = (
            rich("So all the classes are equally probable.") if schema.classes and not model.start[0] else ""
        )
    elif model.settings.loss == "squared_error":
        why = rich("This is the mean of {target}, the constant with the lowest squared error.", target=target)
    elif schema.is_regression:
        why = rich("This is the median of {target}, which outliers hardly change.", target=target)
    elif len(model.classes) == 2:
        name = class_in_prose(schema, model.classes[0])
        why = rich("This score is the log-odds of {name} among the training rows.", name=name)
    else:
        return rich(
            "The score of each class starts at **the logarithm of its share** of the training rows. "
            "Every round then grows one tree for each class."
        )
    return sentences(
        start, why, str(BY_WEIGHT) if run.is_weighted else tr("Next, trees correct this prediction.")
    )


def gradient_caption(working: GradientWorking, phase: GradientPhase) -> RichText:
    return (_residuals, _tree, _leaves, _update)[phase](working)


def why_gradient_boosting_ends(model: GradientBoosting) -> str:
    if not model.stopped_early:
        return tr("Boosting ends at its limit of {rounds}.", rounds=round_count(model.n_rounds))
    return tr(
        "Boosting stops early: for {rounds}, the validation loss did not fall by {tolerance}.",
        rounds=round_count(model.settings.n_iter_no_change or 0),
        tolerance=f"{model.settings.tol:g}",
    )


def gradient_ending(run: GradientRun) -> RichText:
    model, why = run.model, why_gradient_boosting_ends(run.model)
    if run.test is None and model.settings.loss == "squared_error" and not run.is_weighted:
        total = run.figure(run.total_squared_error(model.n_rounds))
        return sentences(
            why, rich("The squared errors of the training rows add up to **{total}**.", total=total)
        )
    value = run.figure(run.losses[Role.TRAINING][-1])
    return sentences(
        why,
        rich("The {loss} on the training rows is **{value}**.", loss=run.loss_name, value=value),
        tr("On the test rows it is {error}.", error=run.figure(run.losses[Role.TEST][-1]))
        if run.test
        else "",
    )


def _residuals(working: GradientWorking) -> RichText:
    run, row, loss, schema = working.run, working.example, working.model.settings.loss, working.schema
    if not working.differences[row]:
        return rich("Every training row is already predicted exactly, so all the residuals are 0.")
    value = signed(working.differences[row], run.decimals)
    if loss == "absolute_error":
        return rich(
            "With absolute error, a residual is only the sign of y − F. So row {row}, where y − F is "
            "**{value}**, counts no more than any other row.",
            row=row + 1,
            value=value,
        )
    if loss == "huber":
        return rich(
            "With Huber loss, a residual is y − F, limited to ±δ. Here **δ = {delta}**, which limits {rows}.",
            delta=run.figure(working.step.delta),
            rows=row_count(int((np.abs(working.step.differences[run.rows]) > working.step.delta).sum())),
        )
    if loss == "log_loss":
        meaning = rich(
            "A residual is y minus the predicted probability p, where y is 1 for {name} and otherwise 0.",
            name=working.scored_class,
        )
    else:
        target = named(short_column(schema, schema.target, ROOM_IN_A_SENTENCE))
        meaning = rich("A residual is the true value of {target} minus the prediction so far.", target=target)
    largest = Message("Row {row} has the largest residual, **{value}**.")
    if working.differences[row] < 0:
        largest = Message("Row {row} has the residual that is furthest from 0, **{value}**.")
    return sentences(meaning, largest.rich(row=row + 1, value=value))


def _tree(working: GradientWorking) -> RichText:
    tree, n_drawn = working.tree, int(working.step.in_sample.sum())
    fitted = rich("A tree is fitted to the residuals.")
    if working.model.trees_per_round > 1:
        fitted = rich("A tree is fitted to the residuals of {name}.", name=working.scored_class)
    sample = tr("It uses a random sample of {rows}.", rows=row_count(n_drawn)) * (
        n_drawn < len(working.run.rows)
    )
    if tree.is_leaf(0):
        found = rich("No split reduces their variance, so the tree is **one leaf**.")
    elif not working.residuals[working.run.rows].any():
        found = rich("The residuals are 0 except for rounding, so its splits change nothing.")
    else:
        found = rich(
            "The split {condition} best separates high residuals from low ones.",
            condition=first_condition(tree),
        )
    return sentences(fitted, sample, found)


def _leaves(working: GradientWorking) -> RichText:
    values = working.values[working.leaves]
    written = [strong(signed(value, working.run.decimals)) for value in values]
    found = rich("The value is {values}.", "The values are {values}.", n=len(values), values=all_of(written))
    if len(values) > 3:
        low, high = written[values.argmin()], written[values.argmax()]
        found = rich("The values range from {low} to {high}.", low=low, high=high)
    return sentences(
        str(_LEAF_VALUES[str(working.model.settings.loss)]), str(BY_WEIGHT) * working.run.is_weighted, found
    )


def _update(working: GradientWorking) -> RichText:
    run, rate = working.run, working.model.settings.learning_rate
    step = f"{format_short(rate)} × " * (rate != 1) + working.model.leaf_symbol
    if working.schema.is_regression:
        added = rich("Each leaf adds its value, {step}, to the prediction of its rows.", step=step)
    else:
        added = rich(
            "Each leaf adds {step} to its rows' score F, which gives the probability of {name}.",
            step=step,
            name=working.scored_class,
        )
    if not working.closes_round:
        return sentences(added, tr("The probabilities change after the last tree of this round."))
    old, new = run.losses[Role.TRAINING][working.n_before : working.n_before + 2]
    if run.figure(old) == run.figure(new):
        change = rich(
            "The {loss} on the training rows stays at about **{after}**.",
            loss=run.loss_name,
            after=run.figure(new),
        )
    else:
        falls = Message("The {loss} on the training rows falls from {before} to **{after}**.")
        rises = Message("The {loss} on the training rows rises from {before} to **{after}**.")
        change = (falls if new < old else rises).rich(
            loss=run.loss_name, before=run.figure(old), after=run.figure(new)
        )
    return sentences(added, change)
