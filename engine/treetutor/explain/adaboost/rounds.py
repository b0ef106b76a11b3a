"""An AdaBoost run and its rounds as records, with the one sentence for each phase."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.adaboost_round import StopReason, chance_error
from treetutor.explain.ensembles.boosting import (
    MOST_ROWS_LISTED,
    ROWS_OF_A_LONG_TABLE,
    Columns,
    class_in_prose,
    first_test,
    format_short,
    name_rows,
    row_name,
    snap_to_zero,
)
from treetutor.explain.scores import error_for_display
from treetutor.properties import cached_property
from treetutor.text.markup import RichText, say, strong
from treetutor.text.numbers import counted, format_count, format_percent


class AdaBoostPhase(Enum):
    WEIGHTS = "Weights"
    LEARNER = "Learner"
    ERROR = "Error"
    ALPHA = "Say α"
    REWEIGHT = "Reweight"
    VOTE = "Vote"


@dataclass(frozen=True, eq=False)
class AdaBoostRun:
    """A fitted AdaBoost with its `staged_errors`."""

    model: AdaBoost
    training_errors: Floats
    test_errors: Floats | None = None

    @property
    def errors(self) -> dict[str, Floats]:
        """The staged errors, by the role of the rows that they are measured on."""
        on_test = {} if self.test_errors is None else {"test": self.test_errors}
        return {"training": self.training_errors, **on_test}

    @cached_property
    def rows(self) -> Integers:
        return np.flatnonzero(self.model.training.weights)

    def score(self, number: int) -> RichText:
        """How the first `number + 1` trees do together."""
        schema = self.model.schema
        errors = {
            name: float(error_for_display(schema, staged[number])) for name, staged in self.errors.items()
        }
        if schema.is_regression:
            on_test = f" and {format_short(errors['test'], 3)} on the test rows" if "test" in errors else ""
            error = strong(format_short(errors["training"], 3))
            return say("has an RMSE of {} on the training rows{}", error, on_test)
        n_wrong = round(errors["training"] * len(self.rows))
        on_test = f", and {format_percent(errors['test'])} of the test rows" if "test" in errors else ""
        wrong = strong(format_count(n_wrong) if n_wrong else "none")
        return say("gets {} of the {} wrong{}", wrong, counted(len(self.rows), "training row"), on_test)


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
            return {"Loss": lambda row: format_short(self.round.losses[row])}
        return {"Tree is": lambda row: "wrong" if self.round.wrong[row] else "right"}

    @property
    def two_classes(self) -> tuple[int, int] | None:
        """The class that counts as +1, and the one that counts as −1."""
        order = self.schema.display_order
        return (order[0], order[1]) if len(order) == 2 else None


def adaboost_caption(working: AdaBoostWorking, phase: AdaBoostPhase) -> RichText:
    write = {
        AdaBoostPhase.WEIGHTS: _weights,
        AdaBoostPhase.LEARNER: _learner,
        AdaBoostPhase.ERROR: _error,
        AdaBoostPhase.ALPHA: _alpha,
        AdaBoostPhase.REWEIGHT: _reweight,
        AdaBoostPhase.VOTE: _vote,
    }
    return write[phase](working)


def adaboost_ending(run: AdaBoostRun) -> RichText:
    model, last = run.model, run.model.n_rounds
    if model.ending == StopReason.PERFECT:
        why = f"Tree {last} makes no mistake, so the run ends"
    elif model.ending == StopReason.NO_BETTER_THAN_CHANCE:
        why = f"Tree {last} {_why_no_better_than_chance(model)}, so the run ends"
    else:
        why = f"The run reaches its limit of {counted(last, 'round')}"
    return say("{}: the model {}.", why, run.score(last - 1))


def _why_no_better_than_chance(model: AdaBoost) -> str:
    return "has an average loss of 0.5 or more" if model.schema.is_regression else "is no better than chance"


def _weights(working: AdaBoostWorking) -> RichText:
    rows, weights = working.run.rows, working.round.weights
    top = weights.max()
    heaviest = rows[weights[rows] >= top * (1 - 1e-9)]
    if len(heaviest) == len(rows):
        return say(
            "Round {} starts with the same weight, {}, on each of the {}: none matters more than another.",
            str(working.number + 1),
            strong(format_short(top)),
            counted(len(rows), "training row"),
        )
    return say(
        "Round {} starts with the most weight, {}{}, on {}, which earlier trees {}.",
        str(working.number + 1),
        strong(format_short(top)),
        " each" if len(heaviest) > 1 else "",
        name_rows(heaviest),
        "missed by most" if working.schema.is_regression else "got wrong",
    )


def _learner(working: AdaBoostWorking) -> RichText:
    tree, schema = working.tree, working.schema
    source = "a sample drawn by these weights" if schema.is_regression else "these weights"
    opening = f"Grown on {source}, tree {working.number + 1}"

    def answer(node: int) -> str:
        prediction = float(tree.node_predictions[node])
        return format_short(prediction, 3) if schema.is_regression else class_in_prose(schema, prediction)

    if tree.is_leaf(0):
        return say("{} finds no split that helps, so it says {} for every row.", opening, strong(answer(0)))
    test = strong(first_test(tree))
    if tree.depth > 1:
        return say("{} first asks whether {}, and ends in {} leaves.", opening, test, str(tree.n_leaves))
    if tree.node_predictions[1] == tree.node_predictions[2]:
        return say("{} splits at {} to make its sides purer, yet both say {}.", opening, test, answer(1))
    return say("{} says {} where {}, and {} elsewhere.", opening, answer(1), test, answer(2))


def _error(working: AdaBoostWorking) -> RichText:
    worked, error = working.round, strong(f"e = {format_short(working.round.error)}")
    tree = str(working.number + 1)
    if worked.ending == StopReason.PERFECT:
        return say("Tree {} gets every training row right, so its error is {}.", tree, error)
    if working.schema.is_regression:
        return say(
            "Each miss is scaled by the largest, {} at row {}, and the weighted average loss is {}.",
            format_short(worked.max_residual, 3),
            row_name(working.example),
            error,
        )
    weigh = "its weight is" if len(working.wrong_rows) == 1 else "their weights add up to"
    return say(
        "Tree {} gets {} wrong, and {} the error, {}.", tree, name_rows(working.wrong_rows), weigh, error
    )


def _alpha(working: AdaBoostWorking) -> RichText:
    worked, model = working.round, working.model
    alpha, tree = strong(f"α = {format_short(worked.alpha)}"), str(working.number + 1)
    if worked.ending == StopReason.PERFECT:
        enough = "enough to outvote all the others" if working.number else "and decides alone"
        return say("An error of 0 would make α infinite, so tree {} gets {}, {}.", tree, alpha, enough)
    chance = format_short(chance_error(model.n_classes))
    limit = f"the limit of {chance}" if working.schema.is_regression else f"the {chance} of guessing"
    if worked.ending:
        alone = "" if working.number else "; with no other tree, it still decides"
        error = format_short(worked.error)
        return say("An error of {} is not below {}, so tree {} gets {}{}.", error, limit, tree, alpha, alone)
    return say(
        "An error of {}, against {}, earns tree {} a say of {}: the lower the error, the larger the say.",
        format_short(worked.error),
        limit,
        tree,
        alpha,
    )


def _reweight(working: AdaBoostWorking) -> RichText:
    worked = working.round
    if worked.ending == StopReason.PERFECT:
        return say(
            "With no mistake to add weight to, the weights stay as they are and this is the last round."
        )
    if worked.ending:
        return say(
            "With α = 0 no weight changes, so there is nothing new to learn and this is the last round."
        )
    worst, best = (
        format_short(worked.factors[row] / worked.normaliser) for row in (working.example, working.best_row)
    )
    if working.schema.is_regression:
        return say(
            "Weight moves to the rows that were missed by most: row {} has its weight multiplied by {}, "
            "and row {} by {}.",
            row_name(working.example),
            strong(worst),
            row_name(working.best_row),
            strong(best),
        )
    return say(
        "Wrong rows have their weights multiplied by {} and right rows by {}, "
        "so this tree's mistakes now carry {} of the weight.",
        strong(worst),
        strong(best),
        format_percent(float(worked.new_weights[working.wrong_rows].sum())),
    )


def _vote(working: AdaBoostWorking) -> RichText:
    score = working.run.score(working.number)
    if not working.number:
        return say("So far tree 1 decides alone, and it {}.", score)
    how = "median" if working.schema.is_regression else "vote"
    return say("The {} of {} trees, each weighted by its α, {}.", how, str(working.number + 1), score)
