"""The one sentence that says what happened at a step of gradient boosting, and why."""

import numpy as np

from treetutor.explain.ensembles.boosting import class_in_prose, first_test, format_short, row_name, signed
from treetutor.explain.gradient.rounds import GradientPhase, GradientRun, GradientWorking
from treetutor.explain.short_names import ROOM_IN_A_SENTENCE, short_column
from treetutor.text.markup import RichText, listed, say, strong
from treetutor.text.numbers import counted, format_count


def start_caption(run: GradientRun) -> RichText:
    model, schema = run.model, run.model.schema
    start, target = (
        strong(run.figure(model.start[0])),
        short_column(schema, schema.target, ROOM_IN_A_SENTENCE),
    )
    if model.settings.start == "zero":
        meaning = (
            "so the first tree has all of {} to explain"
            if schema.is_regression
            else "so every class of {} is equally likely"
        )
        return say(f"Before any tree, every row starts at {{}}, {meaning}.", start, target)
    if model.settings.loss == "squared_error":
        return say(
            "Before any tree, every row is predicted the mean of {}, {}: no other constant has a lower "
            "squared error.",
            target,
            start,
        )
    if schema.is_regression:
        return say(
            "Before any tree, every row is predicted the median of {}, {}, which no outlier can drag far.",
            target,
            start,
        )
    if len(model.classes) == 2:
        return say(
            "Before any tree, every row has the score {}, the log-odds of {} among the training rows.",
            start,
            class_in_prose(schema, model.classes[0]),
        )
    return say(
        "Before any tree, each class of {} scores {}; every round then grows one tree for each class.",
        target,
        strong("the logarithm of its share of the training rows"),
    )


def gradient_caption(working: GradientWorking, phase: GradientPhase) -> RichText:
    write = {
        GradientPhase.RESIDUALS: _residuals,
        GradientPhase.TREE: _tree,
        GradientPhase.LEAVES: _leaves,
        GradientPhase.UPDATE: _update,
    }
    return write[phase](working)


def gradient_ending(run: GradientRun) -> RichText:
    model, rounds = run.model, counted(run.model.n_rounds, "round")
    why = f"The run reaches its limit of {rounds}"
    if model.stopped_early:
        waited = counted(model.settings.n_iter_no_change or 0, "round")
        why = f"The run stops early, as {waited} did not cut the validation loss by {model.settings.tol:g}"
    if run.test is None and model.settings.loss == "squared_error":
        total = strong(run.figure(run.total_squared_error(model.n_rounds)))
        return say("{}: the squared errors of the training rows add up to {}.", why, total)
    on_test = f" and {run.figure(run.losses['test'][-1])} on the test rows" if run.test else ""
    training = strong(run.figure(run.losses["training"][-1]))
    return say("{}: the {} is {} on the training rows{}.", why, run.loss_name, training, on_test)


def _residuals(working: GradientWorking) -> RichText:
    run, row, loss = working.run, working.example, working.model.settings.loss
    opening = f"In round {working.n_before + 1}"
    if not working.differences[row]:
        return say(
            "{} every training row is already predicted exactly, so nothing is left to learn.", opening
        )
    miss = strong(signed(working.differences[row], run.decimals))
    if loss == "absolute_error":
        return say(
            "{} a residual is only the sign of the miss, so row {}, which is off by {}, pulls no harder "
            "than any other.",
            opening,
            row_name(row),
            miss,
        )
    if loss == "huber":
        n_clipped = int((np.abs(working.step.differences[run.rows]) > working.step.delta).sum())
        return say(
            "{} a residual is the miss, but no larger than {}, which holds back {}.",
            opening,
            strong(f"δ = {run.figure(working.step.delta)}"),
            counted(n_clipped, "row") if n_clipped else "no row this time",
        )
    target = short_column(working.schema, working.schema.target, ROOM_IN_A_SENTENCE)
    meaning = f"the true {target} minus the prediction so far"
    if loss == "log_loss":
        meaning = f"y (1 for {working.scored_class}, otherwise 0) minus its probability so far"
    return say(
        "{} a residual is {}; none is further from 0 than row {}'s, {}.",
        opening,
        meaning,
        row_name(row),
        miss,
    )


def _tree(working: GradientWorking) -> RichText:
    tree, n_drawn = working.tree, int(working.step.in_sample.sum())
    whose = f" for {working.scored_class}" if working.model.trees_per_round > 1 else ""
    drawn = f" of {counted(n_drawn, 'row')} drawn at random" if n_drawn < len(working.run.rows) else ""
    opening = f"A tree is fitted to the residuals{whose}{drawn}"
    if tree.is_leaf(0):
        return say("{}, but no split brings them closer together, so it is {}.", opening, strong("one leaf"))
    if not working.residuals[working.run.rows].any():
        return say("{}, but they are 0 except for rounding, so its splits change nothing.", opening)
    test = strong(first_test(tree))
    more = f", and it goes on to {tree.n_leaves} leaves" if tree.depth > 1 else ""
    return say("{}: {} best separates the high ones from the low{}.", opening, test, more)


def _leaves(working: GradientWorking) -> RichText:
    values, decimals = working.values[working.leaves], working.run.decimals
    how = {
        "squared_error": "the mean of its residuals, which lowers the squared error most",
        "absolute_error": "the median of its rows' misses, which lowers the absolute error most",
        "huber": "the median of its rows' misses, plus their mean clipped distance from it",
        "log_loss": "one Newton step, which turns residuals in probability into a change of score",
    }[str(working.model.settings.loss)]
    found = listed([strong(signed(value, decimals)) for value in values])
    if len(values) > 3:
        found = say("from {} to {}", *(strong(signed(end, decimals)) for end in (values.min(), values.max())))
    return say("A leaf's value is {}: {}.", how, found)


def _update(working: GradientWorking) -> RichText:
    run, rate = working.run, working.model.settings.learning_rate
    moved = "prediction" if working.schema.is_regression else "score"
    if working.model.trees_per_round > 1:
        moved = f"score for {working.scored_class}"
    opening = f"Each row's {moved} moves by {'' if rate == 1 else format_short(rate) + ' × '}its leaf's value"
    if not working.closes_round:
        waiting = working.model.trees_per_round - working.column - 1
        return say(
            "{}; the probabilities wait for the round's other {}.",
            opening,
            "tree" if waiting == 1 else f"{format_count(waiting)} trees",
        )
    before, after = map(run.figure, run.losses["training"][working.n_before : working.n_before + 2])
    if before == after:
        return say(
            "{}, and the {} on the training rows stays at about {}.", opening, run.loss_name, strong(after)
        )
    falls = run.losses["training"][working.n_before + 1] < run.losses["training"][working.n_before]
    return say(
        "{}, and the {} on the training rows {} from {} to {}.",
        opening,
        run.loss_name,
        "falls" if falls else "rises",
        before,
        strong(after),
    )
