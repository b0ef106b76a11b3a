"""Slides for the Data page, and for the tabs that show something other than their page's player."""

from collections.abc import Callable
from typing import Any

import numpy as np

from treetutor.ensembles.forest import Forest
from treetutor.ensembles.importance import permutation_importance
from treetutor.explain.rules import rules_of
from treetutor.explain.scores import format_score, leaf_count, more_row, row_count, score_name
from treetutor.explain.working import node_totals
from treetutor.pruning.roles import Role
from treetutor.pruning.scores import scores
from treetutor.text.markup import TableRow, strong, table
from treetutor.text.messages import named, rich, tr
from treetutor.text.numbers import format_number
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.study import LoadedTable, Study
from treetutor_app.views.lessons.scenes.slides import Slide, bar
from treetutor_app.views.lessons.scenes.still_pages import curves_slide
from treetutor_app.widgets.tabs.accuracy import cross_validated

_MAX_ROWS = 20


def table_slide(data: LoadedTable) -> Slide:
    names = [*data.schema.names, data.schema.target]
    cells = data.table.frame[names].head(_MAX_ROWS).astype(object).fillna("?").astype(str).to_numpy()
    rows = [TableRow([str(number), *row[:-1], strong(row[-1])]) for number, row in enumerate(cells, 1)]
    caption = rich(
        "The table has {rows}. Its last column, {target}, is the target.",
        rows=row_count(data.encoded.n_rows),
        target=named(data.schema.target),
    )
    return Slide(caption, content=table(["", *names], rows + more_row(data.encoded.n_rows - len(rows))))


def _rules(study: Study) -> Slide:
    tree = study.learned.tree
    rows = [
        TableRow(
            [
                one.premise,
                strong(one.prediction if isinstance(one.prediction, str) else format_number(one.prediction)),
            ]
        )
        for one in rules_of(tree)[:_MAX_ROWS]
    ]
    header = [tr("If"), tr("Then {target}", target=tree.schema.target)]
    caption = tr(
        "The finished tree as {n} rule", "The finished tree as {n} rules, one for each leaf", n=tree.n_leaves
    )
    return Slide(caption, tree, content=table(header, rows + more_row(tree.n_leaves - len(rows))))


def _accuracy(study: Study) -> Slide:
    schema, tree = study.data.schema, study.learned.tree
    training, folded = scores(study.learned)[Role.TRAINING], cross_validated(study).score
    caption = rich(
        "With {leaves}, the {score} is **{training}** on the training rows "
        "and **{folded}** in cross-validation.",
        leaves=leaf_count(tree.n_leaves),
        score=score_name(schema, training.cost is not None),
        training=format_score(schema, training),
        folded=format_score(schema, folded),
    )
    return Slide(caption, tree)


def _impurity(study: Study) -> Slide:
    counts = node_totals(study.learned.tree, 0).counts
    if len(counts) != 2:
        raise ValueError(tr("The impurity curves need a table with two classes."))
    return curves_slide(tuple(counts))


def _importance(study: EnsembleStudy[Forest]) -> Slide:
    schema, rises = study.schema, permutation_importance(study.ensemble).rises
    ranked, longest = np.argsort(-rises, kind="stable")[:_MAX_ROWS], rises.max() or 1
    figures = [
        format_number(rise) if schema.is_regression else format_number(100 * rise, 1) for rise in rises
    ]
    rows = [TableRow([schema.names[index], figures[index], bar(rises[index] / longest)]) for index in ranked]
    unit = (
        tr("Rise in mean squared error")
        if schema.is_regression
        else tr("Rise in error rate (percentage points)")
    )
    caption = rich(
        "Shuffling {attribute} raises the trees' out-of-bag error the most.",
        attribute=named(schema.names[ranked[0]]),
    )
    return Slide(caption, content=table([tr("Attribute"), unit, ""], rows))


VIEWS: dict[str, Callable[[Any], Slide]] = {
    "rules": _rules,
    "accuracy": _accuracy,
    "impurity": _impurity,
    "importance": _importance,
}
