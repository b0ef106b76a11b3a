"""The record of each attribute's best split at a node, and the scratch arrays for finding it."""

import math
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from treetutor.data.presorting import bits_for_slots
from treetutor.data.schema import Floats, Integers, Records
from treetutor.jit.compiling import jitable
from treetutor.splitting.choices import Choices
from treetutor.splitting.criteria import Criterion
from treetutor.splitting.histograms import Histograms, new_histograms
from treetutor.splitting.pools import N_TOTALS, Pools, new_pools
from treetutor.splitting.rows import Training
from treetutor.tree.arrays import record_type

# Fractions of rows that should add up to a whole row may fall this far short.
_SIZE_SLACK = 1e-9
_MOST_BITS_TO_LOOK_UP = 20


class CandidateStatus(IntEnum):
    """Whether an attribute can win. Up to PENALISED it has a split and a gain; after that it has none."""

    VALID = 0
    BELOW_AVERAGE = 1  # or below C5.0's floor
    MANY_VALUED = 2
    NO_GAIN = 3
    TOO_MANY_BRANCHES = 4
    PENALISED = 5
    USED = 6
    NOT_OFFERED = 7
    ALL_MISSING = 8
    ONE_VALUE = 9
    TOO_FEW_ROWS = 10


CANDIDATE = record_type(
    gain=np.float64,  # after any penalty
    penalty=np.float64,
    n_charged=np.float64,  # the cuts that the penalty is for
    split_information=np.float64,
    score=np.float64,  # what it is ranked by
    minimum=np.float64,  # the size that a branch had to reach
    low=np.float64,  # the values on either side of a numeric cut
    high=np.float64,
    n_tried=np.int64,  # cuts or groupings
    n_branches=np.int32,
    status=np.int32,
    default_branch=np.int32,  # where Newton boosting sends missing values
)


class Workspace(NamedTuple):
    """The search's scratch arrays. `groups` holds each category's branch, attribute after attribute."""

    candidates: Records
    groups: Integers
    attributes: Integers  # in the order that they are scored
    tally: Floats
    other_tally: Floats
    known_tally: Floats
    running: Floats
    purity_below: Floats
    purity_above: Floats
    cut_gains: Floats
    x_log_x_table: Floats  # for whole numbers, about as many as there are rows
    level_tallies: Floats
    level_weights: Floats
    level_sizes: Floats
    value_totals: Floats  # by rank and slot, for `pool_by_value`
    pools: Pools
    histograms: Histograms


def new_workspace(training: Training, choices: Choices, n_rows: int, *, is_for_tree: bool) -> Workspace:
    n_attributes = len(training.values)
    most_levels = int((training.first_level[1:] - training.first_level[:-1]).max(initial=0))
    n_bits = min(n_rows.bit_length(), _MOST_BITS_TO_LOOK_UP) if choices.criterion == Criterion.ENTROPY else 0
    n_cells = training.distinct.shape[1] << bits_for_slots(training.n_slots)
    return Workspace(
        candidates=np.zeros(n_attributes, CANDIDATE),
        groups=np.zeros(training.first_level[-1], np.int32),
        attributes=np.empty(n_attributes, np.int64),
        tally=np.empty(training.n_slots),
        other_tally=np.empty(training.n_slots),
        known_tally=np.empty(training.n_slots),
        running=np.empty((2, 2, training.n_slots)),
        purity_below=np.empty(n_rows + 1),
        purity_above=np.empty(n_rows + 1),
        cut_gains=np.empty(n_rows),
        x_log_x_table=_x_log_x_table(n_bits),
        level_tallies=np.empty((most_levels, training.n_slots)),
        level_weights=np.empty(most_levels),
        level_sizes=np.empty(most_levels),
        value_totals=np.zeros(n_cells * N_TOTALS),
        pools=new_pools(max(n_cells, training.bin_edges.shape[2] * training.n_slots) + 1),
        histograms=new_histograms(training, choices, is_for_tree),
    )


@cache
def _x_log_x_table(n_bits: int) -> Floats:
    """`x_log_x` of each whole number under 2ⁿ. NumPy's own logarithm can differ in its last bit."""
    amounts = range(1, 2**n_bits)
    return np.append(0.0, np.arange(1, 2**n_bits) * np.fromiter(map(math.log2, amounts), np.float64))


@jitable
def count_levels(training: Training, attribute: int) -> int:
    return int(training.first_level[attribute + 1] - training.first_level[attribute])


@jitable
def reaches(choices: Choices, size: float, minimum: float) -> bool:
    return size >= minimum - max(choices.epsilon, _SIZE_SLACK)


@jitable
def clear(amounts: Floats) -> None:
    for index in range(len(amounts)):
        amounts[index] = 0.0
