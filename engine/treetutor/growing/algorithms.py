"""The algorithms, as frozen presets for the one grower."""

from dataclasses import dataclass
from typing import Literal

from treetutor.splitting.choices import Categories, Placement, Ranking
from treetutor.tree.arrays import MissingPolicy

AlgorithmName = Literal["id3", "c45", "c50", "cart"]
CriterionName = Literal["entropy", "gain_ratio", "gini", "error", "variance"]
ThresholdRule = Literal["midpoint", "observed", "strict"]
RatioRule = Literal["plain", "above_average"]
ZeroGainRule = Literal["split", "stop"]
GroupingRule = Literal["best_subset", "one_against_rest"]
CutRule = Literal["every", "binned", "random"]
ClassWeight = Literal["balanced"]


@dataclass(frozen=True)
class Algorithm:
    """How one algorithm chooses splits. Limits on the tree's size, such as its depth, are in `Settings`."""

    title: str
    criterion: CriterionName
    categories: Categories
    missing_policy: MissingPolicy
    threshold: ThresholdRule = "midpoint"
    ratio_rule: RatioRule = "plain"
    zero_gain: ZeroGainRule = "split"
    min_samples_leaf: int = 1
    guards_thresholds: bool = False
    sizes_are_weights: bool = False
    epsilon: float = 0.0
    close_share: float = 0.0
    prunes_itself: bool = False  # on classes: it always collapses, and by default prunes pessimistically
    counts_known_rows: bool = False
    charges_by_span: bool = False
    pure_share: float = 1.0
    least_branch: float = 0.0
    collapse_share: float | None = None  # collapse from the leaves up, at this share of a node's errors
    root_wins_ties: bool = False
    # A program that no book varies has a ranking and a placement of its own, and takes no conventions.
    ranking: Ranking | None = None
    placement: Placement | None = None
    has_c50_steps: bool = False  # its own pruning, and winnowing, costs, rule sets and boosting

    @property
    def takes_conventions(self) -> bool:
        return self.ranking is None


ALGORITHMS: dict[AlgorithmName, Algorithm] = {
    # Mitchell's, with C4.5's thresholds and fractional rows for the tables that it was not made for.
    "id3": Algorithm("ID3", "entropy", Categories.BRANCH_EACH, MissingPolicy.FRACTIONS),
    # Release 8, as Weka's J48.
    "c45": Algorithm(
        "C4.5",
        "gain_ratio",
        Categories.BRANCH_EACH_IF_TWO_FILL,
        MissingPolicy.FRACTIONS,
        threshold="observed",
        ratio_rule="above_average",
        zero_gain="stop",
        min_samples_leaf=2,
        guards_thresholds=True,
        sizes_are_weights=True,
        epsilon=1e-6,
        close_share=1e-5,
        prunes_itself=True,
        counts_known_rows=True,
    ),
    # Release 2.07, with the defaults of R's C50 package.
    "c50": Algorithm(
        "C5.0",
        "gain_ratio",
        Categories.MERGED_GROUPS,
        MissingPolicy.FRACTIONS,
        zero_gain="stop",
        min_samples_leaf=2,
        guards_thresholds=True,
        sizes_are_weights=True,
        prunes_itself=True,
        charges_by_span=True,
        pure_share=0.999,
        least_branch=0.05,
        collapse_share=0.999,
        root_wins_ties=True,
        ranking=Ranking.RATIO_ABOVE_FLOOR,
        placement=Placement.MIDPOINT_SINGLE,
        has_c50_steps=True,
    ),
    # scikit-learn's defaults, with rpart's handling of categories and missing values.
    "cart": Algorithm("CART", "gini", Categories.BEST_SUBSET, MissingPolicy.SURROGATES),
}
