"""What the command line says about a table and about a tree's scores."""

from collections.abc import Iterator

import numpy as np

from treetutor.c50.boosting import BoostedTrees
from treetutor.data.options import ENCODINGS, NO_HEADER, SEPARATORS
from treetutor.data.parsing.notes import AssumedTarget
from treetutor.data.schema import Schema
from treetutor.data.summary import describe_values
from treetutor.data.table import Column, Layout, Table
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.scores import cross_validated_score, training_score
from treetutor.explain.c50.models import boosting_summary, why_winnowed, winnowing_summary
from treetutor.explain.scores import format_score, row_count, rows_of, score_title
from treetutor.jit.compiling import INTERPRETER_BUDGET
from treetutor.pruning.learning import Learned
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.pruning.scores import Score, cross_validate, scores
from treetutor.text import markup
from treetutor.text.markup import TableRow
from treetutor.text.messages import Message, all_named, quoted, sentences, tr
from treetutor_app.cli.console import one_line
from treetutor_app.cli.progress import progress_bar

_USUAL_FOLDS = 10
_HOW_TO_ASK = Message("For training and cross-validation scores, add `--score-folds {n}`.", n=_USUAL_FOLDS)
_TOO_FEW_ROWS = Message("There are no scores, because there are too few rows to cross-validate.")
_FORMATS: dict[str, str | Message] = {
    "text": Message("text"),
    "workbook": Message("workbook"),
    "arff": "ARFF",
    "parquet": "Parquet",
}
_KINDS = {
    "number": Message("number", context="column type"),
    "category": Message("category", context="column type"),
    "date": Message("date", context="column type"),
}


def description(table: Table) -> str:
    headings = [
        tr("Column"),
        tr("Type", context="noun"),
        tr("Use", context="noun"),
        tr("Missing"),
        tr("Values"),
    ]
    columns = markup.table(headings, (TableRow(_row(table, column)) for column in table.columns))
    n_columns = tr("{n} column", "{n} columns", n=len(table.columns))
    lines = [
        tr(
            "{table}: {rows}, {columns}",
            table=table.name,
            rows=row_count(len(table.frame)),
            columns=n_columns,
        ),
        "; ".join(_layout(table.layout)),
        "",
        *columns.text.split("\n"),
        "",
        *notes(table),
    ]
    return "\n".join(map(one_line, lines)).rstrip() + "\n"


def notes(table: Table) -> Iterator[str]:
    other = f'--target "{table.likelier_targets[0]}"' if table.likelier_targets else "--target"
    for note in table.notes:
        advice = (
            tr("Choose another with `{option}`.", option=other) if isinstance(note, AssumedTarget) else ""
        )
        yield tr("Note: {note}", note=sentences(note, advice))


def _layout(layout: Layout) -> Iterator[str]:
    yield tr("Format: {format}", format=_FORMATS[layout.format])
    if layout.encoding:
        yield tr("encoding: {encoding}", encoding=ENCODINGS.get(layout.encoding, layout.encoding))
    if layout.separator:
        yield tr("separator: {separator}", separator=SEPARATORS.get(layout.separator, layout.separator))
    if layout.sheet:
        yield tr(
            "sheet: {sheet} of {sheets}", sheet=quoted(layout.sheet), sheets=all_named(layout.sheets, 13)
        )
    if layout.header is not None:
        yield tr("no header") if layout.header == NO_HEADER else tr("header: line {line}", line=layout.header)


def _row(table: Table, column: Column) -> list[str]:
    use = tr("target") if column.name == table.target else tr("attribute") if column.used else tr("not used")
    n_missing = f"{table.frame[column.name].isna().sum():,}"
    return [
        one_line(column.name),
        str(_KINDS[column.kind]),
        use,
        n_missing,
        one_line(describe_values(table, column)),
    ]


def c50_notes(learned: Learned) -> Iterator[str]:
    if winnowing := learned.winnowing:
        yield winnowing_summary(winnowing)
        removed = (finding for finding in winnowing.findings if finding.is_removed)
        yield from (f"  {finding.attribute}: {why_winnowed(winnowing, finding)}" for finding in removed)
    if isinstance(learned.predictor, BoostedTrees):
        yield boosting_summary(learned.predictor, learned.settings.trials)


def training_scores(learned: Learned, n_folds: int | None) -> str:
    """Report the training score beside a held-out one. Alone, it would flatter the tree."""
    table = learned.table.with_weights(learned.given_weights * (learned.roles != Role.TEST))
    pruning = learned.pruning
    if n_folds is None and (learned.roles == Role.TEST).any():
        return _score_line(
            table.schema, [(score, rows_of(role, score)) for role, score in scores(learned).items()]
        )
    if n_folds is None:
        n_folds = _USUAL_FOLDS
        # Unasked, scores must not make anyone wait for the compiler or for ten more large trees.
        n_trees = (n_folds + 1) * learned.settings.trials
        if n_trees * table.n_rows * max(len(table.values), 2) > INTERPRETER_BUDGET:
            return str(_HOW_TO_ASK)
    try:
        with progress_bar(tr("Cross-validating")) as progress:
            held_out = cross_validate(
                table, learned.settings, pruning, n_folds, pruning.seed, progress=progress
            )
    except TooFewRowsError:
        return str(_TOO_FEW_ROWS)
    return _both_scores(table.schema, scores(learned)[Role.TRAINING], held_out.score, held_out.n_folds)


def ensemble_scores(ensemble: Ensemble, n_folds: int | None, n_jobs: int) -> str:
    """Report an ensemble's scores, but only if folds were asked for: ten more fits take long."""
    if n_folds is None:
        return str(_HOW_TO_ASK)
    table = ensemble.training
    try:
        every_row = table.with_weights(np.ones(table.n_rows))
        with progress_bar(tr("Cross-validating")) as progress:
            held_out = cross_validated_score(every_row, ensemble.settings, n_folds, n_jobs, progress)
    except TooFewRowsError:
        return str(_TOO_FEW_ROWS)
    return _both_scores(table.schema, training_score(ensemble), *held_out)


def _both_scores(schema: Schema, training: Score, held_out: Score, n_folds: int) -> str:
    folds = tr("validation rows ({n}-fold cross-validation)", n=n_folds)
    return _score_line(schema, [(training, rows_of(Role.TRAINING, training)), (held_out, folds)])


def file_scores(schema: Schema, name: str, score: Score) -> str:
    rows = tr(
        "{n} row of {file} with a known target",
        "{n} rows of {file} with a known target",
        n=score.n_rows,
        file=quoted(name),
    )
    return _score_line(schema, [(score, rows)])


def _score_line(schema: Schema, measured: list[tuple[Score, str]]) -> str:
    """Write scores in one line, each with the rows that it was measured on."""
    parts = (
        tr("{value} on {rows}", value=format_score(schema, score), rows=rows) for score, rows in measured
    )
    return tr(
        "{score}: {values}.",
        score=score_title(schema, measured[0][0].cost is not None),
        values="; ".join(parts),
    )
