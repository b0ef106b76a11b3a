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
from treetutor.text.wording import listed
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.sources import File
from treetutor_app.widgets.controls import select, show_text, value_args

KINDS = {"number": "Numbers", "category": "Categories", "date": "Dates"}
_CAPITALS = {True: "Yes and yes are one label", False: "Yes and yes are two labels"}
_MARKERS = {True: "Missing values", False: "Categories"}
_USES = {True: "An attribute", False: "Set aside"}
_WIDTHS = (8, 5, 5)  # the first choice, an encoding or a sheet, has the longest names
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
    choices: Mapping[Any, str],
    given: Any,
    found: Any,
    change: Callable[[Any], None],
    help: str | None = None,
) -> None:
    """Show a select box that overrules the reader. If `given` is None, it shows what the reader `found`."""
    automatic = "Automatic"
    if given is None and found is not None:
        automatic = f"{choices.get(found, found)} (auto)"
    values = [None, *choices, *([] if given is None or given in choices else [given])]
    titles = [automatic, *(choices.get(value, str(value)) for value in values[1:])]
    select(label, key, dict(enumerate(titles)), values.index(given), lambda at: change(values[at]), help=help)


def offer_choices(error: TableError, reading: FileBeingRead) -> None:
    """Show a button for each reading of an ambiguous file. No label holds text from the file."""
    if isinstance(error, AmbiguousTableError):
        for label, options in error.choices.items():
            # The reader's choices repeat what is pinned, which must not turn into overrides.
            answer = overridden(reading.options, options_difference(options, reading.pinned))
            key = f"widget.{reading.place}.{label}"
            st.button(label, key, on_click=reading.change, args=(answer,), type="primary")


def file_controls(reading: FileBeingRead) -> None:
    layout, options = reading.layout, reading.options
    lines = {NO_HEADER: "No header"} | {line: f"Line {line}" for line in range(1, _LAST_HEADER_LINE + 1)}
    is_text, is_grid = layout.format == "text", layout.format in ("text", "workbook")
    fields: list[tuple[bool, str, str, Mapping[Any, str]]] = [
        (is_text or layout.format == "arff", "encoding", "Encoding", ENCODINGS),
        (is_text, "separator", "Separator", _capitalised(SEPARATORS)),
        (bool(layout.sheets), "sheet", "Sheet", {name: name for name in layout.sheets}),
        (is_grid, "header", "Header", lines),
    ]
    visible = [field[1:] for field in fields if field[0]]
    for place, (name, label, choices) in zip(st.columns(_WIDTHS[: len(visible) or 1]), visible, strict=False):
        with place:
            _file_override(reading, name, label, choices, getattr(layout, name))
    _raw_preview(reading)
    with st.expander("Numbers, dates, capitals and extra rows", key=f"fold.{reading.place}"):
        _file_override(reading, "decimal", "Decimal mark", _capitalised(DECIMAL_MARKS))
        _file_override(reading, "date_order", "Dates", _capitalised(DATE_ORDERS))
        _file_override(reading, "merge_labels", "Capitals", _CAPITALS)
        if is_grid:
            for name, label in (
                ("keep_subheadings", "Keep rows that look like units or a repeated header"),
                ("keep_footer", "Keep totals and remarks under the table"),
                ("keep_margins", "Keep remarks beside the table"),
            ):
                st.toggle(
                    label,
                    **value_args(f"{reading.place}.{name}", getattr(options, name), _setter(reading, name)),
                )


def _capitalised(choices: Mapping[Any, str]) -> dict[Any, str]:
    return {value: title.capitalize() for value, title in choices.items()}


def _setter(reading: FileBeingRead, name: str) -> Callable[[Any], None]:
    return lambda value: reading.change_file(**{name: value})


def _file_override(
    reading: FileBeingRead, name: str, label: str, choices: Mapping[Any, str], found: Any = None
) -> None:
    given = getattr(reading.options, name)
    override(f"{reading.place}.{name}", label, choices, given, found, _setter(reading, name))


def _raw_preview(reading: FileBeingRead) -> None:
    file, layout = reading.file, reading.layout
    key = digest("first lines", file.digest, layout.encoding, layout.sheet)
    if lines := shared(key, lambda: first_lines(file.content, layout)):
        hint = " If its words look garbled, choose another encoding." if layout.encoding else ""
        show_text(f"The top of the file, as it stands.{hint}", "aside")
        # Numbered here, since st.code drops leading empty lines and would then count wrongly.
        numbered = "\n".join(f"{number:02} │ {line}" for number, line in enumerate(lines, 1))
        st.code(numbered, language=None, height=min(40 + 22 * len(lines), 220))


def column_controls(reading: FileBeingRead, name: str, column: Column | None, is_target: bool) -> None:
    """Show the overrides for one column. `column` is None if the reader failed before reading it."""
    asked = reading.options.column(name)
    kind = column.kind if column else asked.kind
    has_markers = column is None or bool(column.markers)
    markers = f"Read {listed(column.markers, 2)} as" if column and column.markers else ""
    fields: list[tuple[bool, str, str, Mapping[Any, str]]] = [
        (not is_target, "used", "Use", _USES),
        (not is_target, "kind", "Kind", KINDS),
        (has_markers, "markers_are_gaps", "Words for no value", _MARKERS),
        (kind == "category", "merge_labels", "Capitals", _CAPITALS),
        (kind in ("number", None), "decimal", "Decimal mark", _capitalised(DECIMAL_MARKS)),
        (kind in ("date", None), "date_order", "Dates", _capitalised(DATE_ORDERS)),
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
            choices = {is_missing: f"{markers} {title.lower()}" for is_missing, title in choices.items()}
        with places[at % 2]:
            override(
                f"{reading.place}.column.{field}", label, choices, getattr(asked, field), found, setter(field)
            )
    if column and 1 < len(column.labels) <= _MOST_LABELS_TO_ORDER:
        first = [label for label in asked.order if label in column.labels]
        st.multiselect(
            "Values to list first",
            column.labels,
            placeholder="As they first appear",
            help="The order of the values decides ties and the order of branches.",
            **value_args(
                f"{reading.place}.column.order", first, lambda labels: setter("order")(tuple(labels))
            ),
        )
