"""A tree's scores in words. Each names the rows that it was measured on."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from treetutor.data.schema import Schema
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import Score
from treetutor.pruning.working import ValidationErrors
from treetutor.text.markup import NOTHING, RichText, TableRow, joined, lines, note, table, tagged
from treetutor.text.messages import Message, rich, tr
from treetutor.text.numbers import format_count, format_distinct, format_number, format_percent

Scores = dict[Role, Score]
ROLE_TITLES = {
    Role.TRAINING: Message("Training rows"),
    Role.VALIDATION: Message("Validation rows"),
    Role.TEST: Message("Test rows"),
}
_ROLE_COUNTS = {
    Role.TRAINING: Message("{n} training row", "{n} training rows"),
    Role.VALIDATION: Message("{n} validation row", "{n} validation rows"),
    Role.TEST: Message("{n} test row", "{n} test rows"),
}


def has_costs(scores: Scores) -> bool:
    """Whether the scores are average costs, as they are for a tree that was grown with costs."""
    return any(score.cost is not None for score in scores.values())


def score_name(schema: Schema, by_cost: bool = False) -> str:
    return tr("average cost") if by_cost else "RMSE" if schema.is_regression else tr("accuracy")


def score_title(schema: Schema, by_cost: bool = False) -> str:
    if schema.is_regression:
        return tr("Root mean squared error (RMSE)")
    return tr("Average cost") if by_cost else tr("Accuracy")


def error_name(schema: Schema) -> str:
    return tr("RMSE") if schema.is_regression else tr("error rate")


def score_from(schema: Schema, loss: float, by_cost: bool = False) -> str:
    """Write the score that follows from an error rate, an average cost or a mean squared error."""
    if by_cost:
        return format_number(loss)
    return format_number(math.sqrt(loss)) if schema.is_regression else format_percent(max(1 - loss, 0.0))


def format_score(schema: Schema, score: Score) -> str:
    return score_from(schema, score.loss, score.cost is not None)


def error_for_display(schema: Schema, errors: Any) -> Any:
    """Convert one error or many for display: rates stay, and mean squared errors become RMSE."""
    return np.sqrt(errors) if schema.is_regression else errors


def format_error(schema: Schema, error: float) -> str:
    return (format_number if schema.is_regression else format_percent)(
        float(error_for_display(schema, error))
    )


def overall_scores(schema: Schema, numbers: ValidationErrors, by_cost: bool) -> tuple[str, str]:
    """Write the whole tree's validation score with the subtree and with the leaf, so that a change shows."""
    losses = numbers.overall_as_subtree, numbers.overall_as_leaf
    with_subtree, with_leaf = (score_from(schema, loss, by_cost) for loss in losses)
    if with_subtree != with_leaf or math.isclose(numbers.as_subtree, numbers.as_leaf):
        return with_subtree, with_leaf
    if by_cost or schema.is_regression:
        return format_distinct(*(error_for_display(schema, loss) for loss in losses))
    with_subtree, with_leaf = format_distinct(*(100 * (1 - loss) for loss in losses))
    return f"{with_subtree}%", f"{with_leaf}%"


def rows_of(role: Role, score: Score) -> str:
    """Name the rows that a score was measured on, as in "30 test rows"."""
    return row_count(score.n_rows, role)


def row_count(n: float, role: Role | None = None) -> str:
    return tr("{n} row", "{n} rows", n=n) if role is None else _ROLE_COUNTS[role].tr(n=n)


def leaf_count(n: float) -> str:
    return tr("{n} leaf", "{n} leaves", n=n)


def more_row(n: int) -> list[TableRow]:
    """Make the last row of a table that leaves out `n` rows, if it leaves out any."""
    return [TableRow([tr("and {n} more", n=n)], 'class="out"')] if n > 0 else []


def score_tiles(schema: Schema, n_leaves: int, scores: Scores) -> RichText:
    name = score_name(schema, has_costs(scores))
    tiles = [rich("**{n}** leaf", "**{n}** leaves", n=n_leaves)]
    tiles += [
        rich(
            "**{value}** {score} on {rows}",
            value=format_score(schema, score),
            score=name,
            rows=rows_of(role, score),
        )
        for role, score in scores.items()
    ]
    if len(scores) == 1:
        tiles.append(rich("A tree usually scores worse on new rows than on its training rows."))
    return joined([tagged("span", tile) for tile in tiles], " ")


def score_table(schema: Schema, trees: Mapping[str, tuple[int, Scores]]) -> RichText:
    """Tabulate trees' scores on the same rows. `trees` maps a title to a leaf count and scores."""
    measured = next(iter(trees.values()))[1]
    rows = [
        TableRow([title, format_count(n_leaves), *(format_score(schema, score) for score in scores.values())])
        for title, (n_leaves, scores) in trees.items()
    ]
    header = [
        "RMSE" if schema.is_regression else score_title(schema, has_costs(measured)),
        tr("Leaves"),
        *map(rows_of, measured, measured.values()),
    ]
    caution = note(tr("A tree usually scores worse on new rows than on its training rows."))
    return lines(
        tagged("div", table(header, rows), 'class="scores"'), caution if len(measured) == 1 else NOTHING
    )
