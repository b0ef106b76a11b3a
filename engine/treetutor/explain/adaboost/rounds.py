"""An AdaBoost run and its rounds as records, with the one sentence for each phase."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.reweighting import StopReason, chance_error
from treetutor.explain.ensembles.boosting import (
    MOST_ROWS_LISTED,
    ROWS_OF_A_LONG_TABLE,
    Columns,
    class_in_prose,
    first_condition,
    format_short,
    has_row_weights,
    name_rows,
    row_number,
    snap_to_zero,
)
from treetutor.explain.ensembles.members import round_count
from treetutor.explain.scores import error_name, format_error, leaf_count, row_count
from treetutor.properties import cached_property
from treetutor.pruning.roles import Role
from treetutor.text.markup import RichText, strong
from treetutor.text.messages import Message, rich, sentences, tr
from treetutor.text.numbers import format_percent

_LOSSES = {
    "linear": Message("Each row's loss is its own error ÷ {largest}, from 0 to 1."),
    "square": Message("Each row's loss is (its own error ÷ {largest})², from 0 to 1."),
    "exponential": Message("Each row's loss is 1 − exp(−its own error ÷ {largest})."),
}


class AdaBoostPhase(IntEnum):
    """The steps of a round, in order."""

    WEIGHTS, LEARNER, ERROR, ALPHA, REWEIGHT, VOTE = range(6)


@dataclass(frozen=True, eq=False)
class AdaBoostRun:
    """A fitted AdaBoost with its `staged_errors`."""

    model: AdaBoost
    training_errors: Floats
    test_errors: Floats | None = None

    @property
    def errors(self) -> dict[Role, Floats]:
        """The staged errors, by the role of the rows that they are measured on."""
        on_test = {} if self.test_errors is None else {Role.TEST: self.test_errors}
        return {Role.TRAINING: self.training_errors, **on_test}

    @cached_property
    def rows(self) -> Integers:
        return np.flatnonzero(self.model.training.weights)

    def score(self, number: int) -> RichText:
        """Say how the first `number + 1` trees do together."""
        schema, rows = self.model.schema, row_count(len(self.rows), Role.TRAINING)
        error = float(self.training_errors[number])
        on_test = "" if self.test_errors is None else format_error(schema, self.test_errors[number])
        if has_row_weights(self.model.training):
            return sentences(
                rich(
                    "With the given row weights, its {error} is **{value}** on the {rows}.",
                    error=error_name(schema),
                    value=format_error(schema, error),
                    rows=rows,
                ),
                on_test and tr("On the test rows it is {error}.", error=on_test),
            )
        if schema.is_regression:
            return sentences(
                rich(
                    "Its root mean squared error (RMSE) is **{error}** on the {rows}.",
                    error=format_error(schema, error),
                    rows=rows,
                ),
                on_test and tr("On the test rows it is {error}.", error=on_test),
            )
        return sentences(
            rich("It misclassifies **{n}** of the {rows}.", n=round(error * len(self.rows)), rows=rows),
            on_test and tr("Its error rate on the test rows is {error}.", error=on_test),
        )


class AdaBoostWorking:
    """One round. `listed` are the rows that its tables show, and `example` has its formulas written out."""

    def __init__(self, run: AdaBoostRun, number: int) -> None:
        self.run, self.model, self.number = run, run.model, number
        self.schema, self.table, self.tree = run.model.schema, run.model.training, run.model.trees[number]
        self.round = run.model.round(number)
        rows, weights, losses = run.rows, self.round.weights, self.round.losses
        self.wrong_rows = rows[losses[rows] > 0]
        worst_first = rows[np.lexsort((-weights[rows], -losses[rows]))]
        best_first = rows[np.lexsort((-weights[rows], losses[rows]))]
        self.example, self.best_row = int(worst_first[0]), int(best_first[0])
        spread = worst_first[np.linspace(0, len(rows) - 1, ROWS_OF_A_LONG_TABLE - 2).astype(int)]
        self.listed = (
            rows if len(rows) <= MOST_ROWS_LISTED else np.unique([*worst_first[:2], *spread, self.best_row])
        )

    @cached_property
    def outputs(self) -> Floats:
        """Every row's shares of the vote, or its weighted median, from the trees so far."""
        return self.model.predict_outputs(self.table.values, self.number + 1)

    @cached_property
    def combined(self) -> Floats:
        return self.model.decide(self.outputs)

    @cached_property
    def votes(self) -> Floats:
        return np.asarray(self.outputs * self.model.tree_weights[: self.number + 1].sum())

    @cached_property
    def leads(self) -> Floats:
        """For two classes, each row's f: the votes for +1 less those for −1."""
        plus, minus = self.votes[:, self.schema.display_order].T
        return snap_to_zero(plus - minus, plus + minus)

    @property
    def verdicts(self) -> Columns:
        if self.schema.is_regression:
            return {tr("Loss"): lambda row: format_short(self.round.losses[row])}
        return {tr("Result"): lambda row: tr("wrong") if self.round.wrong[row] else tr("correct")}

    @property
    def two_classes(self) -> tuple[int, int] | None:
        """The class that counts as +1, and the one that counts as −1."""
        order = self.schema.display_order
        return (order[0], order[1]) if len(order) == 2 else None


def adaboost_caption(working: AdaBoostWorking, phase: AdaBoostPhase) -> RichText:
    return (_weights, _learner, _error, _alpha, _reweight, _vote)[phase](working)


def why_adaboost_ends(model: AdaBoost) -> str:
    last = model.n_rounds
    if model.ending == StopReason.PERFECT:
        return tr("Boosting ends because tree {number} predicts every training row correctly.", number=last)
    if model.ending != StopReason.NO_BETTER_THAN_CHANCE:
        return tr("Boosting ends at its limit of {rounds}.", rounds=round_count(last))
    if model.schema.is_regression:
        return tr("Boosting ends because the weighted error of tree {number} is 0.5 or more.", number=last)
    return tr("Boosting ends because tree {number} is no better than random guessing.", number=last)


def adaboost_ending(run: AdaBoostRun) -> RichText:
    model = run.model
    return sentences(why_adaboost_ends(model), tr("This is the final model."), run.score(model.n_rounds - 1))


def _weights(working: AdaBoostWorking) -> RichText:
    rows, weights, number = working.run.rows, working.round.weights, working.number + 1
    heaviest, weight = rows[weights[rows] >= weights.max() * (1 - 1e-9)], format_short(weights.max())
    if len(heaviest) == len(rows):
        return rich(
            "Round {number} starts with the same weight, **{weight}**, on each of the {rows}. "
            "Next, a small tree is grown on them.",
            number=number,
            weight=weight,
            rows=row_count(len(rows), Role.TRAINING),
        )
    if has_row_weights(working.table):
        return rich(
            "Round {number} starts with the highest weight, **{weight}**, on {rows}.",
            number=number,
            weight=weight,
            rows=name_rows(heaviest),
        )
    return rich(
        "Round {number} starts with the highest weight, **{weight}**, on {rows}. "
        "A row has a high weight if earlier trees predicted it badly.",
        number=number,
        weight=weight,
        rows=name_rows(heaviest),
    )


def _learner(working: AdaBoostWorking) -> RichText:
    tree, schema, number = working.tree, working.schema, working.number + 1

    def answer(node: int) -> RichText:
        value = float(tree.node_predictions[node])
        return strong(format_short(value, 3)) if schema.is_regression else class_in_prose(schema, value)

    grown = tr("Tree {number} is grown on the weighted rows.", number=number)
    if schema.is_regression:
        grown = tr("Tree {number} is grown on a sample of rows, drawn by weight.", number=number)
    if tree.is_leaf(0):
        return sentences(grown, rich("No split helps, so it predicts {both} for every row.", both=answer(0)))
    condition = first_condition(tree)
    if tree.depth > 1:
        leaves = leaf_count(tree.n_leaves)
        found = rich(
            "Its first split is {condition}, and it has {leaves}.", condition=condition, leaves=leaves
        )
    elif tree.node_predictions[1] == tree.node_predictions[2]:
        found = rich(
            "The split {condition} lowers the impurity, but both leaves predict {both}.",
            condition=condition,
            both=answer(1),
        )
    else:
        found = rich(
            "If {condition}, it predicts {first}. Otherwise it predicts {second}.",
            condition=condition,
            first=answer(1),
            second=answer(2),
        )
    return sentences(grown, found)


def _error(working: AdaBoostWorking) -> RichText:
    worked, number, error = working.round, working.number + 1, format_short(working.round.error)
    if worked.ending == StopReason.PERFECT:
        return rich(
            "Tree {number} predicts every training row correctly, so its weighted error is **e = 0**.",
            number=number,
        )
    if working.schema.is_regression:
        worst = rich(
            "Tree {number} is furthest off for row {row}, by **{largest}**.",
            number=number,
            row=row_number(working.example),
            largest=format_short(worked.max_residual, 3),
        )
        loss = _LOSSES[working.model.settings.loss].tr(largest=format_short(worked.max_residual, 3))
        mean = rich("The weighted mean of these losses is **e = {error}**.", error=error)
        return sentences(worst, loss, mean)
    return rich(
        "Tree {number} misclassifies {rows}. The weight of this row is the weighted error, **e = {error}**.",
        "Tree {number} misclassifies {rows}. "
        "The sum of their weights is the weighted error, **e = {error}**.",
        n=len(working.wrong_rows),
        number=number,
        rows=name_rows(working.wrong_rows),
        error=error,
    )


def _alpha(working: AdaBoostWorking) -> RichText:
    worked, limit = working.round, format_short(chance_error(working.model.n_classes))
    gets = rich(
        "Tree {number} gets the weight **α = {alpha}**.",
        number=working.number + 1,
        alpha=format_short(worked.alpha),
    )
    if worked.ending == StopReason.PERFECT:
        return sentences(gets, tr("An error of 0 would make α infinite, so this tree decides alone."))
    error = format_short(worked.error)
    if worked.ending:
        why = tr("Its weighted error, {error}, is not below {limit}.", error=error, limit=limit)
        return sentences(gets, why, "" if working.number else tr("It is the only tree, so it is still used."))
    why = tr(
        "Its weighted error is {error}. A tree with an error further below {limit} gets more weight.",
        error=error,
        limit=limit,
    )
    return sentences(gets, why)


def _reweight(working: AdaBoostWorking) -> RichText:
    worked, rows = working.round, (working.example, working.best_row)
    if worked.ending == StopReason.PERFECT:
        return rich("No row is predicted wrongly, so the row weights do not change. This is the last round.")
    if worked.ending:
        return rich("With α = 0, the row weights do not change. This is the last round.")
    up, down = (format_short(worked.factors[row] / worked.normaliser) for row in rows)
    if working.schema.is_regression:
        return rich(
            "Badly predicted rows get more weight. The weight of row {worst} is multiplied by **{up}**, "
            "and that of row {best} by **{down}**.",
            worst=row_number(rows[0]),
            best=row_number(rows[1]),
            up=up,
            down=down,
        )
    return rich(
        "The weights of misclassified rows are multiplied by **{up}**, and the others by **{down}**. "
        "The misclassified rows now have {share} of all the weight.",
        up=up,
        down=down,
        share=format_percent(float(worked.new_weights[working.wrong_rows].sum())),
    )


def _vote(working: AdaBoostWorking) -> RichText:
    n_trees = working.number + 1
    if n_trees == 1:
        how = tr("So far, the ensemble is tree 1 alone.")
    elif working.schema.is_regression:
        how = tr("The ensemble takes the median of {n} trees' predictions, weighted by their α.", n=n_trees)
    else:
        how = tr("The ensemble takes a vote of {n} trees, each weighted by its α.", n=n_trees)
    return sentences(how, working.run.score(working.number))
