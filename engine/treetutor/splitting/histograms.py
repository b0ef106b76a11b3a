"""A node's rows counted by bin, for a block of four attributes at a time.

A large node's histograms are kept, since its larger child's are these less the smaller child's.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.binning import CODES_IN_A_WORD, code_in
from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import jitable, unsigned
from treetutor.jit.pair_adding import Pairs, add_pair
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeStats, Training
from treetutor.tree.arrays import NONE, Record, record_type

_DEEPEST_KEPT = 12
_MOST_KEPT_BYTES = 64_000_000
# With fewer, counting them is as quick as subtracting.
_FEWEST_ROWS_TO_SUBTRACT = 1000
# A difference has the rounding errors of what it was taken from. Up to this ratio of their spreads, those
# stay far below the tolerance for ties.
_MOST_SHRINKAGE = 1000.0

# Amounts are deviations from `centre`. `spread` is weight × impurity at the node whose rows were counted.
LABEL = record_type(node=np.int64, block=np.int64, centre=np.float64, spread=np.float64)


class Pools(NamedTuple):
    """Scratch arrays in which one attribute's bins stand in for rows."""

    bins: Integers
    slots: Integers
    entries: Integers
    totals: Floats


class Histograms(NamedTuple):
    """The histograms, by page and block. Page 0 serves any node; then each depth has one per branch.

    If none are kept there is one page, and its one block serves all the blocks in turn.
    """

    sums: Pairs  # amount + weight × i, in the order of `cell_of`
    labels: Records
    pools: Pools


@jitable(allocates=True)
def new_histograms(training: Training, choices: Choices, can_subtract: bool) -> Histograms:
    n_blocks, n_cells = len(training.bin_codes), cell_of(training, training.n_slots, 0, 0)
    n_depths = min(choices.max_depth - 1, _DEEPEST_KEPT)
    n_pages = min(1 + 2 * n_depths, _MOST_KEPT_BYTES // max(1, 16 * n_blocks * n_cells))
    # If few attributes are drawn, a child seldom needs the blocks that its parent had.
    if not (can_subtract and n_pages >= 3 and 0 < n_blocks <= choices.attributes_tried):
        n_pages = n_blocks = 1
    labels = np.zeros((n_pages, n_blocks), LABEL)
    for page in range(n_pages):
        for block in range(n_blocks):
            labels[page, block].node = NONE
    most = n_cells // CODES_IN_A_WORD
    pools = Pools(
        np.empty(most, np.int32), np.empty(most, np.uint16), np.empty(most, np.int64), np.empty((4, most))
    )
    return Histograms(np.empty((n_pages, n_blocks, n_cells), np.complex128), labels, pools)


@jitable
def cell_of(training: Training, slot: int, code: int, member: int) -> int:
    return (slot * (int(training.bin_edges.shape[2]) + 1) + code) * CODES_IN_A_WORD + member


@jitable
def page_of(histograms: Histograms, node: int, block: int) -> int:
    """The page that holds this block of the node's histograms, or NONE."""
    for page in range(len(histograms.labels)):
        label = histograms.labels[page, block % histograms.labels.shape[1]]
        if label.node == node and label.block == block:
            return page
    return NONE


@jitable
def ensure_counted(
    training: Training, stats: NodeStats, node: int, block: int, histograms: Histograms
) -> int:
    """Count the block unless that is done. Returns its page."""
    found = page_of(histograms, node, block)
    page, place = max(found, 0), block % histograms.labels.shape[1]
    label = histograms.labels[page, place]
    if found == NONE or label.spread > _MOST_SHRINKAGE * stats.weight * stats.impurity:
        count_block(training, stats, node, block, histograms.sums[page, place], label)
    return page


@jitable(inline=False)
def count_block(
    training: Training, stats: NodeStats, node: int, block: int, sums: Pairs, label: Record
) -> None:
    label.node, label.block = node, block
    label.centre, label.spread = stats.mean, stats.weight * stats.impurity
    for cell in range(len(sums)):
        sums[cell] = 0
    words, rows, last = training.bin_codes[block], stats.rows, len(stats.rows) - 1
    # Words are fetched two rows ahead, so that no sum waits for its address.
    coming, next_but_one = int(words[rows[0]]), int(words[rows[min(1, last)]])
    for position in range(len(rows)):
        word, coming = coming, next_but_one
        next_but_one = int(words[unsigned(int(rows[unsigned(min(position + 2, last))]))])
        slot = int(stats.slots[position]) if training.n_slots > 1 else 0
        amount, weight = stats.amounts[position], stats.weights[position]
        for member in range(CODES_IN_A_WORD):
            add_pair(sums, cell_of(training, slot, code_in(word, member), member), amount, weight)


@jitable
def is_worth_subtracting(histograms: Histograms, depth: int, n_rows: int) -> bool:
    """Whether to get histograms by subtraction, for children at this depth with so many rows in all."""
    return 2 * depth < len(histograms.labels) and n_rows >= _FEWEST_ROWS_TO_SUBTRACT


@jitable(inline=False, hot=True)
def count_children(
    training: Training, smaller: NodeStats, branch: int, parent: int, node: Record, histograms: Histograms
) -> None:
    """Count the rows of `branch`, and give the other branch what is left of their parent's histograms."""
    sums, labels = histograms.sums, histograms.labels
    counted, rest = 2 * node.depth + 1 + branch, 2 * node.depth + 2 - branch
    for block in range(labels.shape[1]):
        whole = page_of(histograms, parent, block)
        if whole == NONE:
            continue
        child = node.first_child + branch
        count_block(training, smaller, child, block, sums[counted, block], labels[counted, block])
        labels[rest, block] = labels[whole, block]
        labels[rest, block].node = node.first_child + 1 - branch
        shift = smaller.mean - labels[whole, block].centre
        all_rows, taken, left = sums[whole, block], sums[counted, block], sums[rest, block]
        for cell in range(len(left)):
            left[cell] = all_rows[cell] - shifted(taken[cell], shift)


@jitable
def shifted(pair: complex, shift: float) -> complex:
    """The sums if every row's deviation were greater by `shift`."""
    return complex(pair.real + shift * pair.imag, pair.imag)
