"""The row that is being predicted: its values, where it came from, and whether the model got it right."""

from collections.abc import Sequence
from typing import NamedTuple

from treetutor.data.editing.entries import Cell
from treetutor.data.schema import Schema
from treetutor.explain.predicting.path import RowPath, attributes_by_rows_tested
from treetutor.explain.predicting.steps import value_of
from treetutor.explain.scores import more_row
from treetutor.pruning.roles import Role
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    joined,
    lines,
    note,
    paragraph,
    table,
    tagged,
)
from treetutor.text.messages import Message, rich, tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

_MAX_VALUES_LISTED = 10
_UNBROKEN = 'style="white-space:nowrap"'
_FAIRNESS = {
    Role.TRAINING: Message("This is a training row. The model learned from it, so it is not a fair test."),
    Role.VALIDATION: Message(
        "This is a validation row. The model was not grown on it, but pruning or early stopping may have "
        "used it."
    ),
    Role.TEST: Message("This is a test row. The model never saw it, so it is a fair test."),
}
_FREE_TO_BREAK = 'style="overflow-wrap:anywhere;min-width:7em"'


class SourceRow(NamedTuple):
    """A row taken unchanged from the table. `actual` is its target."""

    number: int
    role: Role | None  # None if the model's training rows are not known
    actual: Cell


def row_name(origin: SourceRow | None) -> str:
    """Name the row, for a title or the start of a sentence."""
    return tr("Row {number}", number=origin.number) if origin else tr("Your row")


def row_section(path: RowPath, origin: SourceRow | None, trees: Sequence[Tree]) -> RichText:
    """Tabulate the row's values, and say whether the model learned from it."""
    names, (needed, n_tested) = path.tree.schema.names, attributes_by_rows_tested(*trees)
    shown = range(len(names)) if len(names) <= _MAX_VALUES_LISTED else needed[:_MAX_VALUES_LISTED]
    unused = tagged("small", tr("not used"), _UNBROKEN)
    titles = [
        name if at in needed[:n_tested] else joined([name, unused], " ") for at, name in enumerate(names)
    ]
    rows = [TableRow([titles[index], _value(path, index)]) for index in shown]
    rows += more_row(len(names) - len(rows))
    return lines(
        heading(row_name(origin)), table([tr("Attribute"), tr("Value")], rows), _about_origin(origin)
    )


def _value(path: RowPath, index: int) -> RichText:
    """Write a value for a table cell. Only a category's label may wrap."""
    is_label = path.tree.schema.attributes[index].is_category
    return tagged("div", value_of(path, index), _FREE_TO_BREAK if is_label else _UNBROKEN)


def compare_with_actual(schema: Schema, prediction: float, origin: SourceRow | None) -> RichText:
    """Compare the prediction with the row's actual target, if it came from the table."""
    if origin is None:
        return NOTHING
    if isinstance(origin.actual, float):
        truth = format_number(origin.actual)
        verdict = tr(
            "The prediction differs from it by {error}.", error=format_number(abs(origin.actual - prediction))
        )
    else:
        truth = str(origin.actual)
        verdict = (
            tr("The prediction is correct.")
            if truth == schema.classes[int(prediction)]
            else tr("The prediction is wrong.")
        )
    fact = rich(
        "In the table, row {number} has {target} = **{value}**.",
        number=origin.number,
        target=schema.target,
        value=truth,
    )
    return lines(paragraph(fact, verdict), _about_origin(origin))


def _about_origin(origin: SourceRow | None) -> RichText:
    return note(str(_FAIRNESS[origin.role])) if origin and origin.role is not None else NOTHING
