"""A node's rows counted by bin.

A large node's histograms and totals are kept, since its larger child's are these less the smaller child's.
"""

from typing import NamedTuple

import numpy as np

from treetutor.data.binning import CODES_IN_A_WORD, MOST_BINS, code_in
from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import jitable, unsigned
from treetutor.jit.pair_adding import Pairs, add_pair
from treetutor.splitting.choices import Choices
from treetutor.splitting.rows import NodeStats, StatsBuffers, Totals, Training, sum_gradients
from treetutor.tree.arrays import NONE, Record, record_type

# A cell for each code, and a few more so that attributes do not compete for the same places in the cache.
_CELLS_PER_ATTRIBUTE = MOST_BINS + 5
# A pass over the rows fills this many words' histograms. With fewer, rows in one bin wait for each other.
_MOST_WORDS_TOGETHER = 6
# For any node whose histograms were not found when its parent was split.
SCRATCH_PAGE = 0
_DEEPEST_KEPT = 12
_MOST_KEPT_BYTES = 64_000_000
# With fewer, counting them is as quick as subtracting.
_FEWEST_ROWS_TO_SUBTRACT = 200
# A difference has the rounding errors of what it was taken from. Up to this ratio of their spreads, those
# stay far below the tolerance for ties.
_MOST_SHRINKAGE = 1000.0
# Newton boosting's sums are never centred, so counting again helps only to tell whether a node is pure.
_NEWTON_SHARE_OF_OFFSET = 1e-6

# What a page holds. Amounts are deviations from `centre`, and `total` and `squares` are sums of those.
# Totals whose weight × impurity is not above `least_spread` are too much blurred by rounding.
LABEL = record_type(
    node=np.int64,
    first_word=np.int64,  # NONE if the page has only totals
    centre=np.float64,
    weight=np.float64,
    total=np.float64,
    squares=np.float64,
    least_spread=np.float64,
)


class Histograms(NamedTuple):
    """The histograms, by page and slot. After the scratch page, each depth has one per branch.

    A page holds every attribute. If that would be wasteful, the only page holds one word's four at a time.
    """

    sums: Pairs  # amount + weight × i
    labels: Records
    bin_counts: Integers  # by attribute, and 0 for those that only fill the last word
    n_words: int  # on a page
    sizes: Floats  # scratch: one attribute's rows, counted by code and slot


def new_histograms(training: Training, choices: Choices, is_for_tree: bool) -> Histograms:
    """The pages for a whole tree, or for one look at one node."""
    n_words, word_cells = len(training.bin_codes), CODES_IN_A_WORD * _CELLS_PER_ATTRIBUTE
    n_pages = page_for(min(choices.max_depth, _DEEPEST_KEPT), 1) + 1 if choices.has_exact_sums else 1
    n_pages = min(n_pages, _MOST_KEPT_BYTES // max(1, 16 * n_words * word_cells * training.n_slots))
    if n_pages == 0 or min(choices.attributes_tried, len(training.preference)) < n_words or not is_for_tree:
        n_pages, n_words = 1, min(n_words, 1)
    bin_counts = np.zeros(len(training.bin_codes) * CODES_IN_A_WORD, np.int64)
    if n_words:
        bin_counts[: len(training.values)] = np.isfinite(training.bin_edges[:, 0]).sum(axis=1)
    sizes = np.empty((training.bin_edges.shape[2] + 1) * training.n_slots)
    sums = np.zeros((n_pages, training.n_slots, n_words * word_cells), np.complex128)
    labels = np.zeros(n_pages, LABEL)
    labels["node"] = NONE
    return Histograms(sums, labels, bin_counts, n_words, sizes)


@jitable(pasted=True)
def page_for(depth: int, branch: int) -> int:
    """The page that a child at this depth, on branch 0 or 1 of its parent, is given."""
    return 2 * depth - 1 + branch


@jitable
def page_of(histograms: Histograms, node: int) -> int:
    """The page that holds this node, or NONE."""
    for page in range(len(histograms.labels)):
        if histograms.labels[page].node == node:
            return page
    return NONE


@jitable
def find_histogram(
    training: Training, choices: Choices, stats: NodeStats, node: int, attribute: int, histograms: Histograms
) -> tuple[int, int]:
    """The page and the first cell of an attribute's histogram. It is counted unless that is done."""
    page = max(page_of(histograms, node), SCRATCH_PAGE)
    label, first_word = histograms.labels[page], attribute // CODES_IN_A_WORD * int(histograms.n_words == 1)
    if label.node != node or label.first_word != first_word:
        squares = stats.weight * stats.impurity + stats.tally[0] ** 2 / stats.weight
        write_label(label, choices, node, stats.mean, (stats.weight, stats.tally[0], squares))
        label.first_word = first_word
        words = training.bin_codes[first_word : first_word + histograms.n_words]
        counts = histograms.bin_counts[first_word * CODES_IN_A_WORD :]
        count_bins(
            words, counts, stats.rows, stats.slots, stats.amounts, stats.weights, histograms.sums[page]
        )
    return page, (attribute - first_word * CODES_IN_A_WORD) * _CELLS_PER_ATTRIBUTE


@jitable
def write_label(
    label: Record, choices: Choices, node: int, centre: float, sums: tuple[float, float, float]
) -> None:
    """Label a page with the weight, total and squares that were added up from a node's own rows."""
    label.node, label.first_word, label.centre = node, NONE, centre
    label.weight, label.total, label.squares = sums
    offset = label.squares - spread_of(label)
    ignored = offset * (1 - _NEWTON_SHARE_OF_OFFSET) if choices.is_newton else 0.0
    label.least_spread = (label.squares - ignored) / _MOST_SHRINKAGE


@jitable
def spread_of(label: Record) -> float:
    """Weight × impurity."""
    return float(label.squares - label.total * label.total / label.weight) if label.weight > 0 else 0.0


@jitable(inline=False)
def count_bins(
    words: Integers,
    bin_counts: Integers,
    rows: Integers,
    slots: Integers,
    amounts: Floats,
    weights: Floats,
    sums: Pairs,
) -> None:
    """Fill a page with the histograms of the attributes in `words`. Missing values' cells are never read."""
    for slot in range(len(sums)):
        for attribute in range(len(words) * CODES_IN_A_WORD):
            cells = sums[slot, attribute * _CELLS_PER_ATTRIBUTE :]
            for code in range(bin_counts[attribute]):
                cells[code] = 0
    n_passes = (len(words) - 1) // max(1, _MOST_WORDS_TOGETHER // len(sums)) + 1
    for number in range(n_passes):
        first, end = len(words) * number // n_passes, len(words) * (number + 1) // n_passes
        own_words, start = words[first:end], first * CODES_IN_A_WORD * _CELLS_PER_ATTRIBUTE
        for position in range(len(rows)):
            row, amount, weight = unsigned(int(rows[position])), amounts[position], weights[position]
            cells = sums[slots[position] if len(sums) > 1 else 0]
            for index in range(len(own_words)):
                word = int(own_words[index, row])
                for member in range(CODES_IN_A_WORD):
                    first_cell = start + (index * CODES_IN_A_WORD + member) * _CELLS_PER_ATTRIBUTE
                    add_pair(cells, first_cell + code_in(word, member), amount, weight)


@jitable
def is_worth_subtracting(histograms: Histograms, depth: int, n_rows: int) -> bool:
    """Whether to get histograms by subtraction, for children at this depth with so many rows in all."""
    return page_for(depth, 1) < len(histograms.labels) and n_rows >= _FEWEST_ROWS_TO_SUBTRACT


@jitable(inline=False, hot=True)
def count_children(
    training: Training,
    choices: Choices,
    stats_buffers: StatsBuffers,
    rows: Integers,
    branch: int,
    parent: int,
    node: Record,
    histograms: Histograms,
) -> None:
    """Count the rows of `branch`, and give the other branch what remains of their parent's page."""
    whole, depth, other = page_of(histograms, parent), node.depth + 1, 1 - branch
    if whole == NONE:
        return
    counted = page_for(depth, branch)
    centre, label = histograms.labels[whole].centre, histograms.labels[counted]
    weight, _, _, squares, _ = sum_gradients(stats_buffers, training, rows, centre)
    write_label(label, choices, node.first_child + branch, centre, (weight, stats_buffers.tally[0], squares))
    if depth < choices.max_depth:
        label.first_word, (slots, amounts, weights) = 0, stats_buffers[:3]
        sums = histograms.sums[counted]
        count_bins(training.bin_codes, histograms.bin_counts, rows, slots, amounts, weights, sums)
    subtract(histograms, whole, counted, page_for(depth, other), node.first_child + other)


@jitable
def subtract(histograms: Histograms, whole: int, counted: int, rest: int, node: int) -> None:
    """Fill the page `rest`, for `node`, with the page `whole` less the page `counted`."""
    labels, sums = histograms.labels, histograms.sums
    labels[rest] = labels[whole]
    remaining, taken = labels[rest], labels[counted]
    remaining.node, remaining.first_word = node, taken.first_word
    remaining.weight, remaining.total = remaining.weight - taken.weight, remaining.total - taken.total
    remaining.squares -= taken.squares
    # As plain floats, several cells are subtracted in one instruction.
    cells, all_rows, some = (
        sums[rest, 0].view(np.float64),
        sums[whole, 0].view(np.float64),
        sums[counted, 0].view(np.float64),
    )
    for attribute in range(len(histograms.bin_counts) if taken.first_word != NONE else 0):
        start = 2 * attribute * _CELLS_PER_ATTRIBUTE
        for offset in range(2 * histograms.bin_counts[attribute]):
            index = np.uint64(start + offset)
            cells[index] = all_rows[index] - some[index]
    for label in (remaining, taken):
        if spread_of(label) <= label.least_spread:
            label.node = NONE


@jitable
def kept_totals(label: Record, n_rows: int, stats_buffers: StatsBuffers) -> Totals:
    """A child's totals from its page, in place of adding up its rows. A pure child has no page."""
    stats_buffers.tally[0] = label.total
    return label.weight, float(n_rows), label.centre, label.squares, False
