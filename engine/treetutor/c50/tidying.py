"""C5.0's last touches: thresholds move to values of the table, and leaves that agree share a branch."""

from dataclasses import replace
from enum import Enum

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Flags, Integers
from treetutor.splitting.criteria import Criterion, impurity
from treetutor.splitting.merging import FEWEST_LEVELS_TO_GROUP
from treetutor.tree.arrays import NONE, Stop, TreeArrays
from treetutor.tree.editing import children_of, draft_of, make_leaf, tree_from_draft
from treetutor.tree.tree import Tree


class LeafMerging(Enum):
    """Which of a test's leaves of one class become one."""

    ALL = 0
    EMPTY_APART = 1
    ONLY_EMPTY = 2


def with_observed_thresholds(tree: Tree, table: EncodedTable) -> Tree:
    """Move each threshold to the largest training value that is not above it."""
    tests = tree.arrays.tests.copy()
    for attribute in np.unique(tests["attribute"][tests["first_level"] == NONE]):
        column, on_it = np.sort(table.values[attribute, table.weights > 0]), tests["attribute"] == attribute
        tests["threshold"][on_it] = column[column.searchsorted(tests["threshold"][on_it], "right") - 1]
    return replace(tree, arrays=tree.arrays._replace(tests=tests))


def with_merged_leaves(tree: Tree, labels: Integers, merging: LeafMerging) -> Tree:
    """Merge a categorical test's leaves of one class. `labels` has each node's class."""
    draft = draft_of(tree)
    labels, attributes = labels.copy(), tree.schema.attributes
    stack: list[tuple[int, dict[int, Flags]]] = [(0, {})]
    while stack:
        place, possible = stack.pop()
        node = draft.nodes[place]
        if not node.n_children:
            continue
        test = draft.tests[node.first_test]
        attribute, n_levels = int(test.attribute), len(attributes[test.attribute].levels)
        if n_levels < FEWEST_LEVELS_TO_GROUP:
            stack += [(child, possible) for child in children_of(node)]
            continue
        branches = draft.level_branches[test.first_level : test.first_level + n_levels]
        if attribute in possible and merging == LeafMerging.ALL:
            branches[(branches == node.n_children - 1) & ~possible[attribute]] = NONE
        _merge_children(draft, place, branches, labels, merging)
        for branch, child in enumerate(children_of(node)):
            if draft.nodes[child].n_children:
                stack.append((child, possible | {attribute: branches == branch}))
    return tree_from_draft(draft, tree)


def _merge_children(
    draft: TreeArrays, place: int, branches: Integers, labels: Integers, merging: LeafMerging
) -> None:
    node, in_use = draft.nodes[place], set(branches.tolist())
    groups: dict[object, list[int]] = {}
    for branch, child in enumerate(children_of(node)):
        if branch in in_use:
            groups.setdefault(_kind_of(draft, child, int(labels[child]), merging), []).append(child)
    if len(groups) == node.n_children:
        return
    first, new_branches = int(node.first_child), np.full(node.n_children + 1, NONE)
    for branch, members in enumerate(groups.values()):
        new_branches[np.array(members) - first] = branch
        labels[first + branch] = labels[members[0]]
        _gather_into(draft, first + branch, members)
    branches[:], node.n_children = new_branches[branches], len(groups)
    if len(groups) == 1 and not draft.nodes[first].n_children:
        make_leaf(node)


def _kind_of(draft: TreeArrays, child: int, label: int, merging: LeafMerging) -> object:
    """A key that is equal for children that merge."""
    is_empty = draft.nodes[child].weight <= 0
    if draft.nodes[child].n_children or (merging == LeafMerging.ONLY_EMPTY and not is_empty):
        return child
    return label, is_empty and merging != LeafMerging.ALL


def _gather_into(draft: TreeArrays, place: int, members: list[int]) -> None:
    """Merge the members into `place`. It is not after any of them, so nothing needed is overwritten."""
    filled = [member for member in members if draft.nodes[member].weight > 0] or members[:1]
    draft.nodes[place], draft.tallies[place] = draft.nodes[filled[0]], draft.tallies[filled].sum(axis=0)
    node = draft.nodes[place]
    draft.nodes["parent"][node.first_child : node.first_child + node.n_children] = place
    if len(filled) > 1:
        node.weight, node.stop = draft.tallies[place].sum(), Stop.MERGED
        node.impurity = impurity(Criterion.ENTROPY, draft.tallies[place], node.weight, 0.0)
