"""What a user may set about growing. None means the algorithm's own choice, or no limit."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, get_args

from treetutor.data.schema import Schema
from treetutor.data.translation import Translation
from treetutor.growing.algorithms import (
    ALGORITHMS,
    Algorithm,
    AlgorithmName,
    ClassWeight,
    CriterionName,
    CutRule,
    GroupingRule,
    RatioRule,
    ThresholdRule,
    ZeroGainRule,
)
from treetutor.growing.costs import Costs, checked_costs, renamed_costs
from treetutor.growing.moves import MOST_MOVES, Move
from treetutor.text.messages import Message, named, tr

MOST_TRIALS = 100
C50_FIELDS = ("subsets", "winnow", "rules", "trials", "costs", "winnowed")
CONVENTION_FIELDS = ("criterion", "threshold", "ratio_rule", "zero_gain")


@dataclass(frozen=True)
class Settings:
    algorithm: AlgorithmName = "id3"
    criterion: CriterionName | None = None
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int | None = None
    max_leaf_nodes: int | None = None
    min_gain: float = 0.0
    min_impurity_decrease: float = 0.0
    max_features: int | None = None
    random_state: int = 0
    threshold: ThresholdRule | None = None
    ratio_rule: RatioRule | None = None
    zero_gain: ZeroGainRule | None = None
    grouping: GroupingRule = "best_subset"
    tie_order: tuple[str, ...] = ()  # attributes that win ties, ahead of the column order
    class_weight: ClassWeight | None = None  # "balanced" gives every class the same total weight
    cuts: CutRule = "every"  # boosting's trees try the cuts between bins, and extra-trees one at random
    surrogates: bool = True  # without them, CART sends a row with a missing value to the larger side
    random_ties: bool = False  # in a forest, the seed and not the table orders the columns for ties
    # In an ensemble: by attribute, the rows that a category needs at a node to count as more than rare.
    min_category_rows: tuple[tuple[str, int], ...] = ()
    moves: tuple[Move, ...] = ()  # with any, `learn` builds the tree from these choices by hand

    # C5.0 alone reads these.
    subsets: bool = True
    winnow: bool = False
    rules: bool = False
    trials: int = 1
    costs: Costs = ()
    winnowed: tuple[str, ...] = ()  # the attributes that winnowing removed, which `learn` fills in

    def __post_init__(self) -> None:
        require_one_of(self, algorithm=AlgorithmName, criterion=CriterionName, threshold=ThresholdRule)
        require_one_of(self, ratio_rule=RatioRule, zero_gain=ZeroGainRule, grouping=GroupingRule)
        require_one_of(self, class_weight=ClassWeight, cuts=CutRule)
        require_at_least(self, max_depth=0, min_samples_split=2, min_samples_leaf=1, max_leaf_nodes=2)
        require_at_least(self, max_features=1, random_state=0, min_gain=0.0, min_impurity_decrease=0.0)
        is_plain_cart = self.algorithm == "cart" and self.threshold in (None, "midpoint")
        if self.cuts != "every" and (self.surrogates or not is_plain_cart or self.criterion == "gain_ratio"):
            raise ValueError(
                f"Cuts can be {self.cuts} only in CART: midpoints, plain gain and no surrogates."
            )
        require_one_of(self, **dict.fromkeys(("subsets", "winnow", "rules"), Literal[True, False]))
        require_at_least(self, trials=1)
        object.__setattr__(self, "costs", checked_costs(self.costs))
        if len(self.moves) > MOST_MOVES:
            raise ValueError(f"A tree can be built with at most {MOST_MOVES} choices by hand.")
        if self.trials > MOST_TRIALS:
            raise ValueError(f"trials must be at most {MOST_TRIALS}, not {self.trials}.")
        if self.rules and self.trials > 1:
            raise ValueError(tr("Rule sets cannot be boosted here. Ask for rules or for trials, not both."))
        if self.costs and (self.rules or self.trials > 1 or self.winnow):
            raise ValueError(tr("Costs work with a single tree here, without rules, trials or winnowing."))

    @property
    def preset(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def for_one_tree(self) -> "Settings":
        return replace(self, rules=False, trials=1)

    def renamed(self, names: Translation, target: str) -> "Settings":
        """The same settings for a table whose columns and categories are renamed."""
        return replace(
            self,
            tie_order=tuple(map(names.column, self.tie_order)),
            min_category_rows=tuple((names.column(name), rows) for name, rows in self.min_category_rows),
            moves=tuple(move.renamed(names) for move in self.moves),
            costs=renamed_costs(self.costs, names, target),
            winnowed=tuple(map(names.column, self.winnowed)),
        )

    def resolved(self, schema: Schema) -> "Settings":
        """These settings with the algorithm's own choices filled in, for a table of this kind."""
        preset = self.preset
        if not preset.takes_conventions:
            self._require_own_ways(schema)
        unread = {} if preset.has_c50_steps else {name: getattr(Settings, name) for name in C50_FIELDS}
        criterion = self.criterion or ("variance" if schema.is_regression else preset.criterion)
        if (criterion == "variance") != schema.is_regression:
            holds = "numbers, so it needs variance" if schema.is_regression else "classes"
            raise ValueError(f"The criterion {criterion} does not fit: {schema.target} holds {holds}.")
        if self.class_weight and schema.is_regression:
            raise ValueError(f"Class weights need classes, but {schema.target} holds numbers.")
        return replace(
            self,
            criterion=criterion,
            max_features=None if self.moves else self.max_features,
            min_samples_leaf=self.min_samples_leaf or preset.min_samples_leaf,
            threshold=self.threshold or preset.threshold,
            ratio_rule=self.ratio_rule or preset.ratio_rule,
            zero_gain=self.zero_gain or preset.zero_gain,
            **unread,
        )

    def _require_own_ways(self, schema: Schema) -> None:
        title = self.preset.title
        if schema.is_regression:
            wrong = Message("{algorithm} predicts classes, but {target} holds numbers. Use CART.")
            raise ValueError(wrong.tr(algorithm=title, target=named(schema.target)))
        for name in CONVENTION_FIELDS:
            if getattr(self, name) not in (None, getattr(self.preset, name)):
                raise ValueError(f"{title} has its own way to choose a split, so {name} cannot be set.")


@dataclass(frozen=True)
class ResidualTreeSettings(Settings):
    """For a tree of gradient boosting, whose targets were calculated and so have rounding errors."""


def _changed(settings: object, names: Iterable[str]) -> list[tuple[str, Any]]:
    """Defaults need no check, and a forest makes settings for every tree."""
    own, defaults = vars(settings), type(settings)
    return [(name, own[name]) for name in names if own[name] is not getattr(defaults, name)]


def require_one_of(settings: object, **literals: object) -> None:
    for name, value in _changed(settings, literals):
        if value not in (allowed := get_args(literals[name])):
            raise ValueError(f"{name} must be one of {', '.join(map(str, allowed))}, not {value!r}.")


def require_at_least(settings: object, **minimums: float) -> None:
    """A whole minimum asks for a whole number."""
    for name, value in _changed(settings, minimums):
        minimum = minimums[name]
        is_whole = isinstance(minimum, int)
        is_number = isinstance(value, Integral if is_whole else Real)
        if not (is_number and minimum <= value < math.inf):
            kind = "a whole number" if is_whole else "a number"
            raise ValueError(f"{name} must be {kind} of at least {minimum:g}, not {value!r}.")
