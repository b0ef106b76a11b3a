"""The line above the caption, which says what is predicted from what."""

from treetutor.data.encoded import EncodedTable
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, all_named, any_of, named, rich, sentences
from treetutor.text.shortening import shorten, text_width

_MAX_CLASSES_NAMED, _ROOM_FOR_CLASSES = 3, 36
_MAX_ATTRIBUTES_NAMED, _ROOM_FOR_ATTRIBUTES, _ROOM_FOR_THE_TARGET = 4, 52, 40
_TREE_LEARNS = Message("The tree learns to predict {target} ({values}) from {attributes}.")
ENSEMBLE_LEARNS = Message("An ensemble of trees learns to predict {target} ({values}) from {attributes}.")
RULES_LEARN = Message("A set of rules learns to predict {target} ({values}) from {attributes}.")


def goal(table: EncodedTable, learns: Message = _TREE_LEARNS) -> RichText:
    schema, n_rows = table.schema, float(table.row_counts.sum())
    target = named(shorten(schema.target, schema.names, _ROOM_FOR_THE_TARGET))
    if len(schema.names) <= _MAX_ATTRIBUTES_NAMED and _width(schema.names) <= _ROOM_FOR_ATTRIBUTES:
        attributes = all_named(schema.names)
    else:
        attributes = rich("{n:,} attribute", "{n:,} attributes", n=len(schema.names))
    classes = [schema.classes[code] for code in schema.display_order]
    if not classes:
        values = rich("a number")
    elif len(classes) <= _MAX_CLASSES_NAMED and _width(classes) <= _ROOM_FOR_CLASSES:
        values = any_of(map(named, classes))
    else:
        values = rich("{n:,} class", "{n:,} classes", n=len(classes))
    size = rich("It has {n} training row.", "It has {n} training rows.", n=n_rows)
    # Rows keep their numbers in the table, so "row 167" can be one of 150.
    if n_rows == (table.weights > 0).sum() < len(table.weights):
        size = rich("It trains on {n} of the table's {total} rows.", n=n_rows, total=len(table.weights))
    return sentences(learns.rich(target=target, values=values, attributes=attributes), size)


def _width(names: list[str]) -> int:
    return sum(map(text_width, names))
