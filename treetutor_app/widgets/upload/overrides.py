"""Controls that overrule the reader. They serve the loaded table, a refused file and a file to predict on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.options import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, NO_HEADER, SEPARATORS, ReadOptions
from treetutor.data.saved_reading import options_difference, overridden
from treetutor.data.summary import first_lines
from treetutor.data.table import Column, Layout
from treetutor.text.messages import Message, all_named, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.sources import File
from treetutor_app.widgets.controls import select, show_text, value_args

KINDS = {"number": Message("Numbers"), "category": Message("Categories"), "date": Message("Dates")}
_CAPITALS = {True: Message("“Yes” and “yes” are the same"), False: Message("“Yes” and “yes” are different")}
_MARKERS = {True: Message("Missing values"), False: Message("Categories")}
_READ_AS = {True: Message("Read {values} as missing values"), False: Message("Read {values} as categories")}
_USES = {True: Message("As an attribute"), False: Message("Not used")}
Choices = Mapping[Any, str | Message]
_WIDTHS = (8, 5, 5)  # the first choice, an encoding or a sheet, has the longest names
_GRIDS = ("text", "workbook")
_LAST_HEADER_LINE = 200
_MOST_LABELS_TO_ORDER = 100


@dataclass(frozen=True)
class FileBeingRead:
    """A file, what the visitor has said about it and what the reader made of it. `place` keys the widgets."""

    place: str
    file: File
    options: ReadOptions
    layout: Layout
    change: Callable[[ReadOptions], None]
    pinned: ReadOptions

    def change_file(self, **changes: Any) -> None:
        self.change(replace(self.options, **changes))


def override(
    key: str,
    label: str,
    choices: Choices,
    given: Any,
    found: Any,
    change: Callable[[Any], None],
    help: str | None = None,
) -> None:
    """Show a select box that overrules the reader. If `given` is None, it shows what the reader `found`."""
    automatic = tr("Automatic")
    if given is None and found is not None:
        automatic = tr("{choice} (automatic)", choice=choices.get(found, str(found)))
    values = [None, *choices, *([] if given is None or given in choices else [given])]
    titles = [automatic, *(str(choices.get(value, value)) for value in values[1:])]
    select(label, key, dict(enumerate(titles)), values.index(given), lambda at: change(values[at]), help=help)


def offer_choices(error: TableError, reading: FileBeingRead) -> None:
    """Show a button for each reading of an ambiguous file. No label holds text from the file."""
    if isinstance(error, AmbiguousTableError):
        for at, (label, options) in enumerate(error.choices.items()):
            # The reader's choices repeat what is pinned, which must not turn into overrides.
            answer = overridden(reading.options, options_difference(options, reading.pinned))
            key = f"widget.{reading.place}.choice.{at}"
            st.button(label, key, on_click=reading.change, args=(answer,), type="primary")


def layout_controls(reading: FileBeingRead) -> None:
    """Show the overrides that find a file's cells, and its first lines."""
    layout = reading.layout
    lines = {NO_HEADER: tr("No header")} | {
        line: tr("Line {line}", line=line) for line in range(1, _LAST_HEADER_LINE + 1)
    }
    is_text = layout.format == "text"
    fields: list[tuple[bool, str, str, Choices]] = [
        (is_text or layout.format == "arff", "encoding", tr("Encoding"), ENCODINGS),
        (is_text, "separator", tr("Separator"), SEPARATORS),
        (bool(layout.sheets), "sheet", tr("Sheet"), {name: name for name in layout.sheets}),
        (layout.format in _GRIDS, "header", tr("Header"), lines),
    ]
    visible = [field[1:] for field in fields if field[0]]
    for place, (name, label, choices) in zip(st.columns(_WIDTHS[: len(visible) or 1]), visible, strict=False):
        with place:
            _file_override(reading, name, label, choices, getattr(layout, name))
    _raw_preview(reading)


def file_controls(reading: FileBeingRead) -> None:
    layout, options = reading.layout, reading.options
    layout_controls(reading)
    with st.expander(tr("Numbers, dates, capital letters and extra rows"), key=f"fold.{reading.place}"):
        _file_override(reading, "decimal", tr("Decimal mark"), DECIMAL_MARKS)
        _file_override(reading, "date_order", tr("Dates"), DATE_ORDERS)
        _file_override(reading, "merge_labels", tr("Capital letters"), _CAPITALS)
        if layout.format in _GRIDS:
            for name, label in (
                ("keep_subheadings", tr("Keep rows that look like units or a repeated header")),
                ("keep_footer", tr("Keep totals and remarks under the table")),
                ("keep_margins", tr("Keep remarks beside the table")),
            ):
                st.toggle(
                    label,
                    **value_args(f"{reading.place}.{name}", getattr(options, name), _setter(reading, name)),
                )


def _setter(reading: FileBeingRead, name: str) -> Callable[[Any], None]:
    return lambda value: reading.change_file(**{name: value})


def _file_override(
    reading: FileBeingRead, name: str, label: str, choices: Choices, found: Any = None
) -> None:
    given = getattr(reading.options, name)
    override(f"{reading.place}.{name}", label, choices, given, found, _setter(reading, name))


def _raw_preview(reading: FileBeingRead) -> None:
    file, layout = reading.file, reading.layout
    key = digest("first lines", file.digest, layout.encoding, layout.sheet)
    if lines := shared(key, lambda: first_lines(file.content, layout)):
        hint = tr("If the words look wrong, choose another encoding.") if layout.encoding else ""
        show_text(sentences(tr("These are the first lines of the file, unchanged."), hint), "aside")
        # Numbered here, since st.code drops leading empty lines and would then count wrongly.
        numbered = "\n".join(f"{number:02} │ {line}" for number, line in enumerate(lines, 1))
        st.code(numbered, language=None, height=min(40 + 22 * len(lines), 220))


def column_controls(reading: FileBeingRead, name: str, column: Column | None, is_target: bool) -> None:
    """Show the overrides for one column. `column` is None if the reader failed before reading it."""
    asked = reading.options.column(name)
    kind = column.kind if column else asked.kind
    has_markers = column is None or bool(column.markers)
    fields: list[tuple[bool, str, str, Choices]] = [
        (not is_target, "used", tr("Use", context="noun"), _USES),
        (not is_target, "kind", tr("Type", context="noun"), KINDS),
        (has_markers, "markers_are_gaps", tr("Words such as “none”"), _MARKERS),
        (kind == "category", "merge_labels", tr("Capital letters"), _CAPITALS),
        (kind in ("number", None), "decimal", tr("Decimal mark"), DECIMAL_MARKS),
        (kind in ("date", None), "date_order", tr("Dates"), DATE_ORDERS),
    ]

    def setter(field: str) -> Callable[[Any], None]:
        return lambda value: reading.change(reading.options.with_column(name, **{field: value}))

    visible = [field[1:] for field in fields if field[0] or getattr(asked, field[1]) is not None]
    places = st.columns(2)
    for at, (field, label, choices) in enumerate(visible):
        found = getattr(column, field, None)
        if (
            field == "markers_are_gaps"
            and column
            and len(column.markers_as_labels) in (0, len(column.markers))
        ):
            found = not column.markers_as_labels
            choices = {
                value: title.tr(values=all_named(column.markers, 3)) for value, title in _READ_AS.items()
            }
        with places[at % 2]:
            override(
                f"{reading.place}.column.{field}", label, choices, getattr(asked, field), found, setter(field)
            )
    if column and 1 < len(column.labels) <= _MOST_LABELS_TO_ORDER:
        first = [label for label in asked.order if label in column.labels]
        st.multiselect(
            tr("Categories to list first"),
            column.labels,
            placeholder=tr("As they first appear"),
            help=tr("The order of the categories decides ties and the order of branches."),
            **value_args(
                f"{reading.place}.column.order", first, lambda labels: setter("order")(tuple(labels))
            ),
        )
