"""Scoring the attributes on offer at a node, and picking the winner."""

import math

from treetutor.jit.compiling import jitable_borrowing, jitable_in_place
from treetutor.splitting.binned import pooled, pools_levels, score_binned
from treetutor.splitting.candidates import Verdict, Workspace
from treetutor.splitting.categories import score_categorical
from treetutor.splitting.choices import Choices, Cuts, Ranking
from treetutor.splitting.gain_floor import NEARLY, discard_hopeless, gain_floor, simplest_of_the_best
from treetutor.splitting.random_numbers import scramble, seed_at
from treetutor.splitting.random_splits import luck_of, score_random_cut, score_random_grouping
from treetutor.splitting.rows import Sample, Training
from treetutor.splitting.thresholds import score_numeric
from treetutor.tree.arrays import NONE

AVERAGE_GAIN_SLACK = 1e-3


@jitable_borrowing
def find_winner(training: Training, choices: Choices, sample: Sample, node: int, room: Workspace) -> int:
    """Fill in `room.candidates`, and return the winning attribute or NONE."""
    n_unused = list_unused(sample, room)
    drawn = n_valid = 0
    # As in scikit-learn, the draw goes on past the limit until something can split.
    while drawn < n_unused and (drawn < choices.attributes_tried or n_valid == 0):
        attribute = draw_attribute(choices, node, drawn, n_unused, room)
        is_category = training.order_index[attribute] == NONE
        if choices.cuts == Cuts.RANDOM:
            luck = luck_of(choices, node, attribute)
            if is_category:
                verdict = score_random_grouping(training, choices, sample, luck, attribute, room)
            else:
                verdict = score_random_cut(training, choices, sample, luck, attribute, room)
        elif is_category and pools_levels(training, choices, attribute):
            pools, levels = (
                pooled(training, choices, sample, node, attribute, room.histograms),
                training.bin_ends[attribute, 0],
            )
            verdict = score_categorical(training, choices, pools, levels, attribute, room)
        elif is_category:
            verdict = score_categorical(
                training, choices, sample, training.values[attribute], attribute, room
            )
        elif choices.cuts == Cuts.BINNED:
            verdict = score_binned(training, choices, sample, node, attribute, room)
        else:
            verdict = score_numeric(training, choices, sample, attribute, room)
        room.candidates[attribute].verdict = verdict.value
        drawn, n_valid = drawn + 1, n_valid + int(verdict == Verdict.VALID)
    rank(training, choices, sample, drawn, room)
    if choices.ranking == Ranking.RATIO_ABOVE_FLOOR:
        return simplest_of_the_best(training, choices, sample, room)
    return first_of_the_best(training, sample, room)


@jitable_in_place
def list_unused(sample: Sample, room: Workspace) -> int:
    n_unused = 0
    for attribute in range(len(sample.used)):
        is_used = sample.used[attribute]
        room.candidates[attribute].verdict = Verdict.USED.value if is_used else Verdict.NOT_OFFERED.value
        room.offer[n_unused] = attribute
        n_unused += int(not is_used)
    return n_unused


@jitable_in_place
def draw_attribute(choices: Choices, node: int, drawn: int, n_unused: int, room: Workspace) -> int:
    """One step of a shuffle that depends on the seed and the node alone, so it can be shown again."""
    if choices.attributes_tried < n_unused:
        pick = drawn + scramble(seed_at(choices.seed, node) + drawn) % (n_unused - drawn)
        room.offer[drawn], room.offer[pick] = room.offer[pick], room.offer[drawn]
    return int(room.offer[drawn])


@jitable_in_place
def average_gain(training: Training, room: Workspace) -> float:
    """C4.5's bar: the mean gain of the valid candidates, the many-valued ones aside. NaN if there is none."""
    total, count = 0.0, 0
    for attribute in range(len(room.candidates)):
        candidate = room.candidates[attribute]
        if candidate.verdict <= Verdict.BELOW_AVERAGE.value and not training.many_valued[attribute]:
            total += candidate.gain
            count += 1
    return total / count if count else math.nan


@jitable_in_place
def rank(training: Training, choices: Choices, sample: Sample, n_drawn: int, room: Workspace) -> None:
    bar = -math.inf
    if choices.ranking == Ranking.RATIO_AMONG_AVERAGE_GAIN:
        bar = average_gain(training, room) - AVERAGE_GAIN_SLACK
    elif choices.ranking == Ranking.RATIO_ABOVE_FLOOR:
        discard_hopeless(training, room)
        bar = NEARLY * gain_floor(choices, sample, average_gain(training, room), room)
    for attribute in room.offer[:n_drawn]:
        candidate = room.candidates[attribute]
        if candidate.verdict > Verdict.PENALISED.value:
            continue
        if choices.ranking == Ranking.GAIN:
            candidate.score = candidate.gain
        elif candidate.split_information > sample.tolerance:
            candidate.score = candidate.gain / candidate.split_information
        else:
            candidate.score = 0.0
        if candidate.verdict == Verdict.VALID.value and not candidate.gain >= bar:
            candidate.verdict = (Verdict.MANY_VALUED if math.isnan(bar) else Verdict.BELOW_AVERAGE).value


@jitable_in_place
def first_of_the_best(training: Training, sample: Sample, room: Workspace) -> int:
    # Which few are valid is past predicting, so they are listed without a jump.
    n_valid = 0
    for attribute in training.preference:
        room.offer[n_valid] = attribute
        n_valid += int(room.candidates[attribute].verdict == Verdict.VALID.value)
    winner, score_to_beat = NONE, -math.inf
    for attribute in room.offer[:n_valid]:
        if room.candidates[attribute].score > score_to_beat:
            winner, score_to_beat = attribute, room.candidates[attribute].score + sample.tolerance
    return int(winner)
