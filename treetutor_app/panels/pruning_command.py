"""The command that learns the tree on screen."""

import csv
import io
import shlex
from dataclasses import fields

import streamlit as st

from treetutor.growing.settings import Settings
from treetutor.pruning.roles import Role
from treetutor.pruning.settings import Pruning
from treetutor_app.panels.widgets import words
from treetutor_app.settings import ALL_ROWS, SPLIT
from treetutor_app.study import Study

_FLAGS = {"method": "pruning", "random_state": "seed", "tie_order": "prefer", "costs": "cost"}


def command_view(study: Study) -> None:
    words("On the command line", "title")
    st.code(
        shlex.join(["treetutor", "grow", "FILE", *command_options(study)]), language=None, wrap_lines=True
    )
    if lacking := _beyond_the_command(study):
        words(f"The command has no option for {' or '.join(lacking)}, so its tree may differ.", "aside")


def command_options(study: Study) -> list[str]:
    options = ["--target", study.data.schema.target]
    if study.data.role_column is not None:
        options += ["--ignore", study.data.role_column]
    chosen = {
        _FLAGS.get(field.name, field.name): getattr(record, field.name)
        for record, plain in ((study.settings, Settings()), (study.pruning, Pruning()))
        for field in fields(record)
        if getattr(record, field.name) != getattr(plain, field.name) and field.name not in ("cut", "restored")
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
    is_split = SPLIT.get() != ALL_ROWS and (study.learned.roles != Role.TRAINING).any()
    reasons = {
        "this split of the rows": is_split,
        "edits by hand": pruning.cut or pruning.restored,
        "two different seeds": settings.max_features is not None and settings.random_state != pruning.seed,
    }
    return [reason for reason, applies in reasons.items() if applies]
