"""Sorting each numeric column once. Splitting a node keeps the order, so no node sorts again.

A sorted entry is one integer: the value's rank in the high half, and the row's position in its
node in the low half. A scan finds equal neighbours without looking up any value.
"""

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable
from treetutor.properties import cached_property

MISSING_RANK = 2**31 - 1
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


class Presorted:
    """A table's sorted lists, made when first needed: boosting and extra-trees never ask."""

    def __init__(self, values: Floats, numeric: list[int]) -> None:
        self._values, self._numeric = values, numeric

    @cached_property
    def lists(self) -> Integers:
        return presort(self._values, self._numeric)


def presort(values: Floats, numeric: list[int]) -> Integers:
    """One row of sorted entries for each numeric attribute; missing values come last."""
    n_rows = values.shape[1]
    ordered = np.empty((len(numeric), n_rows), np.int64)
    for entries, attribute in zip(ordered, numeric, strict=True):
        column = np.fmin(values[attribute], np.inf) + 0.0  # NaN becomes ∞, and −0 becomes 0
        positions, ascending = _stable_sort(column)
        entries[:1], entries[1:] = 0, ascending[1:] != ascending[:-1]
        entries.cumsum(out=entries)
        entries[np.searchsorted(ascending, np.inf) :] = MISSING_RANK
        entries <<= _POSITION_BITS
        entries |= positions
    return ordered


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
