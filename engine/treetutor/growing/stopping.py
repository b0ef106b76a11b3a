"""The reasons for a node to be a leaf."""

from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import Workspace, reaches
from treetutor.splitting.choices import Choices
from treetutor.splitting.gain_floor import allowed_leaves
from treetutor.splitting.rows import NodeStats
from treetutor.tree.arrays import NONE, Stop


@jitable
def stop_before_search(choices: Choices, stats: NodeStats, depth: int) -> Stop:
    if is_empty(choices, stats.weight, depth == 0):
        return Stop.EMPTY
    if stats.is_pure:
        return Stop.PURE
    if choices.pure_share < 1 and has_majority_of(stats, choices.pure_share):
        return Stop.NEARLY_PURE
    if all_are_used(stats):
        return Stop.NO_ATTRIBUTE_LEFT
    if depth >= choices.max_depth:
        return Stop.MAX_DEPTH
    if not reaches(choices, stats.size, choices.min_split):
        return Stop.TOO_FEW_ROWS
    if not reaches(choices, stats.weight / 2, choices.min_child_weight):
        return Stop.TOO_FEW_ROWS
    if choices.leaf_ratio > 0 and allowed_leaves(choices, stats.weight) < 2:
        return Stop.LEAF_RATIO
    return Stop.NOT_STOPPED


@jitable
def is_empty(choices: Choices, weight: float, is_root: bool) -> bool:
    return weight <= 0 or (weight < choices.least_branch and not is_root)


@jitable
def has_majority_of(stats: NodeStats, share: float) -> bool:
    largest = 0.0
    for amount in stats.tally:
        largest = max(largest, amount)
    return largest >= share * stats.weight


@jitable
def stop_after_search(
    choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace, n_leaves: int
) -> Stop:
    if attribute == NONE:
        return Stop.NO_VALID_SPLIT
    best = workspace.candidates[attribute]
    if best.score <= stats.tolerance and not choices.splits_on_zero_gain:
        return Stop.NO_GAIN
    # A gain that equals the minimum must not miss it by rounding.
    gain = best.gain * (1 + 1e-12)
    if gain < choices.min_gain or gain * stats.weight < choices.min_weighted_gain:
        return Stop.MIN_GAIN
    if choices.max_leaves and n_leaves + best.n_branches - 1 > choices.max_leaves:
        return Stop.MAX_LEAVES
    return Stop.NOT_STOPPED


@jitable
def all_are_used(stats: NodeStats) -> bool:
    for is_used in stats.used:  # noqa: SIM110 (numba has no generator expressions)
        if not is_used:
            return False
    return True
