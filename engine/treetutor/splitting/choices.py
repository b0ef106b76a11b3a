"""The choices that make the one grower behave as ID3, C4.5, C5.0 or CART."""

from enum import IntEnum
from typing import NamedTuple

from treetutor.splitting.criteria import Criterion
from treetutor.tree.arrays import MissingPolicy


class Categories(IntEnum):
    """How a categorical attribute splits."""

    BRANCH_EACH = 0  # ID3: a branch for each value, whatever the node holds
    BRANCH_EACH_IF_TWO_FILL = 1  # C4.5: the same, if two branches get enough rows
    BEST_SUBSET = 2
    ONE_AGAINST_REST = 3
    MERGED_GROUPS = 4  # C5.0: any number of groups, found by merging


class Ranking(IntEnum):
    """The score by which attributes are compared."""

    GAIN = 0
    RATIO = 1
    RATIO_AMONG_AVERAGE_GAIN = 2
    RATIO_ABOVE_FLOOR = 3


class Placement(IntEnum):
    """Where a threshold sits between the two values that it separates."""

    MIDPOINT = 0
    OBSERVED = 1  # the table's largest value that is not above the midpoint
    MIDPOINT_STRICT = 2  # rpart: the test is x < t
    MIDPOINT_SINGLE = 3  # C5.0: a value on the midpoint goes where single precision sends it


class Cuts(IntEnum):
    """Which splits of an attribute are tried."""

    EVERY = 0
    BINNED = 1  # boosting: the cuts between a numeric attribute's bins
    RANDOM = 2  # extra-trees: one cut or grouping, drawn at random


class Surrogates(IntEnum):
    """Which splits get surrogates."""

    NEVER = 0
    FOR_UNSEEN_LEVELS = 1  # those that have no branch for some category
    ALWAYS = 2


class Choices(NamedTuple):
    criterion: Criterion
    ranking: Ranking
    categories: Categories
    placement: Placement
    cuts: Cuts
    missing_policy: MissingPolicy
    surrogates: Surrogates
    splits_on_zero_gain: bool
    guards_thresholds: bool  # C4.5: larger nodes need larger sides, and many cuts cost gain
    sizes_are_weights: bool  # whether row weights count towards the minimum sizes
    epsilon: float  # gains and sizes closer than this are equal
    close_share: float  # a few cuts between values that differ by less than this share are not charged for
    max_depth: int
    min_split: float
    min_leaf: float
    max_leaves: int  # 0 for no limit; with one, the best split anywhere goes first
    min_gain: float
    min_weighted_gain: float  # the gain times the node's weight
    attributes_tried: int
    seed: int
    counts_known_rows: bool = False  # J48: a threshold needs enough rows in number, whatever they weigh
    charges_by_span: bool = False  # the cuts charged for are at most the values' range over the cut's width
    pure_share: float = 1.0  # a node whose majority has this share is not split
    least_branch: float = 0.0  # a lighter branch counts as empty
    floor_of_average: float = 0.0  # the gain floor's shares of the average gain,
    floor_of_naming: float = 0.0  # and of the bits a row that it takes to name a test
    leaf_ratio: float = 0.0  # the leaves allowed for each unit of weight; 0 for no limit
    is_newton: bool = False  # weights are Hessians, and splits are scored as in `newton`
    reg_lambda: float = 0.0
    reg_alpha: float = 0.0
    min_child_weight: float = 0.0
    # Sums of weights have no rounding, so a bin or a side can be found by subtraction and still show that it
    # is empty. Counts of rows have none, and Hessians are rounded to have none. Only for boosting's trees.
    # It also sends numeric attributes to `score_newton_cuts`, in plain gradient boosting too, with λ = 0.
    has_exact_sums: bool = False
    # A node is pure if its targets' standard deviation is under this share of their mean.
    target_rounding: float = 0.0
