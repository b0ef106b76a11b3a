"""A tree's scores in words. Each names the rows that it was measured on."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from treetutor.data.schema import Schema
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import Score
from treetutor.pruning.working import ValidationErrors
from treetutor.text.markup import RichText, TableRow, joined, lines, note, say, strong, table, tagged
from treetutor.text.numbers import counted, format_count, format_number, format_percent

Scores = dict[Role, Score]


def has_costs(scores: Scores) -> bool:
    """Whether the scores are average costs, as they are for a tree that was grown with costs."""
    return any(score.cost is not None for score in scores.values())


def score_name(schema: Schema, by_cost: bool = False) -> str:
    return "average cost" if by_cost else "RMSE" if schema.is_regression else "accuracy"


def score_title(schema: Schema, by_cost: bool = False) -> str:
    name = score_name(schema, by_cost)
    return "Root mean squared error (RMSE)" if schema.is_regression else name.capitalize()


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
    """Write the whole tree's validation score with the subtree, and with the leaf."""
    with_subtree, with_leaf = numbers.overall_as_subtree, numbers.overall_as_leaf
    return score_from(schema, with_subtree, by_cost), score_from(schema, with_leaf, by_cost)


def rows_of(role: Role, score: Score) -> str:
    return counted(score.n_rows, f"{role.name.lower()} row")


def score_tiles(schema: Schema, n_leaves: int, scores: Scores) -> RichText:
    name = score_name(schema, has_costs(scores))
    tiles = [say("{} {}", strong(format_count(n_leaves)), "leaf" if n_leaves == 1 else "leaves")]
    tiles += [
        say("{} {} on {}", strong(format_score(schema, score)), name, rows_of(role, score))
        for role, score in scores.items()
    ]
    if len(scores) == 1:
        tiles.append(say("New rows usually score worse: see the Accuracy tab."))
    return joined([tagged("span", tile) for tile in tiles], " ")


def score_table(schema: Schema, trees: Mapping[str, tuple[int, Scores]]) -> RichText:
    """Tabulate trees' scores on the same rows. `trees` maps a title to a leaf count and scores."""
    measured = next(iter(trees.values()))[1]
    rows = [
        TableRow([title, format_count(n_leaves), *(format_score(schema, score) for score in scores.values())])
        for title, (n_leaves, scores) in trees.items()
    ]
    counts = ", ".join(rows_of(role, score) for role, score in measured.items())
    return lines(
        table(["Tree", "Leaves", *(role.name.capitalize() for role in measured)], rows),
        note("{} on {}.", score_title(schema, has_costs(measured)), counts),
    )
