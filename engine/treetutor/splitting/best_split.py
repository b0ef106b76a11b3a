"""Choosing a node's split: score each attribute, and pick the best."""

import math

from treetutor.jit.compiling import jitable
from treetutor.splitting.binned import pool_by_bin, pools_levels
from treetutor.splitting.candidates import CandidateStatus, Workspace
from treetutor.splitting.categories import score_categorical
from treetutor.splitting.choices import Categories, Choices, Cuts, Ranking
from treetutor.splitting.gain_floor import NEARLY, discard_ineligible, gain_floor, simplest_of_the_best
from treetutor.splitting.newton import score_newton_cuts
from treetutor.splitting.pools import pooled_rows
from treetutor.splitting.random_numbers import hash32, seed_at
from treetutor.splitting.random_splits import score_random_cut, score_random_grouping, seed_for
from treetutor.splitting.rows import NodeRows, NodeStats, Training
from treetutor.splitting.thresholds import score_numeric
from treetutor.tree.arrays import NONE

AVERAGE_GAIN_SLACK = 1e-3
_PAIRS_PER_CELL = 300


@jitable(pasted=True)
def best_split(
    training: Training, choices: Choices, stats: NodeStats, node: int, workspace: Workspace
) -> int:
    """Score each attribute into `workspace.candidates`, and return the best one, or NONE."""
    n_unused = list_unused(stats, workspace)
    n_scored = n_valid = 0
    # A forest draws only a few. As in scikit-learn, it draws more until one of them can split.
    while n_scored < n_unused and (n_scored < choices.attributes_tried or n_valid == 0):
        attribute = draw_attribute(choices, node, n_scored, n_unused, workspace)
        status = score_attribute(training, choices, stats, node, attribute, workspace)
        workspace.candidates[attribute].status = status.value
        n_scored, n_valid = n_scored + 1, n_valid + int(status == CandidateStatus.VALID)
    apply_ranking(training, choices, stats, n_scored, workspace)
    if choices.ranking == Ranking.RATIO_ABOVE_FLOOR:
        return simplest_of_the_best(training, choices, stats, workspace)
    return first_of_the_best(training, stats, workspace)


def cells_to_search(training: Training, choices: Choices, node_rows: NodeRows) -> int:
    """The size of a search among these rows, as a kernel counts it. Merging values takes cubic time."""
    cells = len(node_rows.rows) * len(training.values)
    if choices.categories == Categories.MERGED_GROUPS:
        n_levels = int((training.first_level[1:] - training.first_level[:-1]).max(initial=0))
        cells += min(n_levels, len(node_rows.rows)) ** 3 // _PAIRS_PER_CELL
    return cells


@jitable(pasted=True)
def score_attribute(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    """Find one attribute's best split, with the search that suits its kind and the algorithm."""
    is_numeric = training.order_index[attribute] != NONE
    if choices.cuts == Cuts.RANDOM:
        seed = seed_for(choices, node, attribute)
        if is_numeric:
            return score_random_cut(training, choices, stats, seed, attribute, workspace)
        return score_random_grouping(training, choices, stats, seed, attribute, workspace)
    if is_numeric and choices.has_exact_sums:
        return score_newton_cuts(training, choices, stats, node, attribute, workspace)
    if is_numeric:
        return score_numeric(training, choices, stats, node, attribute, workspace)
    rows, column = stats, training.values[attribute]
    if pools_levels(training, choices, attribute):
        count = pool_by_bin(training, choices, stats, node, attribute, workspace.histograms, workspace.pools)
        rows, column = pooled_rows(stats, workspace.pools, count), training.bin_edges[attribute, 0]
    return score_categorical(training, choices, rows, column, attribute, workspace)


@jitable
def list_unused(stats: NodeStats, workspace: Workspace) -> int:
    n_unused = 0
    for attribute in range(len(stats.used)):
        candidate, is_used = workspace.candidates[attribute], stats.used[attribute]
        candidate.status = CandidateStatus.USED.value if is_used else CandidateStatus.NOT_OFFERED.value
        workspace.attributes[n_unused] = attribute
        n_unused += int(not is_used)
    return n_unused


@jitable
def draw_attribute(choices: Choices, node: int, n_drawn: int, n_unused: int, workspace: Workspace) -> int:
    """The next attribute to score. A forest's shuffle depends on only the seed and node, for replay."""
    if choices.attributes_tried < n_unused:
        pick = n_drawn + hash32(seed_at(choices.seed, node) + n_drawn) % (n_unused - n_drawn)
        workspace.attributes[n_drawn], workspace.attributes[pick] = (
            workspace.attributes[pick],
            workspace.attributes[n_drawn],
        )
    return int(workspace.attributes[n_drawn])


@jitable
def average_gain(training: Training, workspace: Workspace) -> float:
    """C4.5's minimum: the mean gain of the valid candidates that are not many-valued, or NaN."""
    total, count = 0.0, 0
    for attribute in range(len(workspace.candidates)):
        candidate = workspace.candidates[attribute]
        if candidate.status <= CandidateStatus.BELOW_AVERAGE.value and not training.many_valued[attribute]:
            total += candidate.gain
            count += 1
    return total / count if count else math.nan


@jitable
def apply_ranking(
    training: Training, choices: Choices, stats: NodeStats, n_drawn: int, workspace: Workspace
) -> None:
    """Set each candidate's score to its gain or gain ratio, and rule out those with too little gain."""
    min_gain = -math.inf
    if choices.ranking == Ranking.RATIO_AMONG_AVERAGE_GAIN:
        min_gain = average_gain(training, workspace) - AVERAGE_GAIN_SLACK
    elif choices.ranking == Ranking.RATIO_ABOVE_FLOOR:
        discard_ineligible(training, workspace)
        min_gain = NEARLY * gain_floor(choices, stats, average_gain(training, workspace), workspace)
    for attribute in workspace.attributes[:n_drawn]:
        candidate = workspace.candidates[attribute]
        if candidate.status > CandidateStatus.PENALISED.value:
            continue
        if choices.ranking == Ranking.GAIN:
            candidate.score = candidate.gain
        elif candidate.split_information > stats.tolerance:
            candidate.score = candidate.gain / candidate.split_information
        else:
            candidate.score = 0.0
        if candidate.status == CandidateStatus.VALID.value and not candidate.gain >= min_gain:
            status = CandidateStatus.MANY_VALUED if math.isnan(min_gain) else CandidateStatus.BELOW_AVERAGE
            candidate.status = status.value


@jitable
def first_of_the_best(training: Training, stats: NodeStats, workspace: Workspace) -> int:
    """The valid attribute with the highest score. Ties go by `training.preference`."""
    # The processor cannot predict which are valid, so they are listed without a jump.
    n_valid = 0
    for attribute in training.preference:
        workspace.attributes[n_valid] = attribute
        n_valid += int(workspace.candidates[attribute].status == CandidateStatus.VALID.value)
    winner, score_to_beat = NONE, -math.inf
    for attribute in workspace.attributes[:n_valid]:
        if workspace.candidates[attribute].score > score_to_beat:
            winner, score_to_beat = attribute, workspace.candidates[attribute].score + stats.tolerance
    return int(winner)
