"""The grower reuses and repacks the memory that holds waiting nodes' rows. No row may be lost by that."""

import numpy as np
import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import always_compiled


def crowded_table(seed, missing):
    """Eighty branches, each of which takes a part of every row with a gap, overflow the first row buffer."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"x": random.normal(size=600), "z": random.integers(0, 9, 600).astype(float)})
    for name, n_levels in (("many", 80), ("few", 3), ("some", 6)):
        X[name] = pd.Categorical(random.integers(0, n_levels, 600))
    return encode(
        X.mask(random.random(X.shape) < missing), pd.Series(pd.Categorical(random.integers(0, 3, 600)))
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("settings", "missing"),
    [
        (Settings("id3", max_depth=3), 0.3),
        (Settings("id3", max_leaf_nodes=400), 0.1),
        (Settings("cart", max_leaf_nodes=150), 0),
        (Settings("cart"), 0),
    ],
)
def test_each_leaf_holds_the_rows_that_prediction_sends_there(seed, settings, missing):
    table = crowded_table(seed, missing)
    with always_compiled():
        tree = grow(table, settings)
        ends = tree.reached_nodes(table.values)
    tallies = np.zeros(tree.arrays.tallies.shape)
    np.add.at(tallies, (ends.nodes, table.targets[ends.rows].astype(int)), ends.shares)
    leaves = tree.nodes["n_children"] == 0
    assert tree.n_leaves > 100
    assert tree.arrays.tallies[leaves] == pytest.approx(tallies[leaves])
