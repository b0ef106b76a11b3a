"""A gradient boosting run and its trees as records, with the one sentence for each beat."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.explain.boosting import (
    MOST_ROWS_LISTED,
    ROWS_OF_A_LONG_TABLE,
    brief,
    class_in_prose,
    ends_of,
    row_name,
    shortened,
    signed,
    without_dust,
)
from treetutor.explain.captions import brief_condition
from treetutor.explain.numbers import amount, counted
from treetutor.explain.writing import Written, listed, say, strong

LOSS_NAMES = {
    "squared_error": "mean squared error",
    "absolute_error": "mean absolute error",
    "huber": "mean Huber loss",
    "log_loss": "mean log loss",
}


class GradientBeat(Enum):
    RESIDUALS = "Residuals"
    TREE = "Tree"
    LEAVES = "Leaf values"
    UPDATE = "Update"


@dataclass(frozen=True, eq=False)
class GradientRun:
    model: GradientBoosting
    test: EncodedTable | None = None

    @property
    def tables(self) -> dict[str, EncodedTable]:
        tables = {"training": self.model.training, "validation": self.model.validation, "test": self.test}
        return {role: table for role, table in tables.items() if table is not None}

    @cached_property
    def losses(self) -> dict[str, Floats]:
        """After 0, 1, 2 … rounds, by the rows that they are measured on."""
        staged = {role: self.model.staged_losses(table) for role, table in self.tables.items()}
        return {role: without_dust(losses, losses[0]) for role, losses in staged.items()}

    @cached_property
    def rows(self) -> Integers:
        return np.flatnonzero(self.model.training.weights)

    @property
    def loss_name(self) -> str:
        return LOSS_NAMES[str(self.model.settings.loss)]

    @cached_property
    def decimals(self) -> int:
        """Probabilities, and targets that differ little, need one more."""
        return (
            3 if self.model.schema.is_regression and self.model.training.targets[self.rows].std() >= 1 else 4
        )

    def figure(self, value: float) -> str:
        return brief(value, self.decimals)

    def is_scored(self, column: int) -> Floats:
        """y for every row: the target, or 1 for the class of this column's trees."""
        return self.model.loss.columns(self.model.training.targets)[:, column]

    def estimates(self, scores: Floats, column: int) -> Floats:
        """What y is compared with: the prediction, or the probability of this column's class."""
        outputs = self.model.loss.outputs(scores)
        return outputs[:, self.model.classes[column] if self.model.classes else 0]

    def total_squared_error(self, n_rounds: int) -> float:
        return float(self.losses["training"][n_rounds] * len(self.rows))


class GradientWorking:
    """One tree. `listed` are the rows that its tables show, and `example` has its formulas written out."""

    def __init__(self, run: GradientRun, number: int) -> None:
        self.run, self.model, self.number = run, run.model, number
        self.schema, self.table, self.tree = run.model.schema, run.model.training, run.model.trees[number]
        self.n_before, self.column = divmod(number, run.model.trees_per_round)
        self.step, self.targets = run.model.step(number), run.is_scored(self.column)
        self.ends = ends_of(self.tree, self.step.nodes)
        self._scale = float(np.abs(self.targets[run.rows]).max())
        self.values = without_dust(self.step.leaves.values, self._scale)
        self.updates = run.model.settings.learning_rate * self.values[self.step.nodes]
        self.before, self.after = without_dust(np.array([self.step.before, self.step.after]), self._scale)
        is_sign = run.model.settings.loss == "absolute_error"
        self.residuals = self.step.residuals if is_sign else self.tidy(self.step.residuals)
        # A miss that has a sign is shown however small it is.
        self.differences = np.where(
            self.residuals == 0, self.tidy(self.step.differences), self.step.differences
        )
        rows = run.rows
        by_size = rows[np.argsort(-np.abs(self.differences[rows]), kind="stable")]
        self.example = int(by_size[0])
        spread = np.linspace(0, len(rows) - 1, ROWS_OF_A_LONG_TABLE).astype(int)
        self.listed = rows if len(rows) <= MOST_ROWS_LISTED else np.sort(by_size[spread])

    def tidy(self, amounts: Floats) -> Floats:
        return without_dust(amounts, self._scale) if self.schema.is_regression else amounts

    def leaf_number(self, node: int) -> int:
        return self.ends.index(node) + 1

    def adds(self, node: int) -> str:
        return f"adds {signed(self.model.settings.learning_rate * self.values[node], self.run.decimals)}"

    def rows_in(self, node: int) -> Integers:
        """Those that its value is worked out from."""
        return np.flatnonzero(self.step.in_sample & np.isin(self.step.nodes, list(self.tree.walk(node))))

    @cached_property
    def scores(self) -> Floats:
        """Every class's, at the start of the round."""
        return self._scores(self.n_before, self.step.before)

    @cached_property
    def estimates(self) -> Floats:
        return self.run.estimates(self.scores, self.column)

    @cached_property
    def new_estimates(self) -> Floats:
        """After all the trees of the round."""
        return self.run.estimates(self._scores(self.n_before + 1, self.step.after), self.column)

    def _scores(self, n_rounds: int, own: Floats) -> Floats:
        """Only other classes' scores need the trees to be gone through again."""
        return (
            own[:, None]
            if self.model.trees_per_round == 1
            else self.model.totals(self.table.values, n_rounds)
        )

    @property
    def scored_class(self) -> str:
        return class_in_prose(self.schema, self.model.classes[self.column])

    @property
    def closes_round(self) -> bool:
        return self.column == self.model.trees_per_round - 1


def start_caption(run: GradientRun) -> Written:
    model, schema = run.model, run.model.schema
    start, target = strong(run.figure(model.start[0])), shortened(schema.target)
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


def gradient_caption(working: GradientWorking, beat: GradientBeat) -> Written:
    write = {
        GradientBeat.RESIDUALS: _residuals,
        GradientBeat.TREE: _tree,
        GradientBeat.LEAVES: _leaves,
        GradientBeat.UPDATE: _update,
    }
    return write[beat](working)


def gradient_ending(run: GradientRun) -> Written:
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


def _residuals(working: GradientWorking) -> Written:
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
    meaning = f"the true {shortened(working.schema.target)} less the prediction so far"
    if loss == "log_loss":
        meaning = f"y (1 for {working.scored_class}, otherwise 0) less its probability so far"
    return say(
        "{} a residual is {}; none is further from 0 than row {}'s, {}.",
        opening,
        meaning,
        row_name(row),
        miss,
    )


def _tree(working: GradientWorking) -> Written:
    tree, n_drawn = working.tree, int(working.step.in_sample.sum())
    whose = f" for {working.scored_class}" if working.model.trees_per_round > 1 else ""
    drawn = f" of {counted(n_drawn, 'row')} drawn at random" if n_drawn < len(working.run.rows) else ""
    opening = f"A tree is fitted to the residuals{whose}{drawn}"
    if tree.is_leaf(0):
        return say("{}, but no split brings them closer together, so it is {}.", opening, strong("one leaf"))
    if not working.residuals[working.run.rows].any():
        return say("{}, but they are 0 except for rounding, so its splits change nothing.", opening)
    test = strong(shortened(brief_condition(tree.conditions(0)[0]), 60))
    more = f", and it goes on to {tree.n_leaves} leaves" if tree.depth > 1 else ""
    return say("{}: {} best separates the high ones from the low{}.", opening, test, more)


def _leaves(working: GradientWorking) -> Written:
    values, decimals = working.values[working.ends], working.run.decimals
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


def _update(working: GradientWorking) -> Written:
    run, rate = working.run, working.model.settings.learning_rate
    moved = "prediction" if working.schema.is_regression else "score"
    if working.model.trees_per_round > 1:
        moved = f"score for {working.scored_class}"
    opening = f"Each row's {moved} moves by {'' if rate == 1 else brief(rate) + ' × '}its leaf's value"
    if not working.closes_round:
        waiting = working.model.trees_per_round - working.column - 1
        return say(
            "{}; the probabilities wait for the round's other {}.",
            opening,
            "tree" if waiting == 1 else f"{amount(waiting)} trees",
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
