"""A part of a large table, for experiments that show the same on fewer rows."""

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of


def sample_of(table: EncodedTable, most_rows: int) -> EncodedTable:
    """A repeatable sample of at most `most_rows` of the rows that have weight."""
    rows = np.flatnonzero(table.weights)
    if len(rows) <= most_rows:
        return table
    drawn = np.sort(np.random.default_rng(0).choice(rows, most_rows, replace=False))
    return table_of(table.schema, table.values_of(drawn), table.targets[drawn], table.weights[drawn])
