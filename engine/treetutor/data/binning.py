"""Numeric columns in bins, so that a node's cuts are found by counting its rows and not by sorting them."""

from typing import NamedTuple

import numpy as np

from treetutor.data.presorting import rows_in_order
from treetutor.data.schema import Floats, Integers

# With one more code for a gap, a cell fits in a byte.
MOST_BINS = 255


class Bins(NamedTuple):
    """One row of `codes` and of `ends` for each numeric attribute. A gap's code is the number of bins."""

    codes: Integers
    ends: Floats  # each bin's lowest value, then each bin's highest
    merged: tuple[int, ...]  # the attributes that have several values in one bin


NO_BINS = Bins(np.empty((0, 0), np.uint8), np.empty((0, 2, 0)), ())


def make_bins(values: Floats, ordered: Integers, numeric: list[int], weights: Floats) -> Bins:
    """Only rows that have weight are binned, so held-out rows have no say in where a cut may fall."""
    codes = np.full((len(numeric), len(weights)), MOST_BINS, np.uint8)
    ends, merged, n_bins = np.zeros((len(numeric), 2, MOST_BINS)), [], 0
    for index, attribute in enumerate(numeric):
        rows = rows_in_order(ordered[index])
        rows = rows[((weights > 0) & ~np.isnan(values[attribute]))[rows]]
        if len(rows) == 0:
            continue
        ascending = values[attribute, rows]
        starts: Integers = np.flatnonzero(np.append(True, ascending[1:] != ascending[:-1]))
        if len(starts) > MOST_BINS:
            starts = _starts_of_even_bins(starts, len(rows))
            merged.append(attribute)
        stops = np.append(starts[1:], len(rows))
        codes[index, rows] = np.repeat(np.arange(len(starts), dtype=np.uint8), stops - starts)
        ends[index, :, : len(starts)] = ascending[starts], ascending[stops - 1]
        n_bins = max(n_bins, len(starts))
    return Bins(np.minimum(codes, np.uint8(n_bins)), ends[:, :, :n_bins].copy(), tuple(merged))


def _starts_of_even_bins(value_starts: Integers, n_rows: int) -> Integers:
    """About as many rows in each bin. A value that would fill several counts as one bin's worth of rows."""
    counts = np.diff(value_starts, append=n_rows).astype(np.float64)
    bin_size = n_rows / MOST_BINS
    while (smaller := np.minimum(counts, bin_size).sum() / MOST_BINS) < 0.99 * bin_size:
        bin_size = smaller
    counts = np.minimum(counts, bin_size)
    bins = np.floor((np.cumsum(counts) - counts / 2) * MOST_BINS / counts.sum())
    return value_starts[np.flatnonzero(np.diff(bins, prepend=-1))]
