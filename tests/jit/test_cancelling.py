"""A degenerate table can keep one kernel busy for minutes, so its caller must be able to stop it."""

import numpy as np
import pandas as pd
import pytest

from treetutor.data.encoded import encode
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.jit.cancelling import at_checkpoints
from treetutor.jit.compiling import always_compiled
from treetutor.pruning.learning import learn

pytestmark = pytest.mark.slow


class GoneError(BaseException):
    pass


def leave():
    raise GoneError


def chain(n_rows):
    """Classes that alternate along the one attribute: each split peels off a single row."""
    return encode(pd.DataFrame({"x": np.arange(n_rows)}), pd.Series(np.arange(n_rows) % 2 == 0))


def test_a_chain_of_half_a_million_levels_can_be_abandoned():
    with always_compiled(), at_checkpoints(leave), pytest.raises(GoneError):
        grow(chain(500_000), Settings("cart"))
    assert grow(chain(4), Settings("cart")).n_leaves == 4


def test_checkpoints_that_pass_change_nothing():
    passed = []
    with always_compiled(), at_checkpoints(lambda: passed.append(True)):
        assert grow(chain(10_000), Settings("cart")).n_leaves == 10_000
    assert passed


@pytest.mark.parametrize("algorithm", ["c45", "c50"])
def test_raising_can_be_abandoned(algorithm):
    x = np.arange(3000)
    table = encode(pd.DataFrame({"x": x}), pd.Series(x // 300 % 2 == 0))
    with always_compiled():
        with at_checkpoints(leave), pytest.raises(GoneError):
            learn(table, Settings(algorithm))
        assert learn(table, Settings(algorithm)).tree.n_leaves == 10
