"""Scoring the attributes on offer at a node, and picking the winner."""

import math

from treetutor.jit.compiling import jitable
from treetutor.splitting.binned import pooled, pools_levels, score_binned
from treetutor.splitting.candidates import CandidateStatus, Workspace
from treetutor.splitting.categories import score_categorical
from treetutor.splitting.choices import Choices, Cuts, Ranking
from treetutor.splitting.gain_floor import NEARLY, discard_hopeless, gain_floor, simplest_of_the_best
from treetutor.splitting.random_numbers import scramble, seed_at
from treetutor.splitting.random_splits import score_random_cut, score_random_grouping, seed_for
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.thresholds import score_numeric
from treetutor.tree.arrays import NONE

AVERAGE_GAIN_SLACK = 1e-3


@jitable(inline=False)
def best_split(
    training: Training, choices: Choices, stats: NodeStats, node: int, workspace: Workspace
) -> int:
    """Fill in `workspace.candidates`, and return the winning attribute or NONE."""
    n_unused = list_unused(stats, workspace)
    drawn = n_valid = 0
    # As in scikit-learn, the draw goes on past the limit until something can split.
    while drawn < n_unused and (drawn < choices.attributes_tried or n_valid == 0):
        attribute = draw_attribute(choices, node, drawn, n_unused, workspace)
        is_category = training.order_index[attribute] == NONE
        if choices.cuts == Cuts.RANDOM:
            seed = seed_for(choices, node, attribute)
            if is_category:
                status = score_random_grouping(training, choices, stats, seed, attribute, workspace)
            else:
                status = score_random_cut(training, choices, stats, seed, attribute, workspace)
        elif is_category and pools_levels(training, choices, attribute):
            pools, levels = (
                pooled(training, choices, stats, node, attribute, workspace.histograms),
                training.bin_edges[attribute, 0],
            )
            status = score_categorical(training, choices, pools, levels, attribute, workspace)
        elif is_category:
            status = score_categorical(
                training, choices, stats, training.values[attribute], attribute, workspace
            )
        elif choices.cuts == Cuts.BINNED:
            status = score_binned(training, choices, stats, node, attribute, workspace)
        else:
            status = score_numeric(training, choices, stats, attribute, workspace)
        workspace.candidates[attribute].status = status.value
        drawn, n_valid = drawn + 1, n_valid + int(status == CandidateStatus.VALID)
    rank(training, choices, stats, drawn, workspace)
    if choices.ranking == Ranking.RATIO_ABOVE_FLOOR:
        return simplest_of_the_best(training, choices, stats, workspace)
    return first_of_the_best(training, stats, workspace)


@jitable
def list_unused(stats: NodeStats, workspace: Workspace) -> int:
    n_unused = 0
    for attribute in range(len(stats.used)):
        is_used = stats.used[attribute]
        workspace.candidates[attribute].status = (
            CandidateStatus.USED.value if is_used else CandidateStatus.NOT_OFFERED.value
        )
        workspace.offer[n_unused] = attribute
        n_unused += int(not is_used)
    return n_unused


@jitable
def draw_attribute(choices: Choices, node: int, drawn: int, n_unused: int, workspace: Workspace) -> int:
    """One step of a shuffle that depends on the seed and the node alone, so it can be shown again."""
    if choices.attributes_tried < n_unused:
        pick = drawn + scramble(seed_at(choices.seed, node) + drawn) % (n_unused - drawn)
        workspace.offer[drawn], workspace.offer[pick] = workspace.offer[pick], workspace.offer[drawn]
    return int(workspace.offer[drawn])


@jitable
def average_gain(training: Training, workspace: Workspace) -> float:
    """C4.5's bar: the mean gain of the valid candidates, the many-valued ones aside. NaN if there is none."""
    total, count = 0.0, 0
    for attribute in range(len(workspace.candidates)):
        candidate = workspace.candidates[attribute]
        if candidate.status <= CandidateStatus.BELOW_AVERAGE.value and not training.many_valued[attribute]:
            total += candidate.gain
            count += 1
    return total / count if count else math.nan


@jitable
def rank(training: Training, choices: Choices, stats: NodeStats, n_drawn: int, workspace: Workspace) -> None:
    bar = -math.inf
    if choices.ranking == Ranking.RATIO_AMONG_AVERAGE_GAIN:
        bar = average_gain(training, workspace) - AVERAGE_GAIN_SLACK
    elif choices.ranking == Ranking.RATIO_ABOVE_FLOOR:
        discard_hopeless(training, workspace)
        bar = NEARLY * gain_floor(choices, stats, average_gain(training, workspace), workspace)
    for attribute in workspace.offer[:n_drawn]:
        candidate = workspace.candidates[attribute]
        if candidate.status > CandidateStatus.PENALISED.value:
            continue
        if choices.ranking == Ranking.GAIN:
            candidate.score = candidate.gain
        elif candidate.split_information > stats.tolerance:
            candidate.score = candidate.gain / candidate.split_information
        else:
            candidate.score = 0.0
        if candidate.status == CandidateStatus.VALID.value and not candidate.gain >= bar:
            candidate.status = (
                CandidateStatus.MANY_VALUED if math.isnan(bar) else CandidateStatus.BELOW_AVERAGE
            ).value


@jitable
def first_of_the_best(training: Training, stats: NodeStats, workspace: Workspace) -> int:
    # Which few are valid is past predicting, so they are listed without a jump.
    n_valid = 0
    for attribute in training.preference:
        workspace.offer[n_valid] = attribute
        n_valid += int(workspace.candidates[attribute].status == CandidateStatus.VALID.value)
    winner, score_to_beat = NONE, -math.inf
    for attribute in workspace.offer[:n_valid]:
        if workspace.candidates[attribute].score > score_to_beat:
            winner, score_to_beat = attribute, workspace.candidates[attribute].score + stats.tolerance
    return int(winner)
