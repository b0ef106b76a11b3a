"""A tree as one CASE expression in standard SQL."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from treetutor.data.schema import Schema
from treetutor.export.decisions import (
    Answer,
    Cases,
    Guard,
    ascii_operator,
    date_condition,
    decisions,
    gap_policy,
)
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

_INDENT = "  "
# Databases without a type for truth values hold them as digits.
_TRUTH_DIGITS = {"False": "0", "True": "1"}


def tree_sql(tree: Tree) -> str:
    return query(tree.schema, gap_policy(tree, "NULL"), _expression(decisions(tree), _INDENT, ""))


def query(schema: Schema, policy: str, lines: Iterable[str]) -> str:
    """Users' text only ever appears quoted, never in a comment."""
    notes = [
        "Put your table's name in place of my_table.",
        policy,
        "Standard SQL. In MySQL, first SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'.",
    ]
    if any(attribute.kind == "date" for attribute in schema.attributes):
        notes.append("Dates are in UTC. Held as text, they must read YYYY-MM-DD or YYYY-MM-DD HH:MM:SS.")
    expression = "\n".join(lines)
    select = f"SELECT\n{expression} AS prediction\nFROM my_table t;\n"
    if "\0" in select:
        raise ValueError("A name or value in this tree holds the NUL character, which SQL cannot write.")
    return "".join(f"-- {note}\n" for note in notes) + select


def _expression(outcome: Cases | Answer, indent: str, lead: str) -> Iterator[str]:
    if isinstance(outcome, Answer):
        yield f"{indent}{lead}{literal(outcome.value)}"
        return
    yield f"{indent}{lead}CASE"
    inside = indent + _INDENT
    # A CASE that would stand alone after ELSE joins this one.
    while isinstance(outcome, Cases):
        for guard, inner in outcome.cases:
            yield from _expression(inner, inside, f"WHEN {_guard(guard, inside)} THEN ")
        outcome = outcome.otherwise
    yield f"{inside}ELSE {literal(outcome.value)}"
    yield f"{indent}END"


def _guard(guard: Guard, indent: str) -> str:
    if guard.fork.has_surrogates:
        whens = [
            f"WHEN {condition_code(condition)} THEN {branch}" for condition, branch in guard.fork.conditions
        ]
        lines = f"\n{indent}{_INDENT * 2}".join(["CASE", *whens, f"ELSE {guard.fork.default} END"])
        return f"{lines} {'<>' if guard.negated else '='} {guard.branch}"
    condition = condition_code(guard.condition)
    return f"{_column(guard.condition)} IS NULL OR NOT ({condition})" if guard.negated else condition


def condition_code(condition: Condition) -> str:
    column = _column(condition)
    if condition.attribute.kind == "date":
        operator, moment = date_condition(condition)
        return f"{column} {operator} {literal(moment)}"
    if condition.operator != "in":
        return f"{column} {ascii_operator(condition)} {literal(condition.threshold)}"
    levels = list(condition.levels)
    if all(level in _TRUTH_DIGITS for level in condition.attribute.levels):
        levels += [_TRUTH_DIGITS[level] for level in condition.levels]
    if not levels:
        return "1 = 0"
    listed = ", ".join(map(literal, levels))
    return f"{column} = {listed}" if len(levels) == 1 else f"{column} IN ({listed})"


def _column(condition: Condition) -> str:
    # Without the table's alias, SQLite takes the quoted name of an absent column for a string.
    return 't."' + condition.attribute.name.replace('"', '""') + '"'


def literal(value: str | float | None) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    # SQLite can misread a decimal that lies almost midway between two floats; more digits move it away.
    is_safe = abs(Fraction(repr(value)) - Fraction(value)) <= Fraction(math.ulp(value)) * 45 / 100
    return repr(value) if is_safe else f"{value:.17e}"
