"""Choosing the target, and keeping it through a change in how the file is read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions, Task
from treetutor.data.table import Layout
from treetutor.text.messages import Message, tr
from treetutor_app.state import sources
from treetutor_app.state.sources import Source
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import select, value_args
from treetutor_app.widgets.upload.overrides import FileBeingRead, override

_TASKS = {"classes": Message("Classification"), "numbers": Message("Regression")}


def reading_of(source: Source, layout: Layout, place: str) -> FileBeingRead:
    def change(options: ReadOptions) -> None:
        sources.use(_with_target_kept(_with_target_renamed(source.with_overrides(options), layout), source))

    return FileBeingRead(place, source.file, source.options, layout, change, source.pinned)


def read_afresh(source: Source, layout: Layout) -> None:
    sources.use(_with_target_renamed(replace(source, pinned=ReadOptions()), layout))


def _with_target_kept(source: Source, before: Source) -> Source:
    """Keep the earlier target if an override made the reader assume another."""
    with suppress(TableError):
        old, new = before.read(), source.read()
        if new.target != old.target and new.layout == old.layout:
            return source.with_target(old.target, source.options.task)
    return source


def _with_target_renamed(source: Source, before: Layout) -> Source:
    """Find the target by position after another encoding or header has renamed the columns."""
    try:
        source.read()
    except TableError as error:
        after = error.layout
        if after and after.names and source.target and source.target not in after.names:
            is_alike = after.sheet == before.sheet and len(after.names) == len(before.names)
            same_place = dict(zip(before.names, after.names, strict=True)) if is_alike else {}
            return source.with_target(same_place.get(source.target, ""), source.options.task)
    return source


def choose_target(source: Source, name: str | None) -> None:
    sources.use(source.with_target(name or ""))


def target_select(data: LoadedTable, place: str, label: str, **more: Any) -> None:
    names = {name: data.translation.column(name) for name in data.table.original.frame.columns}
    select(
        label,
        f"{place}_target",
        names,
        data.table.original.target,
        partial(choose_target, data.source),
        **more,
    )


def target_controls(
    source: Source, names: Sequence[str], target: str | None, task: Task | None, place: str
) -> None:
    def choose_task(chosen: Task | None) -> None:
        sources.use(_with_target_kept(source.with_overrides(replace(source.options, task=chosen)), source))

    left, right = st.columns(2)
    with left:
        st.selectbox(
            tr("Target"),
            names,
            format_func=source.translation.column,
            index=None if target is None else 0,
            placeholder=tr("Choose a column"),
            help=tr("The column that the tree predicts."),
            **value_args(f"{place}.target", target, partial(choose_target, source)),
        )
    with right:
        task_help = tr("Classification predicts a class. Regression predicts a number.")
        override(f"{place}.task", tr("Task"), _TASKS, source.options.task, task, choose_task, task_help)
