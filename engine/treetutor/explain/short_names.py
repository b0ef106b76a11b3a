"""A table's names, values and conditions, shortened for display to a width, the `room`."""

from dataclasses import replace

from treetutor.data.schema import Attribute, Schema
from treetutor.text.messages import tr
from treetutor.text.shortening import Width, shorten, text_width
from treetutor.tree.conditions import Condition, one_of_values, write_value

ROOM_IN_A_CELL, ROOM_IN_A_SENTENCE = 12, 48
# As samples of text, which any measure of width can be applied to.
_MIN_ROOM, _ROOM_FOR_A_VALUE = "x" * 6, "x" * 14
_MAX_LEVELS = 50


def short_class(schema: Schema, code: float, room: float) -> str:
    return shorten(schema.classes[int(code)], schema.classes, room)


def short_column(schema: Schema, name: str, room: float, width: Width = text_width) -> str:
    """Shorten an attribute's name, or the target's."""
    if width(name) <= room:
        return name
    return shorten(name, [*schema.names, schema.target], room, width)


def short_value(attribute: Attribute, value: float, room: float) -> str:
    return shorten(write_value(attribute, value), attribute.levels, room)


def short_answer(condition: Condition, room: float, width: Width = text_width) -> str:
    """Shorten a branch's label. A threshold stays whole; a group that loses values says how many it has."""
    levels, known = condition.levels, condition.attribute.levels
    if not levels or width(condition.answer) <= room:
        return condition.answer
    if len(levels) == 1:
        return shorten(levels[0], known, int(room), width)
    size = tr("{n} value", "{n} values", n=len(levels))
    others = f", … ({size})"
    share = room / len(levels) - width(", ")
    # Whole numbers, so that branches share the work of shortening an attribute's values.
    each = int(max(share, width(_ROOM_FOR_A_VALUE)))
    short = tuple(shorten(one, known, each, width) for one in levels[:_MAX_LEVELS])
    for count in range(len(short), 0, -1):
        answer = replace(condition, levels=short[:count]).answer + others * (count < len(levels))
        if width(answer) <= room:
            return answer
    return size


def short_condition(schema: Schema, condition: Condition, room: float) -> str:
    """Shorten a whole condition. The name and the values each take the room that the other leaves."""
    name, n_levels = condition.attribute.name, len(condition.levels)
    if condition.isolates_missing:
        name = short_column(schema, name, max(room - text_width(_ROOM_FOR_A_VALUE), text_width(_MIN_ROOM)))
        return str(replace(condition, attribute=replace(condition.attribute, name=name)))
    form = one_of_values if n_levels > 1 else ("{} = {}" if n_levels else "{} {}").format
    room -= text_width(form("", ""))
    answer = short_answer(condition, max(0.6 * room, room - text_width(name)))
    left = max(room - text_width(answer), text_width(_MIN_ROOM))
    return form(name if text_width(name) <= left else short_column(schema, name, int(left)), answer)
