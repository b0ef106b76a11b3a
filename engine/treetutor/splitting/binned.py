"""Boosting's search: the rows in a bin are pooled, and the pools are scored as rows would be."""

from treetutor.data.binning import CODES_IN_A_WORD, MOST_BINS, code_in
from treetutor.data.presorting import entry_of
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import CandidateStatus, Workspace, clear, count_levels
from treetutor.splitting.choices import Choices, Cuts, Placement, Surrogates
from treetutor.splitting.histograms import Histograms, find_histogram
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.thresholds import score_sorted
from treetutor.tree.arrays import NONE

_AMOUNT, _WEIGHT, _SIZE, _SIZE_BY_CELL = 0, 1, 2, 3


@jitable
def pools_levels(training: Training, choices: Choices, attribute: int) -> bool:
    """Whether to score categories from histograms. With a minimum leaf size, rounding would break ties."""
    is_coded = choices.cuts == Cuts.BINNED and count_levels(training, attribute) <= MOST_BINS
    return is_coded and choices.min_leaf <= 1


def searches_only_bins(training: Training, choices: Choices) -> bool:
    """Whether a split is found and recorded from histograms alone."""
    is_as_rpart = choices.placement == Placement.MIDPOINT_STRICT and not choices.is_newton
    if choices.cuts != Cuts.BINNED or choices.surrogates != Surrogates.NEVER or is_as_rpart:
        return False
    categorical = (training.order_index == NONE).nonzero()[0].tolist()
    return all(pools_levels(training, choices, attribute) for attribute in categorical)


@jitable(inline=False)
def score_binned(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> CandidateStatus:
    pools = pooled(training, choices, stats, node, attribute, workspace.histograms)
    edges = training.bin_edges[attribute, 0], training.bin_edges[attribute, 1]
    return score_sorted(training, choices, pools, pools.ordered[0], edges, attribute, workspace)


@jitable(pasted=True)
def pooled(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, histograms: Histograms
) -> NodeStats:
    """The node with one row for each bin and class that it holds. That row's number is the bin's."""
    count, pools = fill_pools(training, choices, stats, node, attribute, histograms), histograms.pools
    return NodeStats(
        rows=pools.bins[:count],
        ordered=pools.entries[:count].reshape((1, count)),
        used=stats.used,
        slots=pools.slots,
        amounts=pools.totals[_AMOUNT],
        weights=pools.totals[_WEIGHT],
        sizes=pools.totals[_SIZE],
        tally=stats.tally,
        weight=stats.weight,
        size=stats.size,
        mean=stats.mean,
        impurity=stats.impurity,
        is_pure=stats.is_pure,
        tolerance=stats.tolerance,
        is_unweighted=False,
    )


@jitable(inline=False, hot=True)
def fill_pools(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, histograms: Histograms
) -> int:
    """Make a pool of each bin and class that has rows. Returns how many there are."""
    page, start = find_histogram(training, choices, stats, node, attribute, histograms)
    sums, shift = histograms.sums[page], histograms.labels[page].centre - stats.mean
    bins, slots, entries, totals = histograms.pools
    # Any pool fills a leaf of one row, so its rows need no counting.
    has_minimum = choices.min_leaf > 1 or training.min_level_rows[attribute] > 1
    needs_sizes, sizes = has_minimum and not stats.is_unweighted, totals[_SIZE_BY_CELL]
    if needs_sizes:
        clear(sizes)
        word, member = divmod(attribute, CODES_IN_A_WORD)
        for position in range(len(stats.rows)):
            code = code_in(int(training.bin_codes[word, stats.rows[position]]), member)
            sizes[code * training.n_slots + int(stats.slots[position])] += stats.sizes[position]

    # The processor cannot predict which bins are empty, so the others are listed without a jump.
    count = code = slot = 0
    for _ in range(histograms.bin_counts[attribute] * training.n_slots):
        bins[unsigned(count)], slots[unsigned(count)] = code, slot
        count += int(sums[unsigned(slot), unsigned(start + code)].imag > 0)
        is_last = slot + 1 == training.n_slots
        code, slot = code + int(is_last), (slot + 1) * int(not is_last)
    for index in range(count):
        code, slot = int(bins[index]), int(slots[index])
        pool = sums[unsigned(slot), unsigned(start + code)]
        entries[index] = entry_of(code, index)
        totals[_AMOUNT, index], totals[_WEIGHT, index] = pool.real + shift * pool.imag, pool.imag
        totals[_SIZE, index] = sizes[code * training.n_slots + slot] if needs_sizes else max(pool.imag, 1.0)
    return count
