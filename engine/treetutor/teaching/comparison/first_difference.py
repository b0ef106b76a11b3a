"""The first place where two trees from one table differ."""

from collections import deque
from typing import NamedTuple

from treetutor.tree.tree import Tree


class FirstDifference(NamedTuple):
    """The two nodes at which two trees differ. The same path leads to both."""

    nodes: tuple[int, int]
    n_agreed: int  # the splits that were found to be the same before it


def find_first_difference(first: Tree, second: Tree) -> FirstDifference | None:
    """Find where two trees first differ, breadth first and from the left. None if they are the same."""
    waiting, n_agreed = deque([(0, 0)]), 0
    while waiting:
        one, other = nodes = waiting.popleft()
        if first.is_leaf(one) and second.is_leaf(other) and _same_answer(first, one, second, other):
            continue
        if first.is_leaf(one) or second.is_leaf(other):
            return FirstDifference(nodes, n_agreed)
        children = _matched_children(first, one, second, other)
        if children is None:
            return FirstDifference(nodes, n_agreed)
        waiting.extend(sorted(children))
        n_agreed += 1
    return None


def _same_answer(first: Tree, one: int, second: Tree, other: int) -> bool:
    answer, others = first.node_predictions[one], second.node_predictions[other]
    return bool(abs(answer - others) <= 1e-9 * abs(answer))


def _matched_children(first: Tree, one: int, second: Tree, other: int) -> set[tuple[int, int]] | None:
    """Pair up the children of two nodes. None unless both tests divide the rows alike."""
    test, others = first.tests(one)[0], second.tests(other)[0]
    if test.attribute != others.attribute:
        return None
    if not first.attribute(one).is_category:
        if test.threshold != others.threshold and (test.low, test.high) != (others.low, others.high):
            return None
        order = 1 if test.low_branch == others.low_branch else -1
        return set(zip(first.children(one), second.children(other)[::order], strict=True))
    ways, other_ways = _child_of_level(first, one), _child_of_level(second, other)
    pairs = {(ways[level], other_ways[level]) for level in ways.keys() & other_ways.keys()}
    return pairs if len(pairs) == len(set(ways.values())) == len(set(other_ways.values())) else None


def _child_of_level(tree: Tree, node: int) -> dict[str, int]:
    """The child that each category value leads to, without the branches that no row takes."""
    branches = zip(tree.children(node), tree.conditions(node), strict=True)
    return {level: child for child, one in branches if tree.weight(child) > 0 for level in one.levels}
