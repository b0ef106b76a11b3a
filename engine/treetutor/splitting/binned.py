"""Boosting's search: the rows in a bin are pooled, and the pools are scored as rows would be."""

from treetutor.data.binning import CODES_IN_A_WORD, MOST_BINS, code_in
from treetutor.data.presorting import entry_of
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import clear, count_levels
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.histograms import Histograms, find_histogram
from treetutor.splitting.pools import AMOUNT, SIZE, WEIGHT, Pools
from treetutor.splitting.rows import NodeStats, Training
from treetutor.tree.arrays import NONE


@jitable
def pools_levels(training: Training, choices: Choices, attribute: int) -> bool:
    """Whether to score categories from histograms. With a minimum leaf size, rounding would break ties."""
    is_coded = choices.cuts == Cuts.BINNED and count_levels(training, attribute) <= MOST_BINS
    return is_coded and choices.min_leaf <= 1


def searches_only_bins(training: Training, choices: Choices) -> bool:
    """Whether a split is found from histograms alone."""
    if choices.cuts != Cuts.BINNED:
        return False
    categorical = (training.order_index == NONE).nonzero()[0].tolist()
    return all(pools_levels(training, choices, attribute) for attribute in categorical)


@jitable(inline=False, hot=True)
def pool_by_bin(
    training: Training,
    choices: Choices,
    stats: NodeStats,
    node: int,
    attribute: int,
    histograms: Histograms,
    pools: Pools,
) -> int:
    """Make a pool of each bin and class that has rows, and return their number. A pool's rank is its bin."""
    page, start = find_histogram(training, choices, stats, node, attribute, histograms)
    sums, shift = histograms.sums[page], histograms.labels[page].centre - stats.mean
    bins, slots, entries, totals = pools
    # Any pool fills a leaf of one row, so its rows need no counting.
    has_minimum = choices.min_leaf > 1 or training.min_level_rows[attribute] > 1
    needs_sizes, sizes = has_minimum and not stats.is_unweighted, histograms.sizes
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
        totals[AMOUNT, index], totals[WEIGHT, index] = pool.real + shift * pool.imag, pool.imag
        totals[SIZE, index] = sizes[code * training.n_slots + slot] if needs_sizes else max(pool.imag, 1.0)
    return count
