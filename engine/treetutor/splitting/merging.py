"""C5.0's grouping of an attribute's values: start with a group for each, and merge two at a time."""

import math
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import CandidateStatus, Workspace, count_levels, reaches
from treetutor.splitting.choices import Choices
from treetutor.splitting.criteria import Criterion, purity, split_information, x_log_x
from treetutor.splitting.rows import NodeStats, Training
from treetutor.tree.arrays import NONE, Record, record_type

FEWEST_LEVELS_TO_GROUP = 3
# The search compares every pair after every merge.
MOST_LEVELS_TO_GROUP = 1000
ALIKE_WITHIN = 0.001
MARGIN = 1e-4

# The grouping after one merge. The first record has no merge: every value stands alone.
MERGE = record_type(
    gain=np.float64,  # before the charge
    bits=np.float64,  # the charge for naming one grouping among all those of its size
    split_information=np.float64,
    score=np.float64,  # NaN if the grouping is no candidate
    kept=np.int32,  # a group is named by its first value
    absorbed=np.int32,
    n_groups=np.int32,
    are_alike=np.int32,  # merged for having the same class shares
)


class Groups(NamedTuple):
    """The state of the merging. The groups that are left come first in `names`."""

    names: Integers
    tallies: Floats
    weights: Floats
    merges: Records
    n_merged: Integers
    bits: Floats
    known_purity: float
    known_weight: float
    node_weight: float


@jitable(allocates=True, hot=True)
def score_merged_groups(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace
) -> CandidateStatus:
    n_levels, first = count_levels(training, attribute), training.first_level[attribute]
    heaviest = known_weight = 0.0
    for weight in workspace.level_weights[:n_levels]:
        heaviest, known_weight = max(heaviest, weight), known_weight + weight
    if not reaches(choices, heaviest, choices.min_leaf):
        return CandidateStatus.TOO_FEW_ROWS
    merges = merge_values(choices, stats, n_levels, workspace)
    best = last_of_the_best(merges, stats.tolerance)
    candidate = workspace.candidates[attribute]
    # The charge is spread over all rows to choose a grouping, but over the known ones in its gain.
    candidate.penalty = merges[best].bits / known_weight
    candidate.gain = merges[best].gain - candidate.penalty
    candidate.split_information, candidate.n_tried = merges[best].split_information, len(merges)
    branches = workspace.groups[first : first + n_levels]
    candidate.n_branches = number_groups(merges[1 : best + 1], workspace.level_weights, branches)
    return CandidateStatus.VALID


@jitable(allocates=True, hot=True)
def merge_values(choices: Choices, stats: NodeStats, n_levels: int, workspace: Workspace) -> Records:
    """Every merge, in order, from the values as `tally_levels` left them."""
    groups = one_group_each(stats, n_levels, workspace)
    score_grouping(groups)
    merge_alike(groups)
    if groups.n_merged[0] and count_filled(choices, groups) >= 2:
        score_grouping(groups)
    losses = np.empty((len(groups.names), len(groups.names)))
    for name in groups.names[: count_left(groups)]:
        compute_losses(groups, losses, name, name, workspace.tally)
    while count_left(groups) > 2:
        first, second = cheapest_pair(choices, groups, losses)
        if first == NONE:
            break
        merge(groups, first, second)
        score_grouping(groups)
        compute_losses(groups, losses, groups.names[first], NONE, workspace.tally)
    return with_levels_for_names(groups.merges[: groups.n_merged[0] + 1], workspace.level_weights[:n_levels])


@jitable(allocates=True)
def one_group_each(stats: NodeStats, n_levels: int, workspace: Workspace) -> Groups:
    tallies, weights = np.empty((n_levels, len(workspace.tally))), np.empty(n_levels)
    names, n_present, known_weight = np.empty(n_levels, np.int64), 0, 0.0
    for level in range(n_levels):
        if workspace.level_weights[level] > 0:
            names[n_present], weights[n_present] = n_present, workspace.level_weights[level]
            for slot in range(len(workspace.tally)):
                tallies[n_present, slot] = workspace.level_tallies[level, slot]
            known_weight += weights[n_present]
            n_present += 1
    groups = Groups(
        names=names[:n_present],
        tallies=tallies,
        weights=weights,
        merges=np.zeros(n_present, MERGE),
        n_merged=np.zeros(1, np.int64),
        bits=grouping_bits(n_present),
        known_purity=purity(Criterion.ENTROPY, workspace.known_tally, known_weight),
        known_weight=known_weight,
        node_weight=stats.weight,
    )
    describe_grouping(groups)
    return groups


@jitable(allocates=True)
def grouping_bits(n_values: int) -> Floats:
    """For each number of groups, log2 of the ways to form them: a Stirling number of the second kind."""
    bits = np.zeros(n_values + 1)
    for n in range(3, n_values + 1):
        for n_groups in range(n - 1, 1, -1):
            joins, stands_alone = bits[n_groups] + math.log2(n_groups), bits[n_groups - 1]
            bits[n_groups] = max(joins, stands_alone) + math.log2(1 + 2.0 ** -abs(joins - stands_alone))
    return bits


@jitable
def count_left(groups: Groups) -> int:
    return len(groups.names) - int(groups.n_merged[0])


@jitable
def latest(groups: Groups) -> Record:
    return groups.merges[groups.n_merged[0]]


@jitable(allocates=True)
def describe_grouping(groups: Groups) -> None:
    record, branch_purity, branch_terms = latest(groups), 0.0, 0.0
    for name in groups.names[: count_left(groups)]:
        branch_purity += purity(Criterion.ENTROPY, groups.tallies[name], groups.weights[name])
        branch_terms += x_log_x(groups.weights[name])
    unknown_weight = groups.node_weight - groups.known_weight
    record.n_groups = count_left(groups)
    record.gain = max(branch_purity - groups.known_purity, 0.0) / groups.node_weight
    record.split_information = split_information(branch_terms, unknown_weight, groups.node_weight)
    record.bits, record.score = groups.bits[record.n_groups], math.nan


@jitable
def score_grouping(groups: Groups) -> None:
    record = latest(groups)
    net_gain = record.gain - record.bits / groups.node_weight
    record.score = net_gain / record.split_information if record.split_information > 0 else 0.0


@jitable(allocates=True)
def merge(groups: Groups, first: int, second: int) -> None:
    """Merge the groups at two places among those that are left."""
    names = groups.names[: count_left(groups)]
    kept, absorbed = names[first], names[second]
    groups.weights[kept] += groups.weights[absorbed]
    for slot in range(groups.tallies.shape[1]):
        groups.tallies[kept, slot] += groups.tallies[absorbed, slot]
    for place in range(second, len(names) - 1):
        names[place] = names[place + 1]
    groups.n_merged[0] += 1
    record = latest(groups)
    record.kept, record.absorbed = kept, absorbed
    describe_grouping(groups)


@jitable(allocates=True)
def merge_alike(groups: Groups) -> None:
    first = 0
    while first < count_left(groups):
        second = first + 1
        while second < count_left(groups):
            if are_alike(groups, groups.names[first], groups.names[second]):
                merge(groups, first, second)
                latest(groups).are_alike = 1
            else:
                second += 1
        first += 1


@jitable
def are_alike(groups: Groups, one: int, other: int) -> bool:
    for slot in range(groups.tallies.shape[1]):
        share = groups.tallies[one, slot] / groups.weights[one]
        if abs(share - groups.tallies[other, slot] / groups.weights[other]) > ALIKE_WITHIN:
            return False
    return True


@jitable
def is_filled(choices: Choices, groups: Groups, name: int) -> bool:
    return bool(groups.weights[name] >= choices.min_leaf - MARGIN)


@jitable
def count_filled(choices: Choices, groups: Groups) -> int:
    count = 0
    for name in groups.names[: count_left(groups)]:
        count += int(is_filled(choices, groups, name))
    return count


@jitable
def compute_losses(groups: Groups, losses: Floats, name: int, after: int, pooled: Floats) -> None:
    """The gain that would be lost by merging this group with each other one that comes after `after`."""
    own = purity(Criterion.ENTROPY, groups.tallies[name], groups.weights[name])
    for other in groups.names[: count_left(groups)]:
        if other > after:
            for slot in range(len(pooled)):
                pooled[slot] = groups.tallies[name, slot] + groups.tallies[other, slot]
            apart = own + purity(Criterion.ENTROPY, groups.tallies[other], groups.weights[other])
            together = purity(Criterion.ENTROPY, pooled, groups.weights[name] + groups.weights[other])
            losses[name, other] = losses[other, name] = (apart - together) / groups.node_weight


@jitable
def cheapest_pair(choices: Choices, groups: Groups, losses: Floats) -> tuple[int, int]:
    """The merge that leaves most gain. The last two groups with enough rows are kept apart."""
    names, gain_now = groups.names[: count_left(groups)], latest(groups).gain
    are_last_two = count_filled(choices, groups) == 2
    best, gain_to_beat = (NONE, NONE), 0.0
    for first in range(len(names)):
        is_guarded = are_last_two and is_filled(choices, groups, names[first])
        for second in range(first + 1, len(names)):
            gain = gain_now - losses[names[first], names[second]]
            if gain > gain_to_beat and not (is_guarded and is_filled(choices, groups, names[second])):
                best, gain_to_beat = (first, second), gain + MARGIN
    return best


@jitable(allocates=True)
def with_levels_for_names(merges: Records, level_weights: Floats) -> Records:
    """Renumber the merges' groups from their places among the present values to their levels."""
    present = [level for level in range(len(level_weights)) if level_weights[level] > 0]
    for index in range(1, len(merges)):
        record = merges[index]
        record.kept, record.absorbed = present[record.kept], present[record.absorbed]
    return merges


@jitable
def last_of_the_best(merges: Records, tolerance: float) -> int:
    best = 0
    for index in range(1, len(merges)):
        if merges[index].score >= merges[best].score - tolerance:
            best = index
    return best


@jitable
def number_groups(merges: Records, level_weights: Floats, branches: Integers) -> int:
    """Fill in each value's branch after these merges. Absent values share a last, empty branch."""
    for level in range(len(branches)):
        branches[level] = level
    for index in range(len(merges)):
        branches[merges[index].absorbed] = merges[index].kept
    n_groups, has_absent = 0, False
    for level in range(len(branches)):
        if branches[level] < level:
            branches[level] = branches[branches[level]]
        elif level_weights[level] > 0:
            branches[level] = n_groups
            n_groups += 1
    for level in range(len(branches)):
        if level_weights[level] <= 0:
            branches[level], has_absent = n_groups, True
    return n_groups + int(has_absent)
