"""The Data page: what the table is, how it was read, and the tree that it gives."""

import streamlit as st

from treetutor.data.editing.edits import MOST_COLUMNS, MOST_ROWS, is_editable
from treetutor.data.options import ReadOptions
from treetutor.data.writing import spreadsheet_csv
from treetutor.explain.growing.captions import node_size_text
from treetutor.explain.scores import row_count
from treetutor.text.messages import Message, rich, sentences, tr, tr_data
from treetutor_app.server.caches import cached_view, digest
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.state.sources import UPLOAD, builtin
from treetutor_app.state.study import LoadedTable, Study
from treetutor_app.views.data.columns import columns_view
from treetutor_app.views.data.editing import editor
from treetutor_app.views.data.figures import MOST_CLASSES, class_bars, histogram
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.grids import csv_button, first_row_shown, rows_shown, show_rows
from treetutor_app.widgets.player.playing import Tab, tabs
from treetutor_app.widgets.player.static_tree import show_static_tree
from treetutor_app.widgets.saving import work_file_button
from treetutor_app.widgets.upload.overrides import file_controls
from treetutor_app.widgets.upload.reading_summary import split_notes
from treetutor_app.widgets.upload.targets import read_afresh, reading_of, target_controls

_TALLEST_GRID = 420
_VISIBLE_NOTES = 2


def table_heading(data: LoadedTable) -> None:
    table, entry = data.table, CATALOGUE.get(data.source.slug)
    attributes = tr("{n} attribute", "{n} attributes", n=len(data.schema.attributes))
    title = (
        Message("{table}, edited: {rows}, {attributes}")
        if data.source.edits
        else Message("{table}: {rows}, {attributes}")
    )
    name = tr_data(entry.title) if entry else table.name
    show_text(title.tr(table=name, rows=row_count(len(table.frame)), attributes=attributes), "title")
    if entry:
        is_changed = data.source.key != builtin(data.source.slug).key
        show_text(
            sentences(tr_data(entry.shows), tr("This describes the table before your changes.") * is_changed)
        )


def table_notes(data: LoadedTable) -> None:
    notes, rest = split_notes(data.table.notes, _VISIBLE_NOTES)
    with st.container(gap="xsmall"):
        if notes:
            show_text("\n".join(notes), "notice")
        if rest:
            with (
                st.expander(tr("{n} more note", "{n} more notes", n=len(rest))),
                st.container(height=200 if len(rest) > 6 else "content", border=False),
            ):
                show_text("\n".join(rest))
        _offer_fresh_reading(data)


def _offer_fresh_reading(data: LoadedTable) -> None:
    if data.source.pinned != ReadOptions():
        with st.container(horizontal=True, vertical_alignment="center"):
            show_text(tr("This table is read by the rules from when it was saved."), "aside")
            st.button(tr("Use the newest rules"), on_click=read_afresh, args=(data.source, data.table.layout))


def table_tabs(data: LoadedTable) -> None:
    source = data.source
    views = {
        "rows": Tab(tr("Rows"), lambda: _rows_view(data)),
        "columns": Tab(tr("Columns"), lambda: columns_view(data)),
        "file": Tab(tr("File"), lambda: file_controls(reading_of(source, data.table.layout, "loaded"))),
        "download": Tab(tr("Download"), lambda: _download_view(data)),
    }
    if source.slug != UPLOAD:
        del views["file"]
    tabs("data_tab", views)


def table_credit(data: LoadedTable) -> None:
    if entry := CATALOGUE.get(data.source.slug):
        credit = rich("**Source:** {credit}.", credit=tr_data(entry.credit))
        show_text(sentences(credit, tr_data(entry.terms)), "aside")


def _rows_view(data: LoadedTable) -> None:
    if is_editable(data.source.unedited.read()):
        editor(data.source, data.translation, _TALLEST_GRID)
        return
    frame = data.table.frame
    at_a_time, grid = rows_shown(len(frame.columns)), st.container()
    start = first_row_shown("table", len(frame), at_a_time)
    with grid:
        cached_view(
            digest("table rows", data.key, start),
            lambda: show_rows(frame.iloc[start : start + at_a_time], data.schema, tallest=_TALLEST_GRID - 70),
        )
    show_text(
        tr(
            "You can edit a table here if it has at most {rows} rows and {columns} columns.",
            rows=MOST_ROWS,
            columns=MOST_COLUMNS,
        ),
        "aside",
    )


def _download_view(data: LoadedTable) -> None:
    csv_button(tr("Table as CSV"), lambda: spreadsheet_csv(data.table.original.frame), "table.csv")
    show_text(
        tr("The file has every column as it was read, with your edits. Excel opens it in any language."),
        "aside",
    )
    work_file_button(data.source)


def target_view(data: LoadedTable) -> None:
    table = data.table.original
    target_controls(data.source, list(table.frame.columns), table.target, table.task, "loaded")


def balance_view(data: LoadedTable) -> None:
    schema = data.schema
    draw = histogram if schema.is_regression else class_bars
    cached_view(digest("balance", data.key), lambda: chart(draw(schema, data.encoded.targets), "balance"))
    if len(schema.classes) > MOST_CLASSES:
        show_text(
            tr(
                "The chart shows the {shown} largest of {n} classes.",
                shown=MOST_CLASSES,
                n=len(schema.classes),
            ),
            "aside",
        )


def tree_view(study: Study) -> None:
    learned = study.learned
    title = (
        Message("The pruned tree: {size}")
        if learned.tree.n_nodes < learned.grown.n_nodes
        else Message("The tree: {size}")
    )
    show_static_tree(learned.tree, title.tr(size=node_size_text(learned.tree)))
