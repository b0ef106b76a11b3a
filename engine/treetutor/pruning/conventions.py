"""Where the books and programs disagree, as presets: pick one and get its numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning


@dataclass(frozen=True, eq=False)
class Convention:
    """A book's or program's values for fields of `Settings` and `Pruning`, apart from the algorithm."""

    title: str
    summary: str
    settings: Mapping[str, Any]
    pruning: Mapping[str, Any]

    def apply(self, settings: Settings, pruning: Pruning) -> tuple[Settings, Pruning]:
        """Set this convention's fields, and reset those that only other conventions set."""
        new_settings = {name: getattr(Settings, name) for name in SETTINGS_FIELDS} | dict(self.settings)
        new_pruning = {name: getattr(Pruning, name) for name in PRUNING_FIELDS} | dict(self.pruning)
        return replace(settings, **new_settings), replace(pruning, **new_pruning)


_AS_IN_MOST_BOOKS = {"threshold": "midpoint", "ratio_rule": "plain"}
_AS_IN_C45 = {"threshold": "observed", "ratio_rule": "above_average", "zero_gain": "stop"}

CONVENTIONS: dict[str, Convention] = {
    "default": Convention(
        "The algorithm's own",
        "ID3 as in Mitchell, C4.5 as in Weka, C5.0 as in R, CART as in scikit-learn.",
        {},
        {},
    ),
    "mitchell": Convention(
        "Mitchell",
        "Thresholds at midpoints, the plain gain ratio, and a split even at zero gain, which learns XOR.",
        _AS_IN_MOST_BOOKS | {"zero_gain": "split"},
        {"equal_error": "prune"},
    ),
    "weka": Convention(
        "Weka",
        "Thresholds at observed values, no split at zero gain, and J48's estimate of a leaf's errors.",
        _AS_IN_C45,
        {"formula": "j48", "equal_error": "prune"},
    ),
    "witten_frank": Convention(
        "Witten & Frank",
        "Thresholds at midpoints, and errors estimated by the normal approximation with z = 0.69.",
        _AS_IN_MOST_BOOKS | {"zero_gain": "stop"},
        {"formula": "normal", "z": 0.69},
    ),
    "quinlan": Convention(
        "Quinlan",
        "Thresholds at observed values, the exact binomial limit, and a cut at equal validation error.",
        _AS_IN_C45,
        {"formula": "binomial", "equal_error": "prune"},
    ),
    "zhou": Convention(
        "Zhou",
        "Thresholds at midpoints, and a subtree is kept unless cutting it lowers the validation error.",
        {"threshold": "midpoint", "ratio_rule": "above_average", "zero_gain": "split"},
        {"equal_error": "keep"},
    ),
    "li_hang": Convention(
        "Li Hang",
        "CART tests one category against the rest, and cost-complexity pruning weighs impurity.",
        _AS_IN_MOST_BOOKS | {"grouping": "one_against_rest"},
        {"risk": "impurity"},
    ),
    "rpart": Convention(
        "rpart",
        "Tests read x < t; 20 rows to split, 7 in a leaf; pruning weighs errors, with cp = 0.01.",
        {
            "threshold": "strict",
            "zero_gain": "stop",
            "min_samples_split": 20,
            "min_samples_leaf": 7,
            "max_depth": 30,
        },
        {"risk": "errors", "cp": 0.01, "ccp_alpha": None},
    ),
    "scikit_learn": Convention(
        "scikit-learn",
        "Thresholds at midpoints, a split even at zero gain, and pruning that weighs impurity.",
        {"threshold": "midpoint", "zero_gain": "split"},
        {"risk": "impurity"},
    ),
}

SETTINGS_FIELDS = tuple(dict.fromkeys(name for each in CONVENTIONS.values() for name in each.settings))
PRUNING_FIELDS = tuple(dict.fromkeys(name for each in CONVENTIONS.values() for name in each.pruning))
