"""A tree as a Python function that needs nothing but the standard library."""

from collections.abc import Iterable, Iterator

from treetutor.data.schema import Schema
from treetutor.export.decisions import (
    Answer,
    Cases,
    Fork,
    Guard,
    ascii_operator,
    date_condition,
    decisions,
    gap_policy,
)
from treetutor.tree.arrays import NONE
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

_INDENT = "    "

_IS_GAP = """def is_gap(value):
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA
        return True"""

# One for each kind of attribute, named after it. A gap becomes something that fails every comparison.
_READERS = {
    "number": """def number(value):
    return float("nan") if is_gap(value) or value == "" else float(value)""",
    "category": """def category(value):
    if is_gap(value):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)""",
    "date": '''def date(value):
    """Seconds since 1970, from a date, a datetime or ISO text. Without a zone it is UTC."""
    from datetime import datetime, timezone

    if is_gap(value) or value == "":
        return float("nan")
    moment = datetime.fromisoformat(str(value))
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()''',
}


def tree_python(tree: Tree) -> str:
    tested = {int(test.attribute) for node in range(tree.n_nodes) for test in tree.tests(node)}
    return predict_function(tree.schema, tested, gap_policy(tree, "None"), _block(decisions(tree), _INDENT))


def predict_function(schema: Schema, tested: set[int], policy: str, body: Iterable[str]) -> str:
    """Users' text only ever appears through `repr`, never as a name or in a comment."""
    attributes = [schema.attributes[index] for index in sorted(tested)]
    kinds = {attribute.kind for attribute in attributes}
    lines = [
        "def predict(row):",
        '    """The prediction for one row, a mapping from column names to values.\n',
        f"    {policy}",
        '    """',
        "    row = {",
        *(f"        {each.name!r}: {each.kind}(row[{each.name!r}])," for each in attributes),
        "    }",
        *body,
    ]
    readers = [source for kind, source in _READERS.items() if kind in kinds]
    return "\n\n\n".join(["\n".join(lines), *readers, _IS_GAP]) + "\n"


def _block(outcome: Cases | Answer, indent: str) -> Iterator[str]:
    """Every block ends by returning, so what follows an `if` needs no `else`."""
    routed = NONE
    while isinstance(outcome, Cases):
        for guard, inner in outcome.cases:
            if guard.fork.has_surrogates and routed != guard.fork.node:
                routed = guard.fork.node
                yield from (indent + line for line in _choose_branch(guard.fork))
            yield f"{indent}if {_guard(guard)}:"
            yield from _block(inner, indent + _INDENT)
        outcome = outcome.otherwise
    yield f"{indent}return {outcome.value!r}"


def _choose_branch(fork: Fork) -> Iterator[str]:
    yield "branch = ("
    yield from (
        f"{_INDENT}{branch} if {condition_code(condition)} else" for condition, branch in fork.conditions
    )
    yield f"{_INDENT}{None if fork.default == NONE else fork.default}"
    yield ")"


def _guard(guard: Guard) -> str:
    if guard.fork.has_surrogates:
        return f"branch {'!=' if guard.negated else '=='} {guard.branch}"
    return f"not ({condition_code(guard.condition)})" if guard.negated else condition_code(guard.condition)


def condition_code(condition: Condition) -> str:
    cell = f"row[{condition.attribute.name!r}]"
    if condition.attribute.kind == "date":
        operator, moment = date_condition(condition)
        return f"{cell} {operator} date({moment!r})"
    if condition.operator != "in":
        return f"{cell} {ascii_operator(condition)} {condition.threshold!r}"
    levels = condition.levels
    return f"{cell} == {levels[0]!r}" if len(levels) == 1 else f"{cell} in {levels!r}"
