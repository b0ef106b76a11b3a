"""Putting a node's rows in order of a numeric attribute.

Most attributes have a sorted list at each node. One with few distinct values needs none: its rows are counted
by value, which is quicker than scanning a list, and saves dividing that list at every split.
Boosting keeps no lists at all, and counts by bin.
"""

import math

from treetutor.data.presorting import MISSING_RANK, bits_for_slots, entry_of
from treetutor.data.schema import Floats, Integers
from treetutor.jit.compiling import jitable, unsigned
from treetutor.splitting.binned import pool_by_bin
from treetutor.splitting.candidates import Workspace
from treetutor.splitting.choices import Choices, Cuts
from treetutor.splitting.pools import AMOUNT, N_TOTALS, SIZE, WEIGHT, Pools, pooled_rows
from treetutor.splitting.rows import NodeStats, Training


@jitable(pasted=True)
def in_order_of(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, workspace: Workspace
) -> tuple[NodeStats, Integers, tuple[Floats, Floats]]:
    """The node's rows or their pools, their sorted entries, and each one's lowest and highest value."""
    index, pools = training.order_index[attribute], workspace.pools
    if choices.cuts == Cuts.BINNED:
        lowest, highest = training.bin_edges[attribute, 0], training.bin_edges[attribute, 1]
        count = pool_by_bin(training, choices, stats, node, attribute, workspace.histograms, pools)
    elif index < training.n_listed:
        return stats, stats.ordered[index], (training.values[attribute], training.values[attribute])
    else:
        counted = index - training.n_listed  # its place among the attributes that are counted by value
        lowest = highest = training.distinct[counted]
        count = pool_by_value(stats, training.ranks[counted], lowest, workspace.value_totals, pools)
    return pooled_rows(stats, pools, count), pools.entries[:count], (lowest, highest)


@jitable(hot=True)
def pool_by_value(stats: NodeStats, ranks: Integers, values: Floats, totals: Floats, pools: Pools) -> int:
    """Make a pool of each value and class that has rows, and return their number.

    `totals` is all 0 before and after. Only cells with weight are cleared, so no row at a node may weigh 0.
    """
    slot_bits = bits_for_slots(len(stats.tally))
    lowest, highest = len(totals), 0
    for position in range(len(stats.rows)):
        rank = unsigned(int(ranks[unsigned(int(stats.rows[position]))]))
        cell = unsigned(rank << slot_bits | int(stats.slots[position]))
        totals[unsigned(N_TOTALS * cell + AMOUNT)] += stats.amounts[position]
        totals[unsigned(N_TOTALS * cell + WEIGHT)] += stats.weights[position]
        totals[unsigned(N_TOTALS * cell + SIZE)] += stats.sizes[position]
        lowest, highest = min(lowest, cell), max(highest, cell)

    # The processor cannot predict which cells are empty, so the others are listed without a jump.
    cells, count = pools.entries, 0
    for cell in range(lowest, highest + 1):
        cells[unsigned(count)] = cell
        count += int(totals[unsigned(N_TOTALS * cell + WEIGHT)] > 0)
    for index in range(count):
        cell = unsigned(int(cells[index]))
        rank = pools.ranks[index] = cell >> slot_bits
        pools.slots[index] = cell - (rank << slot_bits)
        pools.entries[index] = entry_of(MISSING_RANK if math.isnan(values[rank]) else rank, index)
        for kind in range(N_TOTALS):
            place = unsigned(N_TOTALS * cell + kind)
            pools.totals[kind, index], totals[place] = totals[place], 0.0
    return count
