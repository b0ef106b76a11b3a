"""The reasons for a node to be a leaf."""

from treetutor.jit.compiling import jitable_in_place
from treetutor.splitting.candidates import Workspace, reaches
from treetutor.splitting.choices import Choices
from treetutor.splitting.gain_floor import allowed_leaves
from treetutor.splitting.rows import Sample
from treetutor.tree.arrays import NONE, Stop


@jitable_in_place
def stop_before_search(choices: Choices, sample: Sample, depth: int) -> Stop:
    if is_empty(choices, sample.weight, depth == 0):
        return Stop.EMPTY
    if sample.is_pure:
        return Stop.PURE
    if choices.pure_share < 1 and has_majority_of(sample, choices.pure_share):
        return Stop.NEARLY_PURE
    if all_are_used(sample):
        return Stop.NO_ATTRIBUTE_LEFT
    if depth >= choices.max_depth:
        return Stop.MAX_DEPTH
    if not reaches(choices, sample.size, choices.min_split):
        return Stop.TOO_FEW_ROWS
    if choices.leaf_ratio > 0 and allowed_leaves(choices, sample.weight) < 2:
        return Stop.LEAF_RATIO
    return Stop.NOT_STOPPED


@jitable_in_place
def is_empty(choices: Choices, weight: float, is_root: bool) -> bool:
    return weight <= 0 or (weight < choices.least_branch and not is_root)


@jitable_in_place
def has_majority_of(sample: Sample, share: float) -> bool:
    largest = 0.0
    for amount in sample.tally:
        largest = max(largest, amount)
    return largest >= share * sample.weight


@jitable_in_place
def stop_after_search(choices: Choices, sample: Sample, winner: int, room: Workspace, n_leaves: int) -> Stop:
    if winner == NONE:
        return Stop.NO_VALID_SPLIT
    best = room.candidates[winner]
    if best.score <= sample.tolerance and not choices.splits_on_zero_gain:
        return Stop.NO_GAIN
    # A gain that equals the minimum must not miss it by rounding.
    gain = best.gain * (1 + 1e-12)
    if gain < choices.min_gain or gain * sample.weight < choices.min_weighted_gain:
        return Stop.MIN_GAIN
    if choices.max_leaves and n_leaves + best.n_branches - 1 > choices.max_leaves:
        return Stop.MAX_LEAVES
    return Stop.NOT_STOPPED


@jitable_in_place
def all_are_used(sample: Sample) -> bool:
    for is_used in sample.used:  # noqa: SIM110 (numba has no generator expressions)
        if not is_used:
            return False
    return True
