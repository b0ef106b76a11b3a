"""Newton boosting's score and gain, and its search for the best cut and the default branch.

Rows have their Hessians h as weights and −g/h as targets, so a node's tally is −G and its weight is H.
The score G²/(H + λ) is then the purity of the variance criterion, with λ added to the weight.
So with λ = 0 the same search serves gradient boosting's rows of weight 1, but leaves missing values out.
"""

import numpy as np

from treetutor.data.presorting import entry_of, position_of, positions_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import CandidateStatus, Workspace, reaches
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.histograms import find_histogram
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.thresholds import NO_CUT, count_known

LEFT, RIGHT = 0, 1
LOWEST, HIGHEST = 0, 1
# XGBoost's `kRtEps`, which a gain must exceed.
SMALLEST_GAIN = 1e-6

# A bin's entry has its code as both rank and position.
_NEXT_BIN = entry_of(1, 1)

# The tally −G and the weight H of some rows.
Sums = tuple[float, float]


@jitable
def newton_score(choices: Choices, sums: Sums) -> float:
    """G²/(H + λ), after α is taken off the size of G."""
    shrunk = max(abs(sums[0]) - choices.reg_alpha, 0.0)
    return shrunk * shrunk / (sums[1] + choices.reg_lambda)


@jitable
def newton_gain(choices: Choices, node: Sums, left: Sums) -> float:
    """The two sides' scores less the node's, or NO_CUT if a side's H is under `min_child_weight`."""
    right = node[0] - left[0], node[1] - left[1]
    gain = newton_score(choices, left) + newton_score(choices, right) - newton_score(choices, node)
    return gain if reaches(choices, min(left[1], right[1]), choices.min_child_weight) else NO_CUT


@jitable(inline=False)
def best_default_branch(choices: Choices, node: Sums, known: Sums, left: Sums) -> tuple[float, int]:
    """A grouping's gain and default branch. If no row here lacks the value, that is the heavier side."""
    if known[1] >= node[1]:
        return newton_gain(choices, node, left), int(2 * left[1] < node[1])
    if_right = newton_gain(choices, node, left)
    if_left = newton_gain(choices, node, (left[0] + node[0] - known[0], left[1] + node[1] - known[1]))
    return max(if_left, if_right), int(if_right >= if_left)


@jitable(hot=True)
def score_newton_cuts(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    """Try each cut with the missing values on the right, then on the left, and keep the first of the best.

    The order is XGBoost's, so that ties fall alike: upwards and then downwards, or only downwards if no
    training row lacks the value, or only upwards if some do but none is at this node.
    One more split parts the known values from the missing ones.
    """
    entries = running_sums(training, choices, stats, node, attribute, workspace)
    if len(entries) == 0:
        return CandidateStatus.ALL_MISSING
    last, has_missing = len(entries) - 1, choices.is_newton and training.has_missing[attribute]
    lacks_any = choices.is_newton and workspace.purity_above[last] < stats.weight
    if rank_of(entries[0]) == rank_of(entries[last]) and not lacks_any:
        return CandidateStatus.ONE_VALUE
    candidate, best, best_gain = workspace.candidates[attribute], 0, NO_CUT
    first_branch = RIGHT if has_missing else LEFT
    last_branch = RIGHT if has_missing and not lacks_any else LEFT
    for branch in range(first_branch, last_branch - 1, -1):
        candidate.n_tried = score_direction(choices, stats, entries, branch, workspace)
        takes_first = branch == RIGHT or not choices.is_newton
        cut = highest(workspace.cut_gains[: len(entries)], stats.tolerance, takes_first)
        if workspace.cut_gains[cut] > best_gain + stats.tolerance:
            best, best_gain, candidate.default_branch = cut, workspace.cut_gains[cut], branch
    candidate.minimum, candidate.n_charged = choices.min_child_weight, candidate.n_tried
    if best_gain == NO_CUT:
        return CandidateStatus.TOO_FEW_ROWS
    candidate.gain, candidate.n_branches = best_gain if choices.is_newton else max(best_gain, 0.0), 2
    candidate.low = edge_of(training, choices, stats, attribute, entries[best], HIGHEST)
    if best < last:
        candidate.high = edge_of(training, choices, stats, attribute, entries[best + 1], LOWEST)
    else:  # so that the midpoint is XGBoost's threshold, well above every value here
        candidate.high = candidate.low + 2 * (abs(candidate.low) + SMALLEST_GAIN)
    return CandidateStatus.VALID


@jitable
def edge_of(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, entry: int, end: int
) -> float:
    """The LOWEST or HIGHEST value of an entry's bin, or the value of its row."""
    if choices.cuts == Cuts.BINNED:
        return float(training.bin_edges[attribute, end, rank_of(entry)])
    return float(training.values[attribute, stats.rows[position_of(entry)]])


def edges_of(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, entries: Integers
) -> tuple[Floats, Floats]:
    """`edge_of` for all the entries: their lowest values, and their highest."""
    if choices.cuts == Cuts.BINNED:
        lowest, highest = training.bin_edges[attribute][:, positions_of(entries)]
        return lowest, highest
    values = training.values[attribute, stats.rows[positions_of(entries)]]
    return values, values


@jitable(pasted=True)
def running_sums(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> Integers:
    """List the bins that have rows, or the rows that have a value, in order, and `add_up` those entries."""
    if choices.cuts == Cuts.BINNED:
        count = add_up_bins(training, choices, stats, node, attribute, workspace)
        return workspace.pools.entries[:count]
    ordered: Integers = stats.ordered[training.order_index[attribute]]
    entries = ordered[: count_known(ordered)]
    add_up(stats, entries, workspace)
    return entries


@jitable(hot=True)
def add_up(stats: NodeStats, entries: Integers, workspace: Workspace) -> None:
    """Record the sums of the entries up to each one: −G in `purity_below`, and H in `purity_above`."""
    total = weight = 0.0
    for index in range(len(entries)):
        total += stats.amounts[position_of(entries[index])]
        weight += stats.weights[position_of(entries[index])]
        workspace.purity_below[index], workspace.purity_above[index] = total, weight


@jitable
def add_up_bins(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> int:
    """`add_up` straight from a histogram, with an entry for each bin that has rows. Returns their number."""
    histograms, entries, count = workspace.histograms, workspace.pools.entries, 0
    page, start = find_histogram(training, choices, stats, node, attribute, histograms)
    sums, total, weight = histograms.sums[page, 0, start:], 0.0, 0.0
    # The processor cannot predict which bins are empty, so each is written and may be overwritten.
    for code in range(histograms.bin_counts[attribute]):
        entries[np.uint64(count)] = code * _NEXT_BIN
        count += int(sums[code].imag > 0)
    for index in range(count):
        pair = sums[position_of(entries[index])]
        total, weight = total + pair.real, weight + pair.imag
        workspace.purity_below[index], workspace.purity_above[index] = total, weight
    return count


@jitable(hot=True)
def score_direction(
    choices: Choices, stats: NodeStats, entries: Integers, default_branch: int, workspace: Workspace
) -> int:
    """After `add_up`, record the gain of a cut after each entry, for each unit of the node's weight.

    Returns how many cuts between entries are allowed.
    """
    totals, weights, gains = workspace.purity_below, workspace.purity_above, workspace.cut_gains
    last, per_weight, n_cuts = len(entries) - 1, 1 / stats.weight, 0
    node = (stats.tally[0], stats.weight) if choices.is_newton else (totals[last], weights[last])
    lacks_any, joined, upper = weights[last] < node[1], (0.0, 0.0), entries[1:]
    if lacks_any and default_branch == LEFT:
        joined = node[0] - totals[last], node[1] - weights[last]
    for cut in range(len(upper)):
        gain = newton_gain(choices, node, (totals[cut] + joined[0], weights[cut] + joined[1]))
        gain = gain * per_weight if rank_of(entries[cut]) != rank_of(upper[cut]) else NO_CUT
        gains[cut], n_cuts = gain, n_cuts + int(gain != NO_CUT)
    gains[last] = NO_CUT
    if lacks_any and default_branch == RIGHT:
        gains[last] = newton_gain(choices, node, (totals[last], weights[last])) * per_weight
    return n_cuts


@jitable
def highest(gains: Floats, tolerance: float, takes_first: bool) -> int:
    """The first or the last of the highest gains.

    Maxima of integers are taken several at a time, and those of floats are not. Read as integers, floats
    keep their order if they are positive, and reverse it if they are negative.
    """
    bits, first, last = gains.view(np.int64), len(gains), 0
    most = least = bits[0]
    for cut in range(len(bits)):
        most, least = max(most, bits[cut]), min(least, bits[cut])
    floor = np.int64(most if most >= 0 else least).view(np.float64) - tolerance
    for cut in range(len(gains)):
        reaches_floor = gains[cut] >= floor
        first, last = min(first, cut if reaches_floor else len(gains)), max(last, cut if reaches_floor else 0)
    return min(first, last) if takes_first else last
