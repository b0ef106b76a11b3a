"""Boosting's search for a cut: the rows in a bin are pooled, and the pools are swept as rows would be."""

import numpy as np

from treetutor.compiling import jitable, jitable_in_place
from treetutor.data.binning import CODES_IN_A_WORD, code_in
from treetutor.data.presorting import entry_of
from treetutor.data.schema import Floats, Integers
from treetutor.splitting.candidates import Verdict, Workspace
from treetutor.splitting.choices import Choices
from treetutor.splitting.histograms import cell_of, have_counted, moved_by
from treetutor.splitting.rows import Sample, Training
from treetutor.splitting.thresholds import score_sorted

_AMOUNT, _WEIGHT, _SIZE = 0, 1, 2


@jitable
def score_binned(
    training: Training, choices: Choices, sample: Sample, node: int, attribute: int, room: Workspace
) -> Verdict:
    pools = pool_by_bin(training, choices, sample, node, attribute, room)
    ends = training.bin_ends[training.order_index[attribute]]
    return score_sorted(training, choices, pools, pools.ordered[0], (ends[0], ends[1]), attribute, room)


@jitable
def pool_by_bin(
    training: Training, choices: Choices, sample: Sample, node: int, attribute: int, room: Workspace
) -> Sample:
    """The node with one row for each bin and class that it holds. That row's number is the bin's."""
    n_bins, n_slots, index = training.bin_ends.shape[2], training.n_slots, training.order_index[attribute]
    block, member = divmod(index, CODES_IN_A_WORD)
    place = (
        have_counted(training, sample, node, block, room.histograms),
        block % room.histograms.labels.shape[1],
    )
    sums, shift = room.histograms.sums[place], room.histograms.labels[place].centre - sample.mean
    # Any pool fills a leaf of one row, so its rows need no counting.
    needs_sizes = choices.min_leaf > 1 and not sample.is_unweighted
    sizes = np.zeros((n_slots if needs_sizes else 0, n_bins + 1))
    if needs_sizes:
        count_sizes(sample, training.bin_codes[block], member, sizes)

    most = min(n_bins * n_slots, len(sample.rows))
    bins, entries, slots = np.empty(most, np.int32), np.empty((1, most), np.int64), np.empty(most, np.uint16)
    totals, count = np.empty((3, most)), 0
    for code in range(n_bins):
        for slot in range(n_slots):
            pool = moved_by(sums[cell_of(training, slot, code, member)], shift)
            if pool.imag > 0:
                bins[count], entries[0, count], slots[count] = code, entry_of(code, count), slot
                totals[_AMOUNT, count], totals[_WEIGHT, count] = pool.real, pool.imag
                totals[_SIZE, count] = sizes[slot, code] if needs_sizes else max(pool.imag, 1.0)
                count += 1
    return Sample(
        rows=bins,
        ordered=entries[0, :count].reshape(1, count),
        used=sample.used,
        slots=slots,
        amounts=totals[_AMOUNT],
        weights=totals[_WEIGHT],
        sizes=totals[_SIZE],
        tally=sample.tally,
        weight=sample.weight,
        size=sample.size,
        mean=sample.mean,
        impurity=sample.impurity,
        is_pure=sample.is_pure,
        tolerance=sample.tolerance,
        is_unweighted=False,
    )


@jitable_in_place
def count_sizes(sample: Sample, words: Integers, member: int, sizes: Floats) -> None:
    for position in range(len(sample.rows)):
        code = code_in(int(words[sample.rows[position]]), member)
        sizes[sample.slots[position], code] += sample.sizes[position]
