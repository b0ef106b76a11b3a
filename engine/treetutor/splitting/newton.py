"""Newton boosting's score and gain, and its search for the best cut and the default branch.

Rows have their Hessians h as weights and −g/h as targets, so a node's tally is −G and its weight is H.
The score G²/(H + λ) is then the purity of the variance criterion, with λ added to the weight.
"""

from treetutor.data.presorting import position_of, rank_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable
from treetutor.splitting.candidates import CandidateStatus, Workspace, reaches
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.thresholds import NO_CUT, count_known, first_of_the_highest, value_at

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


@jitable(pasted=True)
def score_newton_numeric(
    training: Training, choices: Choices, stats: NodeStats, attribute: int, workspace: Workspace
) -> CandidateStatus:
    ordered, column = stats.ordered[training.order_index[attribute]], training.values[attribute]
    has_missing = training.has_missing[attribute]
    return score_newton_cuts(choices, stats, ordered, (column, column), attribute, has_missing, workspace)


@jitable(inline=False, hot=True)
def score_newton_cuts(
    choices: Choices,
    stats: NodeStats,
    ordered: Integers,
    edges: tuple[Floats, Floats],
    attribute: int,
    has_missing: bool,
    workspace: Workspace,
) -> CandidateStatus:
    """Try each cut with the missing values on the right, then on the left, and keep the first of the best.

    The order is XGBoost's, so that ties fall alike: upwards and then downwards, or only downwards if no
    training row lacks the value. One more split parts the known values from the missing ones.
    """
    candidate, entries = workspace.candidates[attribute], ordered[: count_known(ordered)]
    if len(entries) == 0:
        return CandidateStatus.ALL_MISSING
    last, lacks_any = len(entries) - 1, add_up(stats, entries, workspace)[1] < stats.weight
    if rank_of(entries[0]) == rank_of(entries[last]) and not lacks_any:
        return CandidateStatus.ONE_VALUE
    best, best_gain = 0, NO_CUT
    for branch in range(int(has_missing), int(has_missing and not lacks_any) - 1, -1):
        candidate.n_tried = score_direction(choices, stats, entries, branch, workspace)
        gains = workspace.cut_gains[: len(entries)]
        cut = first_of_the_highest(gains[:: 2 * branch - 1], stats.tolerance)
        cut = cut if branch == RIGHT else last - cut
        if gains[cut] > best_gain + stats.tolerance:
            best, best_gain, candidate.default_branch = cut, gains[cut], branch
    if best_gain == NO_CUT:
        return CandidateStatus.TOO_FEW_ROWS
    candidate.gain, candidate.n_branches = best_gain, 2
    candidate.low = value_at(edges[1], stats, entries[best])
    if best < last:
        candidate.high = value_at(edges[0], stats, entries[best + 1])
    else:  # so that the midpoint is XGBoost's threshold, well above every value here
        candidate.high = candidate.low + 2 * (abs(candidate.low) + SMALLEST_GAIN)
    return CandidateStatus.VALID


@jitable(hot=True)
def add_up(stats: NodeStats, entries: Integers, workspace: Workspace) -> Sums:
    """Record the sums of the entries up to each one, and return those of all."""
    total = weight = 0.0
    for index in range(len(entries)):
        total += stats.amounts[position_of(entries[index])]
        weight += stats.weights[position_of(entries[index])]
        workspace.purity_below[index], workspace.purity_above[index] = total, weight
    return total, weight


@jitable(hot=True)
def score_direction(
    choices: Choices, stats: NodeStats, entries: Integers, default_branch: int, workspace: Workspace
) -> int:
    """After `add_up`, record the gain per weight of a cut after each entry. Returns how many there are."""
    totals, weights, gains = workspace.purity_below, workspace.purity_above, workspace.cut_gains
    node, last, per_weight = (stats.tally[0], stats.weight), len(entries) - 1, 1 / stats.weight
    lacks_any, joined = weights[last] < stats.weight, (0.0, 0.0)
    if lacks_any and default_branch == LEFT:
        joined = node[0] - totals[last], node[1] - weights[last]
    n_cuts = 0
    for cut in range(last):
        is_cut = rank_of(entries[cut]) != rank_of(entries[cut + 1])
        gain = newton_gain(choices, node, (totals[cut] + joined[0], weights[cut] + joined[1]))
        gains[cut] = gain * per_weight if is_cut else NO_CUT
        n_cuts += int(is_cut)
    gains[last] = NO_CUT
    if lacks_any and default_branch == RIGHT:
        gains[last] = newton_gain(choices, node, (totals[last], weights[last])) * per_weight
    return n_cuts
