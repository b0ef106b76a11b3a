"""The command that learns the tree on screen."""

import csv
import io
import shlex
from dataclasses import fields, replace

import streamlit as st

from treetutor.data.options import ColumnOptions, ReadOptions
from treetutor.estimators.unused import unused_by_tree
from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import all_of, tr
from treetutor_app.state.settings import RANDOM_SPLIT, SPLIT, TEST_PERCENT, VALIDATION_PERCENT
from treetutor_app.state.sources import UPLOAD
from treetutor_app.state.study import Study
from treetutor_app.widgets.controls import show_text

_FLAGS = {
    "method": "pruning",
    "random_state": "seed",
    "tie_order": "prefer",
    "costs": "cost",
    "restored": "restore",
}


def command_view(study: Study) -> None:
    show_text(tr("On the command line"), "title")
    st.code(
        shlex.join(["treetutor", "grow", "FILE", *command_options(study)]), language=None, wrap_lines=True
    )
    if lacking := _beyond_the_command(study):
        show_text(
            tr("The command cannot include {things}, so its tree may be different.", things=all_of(lacking)),
            "aside",
        )


def command_options(study: Study) -> list[str]:
    """List the options, with the names that the table's file has."""
    schema, original = study.data.schema, study.data.translation.inverse
    role_column = study.data.role_column and original.column(study.data.role_column)
    options = ["--target", schema.original.target]
    if role_column is not None:
        options += ["--split-column", role_column]
    elif SPLIT.get() == RANDOM_SPLIT:
        options += ["--validation", f"{VALIDATION_PERCENT.get() / 100:g}"]
        options += ["--test", f"{TEST_PERCENT.get() / 100:g}"]
    for column in study.data.source.options.columns:
        if column.used is not None and column.name != role_column:
            options += ["--use" if column.used else "--ignore", column.name]
    # The command has one seed, and the seed of a draw that is not made must not stand for the folds'.
    drawing = study.settings.max_features is not None
    settings = study.settings if drawing else replace(study.settings, random_state=0)
    settings = replace(settings, moves=()).renamed(original, schema.target)
    unused = unused_by_tree(settings, study.pruning, schema.original)
    chosen = {
        _FLAGS.get(field.name, field.name): getattr(record, field.name)
        for record, plain in ((settings, Settings()), (study.pruning, Pruning()))
        for field in fields(record)
        if getattr(record, field.name) != getattr(plain, field.name) and field.name not in unused
    }
    for name, value in chosen.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            options.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            for one in value if isinstance(value, tuple) else [value]:
                options += [f"--{flag}", _csv_line(one) if isinstance(one, tuple) else str(one)]
    return options


def _csv_line(cells: tuple[object, ...]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()


def _beyond_the_command(study: Study) -> list[str]:
    pruning, settings = study.pruning, study.settings
    source = study.data.source
    is_overridden = source.slug == UPLOAD and replace(source.options, columns=()) != ReadOptions()
    reasons = {
        tr("your settings for reading the file"): is_overridden
        or source.options.task
        or any(
            one != ColumnOptions(one.name, used=one.used) for one in source.options.columns if not one.order
        ),
        tr("this table's order of categories"): any(column.order for column in source.options.columns),
        tr("your splits from the Build page"): settings.moves,
        tr("your edits to the table"): source.edits,
        tr("two different random seeds"): settings.max_features is not None
        and settings.random_state != pruning.seed,
    }
    return [reason for reason, applies in reasons.items() if applies]
