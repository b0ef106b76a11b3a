"""What row weights mean to a single tree: whole numbers repeat rows, and any others are relative."""

from dataclasses import replace

import numpy as np

from treetutor.data.encoded import EncodedTable, are_whole_numbers, table_of
from treetutor.data.schema import Flags, Floats, Integers

# Past about this many, a row's copies are drawn in batches and not one by one.
MOST_COPIES = 1_000_000
_BITS_KEPT = 44


def scaled_to_rows(table: EncodedTable, among: Flags) -> EncodedTable:
    """The weights in the same proportions, such that those of the rows `among` add up to their number.

    Minimum sizes, charges in bits and error estimates all take a unit of weight for one row. Whole
    numbers, which class weights may be too, are in that unit already.
    """
    weights, counts = table.weights[among], table.row_counts[among]
    if are_whole_numbers(weights / np.maximum(counts, 1)):
        return table
    # Without their last bits, the ratios are the same at any scale, and so is every tie that rounding breaks.
    mantissas, exponents = np.frexp(table.weights / weights.max())
    ratios = np.ldexp(np.round(np.ldexp(mantissas, _BITS_KEPT)), exponents - _BITS_KEPT)
    return table.with_weights(ratios * (counts.sum() / ratios[among].sum()))


class Copies:
    """Some of a table's rows, each listed as often as it is repeated.

    Whatever draws from `rows` draws as it would from the table written out in full.
    """

    def __init__(self, table: EncodedTable, among: Flags | bool = True) -> None:
        counts = table.row_counts * among
        self._table = table
        self._counts = np.ceil(counts * min(1.0, MOST_COPIES / counts.sum())).astype(np.int64)
        self.rows: Integers = np.repeat(np.arange(table.n_rows), self._counts)

    def divide(self, drawn: Integers) -> tuple[EncodedTable, EncodedTable]:
        """The table with only these copies, and the table with only the others."""
        n_drawn = np.bincount(drawn, minlength=self._table.n_rows)
        return self._with(n_drawn), self._with(self._counts - n_drawn)

    def set_apart(self, drawn: Integers) -> tuple[EncodedTable, Integers]:
        """A table in which these copies have rows of their own, and those rows.

        Where only some of a row's copies were drawn, they become a new row at the end.
        """
        table, (taken, left) = self._table, self.divide(drawn)
        is_taken, is_left = taken.weights > 0, left.weights > 0
        is_divided, whole = is_taken & is_left, np.flatnonzero(is_taken & ~is_left)
        if not is_divided.any():
            return table, whole

        def extended(given: Floats, of_left: Floats, of_taken: Floats) -> Floats:
            return np.append(np.where(is_divided, of_left, given), of_taken[is_divided])

        rows = np.append(np.arange(table.n_rows), np.flatnonzero(is_divided))
        weights = extended(table.weights, left.weights, taken.weights)
        repeats = extended(table.row_counts, left.row_counts, taken.row_counts)
        longer = table_of(table.schema, table.values_of(rows), table.targets[rows], weights)
        return replace(longer, repeats=repeats), np.append(whole, np.arange(table.n_rows, len(rows)))

    def _with(self, counts: Integers) -> EncodedTable:
        table, out_of = self._table, np.maximum(self._counts, 1)
        repeats = None if table.repeats is None else table.repeats * counts / out_of
        return replace(table, weights=table.weights * counts / out_of, repeats=repeats)
