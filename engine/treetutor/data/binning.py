"""Columns in bins, so that a node's cuts are found by counting its rows and not by sorting them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Attribute, Floats, Integers
from treetutor.jit.compiling import Kernel, jitable, unsigned

# With one more code for a missing value, a cell fits in a byte.
MOST_BINS = 255
_CODE_BITS = 8
_ROWS_TOGETHER = 512
# So many attributes' histograms share a pass over the rows, and still fit the processor's nearest cache.
CODES_IN_A_WORD = 4


class Bins(NamedTuple):
    """A table's bin codes, four attributes to a block. A missing value's code is the number of bins.

    A category is a bin of its own. An attribute with too many of them has no bins.
    """

    codes: Integers  # by block and row, a word of four codes
    edges: Floats  # by attribute: each bin's lowest value, then each bin's highest
    merged: tuple[int, ...]  # the attributes that have several values in one bin


NO_BINS = Bins(np.empty((0, 0), np.uint32), np.empty((0, 2, 0)), ())


@jitable
def code_in(word: int, member: int) -> int:
    """One of the four bin codes in a word."""
    return (word >> (_CODE_BITS * member)) & MOST_BINS


# Calls a function with each number below a count, in any order or at once.
ForEach = Callable[[Callable[[int], None], int], None]


def one_by_one(work: Callable[[int], None], count: int) -> None:
    for number in range(count):
        work(number)


def make_bins(
    values: Floats, attributes: tuple[Attribute, ...], weights: Floats, for_each: ForEach = one_by_one
) -> Bins:
    """Bin each attribute. Only rows with weight set the edges, so held-out rows cannot move a cut."""
    edges, is_merged = np.full((len(values), 2, MOST_BINS + 1), math.inf), np.zeros(len(values), np.bool_)
    codes = np.zeros((math.ceil(len(values) / CODES_IN_A_WORD), len(weights)), np.uint32)
    rows = slice(None) if weights.all() else np.flatnonzero(weights)
    find_starts, write_codes = _starts_of_bins.sized_for(values.size), _write_codes.sized_for(values.size)

    def find_edges(index: int) -> None:
        if attributes[index].is_category:
            n_levels = len(attributes[index].levels)
            if n_levels <= MOST_BINS:
                edges[index, :, :n_levels] = np.arange(n_levels)
            return
        ascending = np.sort(values[index, rows])
        ascending = ascending[: np.searchsorted(ascending, math.inf)]
        if len(ascending):
            starts, is_merged[index] = find_starts(ascending)
            edges[index, :, : len(starts)] = ascending[starts], ascending[np.append(starts[1:], 0) - 1]

    def write_block(block: int) -> None:
        for member, index in enumerate(range(len(values))[block * CODES_IN_A_WORD :][:CODES_IN_A_WORD]):
            write_codes(values[index], edges[index, 0], n_bins, member, codes[block])

    for_each(find_edges, len(values))
    n_bins = int(np.isfinite(edges[:, 0]).sum(axis=1).max())
    for_each(write_block, len(codes))
    return Bins(codes, edges[:, :, :n_bins].copy(), tuple(np.flatnonzero(is_merged).tolist()))


@Kernel
def _write_codes(column: Floats, lowest: Floats, missing_code: int, member: int, words: Integers) -> None:
    """Write each value's bin, by binary searches without jumps: many times as fast as NumPy's."""
    codes = np.empty(_ROWS_TOGETHER, np.int64)
    for first in range(0, len(column), _ROWS_TOGETHER):
        values, own_words = column[first : first + _ROWS_TOGETHER], words[first:]
        codes.fill(0)
        for bit in range(_CODE_BITS - 1, -1, -1):
            for row in range(len(values)):
                codes[row] += int(values[row] >= lowest[unsigned(codes[row] + (1 << bit))]) << bit
        for row in range(len(values)):
            code = missing_code if math.isnan(values[row]) else int(codes[row])
            own_words[row] |= code << (_CODE_BITS * member)


@Kernel
def _starts_of_bins(ascending: Floats) -> tuple[Integers, bool]:
    """Where each bin starts, and whether there are too many values for each to have its own.

    Then each has about as many rows. A value that would fill several counts as one bin's worth of rows.
    """
    starts, n_values = np.empty(len(ascending) + 1, np.int64), 1
    starts[0] = 0
    for place in range(1, len(ascending)):
        starts[n_values] = place
        n_values += int(ascending[place] != ascending[place - 1])
    if n_values <= MOST_BINS:
        return starts[:n_values], False
    starts[n_values] = len(ascending)
    bin_size = len(ascending) / MOST_BINS
    total = _count_up_to(starts[: n_values + 1], bin_size)
    while total / MOST_BINS < 0.99 * bin_size:
        bin_size = total / MOST_BINS
        total = _count_up_to(starts[: n_values + 1], bin_size)
    counted, n_bins, next_bin = 0.0, 0, 0.0
    for index in range(n_values):
        count = min(float(starts[index + 1] - starts[index]), bin_size)
        counted += count
        place_among_bins = (counted - count / 2) * MOST_BINS / total
        if place_among_bins >= next_bin:
            starts[n_bins], next_bin = starts[index], math.floor(place_among_bins) + 1.0
            n_bins += 1
    return starts[:n_bins], True


@jitable
def _count_up_to(starts: Integers, most: float) -> float:
    """The rows, if no value counts for more than `most` of them."""
    n_light_rows = n_heavy_values = 0
    for index in range(len(starts) - 1):
        count = int(starts[index + 1] - starts[index])
        n_light_rows += count if count <= most else 0
        n_heavy_values += int(count > most)
    return n_light_rows + n_heavy_values * most
