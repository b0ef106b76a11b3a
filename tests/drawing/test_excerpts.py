import numpy as np
import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.drawing.paging import parts_around
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_excerpts_hold_their_centre_and_hang_together(algorithm):
    draw = np.random.default_rng(0)
    rows = pd.DataFrame({"many": draw.integers(12, size=90).astype(str), "x": draw.random(90)})
    tree = grow(encode(rows, pd.Series(draw.choice(["p", "q"], 90), name="y")), Settings(algorithm))
    for centre in range(tree.n_nodes):
        parts = parts_around(tree, centre, (3, 7, 15, tree.n_nodes))
        assert sorted(parts[0]) == list(range(tree.n_nodes))
        assert [len(part) for part in parts] == sorted({len(part) for part in parts}, reverse=True)
        assert len(parts[-1]) <= 3
        for part in parts:
            assert centre in part
            assert all(tree.parent(node) in part for node in sorted(part)[1:])
            assert all(len(set(tree.children(node)) & set(part)) != 1 for node in part)
