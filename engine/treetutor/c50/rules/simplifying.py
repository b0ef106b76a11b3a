"""From a node's path to a rule: conditions are dropped while the rule gets no worse or costs too much."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.jit.compiling import Kernel, jitable
from treetutor.splitting.criteria import x_log_x

# A bit that describes a rule counts for this much of a bit that describes its exceptions.
THEORY_SHARE = 0.23
_TOLERANCE = 1e-12

# One bit a row, so that sets of rows are intersected many rows at a time.
RowSet = NDArray[np.uint32]
_ROWS_IN_A_WORD = 32


class Conditions(NamedTuple):
    """For each node, the condition on the branch into it: the rows that fail it, and its cost in bits."""

    parents: Integers
    failing: RowSet
    bits: Floats
    weights: Floats  # of the rows; empty if all are 1
    everything: RowSet
    total: float


def as_row_set(flags: Flags) -> RowSet:
    packed = np.packbits(flags, bitorder="little")
    return np.append(packed, np.zeros(-len(packed) % 4, np.uint8)).view("<u4")


def as_flags(rows: RowSet, n_rows: int) -> Flags:
    return np.unpackbits(rows.view(np.uint8), count=n_rows, bitorder="little").view(np.bool_)


@jitable
def log2_factorial(count: int) -> float:
    return math.lgamma(count + 1) / math.log(2)


@Kernel
def simplify(
    conditions: Conditions, node: int, of_class: RowSet, class_weight: float
) -> tuple[list[int], RowSet, float, float, bool]:
    """Drop conditions from the path to a node.

    Returns the nodes whose conditions are left, the rows that meet them, the weight of these and of those of
    the class, and whether the rule pays for its own description.
    """
    path = [node]
    while conditions.parents[path[0]] > 0:
        path.insert(0, conditions.parents[path[0]])
    meeting, fail_one = np.empty(len(of_class), np.uint32), np.empty(len(of_class), np.uint32)
    while True:
        find_near_rows(conditions, path, meeting, fail_one)
        cover, correct = weigh_common(conditions, meeting, meeting, of_class)
        bits, rates = 0.0, np.empty(len(path))
        lowest = math.inf
        for index, step in enumerate(path):
            more, more_correct = weigh_common(conditions, fail_one, conditions.failing[step], of_class)
            rates[index] = error_rate(cover + more, correct + more_correct)
            bits, lowest = bits + conditions.bits[step], min(lowest, rates[index])
        weakest = len(path) - 1
        while rates[weakest] > lowest + _TOLERANCE:
            weakest -= 1
        saved = bits_saved(cover, correct, class_weight, conditions.total)
        pays = THEORY_SHARE * (bits - log2_factorial(len(path))) <= saved
        if len(path) == 1 or (pays and rates[weakest] > error_rate(cover, correct) + _TOLERANCE):
            return path, meeting, cover, correct, pays
        path.pop(weakest)


@jitable(allocates=True)
def find_near_rows(conditions: Conditions, path: list[int], meeting: RowSet, fail_one: RowSet) -> None:
    """Fill in the rows that meet all the path's conditions, and those that fail exactly one."""
    for word in range(len(meeting)):
        meeting[word], fail_one[word] = conditions.everything[word], 0
    for step in path:
        failing = conditions.failing[step]
        for word in range(len(meeting)):
            fail_one[word] = (fail_one[word] & ~failing[word]) | (meeting[word] & failing[word])
            meeting[word] &= ~failing[word]


@jitable(inline=False)
def weigh_common(
    conditions: Conditions, first: RowSet, second: RowSet, of_class: RowSet
) -> tuple[float, float]:
    """The weight of the rows that are in both sets, and of those among them that are of the class."""
    if len(conditions.weights) == 0:
        count = n_correct = 0
        for word in range(len(first)):
            common = word_at(first, word) & word_at(second, word)
            count += count_bits(common)
            n_correct += count_bits(common & word_at(of_class, word))
        return float(count), float(n_correct)
    cover = correct = 0.0
    for word in range(len(first)):
        common = word_at(first, word) & word_at(second, word)
        while common:
            lowest = common & -common
            weight = conditions.weights[word * _ROWS_IN_A_WORD + count_bits(lowest - 1)]
            cover, correct = cover + weight, correct + weight * int(word_at(of_class, word) & lowest != 0)
            common ^= lowest
    return cover, correct


@jitable
def word_at(rows: RowSet, index: int) -> int:
    """A word as a signed number, since numba would make a float of an unsigned one less 1."""
    return int(rows[index]) & 0xFFFF_FFFF


@jitable
def count_bits(word: int) -> int:
    """The ones in a word. The compiler turns this loop into one instruction."""
    count = 0
    while word:
        word, count = word & (word - 1), count + 1
    return count


@jitable
def error_rate(cover: float, correct: float) -> float:
    """Laplace's estimate."""
    return (cover - correct + 1) / (cover + 2)


@jitable
def bits_saved(cover: float, correct: float, class_weight: float, total: float) -> float:
    """The bits that knowing the rule saves in telling its class from the rest."""
    return (
        bits_to_tell(class_weight, total)
        - bits_to_tell(correct, cover)
        - bits_to_tell(class_weight - correct, total - cover)
    )


@jitable
def bits_to_tell(of_class: float, weight: float) -> float:
    return x_log_x(weight) - x_log_x(of_class) - x_log_x(weight - of_class)
