"""Extra-trees' candidates: for each attribute, one cut or grouping drawn without a look at the target."""

import math

from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import CandidateStatus, Workspace, clear
from treetutor.splitting.categories import tally_levels
from treetutor.splitting.choices import Choices
from treetutor.splitting.criteria import purity
from treetutor.splitting.groupings import consider, move, new_search, record_best_grouping, restart
from treetutor.splitting.random_numbers import N_OUTCOMES, hash32, seed_at
from treetutor.splitting.rows import NodeStats, Training

_FEWEST_PLACES_TO_CUT = 1000
_LARGEST_EXACT_SCALE = 1e22


@jitable
def seed_for(choices: Choices, node: int, attribute: int) -> int:
    """The seed of an attribute's random split. It counts down from the node's; attribute draws count up."""
    return hash32(seed_at(choices.seed, node) - 1 - attribute)


@jitable(hot=True)
def score_random_cut(
    training: Training, choices: Choices, stats: NodeStats, seed: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    column, values = training.values[attribute], workspace.cut_gains[: len(stats.rows)]
    lowest, highest = fetch_values(column, stats.rows, values)
    if lowest >= highest:
        return CandidateStatus.ONE_VALUE if lowest == highest else CandidateStatus.ALL_MISSING

    candidate = workspace.candidates[attribute]
    # Adding 0 turns a cut of −0 into 0.
    candidate.low = candidate.high = cut_between(lowest, highest, seed / N_OUTCOMES) + 0.0
    candidate.minimum, candidate.n_tried, candidate.n_branches = choices.min_leaf, 1, 2
    if choices.min_leaf > 1 and count_smaller_side(values, candidate.low) < choices.min_leaf:
        return CandidateStatus.TOO_FEW_ROWS
    tallies = workspace.running[0]
    below, above = tally_sides(stats, values, candidate.low, tallies)
    for slot in range(training.n_slots):
        workspace.known_tally[slot] = tallies[0, slot] + tallies[1, slot]
    sides_purity = purity(choices.criterion, tallies[0], below) + purity(choices.criterion, tallies[1], above)
    improvement = sides_purity - purity(choices.criterion, workspace.known_tally, below + above)
    candidate.gain = max(improvement, 0.0) / stats.weight
    return CandidateStatus.VALID


@jitable
def fetch_values(column: Floats, rows: Integers, values: Floats) -> tuple[float, float]:
    """Copy the rows' values into `values`. Returns the lowest and the highest that are not missing."""
    lowest, highest = math.inf, -math.inf
    for position in range(len(rows)):
        value = values[position] = column[unsigned(int(rows[position]))]
        lowest = value if value < lowest else lowest
        highest = value if value > highest else highest
    return lowest, highest


@jitable
def cut_between(lowest: float, highest: float, share: float) -> float:
    """The cut at this share of the range, rounded so that the cut on the screen is the cut itself."""
    cut, scale = lowest * (1 - share) + highest * share, 1.0
    while (highest - lowest) * scale < _FEWEST_PLACES_TO_CUT and scale < _LARGEST_EXACT_SCALE:
        scale *= 10
    rounded = math.floor(cut * scale + 0.5) / scale if abs(cut) * scale < 2**52 else cut
    if lowest <= rounded < highest:
        return rounded
    return cut if lowest <= cut < highest else lowest


@jitable(reorders_sums=True)
def tally_sides(stats: NodeStats, values: Floats, cut: float, tallies: Floats) -> tuple[float, float]:
    """Tally both sides of the cut, leaving out missing values. Returns their weights."""
    last_slot = len(stats.tally) - 1
    below = above = last_below = last_above = 0.0
    for position in range(len(values)):
        # Multiplying by 1 or 0 needs no jump, which no processor could predict here.
        is_below = 1.0 if values[position] <= cut else 0.0
        is_above = 1.0 if values[position] > cut else 0.0
        weight = stats.weights[position]
        in_last = stats.amounts[position] * (1.0 if stats.slots[position] == last_slot else 0.0)
        below, last_below = below + is_below * weight, last_below + is_below * in_last
        above, last_above = above + is_above * weight, last_above + is_above * in_last
    if last_slot < 2:
        tallies[0, 0], tallies[1, 0] = below - last_below, above - last_above
        tallies[0, -1], tallies[1, -1] = last_below, last_above
        return below, above
    clear(tallies[0])
    clear(tallies[1])
    for position in range(len(values)):
        if not math.isnan(values[position]):
            tallies[int(values[position] > cut), stats.slots[position]] += stats.amounts[position]
    return below, above


@jitable
def count_smaller_side(values: Floats, cut: float) -> int:
    n_below = n_above = 0
    for position in range(len(values)):
        n_below += int(values[position] <= cut)
        n_above += int(values[position] > cut)
    return min(n_below, n_above)


@jitable(allocates=True, hot=True)
def score_random_grouping(
    training: Training, choices: Choices, stats: NodeStats, seed: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    """Score a grouping made by a coin toss for each category, repeated until neither side is empty."""
    n_present = tally_levels(training, stats, training.values[attribute], attribute, workspace)
    if n_present < 2:
        return CandidateStatus.ONE_VALUE if n_present else CandidateStatus.ALL_MISSING
    workspace.candidates[attribute].minimum = choices.min_leaf
    search = new_search(training, choices, stats, attribute, workspace)
    n_moved = 0
    while n_moved == 0 or n_moved == n_present:
        restart(search)
        n_moved = 0
        for level in search.present:
            seed += 1
            if hash32(seed) & 1:
                move(search, level)
                n_moved += 1
    consider(search)
    if workspace.candidates[attribute].n_tried == 0:
        return CandidateStatus.TOO_FEW_ROWS
    record_best_grouping(search)
    return CandidateStatus.VALID
