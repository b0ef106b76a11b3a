"""Boosting's search for a cut: the rows in a bin are pooled, and the pools are swept as rows would be."""

import numpy as np

from treetutor.compiling import jitable, jitable_in_place, unsigned
from treetutor.data.presorting import entry_of
from treetutor.data.schema import Floats, Integers
from treetutor.splitting.candidates import Verdict, Workspace
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import Sample, Training
from treetutor.splitting.thresholds import score_sorted

_AMOUNT, _WEIGHT, _SIZE = 0, 1, 2


@jitable
def score_binned(
    training: Training, choices: Choices, sample: Sample, attribute: int, room: Workspace
) -> Verdict:
    pools = pool_by_bin(training, choices, sample, attribute)
    ends = training.bin_ends[training.order_index[attribute]]
    return score_sorted(training, choices, pools, pools.ordered[0], (ends[0], ends[1]), attribute, room)


@jitable
def pool_by_bin(training: Training, choices: Choices, sample: Sample, attribute: int) -> Sample:
    """The node with one row for each bin and class that it holds. That row's number is the bin's."""
    n_bins, n_slots = training.bin_ends.shape[2], training.n_slots
    histogram = np.zeros((n_bins + 1, n_slots, 3))
    fill_histogram(sample, training.bin_codes[training.order_index[attribute]], choices.min_leaf, histogram)

    most = min(n_bins * n_slots, len(sample.rows))
    bins, entries, slots = np.empty(most, np.int32), np.empty((1, most), np.int64), np.empty(most, np.uint16)
    totals, count = np.empty((3, most)), 0
    for code in range(n_bins):
        for slot in range(n_slots):
            if histogram[code, slot, _WEIGHT] > 0:
                bins[count], entries[0, count], slots[count] = code, entry_of(code, count), slot
                totals[_AMOUNT, count] = histogram[code, slot, _AMOUNT]
                totals[_WEIGHT, count] = histogram[code, slot, _WEIGHT]
                totals[_SIZE, count] = max(histogram[code, slot, _SIZE], 1.0)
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


@jitable_in_place
def fill_histogram(sample: Sample, codes: Integers, min_leaf: float, histogram: Floats) -> None:
    for position in range(len(sample.rows)):
        code, slot = codes[unsigned(int(sample.rows[position]))], sample.slots[position]
        histogram[code, slot, _AMOUNT] += sample.amounts[position]
        histogram[code, slot, _WEIGHT] += sample.weights[position]
    # Any pool fills a leaf of one row, so its rows need no counting.
    for position in range(len(sample.rows) if min_leaf > 1 else 0):
        histogram[codes[sample.rows[position]], sample.slots[position], _SIZE] += sample.sizes[position]
