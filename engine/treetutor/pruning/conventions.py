"""Where the books and programs disagree, as presets: pick one and get its numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import Message


@dataclass(frozen=True, eq=False)
class Convention:
    """A book's or program's values for fields of `Settings` and `Pruning`, apart from the algorithm."""

    title: str | Message
    summary: Message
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
        Message("The algorithm's own"),
        Message("ID3 follows Mitchell, C4.5 follows Weka, C5.0 follows R, and CART follows scikit-learn."),
        {},
        {},
    ),
    "mitchell": Convention(
        "Mitchell",
        Message(
            "Thresholds are midpoints, the plain gain ratio is used, and a node is split even at zero gain, "
            "so XOR can be learned."
        ),
        _AS_IN_MOST_BOOKS | {"zero_gain": "split"},
        {"equal_error": "prune"},
    ),
    "weka": Convention(
        "Weka",
        Message(
            "Thresholds are values in the table, a split needs a gain above zero, and errors are estimated "
            "by J48's formula."
        ),
        _AS_IN_C45,
        {"formula": "j48", "equal_error": "prune"},
    ),
    "witten_frank": Convention(
        "Witten & Frank",
        Message(
            "Thresholds are midpoints, and errors are estimated by the normal approximation with z = 0.69."
        ),
        _AS_IN_MOST_BOOKS | {"zero_gain": "stop"},
        {"formula": "normal", "z": 0.69},
    ),
    "quinlan": Convention(
        "Quinlan",
        Message(
            "Thresholds are values in the table, errors are estimated by the exact binomial limit, and a "
            "subtree is pruned if a leaf does equally well on validation rows."
        ),
        _AS_IN_C45,
        {"formula": "binomial", "equal_error": "prune"},
    ),
    "zhou": Convention(
        Message("Zhou", context="author 周志华"),
        Message(
            "Thresholds are midpoints, and a subtree is pruned only if that lowers the validation error."
        ),
        {"threshold": "midpoint", "ratio_rule": "above_average", "zero_gain": "split"},
        {"equal_error": "keep"},
    ),
    "li_hang": Convention(
        Message("Li Hang", context="author 李航"),
        Message("CART splits one category from the rest, and cost-complexity pruning uses impurity."),
        _AS_IN_MOST_BOOKS | {"grouping": "one_against_rest"},
        {"risk": "impurity"},
    ),
    "rpart": Convention(
        "rpart",
        Message(
            "Conditions are written x < t. A split needs 20 rows and a leaf needs 7. Pruning uses errors, "
            "with cp = 0.01."
        ),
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
        Message("Thresholds are midpoints, a node is split even at zero gain, and pruning uses impurity."),
        {"threshold": "midpoint", "zero_gain": "split"},
        {"risk": "impurity"},
    ),
}

SETTINGS_FIELDS = tuple(dict.fromkeys(name for each in CONVENTIONS.values() for name in each.settings))
PRUNING_FIELDS = tuple(dict.fromkeys(name for each in CONVENTIONS.values() for name in each.pruning))
