"""C5.0's way to pick a winner: the best gain ratio among the tests whose gain reaches a floor."""

import math

from treetutor.data.schema import Records
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import CandidateStatus, Workspace, count_levels
from treetutor.splitting.choices import Categories, Choices
from treetutor.splitting.merging import FEWEST_LEVELS_TO_GROUP
from treetutor.splitting.rows import NodeStats, Training
from treetutor.tree.arrays import NONE

LEAST_GAIN = 1e-4
NEARLY = 0.999
NAMING_SHARE = 0.9
_LIGHTEST_COUNTED_LEVEL = 0.5


def share_of_average(n_rows: float, n_classes: int) -> float:
    """The average gain's share in the floor: 1 up to 500 rows a class, falling to 0 at 1,000."""
    return min(max((1000 - math.floor(n_rows / n_classes + 1e-9)) / 500, 0.0), 1.0)


@jitable
def allowed_leaves(choices: Choices, weight: float) -> int:
    """The leaves that a later boosted tree may spend on this much weight."""
    return math.floor(choices.leaf_ratio * weight + 0.5)


@jitable
def has_too_many_branches(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace
) -> bool:
    """Whether the split exceeds the leaves allowed. The workspace must hold the attribute's tallies."""
    n_branches = workspace.candidates[attribute].n_branches
    if not is_grouped(training, choices, attribute):
        n_branches = 0
        for weight in workspace.level_weights[: count_levels(training, attribute)]:
            n_branches += int(weight > _LIGHTEST_COUNTED_LEVEL)
    return bool(n_branches > allowed_leaves(choices, stats.weight) + 1)


@jitable
def is_grouped(training: Training, choices: Choices, attribute: int) -> bool:
    merges = choices.categories == Categories.MERGED_GROUPS
    return merges and count_levels(training, attribute) >= FEWEST_LEVELS_TO_GROUP


@jitable
def discard_ineligible(training: Training, workspace: Workspace) -> None:
    for attribute in range(len(workspace.candidates)):
        candidate = workspace.candidates[attribute]
        if candidate.status != CandidateStatus.VALID.value:
            continue
        if candidate.gain < LEAST_GAIN:
            status = CandidateStatus.PENALISED if candidate.penalty > 0 else CandidateStatus.NO_GAIN
            candidate.status = status.value
        elif training.many_valued[attribute]:
            candidate.status = CandidateStatus.MANY_VALUED.value


@jitable
def gain_floor(choices: Choices, stats: NodeStats, average_gain: float, workspace: Workspace) -> float:
    n_tests = 0
    for attribute in range(len(workspace.candidates)):
        n_tests += int(workspace.candidates[attribute].status <= CandidateStatus.BELOW_AVERAGE.value)
    naming_cost = math.log2(max(n_tests, 1)) / stats.weight
    return choices.floor_of_average * average_gain + choices.floor_of_naming * naming_cost


@jitable
def branches_counted(training: Training, choices: Choices, attribute: int, candidates: Records) -> int:
    """A test's branches as C5.0 counts them: unless grouped, it has one more, for "not applicable"."""
    return int(candidates[attribute].n_branches) + int(not is_grouped(training, choices, attribute))


@jitable
def simplest_of_the_best(training: Training, choices: Choices, stats: NodeStats, workspace: Workspace) -> int:
    """The best attribute by gain ratio. A near tie goes to fewer branches, and then to more gain."""
    winner, ratio, gain, n_branches = NONE, -math.inf, 0.0, 0
    for attribute in training.preference:
        candidate = workspace.candidates[attribute]
        if candidate.status != CandidateStatus.VALID.value:
            continue
        count = branches_counted(training, choices, attribute, workspace.candidates)
        has_more_gain = count == n_branches and candidate.gain > gain + stats.tolerance
        is_near = candidate.score > NEARLY * ratio
        if candidate.score > ratio + stats.tolerance or (is_near and (count < n_branches or has_more_gain)):
            winner, ratio, gain, n_branches = attribute, candidate.score, candidate.gain, count
    return int(winner)
