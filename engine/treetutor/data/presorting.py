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
    all_distinct = np.arange(n_rows, dtype=np.int64) << _POSITION_BITS
    for entries, attribute in zip(ordered, numeric, strict=True):
        # NaN would push NumPy off its vectorised sort.
        column = np.fmin(values[attribute], np.inf)
        positions = column.argsort()
        ascending = column[positions]
        rises = ascending[1:] != ascending[:-1]
        if rises.all() and ascending[-1] != np.inf:
            np.bitwise_or(all_distinct, positions, out=entries)
            continue
        entries[0] = 0
        np.cumsum(rises, out=entries[1:])
        entries[ascending == np.inf] = MISSING_RANK
        entries <<= _POSITION_BITS
        entries |= positions
        # Equal values go in row order, so sums are added in the same order on every machine.
        entries.sort()
    return ordered
