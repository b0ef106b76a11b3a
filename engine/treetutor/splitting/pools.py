"""Pools: the rows of one class that share a bin or a value, added up so as to be scored as one row."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable
from treetutor.splitting.rows import NodeStats

N_TOTALS = 3
AMOUNT, WEIGHT, SIZE = range(N_TOTALS)


class Pools(NamedTuple):
    """Scratch arrays for one attribute's pools, in order of value."""

    ranks: Integers  # of each pool's bin or value
    slots: Integers
    entries: Integers
    totals: Floats  # a row each for AMOUNT, WEIGHT and SIZE


def new_pools(most: int) -> Pools:
    return Pools(
        np.empty(most, np.int32),
        np.empty(most, np.uint16),
        np.empty(most, np.int64),
        np.empty((N_TOTALS, most)),
    )


@jitable(pasted=True)
def pooled_rows(stats: NodeStats, pools: Pools, count: int) -> NodeStats:
    """The node with the first `count` pools for its rows. A pool's rank serves as its row number."""
    return NodeStats(
        rows=pools.ranks[:count],
        ordered=stats.ordered,
        used=stats.used,
        slots=pools.slots,
        amounts=pools.totals[AMOUNT],
        weights=pools.totals[WEIGHT],
        sizes=pools.totals[SIZE],
        tally=stats.tally,
        weight=stats.weight,
        size=stats.size,
        mean=stats.mean,
        impurity=stats.impurity,
        is_pure=stats.is_pure,
        tolerance=stats.tolerance,
        is_unweighted=False,
    )
