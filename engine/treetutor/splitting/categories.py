"""Splitting a categorical attribute: a branch for each value, or groups of values."""

import math

from treetutor.data.schema import Floats
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import CandidateStatus, Workspace, clear, count_levels, reaches
from treetutor.splitting.choices import Categories, Choices, Ranking
from treetutor.splitting.criteria import purity, split_information, x_log_x
from treetutor.splitting.gain_floor import has_too_many_branches, is_grouped
from treetutor.splitting.groupings import MOST_LEVELS_TO_TRY_ALONE, score_groupings
from treetutor.splitting.merging import score_merged_groups
from treetutor.splitting.rows import NodeStats, Training


@jitable(pasted=True)
def score_categorical(
    training: Training,
    choices: Choices,
    stats: NodeStats,
    column: Floats,
    attribute: int,
    workspace: Workspace,
) -> CandidateStatus:
    min_rows = training.min_level_rows[attribute]
    only_groups = min_rows > 1 and count_levels(training, attribute) > MOST_LEVELS_TO_TRY_ALONE
    if only_groups and has_only_rare_levels(stats, column, min_rows, workspace):
        return CandidateStatus.TOO_FEW_ROWS
    n_present = tally_levels(training, stats, column, attribute, workspace)
    if n_present == 0:
        return CandidateStatus.ALL_MISSING
    if n_present == 1 and choices.categories != Categories.BRANCH_EACH:
        return CandidateStatus.ONE_VALUE
    workspace.candidates[attribute].minimum = choices.min_leaf
    workspace.candidates[attribute].penalty = 0.0
    if choices.categories in (Categories.BEST_SUBSET, Categories.ONE_AGAINST_REST):
        return score_groupings(training, choices, stats, attribute, workspace)
    if is_grouped(training, choices, attribute):
        status = score_merged_groups(training, choices, stats, attribute, workspace)
    else:
        status = score_branch_each(training, choices, stats, attribute, workspace)
    is_limited = status == CandidateStatus.VALID and choices.leaf_ratio > 0
    if is_limited and has_too_many_branches(training, choices, stats, attribute, workspace):
        return CandidateStatus.TOO_MANY_BRANCHES
    return status


@jitable
def branches_on_each_value(choices: Choices) -> bool:
    return choices.categories in (Categories.BRANCH_EACH, Categories.BRANCH_EACH_IF_TWO_FILL)


@jitable(hot=True)
def has_only_rare_levels(stats: NodeStats, column: Floats, min_rows: int, workspace: Workspace) -> bool:
    """Whether each category here has under `min_rows`. Quicker than a tally if there are very many."""
    has_any = False
    for row in stats.rows:
        if not math.isnan(column[row]):
            workspace.level_sizes[int(column[row])], has_any = 0.0, True
    for position, row in enumerate(stats.rows):
        if not math.isnan(column[row]):
            workspace.level_sizes[int(column[row])] += stats.sizes[position]
            if workspace.level_sizes[int(column[row])] >= min_rows:
                return False
    return has_any


@jitable(hot=True)
def tally_levels(
    training: Training, stats: NodeStats, column: Floats, attribute: int, workspace: Workspace
) -> int:
    """Tally the node's rows by category, and all the known ones together. Returns the categories present."""
    n_levels = count_levels(training, attribute)
    for level in range(n_levels):
        clear(workspace.level_tallies[level])
        workspace.level_weights[level] = workspace.level_sizes[level] = 0.0
    for position in range(len(stats.rows)):
        value = column[unsigned(int(stats.rows[position]))]
        if not math.isnan(value):
            level = unsigned(int(value))
            workspace.level_tallies[level, stats.slots[position]] += stats.amounts[position]
            workspace.level_weights[level] += stats.weights[position]
            workspace.level_sizes[level] += stats.sizes[position]

    clear(workspace.known_tally)
    n_present = 0
    for level in range(n_levels):
        if workspace.level_weights[level] > 0:
            n_present += 1
            for slot in range(training.n_slots):
                workspace.known_tally[slot] += workspace.level_tallies[level, slot]
    return n_present


@jitable(hot=True)
def score_branch_each(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace
) -> CandidateStatus:
    n_levels = count_levels(training, attribute)
    branch_purity = branch_terms = known_weight = 0.0
    n_filled = n_short = 0
    for level in range(n_levels):
        workspace.groups[training.first_level[attribute] + level] = level
        weight = workspace.level_weights[level]
        if weight > 0:
            branch_purity += purity(choices.criterion, workspace.level_tallies[level], weight)
            branch_terms += x_log_x(weight) if choices.ranking != Ranking.GAIN else 0.0
            known_weight += weight
            is_filled = reaches(choices, workspace.level_sizes[level], choices.min_leaf)
            n_filled += int(is_filled)
            n_short += int(not is_filled)

    if choices.categories != Categories.BRANCH_EACH:
        if n_filled < 2:
            return CandidateStatus.TOO_FEW_ROWS
    elif n_short and choices.min_leaf > 1:
        return CandidateStatus.TOO_FEW_ROWS

    candidate = workspace.candidates[attribute]
    improvement = branch_purity - purity(choices.criterion, workspace.known_tally, known_weight)
    candidate.gain = max(improvement, 0.0) / stats.weight
    candidate.split_information = split_information(branch_terms, stats.weight - known_weight, stats.weight)
    candidate.n_tried, candidate.n_branches = 1, n_levels
    return CandidateStatus.VALID
