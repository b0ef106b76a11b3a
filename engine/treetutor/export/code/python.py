"""A tree as a Python function that needs nothing but the standard library."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any

from treetutor.data import spellings
from treetutor.data.schema import Schema
from treetutor.data.table import Column
from treetutor.export.code import runtime
from treetutor.export.code.decisions import (
    BranchTest,
    Cases,
    LeafAnswer,
    NodeRouting,
    ascii_operator,
    date_condition,
    routing_policy,
    tested_columns,
    tested_in,
    tree_cases,
)
from treetutor.tree.arrays import NONE, MissingPolicy
from treetutor.tree.conditions import Condition
from treetutor.tree.tree import Tree

_INDENT = "    "
_FRACTION_POLICY = (
    "A row with a missing value or a new category is divided among the branches, as in the model."
)
_DIVIDED = "divide_among_branches(row, BRANCHES, LEAVES, CLASSES)"
_READERS: dict[str, list[Callable[..., Any]]] = {
    "number": [runtime.numbers],
    "category": [runtime.categories],
    "date": [runtime.dates, runtime.seconds],
}


def tree_python(tree: Tree, columns: Sequence[Column] = ()) -> str:
    """Write the source of `predict(row)`. `columns` say how the training table was read, if known."""
    divides = tree.arrays.missing_policy == MissingPolicy.FRACTIONS
    policy, body = _FRACTION_POLICY if divides else routing_policy(tree), _block(tree_cases(tree), _INDENT)
    code = predict_function(tree.schema, columns, tested_in(tree), policy, body)
    if not divides or tree.is_leaf(0):
        return code
    return "\n\n".join([code, inspect.getsource(runtime.divide_among_branches), _tables_for_dividing(tree)])


def predict_function(
    schema: Schema, columns: Sequence[Column], tested: set[int], policy: str, body: Iterable[str]
) -> str:
    """Write `predict` and the helpers that read its cells. Users' text only appears through `repr`."""
    read = tested_columns(schema, columns, tested)
    kinds = {column.kind for column in read}
    function = [
        "def predict(row):",
        '    """The prediction for one row, a mapping from column names to values.\n',
        "    Give numbers and dates as the cleaned table has them. Any other spelling raises ValueError.",
        f"    {policy}",
        '    """',
        "    row = read_cells(row, READERS)",
        *body,
    ]
    helpers: list[Callable[..., Any]] = [runtime.read_cells, runtime.is_missing]
    helpers += [helper for kind in sorted(kinds) for helper in _READERS[kind]]
    modules = [runtime, spellings] if "category" in kinds else [runtime]
    parts = [
        _imports_of(modules),
        "\n".join(function),
        "Reader = Callable[[Any], Any]",
        *map(inspect.getsource, helpers),
        *map(_after_imports, modules[1:]),
        "\n".join(["READERS = {", *(f"    {each.name!r}: {_reader(each)}," for each in read), "}"]),
    ]
    return "\n\n\n".join(part.strip() for part in parts) + "\n"


def _import_statements(module: ModuleType) -> list[ast.stmt]:
    statements = ast.parse(inspect.getsource(module)).body
    return [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]


def _imports_of(modules: Sequence[ModuleType]) -> str:
    """Write the imports that these modules make from the standard library."""
    names: dict[str, set[str]] = defaultdict(set)
    for statement in (each for module in modules for each in _import_statements(module)):
        start, _, imported = ast.unparse(statement).partition("import ")
        if not start.startswith("from treetutor"):
            names[start].update(imported.split(", "))
    lines = (f"{start}import {', '.join(sorted(names[start]))}" for start in sorted(names))
    return "\n".join(["from __future__ import annotations", "", *lines])


def _after_imports(module: ModuleType) -> str:
    return "\n".join(inspect.getsource(module).splitlines()[_import_statements(module)[-1].end_lineno :])


def _reader(column: Column) -> str:
    missing = column.missing_markers
    markers = [f"markers={missing!r}"] if missing else []
    if column.kind == "category":
        arguments = [repr(column.labels), f"merge={column.merge_labels}", *markers]
    else:
        arguments = markers + ["decimal_comma=True"] * (column.decimal == ",")
    return f"{_READERS[column.kind][0].__name__}({', '.join(arguments)})"


def _tables_for_dividing(tree: Tree) -> str:
    """Write the tree as the tables that `divide_among_branches` takes."""
    classes, favourite = tree.schema.classes, tree.decision_rule.favourite
    in_tie_order = list(dict.fromkeys([favourite, *range(len(classes))]))
    merits = -(tree.outputs @ tree.decision_rule.costs) if tree.decision_rule.has_costs else tree.outputs
    scores = merits[:, in_tie_order].tolist()
    branches, leaves = [], []
    for node in range(tree.n_nodes):
        if tree.is_leaf(node):
            leaves.append(f"    {node}: {scores[node]!r},")
            continue
        branches.append(f"    {node}: [")
        for child, condition in zip(tree.children(node), tree.conditions(node), strict=True):
            share = tree.weight(child) / tree.weight(node)
            branches.append(f"        (lambda row: {condition_code(condition)}, {child}, {share!r}),")
        branches.append("    ],")
    names = [classes[index] for index in in_tie_order] if classes else []
    return "\n".join(["BRANCHES = {", *branches, "}", "LEAVES = {", *leaves, "}", f"CLASSES = {names!r}", ""])


def _block(outcome: Cases | LeafAnswer, indent: str) -> Iterator[str]:
    """Yield the lines of a block. Every block ends by returning, so an `if` needs no `else`."""
    routed = NONE
    while isinstance(outcome, Cases):
        for guard, inner in outcome.cases:
            if guard.fork.has_surrogates and routed != guard.fork.node:
                routed = guard.fork.node
                yield from (indent + line for line in _choose_branch(guard.fork))
            yield f"{indent}if {_guard(guard)}:"
            yield from _block(inner, indent + _INDENT)
        outcome = outcome.otherwise
    yield f"{indent}return {_DIVIDED if outcome.value is None else repr(outcome.value)}"


def _choose_branch(fork: NodeRouting) -> Iterator[str]:
    yield "branch = ("
    yield from (
        f"{_INDENT}{branch} if {condition_code(condition)} else" for condition, branch in fork.conditions
    )
    yield f"{_INDENT}{None if fork.default == NONE else fork.default}"
    yield ")"


def _guard(guard: BranchTest) -> str:
    if guard.fork.has_surrogates:
        return f"branch {'!=' if guard.negated else '=='} {guard.branch}"
    return f"not ({condition_code(guard.condition)})" if guard.negated else condition_code(guard.condition)


def condition_code(condition: Condition) -> str:
    cell = f"row[{condition.attribute.name!r}]"
    if condition.attribute.kind == "date":
        operator, moment = date_condition(condition)
        return f"{cell} {operator} seconds({moment!r})"
    if condition.operator != "in":
        return f"{cell} {ascii_operator(condition)} {condition.threshold!r}"
    levels = condition.levels
    return f"{cell} == {levels[0]!r}" if len(levels) == 1 else f"{cell} in {levels!r}"
