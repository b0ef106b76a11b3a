"""A table's names and conditions where there is little room. They are for display, and decide nothing."""

from dataclasses import replace

from treetutor.data.schema import Attribute, Schema
from treetutor.data.shortening import Width, shortened, text_width
from treetutor.tree.conditions import Condition, write_value

ROOM_IN_A_CELL, ROOM_IN_A_SENTENCE = 12, 48
# With less room than this takes, too little of a name is left to know it by.
_LEAST_ROOM = "x" * 10
_MOST_LEVELS = 50


def short_class(schema: Schema, code: float, room: float, width: Width = text_width) -> str:
    return shortened(schema.classes[int(code)], schema.classes, room, width)


def short_column(schema: Schema, name: str, room: float, width: Width = text_width) -> str:
    """An attribute's name, or the target's."""
    if width(name) <= room:
        return name
    return shortened(name, [*schema.names, schema.target], room, width)


def short_value(attribute: Attribute, value: float, room: float) -> str:
    return shortened(write_value(attribute, value), attribute.levels, room)


def short_answer(condition: Condition, room: float, width: Width = text_width) -> str:
    """A threshold stays whole, or it would be another number. Values that have no room are counted."""
    levels = condition.levels
    if not levels or width(condition.answer) <= room:
        return condition.answer
    # Whole numbers, so that branches share the work of shortening an attribute's values.
    each = int(max(room / len(levels) - width(", ") * (len(levels) > 1), width(_LEAST_ROOM)))
    short = tuple(shortened(one, condition.attribute.levels, each, width) for one in levels[:_MOST_LEVELS])
    for count in range(len(short), 0, -1):
        more = f" and {len(levels) - count} more" * (count < len(levels))
        answer = replace(condition, levels=short[:count]).answer + more
        if width(answer) <= room:
            break
    return answer


def short_condition(schema: Schema, condition: Condition, room: float, width: Width = text_width) -> str:
    """The name and the values share the room, and each takes what the other does not need."""
    name, n_levels = condition.attribute.name, len(condition.levels)
    form = "{} in {{{}}}" if n_levels > 1 else "{} = {}" if n_levels else "{} {}"
    room -= width(form.format("", ""))
    answer = short_answer(condition, max(room / 2, room - width(name)), width)
    left = max(room - width(answer), width(_LEAST_ROOM))
    return form.format(name if width(name) <= left else short_column(schema, name, int(left), width), answer)
