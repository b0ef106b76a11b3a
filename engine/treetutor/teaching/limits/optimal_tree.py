"""The best tree of a given depth: fewest training errors, and then fewest leaves.

It may use ID3's tests: a branch for each category, or a threshold. The best subtree depends only on the
rows that reach it and the depth that is left, so each such pair is solved once. A set of rows is a
Python integer with one bit a row.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Floats, Records
from treetutor.teaching.impurity.from_counts import impurity_of_counts
from treetutor.teaching.limits.scoring import UnsuitableTableError, require_classes
from treetutor.text.messages import Message, tr
from treetutor.tree.arrays import NODE, NONE, TEST, MissingPolicy, Stop, TreeArrays
from treetutor.tree.tree import Tree

MOST_ROWS, MOST_TESTS, MOST_CLASSES, MOST_DEPTH = 2500, 500, 10, 5
MOST_BRANCHES_TRIED = 300_000


class OptimalTree(NamedTuple):
    tree: Tree
    n_branches_tried: int


class _CandidateTest(NamedTuple):
    attribute: int
    branches: tuple[int, ...]


class _Subtree(NamedTuple):
    errors: int
    leaves: int
    test: _CandidateTest | None = None
    children: tuple["_Subtree", ...] = ()


def best_tree(table: EncodedTable, depth: int) -> OptimalTree:
    """Find the best tree within this depth. Raises UnsuitableTableError past any of the limits above."""
    _require_searchable(table, depth)
    search = _Search(table)
    best = search.best(_every_row(table), depth)
    return OptimalTree(_as_tree(best, table), search.n_branches_tried)


def _require_searchable(table: EncodedTable, depth: int) -> None:
    require_classes(table)
    if not 0 <= depth <= MOST_DEPTH:
        raise UnsuitableTableError(tr("Exact search needs a depth from 0 to {maximum}.", maximum=MOST_DEPTH))
    _require_at_most(MOST_ROWS, table.n_rows, Message("{n:,} rows"))
    _require_at_most(MOST_CLASSES, len(table.schema.classes), Message("{n:,} classes"))
    if table.has_missing_values or (table.weights != 1).any():
        raise UnsuitableTableError(tr("Exact search needs a table without missing values or row weights."))
    n_tests = sum(
        len(attribute.levels) - 1 if attribute.is_category else len(np.unique(column)) - 1
        for attribute, column in zip(table.schema.attributes, table.values, strict=True)
    )
    _require_at_most(MOST_TESTS, n_tests, Message("{n:,} possible splits"))


def _require_at_most(limit: int, count: int, things: Message) -> None:
    if count > limit:
        raise UnsuitableTableError(
            tr(
                "Exact search allows at most {limit}, and this table has {n:,}.",
                limit=things.tr(n=limit),
                n=count,
            )
        )


class _Search:
    def __init__(self, table: EncodedTable) -> None:
        self._tests = _all_tests(table)
        self._classes = _class_members(table)
        self._solved: dict[tuple[int, int], _Subtree] = {}
        self.n_branches_tried = 0

    def best(self, rows: int, depth: int) -> _Subtree:
        if (rows, depth) not in self._solved:
            self._solved[rows, depth] = self._solve(rows, depth)
        return self._solved[rows, depth]

    def _solve(self, rows: int, depth: int) -> _Subtree:
        best = _Subtree(rows.bit_count() - max((rows & members).bit_count() for members in self._classes), 1)
        if not depth or not best.errors:
            return best
        seen = set()
        for test in self._tests:
            self._count(len(test.branches))
            parts = tuple(rows & branch for branch in test.branches)
            if rows in parts or parts in seen:
                continue
            seen.add(parts)
            errors, leaves, children = 0, 0, []
            for part in parts:
                children.append(child := self.best(part, depth - 1))
                errors, leaves = errors + child.errors, leaves + child.leaves
                if (errors, leaves) >= best[:2]:
                    break
            else:
                best = _Subtree(errors, leaves, test, tuple(children))
        return best

    def _count(self, n_branches: int) -> None:
        self.n_branches_tried += n_branches
        if self.n_branches_tried > MOST_BRANCHES_TRIED:
            raise UnsuitableTableError(
                tr(
                    "Exact search tries at most {n:,} branches, and this depth needs more.",
                    n=MOST_BRANCHES_TRIED,
                )
            )


def _all_tests(table: EncodedTable) -> list[_CandidateTest]:
    tests = []
    for index, (attribute, column) in enumerate(zip(table.schema.attributes, table.values, strict=True)):
        if attribute.is_category:
            tests.append(
                _CandidateTest(index, tuple(_bits(column == code) for code in range(len(attribute.levels))))
            )
        else:
            cuts = np.unique(column)[:-1]
            tests += [_CandidateTest(index, (_bits(column <= cut), _bits(column > cut))) for cut in cuts]
    return tests


def _class_members(table: EncodedTable) -> list[int]:
    return [_bits(table.targets == code) for code in range(len(table.schema.classes))]


def _every_row(table: EncodedTable) -> int:
    return (1 << table.n_rows) - 1


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _flags(rows: int, n_rows: int) -> Flags:
    packed = np.frombuffer(rows.to_bytes(n_rows // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=n_rows, bitorder="little").astype(np.bool_)


def _as_tree(best: _Subtree, table: EncodedTable) -> Tree:
    """Write the search's result as tree arrays. It can have more splits than building by hand allows."""
    placed, first_children = [(best, _every_row(table), NONE)], []
    for place, (subtree, rows, _) in enumerate(placed):
        first_children.append(len(placed))
        branches = subtree.test.branches if subtree.test else ()
        placed += [(child, rows & one, place) for child, one in zip(subtree.children, branches, strict=True)]

    nodes, tests = np.zeros(len(placed), NODE), np.zeros(len(placed) - best.leaves, TEST)
    level_branches: list[int] = []
    n_tests = 0
    for place, (subtree, rows, parent) in enumerate(placed):
        node = nodes[place]
        node.parent, node.turn, node.origin = parent, place, place
        node.depth = nodes[parent].depth + 1 if place else 0
        if subtree.test is None:
            node.stop = Stop.EMPTY if not rows else Stop.PRUNED if subtree.errors else Stop.PURE
            continue
        (attribute, branches), test = subtree.test, tests[n_tests]
        node.first_child, node.n_children = first_children[place], len(branches)
        node.first_test, node.n_tests, test.attribute = n_tests, 1, attribute
        n_tests += 1
        if table.schema.attributes[attribute].is_category:
            test.threshold, test.first_level = np.nan, len(level_branches)
            level_branches += range(len(branches))
        else:
            low, high = (table.values[attribute][_flags(rows & one, table.n_rows)] for one in branches)
            test.low, test.high, test.first_level = low.max(), high.min(), NONE
            middle = test.low / 2 + test.high / 2
            test.threshold = middle if middle < test.high else test.low

    classes = _class_members(table)
    tallies = np.array([[(rows & one).bit_count() for one in classes] for _, rows, _ in placed], np.float64)
    _record_totals(nodes, tallies)
    arrays = TreeArrays(
        nodes, tallies, tests, np.array(level_branches, np.int32), MissingPolicy.FRACTIONS, False
    )
    return Tree(table.schema, arrays, "entropy")


def _record_totals(nodes: Records, tallies: Floats) -> None:
    nodes["weight"] = tallies.sum(axis=1)
    nodes["impurity"] = [impurity_of_counts("entropy", tally) for tally in tallies]
    held = nodes["weight"] * nodes["impurity"]
    weighted_impurity = np.bincount(nodes["parent"][1:], held[1:], len(nodes))
    np.divide(held - weighted_impurity, nodes["weight"], out=nodes["gain"], where=nodes["n_children"] > 0)
