"""The row that is being predicted: its values, where it came from, and whether the model got it right.

`model` is what to call the model, such as "tree".
"""

from collections.abc import Sequence
from typing import NamedTuple

from treetutor.data.editing.entries import Cell
from treetutor.data.schema import Schema
from treetutor.explain.predicting.path import RowPath, attributes_by_rows_tested
from treetutor.explain.predicting.steps import value_of
from treetutor.pruning.roles import Role
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    lines,
    note,
    paragraph,
    say,
    strong,
    table,
    tagged,
)
from treetutor.text.numbers import format_count, format_number
from treetutor.tree.tree import Tree

_MAX_VALUES_LISTED = 10
_UNBROKEN = 'style="white-space:nowrap"'
_FREE_TO_BREAK = 'style="overflow-wrap:anywhere;min-width:7em"'


class SourceRow(NamedTuple):
    """A row taken unchanged from the table. `actual` is its target."""

    number: int
    role: Role
    actual: Cell


def row_name(origin: SourceRow | None) -> str:
    return f"Row {format_count(origin.number)}, a {origin.role.name.lower()} row," if origin else "Your row"


def row_section(path: RowPath, origin: SourceRow | None, trees: Sequence[Tree], model: str) -> RichText:
    """Tabulate the row's values, and say whether the model learned from it."""
    names, (needed, n_tested) = path.tree.schema.names, attributes_by_rows_tested(*trees)
    shown = range(len(names)) if len(names) <= _MAX_VALUES_LISTED else needed[:_MAX_VALUES_LISTED]
    unused = tagged("small", "never split on", _UNBROKEN)
    titles = [
        name if at in needed[:n_tested] else say("{} {}", name, unused) for at, name in enumerate(names)
    ]
    rows = [TableRow([titles[index], _value(path, index)]) for index in shown]
    if len(rows) < len(names):
        rows.append(TableRow([f"and {format_count(len(names) - len(rows))} more"], 'class="out"'))
    return lines(table(["Attribute", "Value"], rows), _about_origin(origin, model))


def _value(path: RowPath, index: int) -> RichText:
    """Write a value for a table cell. Only a category's label may wrap."""
    is_label = path.tree.schema.attributes[index].is_category
    return tagged("div", value_of(path, index), _FREE_TO_BREAK if is_label else _UNBROKEN)


def compare_with_actual(schema: Schema, prediction: float, origin: SourceRow | None, model: str) -> RichText:
    """Compare the prediction with the row's actual target, if it came from the table."""
    if origin is None:
        return NOTHING
    number, role, actual = origin
    if isinstance(actual, float):
        truth, verdict = (
            format_number(actual),
            f"the prediction is off by {format_number(abs(actual - prediction))}",
        )
    else:
        truth = str(actual)
        verdict = f"the {model} is {'right' if truth == schema.classes[int(prediction)] else 'wrong'}"
    where = f"{role.name.capitalize()} row {format_count(number)}"
    return lines(
        paragraph("{} has {} = {}: {}.", where, schema.target, strong(truth), verdict),
        _about_origin(origin, model),
    )


def _about_origin(origin: SourceRow | None, model: str) -> RichText:
    if origin is None:
        return NOTHING
    guided = "pruning" if model == "tree" else "early stopping"
    remarks = {
        Role.TRAINING: f"The {model} learned from this row, so it is no fair test of the {model}.",
        Role.VALIDATION: f"The {model} was not grown on this row, though {guided} may have used it.",
        Role.TEST: f"The {model} never saw this row, so it is a fair test.",
    }
    return note(remarks[origin.role])
