"""Boosting's search for a cut: the rows in a bin are pooled, and the pools are swept as rows would be."""

import numpy as np
from numpy.typing import NDArray

from treetutor.compiling import jitable, jitable_borrowing, jitable_in_place, unsigned
from treetutor.data.presorting import entry_of
from treetutor.data.schema import Floats, Integers
from treetutor.splitting.candidates import COUNTED_TOGETHER, Verdict, Workspace
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import Sample, Training
from treetutor.splitting.thresholds import score_sorted

_AMOUNT, _WEIGHT, _SIZE = 0, 1, 2


@jitable
def score_binned(
    training: Training, choices: Choices, sample: Sample, attribute: int, room: Workspace
) -> Verdict:
    pools = pool_by_bin(training, choices, sample, attribute, room)
    ends = training.bin_ends[training.order_index[attribute]]
    return score_sorted(training, choices, pools, pools.ordered[0], (ends[0], ends[1]), attribute, room)


@jitable
def pool_by_bin(
    training: Training, choices: Choices, sample: Sample, attribute: int, room: Workspace
) -> Sample:
    """The node with one row for each bin and class that it holds. That row's number is the bin's."""
    n_bins, n_slots, index = training.bin_ends.shape[2], training.n_slots, training.order_index[attribute]
    block, member = divmod(index, COUNTED_TOGETHER)
    if room.counted_block[0] != block:
        room.counted_block[0] = block
        room.histograms.fill(0)
        fill_histograms(sample, training.bin_codes[block * COUNTED_TOGETHER :], room.histograms)
    sizes = np.zeros((n_slots, n_bins + 1))
    # Any pool fills a leaf of one row, so its rows need no counting.
    if choices.min_leaf > 1:
        count_sizes(sample, training.bin_codes[index], sizes)

    most = min(n_bins * n_slots, len(sample.rows))
    bins, entries, slots = np.empty(most, np.int32), np.empty((1, most), np.int64), np.empty(most, np.uint16)
    totals, count = np.empty((3, most)), 0
    for code in range(n_bins):
        for slot in range(n_slots):
            pool = room.histograms[slot, member, code]
            if pool.imag > 0:
                bins[count], entries[0, count], slots[count] = code, entry_of(code, count), slot
                totals[_AMOUNT, count], totals[_WEIGHT, count] = pool.real, pool.imag
                totals[_SIZE, count] = max(sizes[slot, code], 1.0)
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
    )


@jitable_borrowing
def fill_histograms(sample: Sample, codes: Integers, histograms: NDArray[np.complex128]) -> None:
    """For the first four attributes of `codes`. If there are fewer, the last is counted again."""
    last = len(codes) - 1
    first, second, third, fourth = codes[0], codes[min(1, last)], codes[min(2, last)], codes[min(3, last)]
    for position in range(len(sample.rows)):
        row, own = unsigned(int(sample.rows[position])), histograms[sample.slots[position]]
        pair = complex(sample.amounts[position], sample.weights[position])
        own[0, first[row]] += pair
        own[1, second[row]] += pair
        own[2, third[row]] += pair
        own[3, fourth[row]] += pair


@jitable_in_place
def count_sizes(sample: Sample, codes: Integers, sizes: Floats) -> None:
    for position in range(len(sample.rows)):
        sizes[sample.slots[position], codes[sample.rows[position]]] += sample.sizes[position]
