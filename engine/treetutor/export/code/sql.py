"""A tree as one CASE expression in standard SQL."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from treetutor.data.schema import Schema
from treetutor.data.spellings import label_finder, numeric_value
from treetutor.data.table import Column
from treetutor.export.code.decisions import (
    BranchTest,
    Cases,
    LeafAnswer,
    ascii_operator,
    date_condition,
    routing_policy,
    tested_columns,
    tested_in,
    tree_cases,
)
from treetutor.tree.arrays import MissingPolicy
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

_INDENT = "  "
_FRACTION_POLICY = "A test that meets a missing value gives NULL: the model would divide the row."
# Programs spell truth values in several ways, and databases without a type for them hold digits.
_TRUTH_SPELLINGS = {"true": ("True", "TRUE", "true", "1"), "false": ("False", "FALSE", "false", "0")}
_TIMES_OF_DAY = ("", " __:__:__", " __:__:__.___", " __:__:__.______")


def tree_sql(tree: Tree, columns: Sequence[Column] = ()) -> str:
    """Write a query that predicts each row. `columns` say how the training table was read, if known."""
    policy = (
        _FRACTION_POLICY if tree.arrays.missing_policy == MissingPolicy.FRACTIONS else routing_policy(tree)
    )
    return query(tree.schema, columns, tested_in(tree), policy, _clauses(tree_cases(tree), _INDENT * 2))


def query(
    schema: Schema, columns: Sequence[Column], tested: set[int], policy: str, clauses: Iterable[str]
) -> str:
    """Write a SELECT of one CASE: checks on the cells, then `clauses`. Users' text is always quoted."""
    read = tested_columns(schema, columns, tested)
    notes = [
        "Put your table's name in place of my_table. Give it the cleaned table, with NULL for empty cells.",
        "A row gives NULL if this query cannot read one of its cells, or does not list its category.",
        policy,
        "Standard SQL. In MySQL, first SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'.",
    ]
    if any(column.kind == "date" for column in read):
        notes.append("Dates are in UTC. Held as text, they must read YYYY-MM-DD or YYYY-MM-DD HH:MM:SS.")
    # A CASE needs a WHEN, even for a tree that is one leaf.
    checks = [f"{_INDENT * 2}WHEN {test} THEN NULL" for test in [*map(_is_unreadable, read)] or ["1 = 0"]]
    lines = ["SELECT", f"{_INDENT}CASE", *checks, *clauses, f"{_INDENT}END AS prediction", "FROM my_table t;"]
    if any("\0" in line for line in lines):
        raise ValueError("A name or value in this tree holds the NUL character, which SQL cannot write.")
    return "\n".join([*(f"-- {note}" for note in notes), *lines, ""])


def _is_unreadable(column: Column) -> str:
    """Write a condition that holds for a cell that the tests could misjudge, and never for NULL."""
    cell = _cell(column.name)
    if column.kind == "number":
        # SQLite casts any text to a number. With the plus sign, no text equals a number, not even 1.200.
        return f"+{cell} <> {cell} + 0" if column.decimal == "," else f"{cell} <> {_as_number(cell)}"
    if column.kind == "date":
        text = f"TRIM(CAST({cell} AS CHAR(40)))"
        return f"\n{_INDENT * 3}AND ".join(f"{text} NOT LIKE '____-__-__{time}'" for time in _TIMES_OF_DAY)
    known = _spellings(column.labels, column.labels)
    # A database may hold the others in a type that cannot be compared with words.
    if not known or any(numeric_value(label) is None for label in column.labels):
        known += ["", *column.missing_markers]
    return f"{cell} NOT IN ({', '.join(map(literal, known))})"


def _spellings(labels: Sequence[str], all_labels: Sequence[str]) -> list[str]:
    """Return the labels, with the other spellings of those that are truth values."""
    others = [(label, other) for label in labels for other in _TRUTH_SPELLINGS.get(label.casefold(), ())]
    find = label_finder(all_labels if others else (), merge=False)
    return list(dict.fromkeys([*labels, *(other for label, other in others if find(other) == label)]))


def _clauses(outcome: Cases | LeafAnswer, indent: str) -> Iterator[str]:
    """Yield the lines between CASE and END. A CASE that would stand alone after ELSE is merged in."""
    while isinstance(outcome, Cases):
        for guard, inner in outcome.cases:
            when = f"{indent}WHEN {_guard(guard, indent)} THEN"
            if isinstance(inner, LeafAnswer):
                yield f"{when} {literal(inner.value)}"
            else:
                yield from (f"{when} CASE", *_clauses(inner, indent + _INDENT), f"{indent}END")
        outcome = outcome.otherwise
    yield f"{indent}ELSE {literal(outcome.value)}"


def _guard(guard: BranchTest, indent: str) -> str:
    if guard.fork.has_surrogates:
        whens = [
            f"WHEN {condition_code(condition)} THEN {branch}" for condition, branch in guard.fork.conditions
        ]
        lines = f"\n{indent}{_INDENT * 2}".join(["CASE", *whens, f"ELSE {guard.fork.default} END"])
        return f"{lines} {'<>' if guard.negated else '='} {guard.branch}"
    condition = condition_code(guard.condition)
    cell = _cell(guard.condition.attribute.name)
    return f"{cell} IS NULL OR NOT ({condition})" if guard.negated else condition


def condition_code(condition: Condition) -> str:
    cell = _cell(condition.attribute.name)
    if condition.attribute.kind == "date":
        operator, moment = date_condition(condition)
        return f"{cell} {operator} {literal(moment)}"
    if condition.operator != "in":
        return f"{_as_number(cell)} {ascii_operator(condition)} {literal(condition.threshold)}"
    levels = _spellings(condition.levels, condition.attribute.levels)
    if not levels:
        return "1 = 0"
    listed = ", ".join(map(literal, levels))
    return f"{cell} = {listed}" if len(levels) == 1 else f"{cell} IN ({listed})"


def _cell(name: str) -> str:
    # Without the table's alias, SQLite takes the quoted name of an absent column for a string.
    return 't."' + name.replace('"', '""') + '"'


def _as_number(cell: str) -> str:
    # A column that was imported as text would be compared letter by letter, and put 10 below 9.
    return f"CAST({cell} AS DOUBLE PRECISION)"


def literal(value: str | float | None) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    # SQLite can misread a decimal that lies almost midway between two floats; more digits move it away.
    is_safe = abs(Fraction(repr(value)) - Fraction(value)) <= Fraction(math.ulp(value)) * 45 / 100
    return repr(value) if is_safe else f"{value:.17e}"
