"""The flat arrays that hold a tree."""

from enum import IntEnum
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from treetutor.data.schema import Floats, Integers, Records

NONE = -1
Record = Any


class Stop(IntEnum):
    """Why a node is a leaf."""

    NOT_STOPPED = 0
    EMPTY = 1
    PURE = 2
    NO_ATTRIBUTE_LEFT = 3
    MAX_DEPTH = 4
    TOO_FEW_ROWS = 5
    NO_VALID_SPLIT = 6
    NO_GAIN = 7
    MIN_GAIN = 8
    MAX_LEAVES = 9
    PRUNED = 10
    NEARLY_PURE = 11
    LEAF_RATIO = 12
    MERGED = 13
    BY_HAND = 14


class MissingPolicy(IntEnum):
    """Where a row goes when it lacks the tested value."""

    FRACTIONS = 0  # down every branch, in proportion
    SURROGATES = 1  # by the node's other tests, then to the larger side
    DEFAULT_BRANCH = 2  # down the branch that was learned for it, which is its split's `larger_branch`


class Fields(np.void):  # type: ignore[misc]
    """A record whose fields are attributes, as in compiled code. `np.record` takes five times as long."""


def record_type(**fields: type) -> np.dtype[Any]:
    for name in fields:
        setattr(Fields, name, _field(name))
    return np.dtype((Fields, np.dtype(list(fields.items()), align=True)))


def _field(name: str) -> property:
    return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))


NODE = record_type(
    weight=np.float64,
    impurity=np.float64,
    gain=np.float64,
    parent=np.int32,
    depth=np.int32,
    first_child=np.int32,
    n_children=np.int32,
    first_test=np.int32,
    n_tests=np.int32,
    turn=np.int32,  # when the grower came to this node
    origin=np.int32,  # its index in the tree as grown, which pruning keeps
    stop=np.int32,
)

TEST = record_type(
    threshold=np.float64,  # NaN for a test on categories
    low=np.float64,  # the neighbouring values that the threshold separates
    high=np.float64,
    # Of the weight that knows the split's attribute, the share that a surrogate sends the same way.
    # For the split itself, the share that its larger side gets: the figure that surrogates must beat.
    agreement=np.float64,
    larger_branch=np.int32,  # that side, or the second; both are set with surrogates or in an rpart tree
    attribute=np.int32,
    first_level=np.int32,  # where its entries start in `level_branches`; NONE for a threshold
    low_branch=np.int32,  # the branch that small values take
)


class TreeArrays(NamedTuple):
    """A tree as flat arrays. The root is node 0. A node's children are adjacent and come after it.

    A node's first test is its split; any others are surrogates. `tallies[node]` is the weight of each class,
    or for regression the weighted sum of targets. `level_branches` gives each category's branch, or NONE for
    one that the node never saw. A `strict` tree asks x < t in place of x ≤ t.
    """

    nodes: Records
    tallies: Floats
    tests: Records
    level_branches: Integers
    missing_policy: MissingPolicy
    strict: bool
