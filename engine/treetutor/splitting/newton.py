"""Newton boosting's score and gain, and its search for the best cut and the default branch.

Rows have their Hessians h as weights and −g/h as targets, so a node's tally is −G and its weight is H.
The score G²/(H + λ) is then the purity of the variance criterion, with λ added to the weight.
"""

from treetutor.data.binning import CODES_IN_A_WORD
from treetutor.data.presorting import entry_of, position_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import CandidateStatus, Workspace, reaches
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.histograms import cell_of, ensure_counted
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.thresholds import NO_CUT, count_known

LEFT, RIGHT = 0, 1
# XGBoost's `kRtEps`, which a gain must exceed.
SMALLEST_GAIN = 1e-6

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


@jitable(inline=False, hot=True)
def score_newton_cuts(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    """Try each cut with the missing values on the right, then on the left, and keep the first of the best.

    The order is XGBoost's, so that ties fall alike: upwards and then downwards, or only downwards if no
    training row lacks the value. One more split parts the known values from the missing ones.
    """
    if choices.cuts == Cuts.BINNED:
        lows, highs = training.bin_edges[attribute, 0], training.bin_edges[attribute, 1]
        entries = workspace.histograms.pools.entries[
            : add_up_bins(training, stats, node, attribute, workspace)
        ]
    else:
        lows = highs = training.values[attribute]
        entries = stats.ordered[training.order_index[attribute]]
        entries = entries[: count_known(entries)]
        add_up(stats, entries, workspace)
    if len(entries) == 0:
        return CandidateStatus.ALL_MISSING
    last, has_missing = len(entries) - 1, training.has_missing[attribute]
    lacks_any = workspace.purity_above[last] < stats.weight
    if rank_of(entries[0]) == rank_of(entries[last]) and not lacks_any:
        return CandidateStatus.ONE_VALUE
    candidate, best, best_gain = workspace.candidates[attribute], 0, NO_CUT
    for branch in range(int(has_missing), int(has_missing and not lacks_any) - 1, -1):
        score_direction(choices, stats, entries, branch, workspace)
        cut = highest(workspace.cut_gains[: len(entries)], stats.tolerance, branch == RIGHT)
        if workspace.cut_gains[cut] > best_gain + stats.tolerance:
            best, best_gain, candidate.default_branch = cut, workspace.cut_gains[cut], branch
    if best_gain == NO_CUT:
        return CandidateStatus.TOO_FEW_ROWS
    candidate.gain, candidate.n_branches = best_gain, 2
    candidate.low = highs[index_of(choices, stats, entries[best])]
    if best < last:
        candidate.high = lows[index_of(choices, stats, entries[best + 1])]
    else:  # so that the midpoint is XGBoost's threshold, well above every value here
        candidate.high = candidate.low + 2 * (abs(candidate.low) + SMALLEST_GAIN)
    return CandidateStatus.VALID


@jitable
def index_of(choices: Choices, stats: NodeStats, entry: int) -> int:
    """An entry's bin, or its row."""
    return rank_of(entry) if choices.cuts == Cuts.BINNED else int(stats.rows[position_of(entry)])


@jitable(hot=True)
def add_up(stats: NodeStats, entries: Integers, workspace: Workspace) -> None:
    """Record the sums of the entries up to each one: −G in `purity_below`, and H in `purity_above`."""
    total = weight = 0.0
    for index in range(len(entries)):
        total += stats.amounts[position_of(entries[index])]
        weight += stats.weights[position_of(entries[index])]
        workspace.purity_below[index], workspace.purity_above[index] = total, weight


@jitable
def add_up_bins(training: Training, stats: NodeStats, node: int, attribute: int, workspace: Workspace) -> int:
    """`add_up` straight from a histogram, with an entry for each bin that has rows. Returns their number."""
    histograms, (block, member) = workspace.histograms, divmod(attribute, CODES_IN_A_WORD)
    page = ensure_counted(training, stats, node, block, histograms)
    sums, count, total, weight = histograms.sums[page, block % histograms.labels.shape[1]], 0, 0.0, 0.0
    # The processor cannot predict which bins are empty, so each is written and may be overwritten.
    for code in range(training.bin_edges.shape[2]):
        pair = sums[unsigned(cell_of(training, 0, code, member))]
        total, weight = total + pair.real, weight + pair.imag
        histograms.pools.entries[unsigned(count)] = entry_of(code, code)
        workspace.purity_below[unsigned(count)], workspace.purity_above[unsigned(count)] = total, weight
        count += int(pair.imag > 0)
    return count


@jitable(hot=True)
def score_direction(
    choices: Choices, stats: NodeStats, entries: Integers, default_branch: int, workspace: Workspace
) -> None:
    """After `add_up`, record the gain of a cut after each entry, for each unit of the node's weight."""
    totals, weights, gains = workspace.purity_below, workspace.purity_above, workspace.cut_gains
    node, last, per_weight = (stats.tally[0], stats.weight), len(entries) - 1, 1 / stats.weight
    lacks_any, joined, upper = weights[last] < stats.weight, (0.0, 0.0), entries[1:]
    if lacks_any and default_branch == LEFT:
        joined = node[0] - totals[last], node[1] - weights[last]
    for cut in range(len(upper)):
        gain = newton_gain(choices, node, (totals[cut] + joined[0], weights[cut] + joined[1]))
        gains[cut] = gain * per_weight if rank_of(entries[cut]) != rank_of(upper[cut]) else NO_CUT
    gains[last] = NO_CUT
    if lacks_any and default_branch == RIGHT:
        gains[last] = newton_gain(choices, node, (totals[last], weights[last])) * per_weight


@jitable
def highest(gains: Floats, tolerance: float, takes_first: bool) -> int:
    """The first or the last of the highest gains. Both ends are searched at once, which is faster."""
    last, front, back = len(gains) - 1, NO_CUT, NO_CUT
    for cut in range(last // 2 + 1):
        front = gains[cut] if gains[cut] > front else front
        back = gains[unsigned(last - cut)] if gains[unsigned(last - cut)] > back else back
    floor, cut, step = max(front, back) - tolerance, 0 if takes_first else last, 1 if takes_first else -1
    while gains[unsigned(cut)] < floor:
        cut += step
    return cut
