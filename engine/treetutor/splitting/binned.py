"""Boosting's search: the rows in a bin are pooled, and the pools are scored as rows would be."""

from treetutor.data.binning import CODES_IN_A_WORD, MOST_BINS, code_in
from treetutor.data.presorting import entry_of
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.candidates import CandidateStatus, Workspace, clear, count_levels
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.histograms import Histograms, cell_of, ensure_counted, shifted
from treetutor.splitting.rows import NodeStats, Training
from treetutor.splitting.thresholds import score_sorted

_AMOUNT, _WEIGHT, _SIZE, _SIZE_BY_CELL = 0, 1, 2, 3


@jitable
def pools_levels(training: Training, choices: Choices, attribute: int) -> bool:
    """Whether to score categories from histograms. With a minimum leaf size, rounding would break ties."""
    is_coded = choices.cuts == Cuts.BINNED and count_levels(training, attribute) <= MOST_BINS
    return is_coded and choices.min_leaf <= 1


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
    block, member = divmod(attribute, CODES_IN_A_WORD)
    place = ensure_counted(training, stats, node, block, histograms), block % histograms.labels.shape[1]
    sums, shift = histograms.sums[place], histograms.labels[place].centre - stats.mean
    bins, slots, entries, totals = histograms.pools
    # Any pool fills a leaf of one row, so its rows need no counting.
    has_minimum = choices.min_leaf > 1 or training.min_level_rows[attribute] > 1
    needs_sizes, sizes = has_minimum and not stats.is_unweighted, totals[_SIZE_BY_CELL]
    if needs_sizes:
        clear(sizes)
        for position in range(len(stats.rows)):
            code = code_in(int(training.bin_codes[block, stats.rows[position]]), member)
            sizes[code * training.n_slots + int(stats.slots[position])] += stats.sizes[position]

    # The processor cannot predict which bins are empty, so the others are listed without a jump.
    count = code = slot = 0
    for _ in range(training.bin_edges.shape[2] * training.n_slots):
        bins[unsigned(count)], slots[unsigned(count)] = code, slot
        count += int(sums[unsigned(cell_of(training, slot, code, member))].imag > 0)
        is_last = slot + 1 == training.n_slots
        code, slot = code + int(is_last), (slot + 1) * int(not is_last)
    for index in range(count):
        code, slot = int(bins[index]), int(slots[index])
        pool = shifted(sums[unsigned(cell_of(training, slot, code, member))], shift)
        entries[index] = entry_of(code, index)
        totals[_AMOUNT, index], totals[_WEIGHT, index] = pool.real, pool.imag
        totals[_SIZE, index] = sizes[code * training.n_slots + slot] if needs_sizes else max(pool.imag, 1.0)
    return count
