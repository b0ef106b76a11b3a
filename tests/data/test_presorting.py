import math

import numpy as np
import pytest

from treetutor.data.presorting import MISSING_RANK, position_of, presort, rank_of

AWKWARD = [0.0, -0.0, math.nan, 5e-324, -5e-324, 1e308, -1e308, -1.0, -1 - 2e-16, 1.0, 1 + 3e-16, 1 + 5e-16]


@pytest.mark.parametrize("n_rows", [64, 1, 2, 63, 500])
def test_entries_are_in_order_of_value_and_then_of_row(n_rows):
    rng = np.random.default_rng(n_rows)
    values = np.array([rng.choice(AWKWARD, n_rows), rng.normal(size=n_rows), rng.integers(-3, 3, n_rows)])
    lists, order_index, ranks_by_row, values_by_rank = presort(values, [0, 1, 2], 12)
    n_listed = len(lists) - len(ranks_by_row)
    assert n_listed == (1 if n_rows > 12 else 0)
    for column, index in zip(values.tolist(), order_index, strict=True):
        entries = lists[index].tolist()
        if index >= n_listed:
            looked_up = values_by_rank[index - n_listed, ranks_by_row[index - n_listed]]
            assert np.array_equal(looked_up, column, equal_nan=True)
        distinct = sorted({value for value in column if not math.isnan(value)})
        ranks = [MISSING_RANK if math.isnan(value) else distinct.index(value) for value in column]
        expected = sorted(zip(ranks, range(n_rows), strict=True))
        assert [(rank_of(entry), position_of(entry)) for entry in entries] == expected
