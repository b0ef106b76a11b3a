"""What each node remembers of its rows, so that a trial of raising need not send them down again."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.growing.buffers.tree_builder import resized
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import clear
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeRows, Training
from treetutor.tree.arrays import NONE, MissingPolicy, TreeArrays
from treetutor.tree.routing import branch_at_node, branch_by_test

# Every node has room for every group, so without a limit the memory would be quadratic.
MOST_INCOMPLETE_GROUPS = 64
UNDECIDED = 2


class Summaries(NamedTuple):
    """The summary of each place of a draft. If `are_complete`, every test has a branch for every row.

    Where rows are divided, a *group* is the rows of one class that lack the same attributes. The first
    groups, one for each class, lack none. Where rows follow the majority, as in CART, there are no groups.
    """

    are_complete: bool
    groups: Integers  # by row, or NONE
    group_weights: Floats  # by place and group
    examples: Integers  # by place and group: one of its rows
    branch_weights: Floats  # by place: see `weigh_branch`
    ends: Integers  # by row, the place where it stops; empty unless rows follow the majority


def no_summaries(training: Training, n_places: int, are_complete: bool) -> Summaries:
    groups, shape = np.full(len(training.weights), NONE, np.int64), (n_places, 0)
    weights, examples = np.zeros(shape), np.zeros(shape, np.int64)
    return Summaries(are_complete, groups, weights, examples, np.zeros((n_places, 3)), groups[:0])


def summaries_for(training: Training, choices: Choices, tests: Integers, has_subsets: bool) -> Summaries:
    """Summaries with no places yet, for a tree that may test these attributes and subsets of categories."""
    is_missing = np.isnan(training.values)[tests]
    is_complete = np.asarray(~is_missing.any(axis=0))
    follows_majority = choices.missing_policy == MissingPolicy.SURROGATES
    # A lighter row could be lost with a branch that counts as empty.
    is_heavy = training.weights >= choices.least_branch
    # CART's subsets leave out the categories that a node never saw.
    if (is_complete & is_heavy)[training.weights > 0].all() and not (follows_majority and has_subsets):
        return no_summaries(training, 0, True)
    summaries = no_summaries(training, 0, False)
    if follows_majority:
        return summaries._replace(ends=summaries.groups.copy())
    groups = np.where(is_heavy, _groups_of(training, is_missing, is_complete), NONE)
    shape = (0, groups.max() + 1)
    return summaries._replace(
        groups=groups, group_weights=np.zeros(shape), examples=np.zeros(shape, np.int64)
    )


def _groups_of(training: Training, is_missing: Flags, is_complete: Flags) -> Integers:
    """Each row's group. Of those that lack values, only the largest groups are kept."""
    groups, others = training.targets.astype(np.int64), ~is_complete
    classes = groups[others, np.newaxis].view(np.uint8)
    keys = np.ascontiguousarray(np.hstack([np.packbits(is_missing[:, others], axis=0).T, classes]))
    _, found, sizes = np.unique(keys.view(f"V{keys.shape[1]}")[:, 0], return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))[found]
    groups[others] = np.where(ranks < MOST_INCOMPLETE_GROUPS, training.n_slots + ranks, NONE)
    return groups


@jitable(allocates=True)
def with_places(old: Summaries, n_places: int) -> Summaries:
    weights, examples = resized(old.group_weights, n_places), resized(old.examples, n_places)
    branch_weights = resized(old.branch_weights, n_places)
    return Summaries(old.are_complete, old.groups, weights, examples, branch_weights, old.ends)


@jitable
def rows_go_whole(summaries: Summaries) -> bool:
    return summaries.are_complete or len(summaries.ends) > 0


@jitable(inline=False)
def summarise(
    training: Training, draft: TreeArrays, summaries: Summaries, place: int, node_rows: NodeRows
) -> None:
    if len(summaries.ends):
        weights = summaries.branch_weights[place]
        clear(weights)
        for row in node_rows.rows:
            weigh_branch(training, draft, place, row, weights)
        for row in node_rows.rows:
            if child_for(training, draft, summaries, place, row) == NONE:
                summaries.ends[row] = place
    elif summaries.group_weights.shape[1]:
        clear(summaries.group_weights[place])
        for position in range(len(node_rows.rows)):
            row = node_rows.rows[position]
            group = summaries.groups[row]
            if group != NONE:
                summaries.group_weights[place, group] += training.weights[row] * node_rows.fractions[position]
                summaries.examples[place, group] = row


@jitable
def weigh_branch(training: Training, draft: TreeArrays, place: int, row: int, weights: Floats) -> None:
    """Add a row's weight to the branch that the split gives it, or to UNDECIDED if no surrogate has one."""
    node = draft.nodes[place]
    if node.n_children:
        test = draft.tests[node.first_test]
        branch = branch_by_test(draft, test, training.values[test.attribute, row])
        if branch != NONE:
            weights[branch] += training.weights[row]
        elif branch_at_node(draft, node, training.values, row) == NONE:
            weights[UNDECIDED] += training.weights[row]


@jitable
def child_for(training: Training, draft: TreeArrays, summaries: Summaries, place: int, row: int) -> int:
    """The child that a row goes to whole, or NONE."""
    node, weights = draft.nodes[place], summaries.branch_weights[place]
    branch = branch_at_node(draft, node, training.values, row)
    if branch == NONE and weights[0] != weights[1]:
        branch = int(weights[1] > weights[0])
    return NONE if branch == NONE else int(node.first_child) + branch
