"""What the command line says about a table and about a tree's scores."""

from collections.abc import Iterator

import numpy as np

from treetutor.c50.boosting import BoostedTrees
from treetutor.data.options import ENCODINGS, NO_HEADER, SEPARATORS
from treetutor.data.parsing.notes import ASSUMED
from treetutor.data.schema import Schema
from treetutor.data.summary import summarise
from treetutor.data.table import Column, Layout, Table
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.scores import cross_validated_score, training_score
from treetutor.explain.c50.models import boosting_summary, why_winnowed, winnowing_summary
from treetutor.explain.scores import format_score, rows_of
from treetutor.jit.compiling import INTERPRETER_BUDGET
from treetutor.pruning.learning import Learned
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.pruning.scores import Score, cross_validate, scores
from treetutor.text.messages import tr
from treetutor.text.numbers import counted
from treetutor.text.shortening import text_width
from treetutor.text.wording import listed, quoted
from treetutor_app.cli.console import one_line
from treetutor_app.cli.progress import progress_bar

_USUAL_FOLDS = 10
_HOW_TO_ASK = f"For scores on training and held-out rows, add --score-folds {_USUAL_FOLDS}."
_TOO_FEW_ROWS = "No scores: there are too few rows to cross-validate."


def description(table: Table) -> str:
    rows = [["Column", "Kind", "Use", "Gaps", "Values"], *(_row(table, column) for column in table.columns)]
    widths = [max(map(text_width, cells)) + 2 for cells in zip(*rows, strict=True)]
    lines = [
        f"{table.name}: {counted(len(table.frame), 'row')}, {counted(len(table.columns), 'column')}",
        "; ".join(_layout(table.layout)),
        "",
        *(
            "".join(cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True))
            for row in rows
        ),
        "",
        *notes(table),
    ]
    return "\n".join(one_line(line).rstrip() for line in lines).rstrip() + "\n"


def notes(table: Table) -> Iterator[str]:
    other = f'--target "{table.likelier_targets[0]}"' if table.likelier_targets else "--target"
    for note in table.notes:
        yield f"Note: {note}" + (f" Choose another with {other}." if note.startswith(ASSUMED) else "")


def _layout(layout: Layout) -> Iterator[str]:
    yield f"Format: {layout.format}"
    if layout.encoding:
        yield f"encoding: {ENCODINGS.get(layout.encoding, layout.encoding)}"
    if layout.separator:
        yield f"separator: {SEPARATORS.get(layout.separator, layout.separator)}"
    if layout.sheet:
        yield f"sheet: {quoted(layout.sheet)} of {listed(layout.sheets, 12)}"
    if layout.header is not None:
        yield "no header" if layout.header == NO_HEADER else f"header: line {layout.header}"


def _row(table: Table, column: Column) -> list[str]:
    name, kind, use, n_missing, values = summarise(table, column)
    return [one_line(name), kind, use, f"{n_missing:,}", values]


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
        by_role = scores(learned)
        parts = [f"{format_score(table.schema, s)} on {rows_of(role, s)}" for role, s in by_role.items()]
        return f"{_score_name(table.schema, by_role[Role.TEST])}: {'; '.join(parts)}."
    if n_folds is None:
        n_folds = _USUAL_FOLDS
        # Unasked, scores must not make anyone wait for the compiler or for ten more large trees.
        n_trees = (n_folds + 1) * learned.settings.trials
        if n_trees * table.n_rows * max(len(table.values), 2) > INTERPRETER_BUDGET:
            return _HOW_TO_ASK
    try:
        with progress_bar(tr("Cross-validating")) as progress:
            held_out = cross_validate(
                table, learned.settings, pruning, n_folds, pruning.seed, progress=progress
            )
    except TooFewRowsError:
        return _TOO_FEW_ROWS
    return _both_scores(table.schema, scores(learned)[Role.TRAINING], held_out.score, held_out.n_folds)


def ensemble_scores(ensemble: Ensemble, n_folds: int | None, n_jobs: int) -> str:
    """Report an ensemble's scores, but only if folds were asked for: ten more fits take long."""
    if n_folds is None:
        return _HOW_TO_ASK
    table = ensemble.training
    try:
        every_row = table.with_weights(np.ones(table.n_rows))
        with progress_bar(tr("Cross-validating")) as progress:
            held_out = cross_validated_score(every_row, ensemble.settings, n_folds, n_jobs, progress)
    except TooFewRowsError:
        return _TOO_FEW_ROWS
    return _both_scores(table.schema, training_score(ensemble), *held_out)


def _both_scores(schema: Schema, training: Score, held_out: Score, n_folds: int) -> str:
    rows = counted(training.n_rows, "training row")
    return (
        f"{_score_name(schema, training)}: {format_score(schema, training)} on {rows}; "
        f"{format_score(schema, held_out)} on held-out rows ({n_folds}-fold cross-validation)."
    )


def file_scores(schema: Schema, name: str, score: Score) -> str:
    rows = f"{counted(score.n_rows, 'row')} of {quoted(name)}"
    return f"{_score_name(schema, score)}: {format_score(schema, score)} on {rows} with a known target."


def _score_name(schema: Schema, score: Score) -> str:
    if score.cost is not None:
        return "Average cost"
    return "Root mean squared error" if schema.is_regression else "Accuracy"
