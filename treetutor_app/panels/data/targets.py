"""Choosing the target, and keeping it through a change in how the file is read."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions, Task
from treetutor.data.table import Layout
from treetutor_app import sources
from treetutor_app.panels.data.overrides import Reading, override
from treetutor_app.panels.widgets import showing
from treetutor_app.sources import Source

_TASKS = {"classes": "Classes", "numbers": "Numbers"}


def reading_of(source: Source, layout: Layout, place: str) -> Reading:
    def change(options: ReadOptions) -> None:
        sources.use(_with_target_renamed(replace(source, options=options), layout.names))

    return Reading(place, source.file, source.options, layout, change)


def _with_target_renamed(source: Source, old_names: Sequence[str]) -> Source:
    """Another encoding or header renames the columns. The target keeps its place, if that still exists."""
    try:
        source.read()
    except TableError as error:
        names = error.layout.names if error.layout else ()
        if names and source.target and source.target not in names:
            same_place = dict(zip(old_names, names, strict=True)) if len(names) == len(old_names) else {}
            return replace(source, target=same_place.get(source.target, ""))
    return source


def target_controls(
    source: Source, names: Sequence[str], target: str | None, task: Task | None, place: str
) -> None:
    def choose_target(name: str | None) -> None:
        sources.use(replace(source, target=name or "", options=replace(source.options, task=None)))

    def choose_task(chosen: Task | None) -> None:
        sources.use(replace(source, options=replace(source.options, task=chosen)))

    left, right = st.columns(2)
    with left:
        st.selectbox(
            "Target",
            names,
            index=None if target is None else 0,
            placeholder="The last column",
            help="The column that the tree predicts.",
            **showing(f"{place}.target", target, choose_target),
        )
    with right:
        task_help = "Classes give a classification tree, numbers a regression tree."
        override(f"{place}.task", "Task", _TASKS, source.options.task, task, choose_task, task_help)
