"""Sorting each numeric column once. Splitting a node keeps the order, so no node sorts again.

A sorted entry is one integer: the value's rank in the high half, and the row's position in its
node in the low half. A scan finds equal neighbours without looking up any value.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable
from treetutor.properties import cached_property

MISSING_RANK = 2**31 - 1
# A rank must fit in a byte.
_MOST_FEW_VALUES = 256
# A node's counts have a cell for each value and class, and small nodes lose time looking through empty ones.
_MOST_CELLS = 1024
_ROWS_PER_CELL = 32
_FEWEST_ROWS_TO_COUNT = 2000
_POSITION_BITS = 32
_POSITION_MASK = 2**32 - 1


@jitable
def rank_of(entry: int) -> int:
    return entry >> _POSITION_BITS


@jitable
def position_of(entry: int) -> int:
    return entry & _POSITION_MASK


def positions_of(entries: Integers) -> Integers:
    return entries & _POSITION_MASK


@jitable
def entry_of(rank: int, position: int) -> int:
    return (rank << _POSITION_BITS) | position


@jitable
def moved_to(entry: int, position: int) -> int:
    return (entry & ~_POSITION_MASK) | position


class SortedColumns(NamedTuple):
    """A list of sorted entries for each numeric attribute. Those with few values come last."""

    lists: Integers
    order_index: Integers  # each attribute's list; -1 for categories
    ranks: Integers  # for each of the last lists, each row's rank
    distinct: Floats  # and each rank's value, or NaN


class Presorted:
    """A table's sorted columns, made when first needed: boosting and extra-trees never ask."""

    def __init__(self, values: Floats, numeric: list[int], n_classes: int = 0) -> None:
        self._values, self._numeric, self._n_classes = values, numeric, n_classes

    @cached_property
    def columns(self) -> SortedColumns:
        return presort(self._values, self._numeric, few_values(self._values.shape[1], self._n_classes))


@jitable
def bits_for_slots(n_slots: int) -> int:
    """When rows are counted by value, a cell's number has the slot in this many bits, and the rank above."""
    bits = 0
    while 1 << bits < n_slots:
        bits += 1
    return bits


def few_values(n_rows: int, n_classes: int) -> int:
    """The most distinct values that a column can have, for counting its rows to beat a sorted list."""
    n_cells = min(n_rows // _ROWS_PER_CELL, _MOST_CELLS) if n_rows >= _FEWEST_ROWS_TO_COUNT else 0
    return min(n_cells >> bits_for_slots(max(n_classes, 2)), _MOST_FEW_VALUES)


def presort(values: Floats, numeric: list[int], few: int) -> SortedColumns:
    n_attributes, n_rows = values.shape
    lists, order_index = np.empty((len(numeric), n_rows), np.int64), np.full(n_attributes, -1, np.int64)
    ranks, distinct = np.empty(lists.shape, np.uint8), np.empty((len(numeric), few))
    n_many, first_few = 0, len(numeric)
    # Each column is sorted into the first free list. One with many values stays there, and one with few is
    # copied to the last free list, so those fill up backwards from the end.
    for attribute in numeric:
        entries = lists[n_many]
        ascending = sort_into(entries, values[attribute])
        is_new = np.append(True, ascending[1:] != ascending[:-1])
        if np.count_nonzero(is_new) > few:
            order_index[attribute], n_many = n_many, n_many + 1
            continue
        order_index[attribute] = first_few = first_few - 1
        lists[first_few], starts = entries, np.flatnonzero(is_new)
        distinct[first_few, : len(starts)] = np.where(ascending[starts] < np.inf, ascending[starts], np.nan)
        runs = np.diff(starts, append=n_rows)
        ranks[first_few][positions_of(entries)] = np.arange(len(starts), dtype=np.uint8).repeat(runs)
    return SortedColumns(lists, order_index, ranks[n_many:], distinct[n_many:])


def sort_into(entries: Integers, column: Floats) -> Floats:
    """Fill in a column's sorted entries, and return their values. Missing ones come last, as ∞."""
    positions, ascending = _stable_sort(np.fmin(column, np.inf) + 0.0)  # adding turns −0 into 0
    entries[:1], entries[1:] = 0, ascending[1:] != ascending[:-1]
    entries.cumsum(out=entries)
    entries[np.searchsorted(ascending, np.inf) :] = MISSING_RANK
    entries <<= _POSITION_BITS
    entries |= positions
    return ascending


def _stable_sort(column: Floats) -> tuple[Integers, Floats]:
    """The order of the values, and the values in it. Ties go in row order, so every machine adds alike.

    NumPy sorts integers several times as fast as it finds an order. So each value becomes an integer that
    sorts the same way, and gives up its last bits to its position.
    """
    bits, position_mask = column.view(np.int64), (1 << len(column).bit_length()) - 1
    keys = (bits >> 63) & (2**63 - 1)
    keys ^= bits  # the bits of negative numbers run backwards
    keys &= ~position_mask
    keys |= np.arange(len(column))
    keys.sort()
    positions = keys & position_mask
    ascending = column.take(positions)
    if (ascending[1:] < ascending[:-1]).any():  # some differed only in those last bits
        order = ascending.argsort(kind="stable")
        return positions[order], ascending[order]
    return positions, ascending
