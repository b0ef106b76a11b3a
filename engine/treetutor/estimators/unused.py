"""Which parameters would have no effect beside the others, so that they can be refused."""

from collections.abc import Callable, Mapping
from typing import Any

from treetutor.data.schema import Schema
from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor.splitting.choices import Categories


def unused_by_tree(settings: Settings, pruning: Pruning, schema: Schema) -> dict[str, str]:
    """The settings that this tree would not read, each with what it belongs to."""
    method, preset = pruning.method_for(settings, schema), settings.preset
    is_pessimistic = method == "pessimistic"
    takes_formula = is_pessimistic and not preset.has_c50_steps
    takes_z = takes_formula and pruning.formula == "normal"
    # Whatever prunes the first tree, C5.0 prunes those of boosting and winnowing in its own way.
    prunes_later_trees = is_pessimistic or (settings.trials > 1 and method != "none")
    estimates_errors = prunes_later_trees or settings.winnow
    may_cross_validate = method in ("cost_complexity", "depth")
    rules = [
        (
            "confidence",
            estimates_errors and not (takes_z and pruning.z is not None),
            "pessimistic pruning, when z is not given",
        ),
        ("subtree_raising", estimates_errors, "pessimistic pruning"),
        ("global_pruning", prunes_later_trees, "C5.0's pessimistic pruning"),
        ("formula", takes_formula, "pessimistic pruning, except in C5.0"),
        ("z", takes_z, "pessimistic pruning with the formula “normal”, except in C5.0"),
        ("equal_error", method == "reduced_error", "reduced-error pruning"),
        ("validation_share", pruning.needs_validation_rows, "reduced-error pruning and early stopping"),
        ("cp ccp_alpha risk", method == "cost_complexity", "cost-complexity pruning"),
        ("choice", may_cross_validate, "cost-complexity pruning and pruning by depth"),
        ("folds", may_cross_validate and bool(pruning.choice_used), "pruning that cross-validation guides"),
        ("ratio_rule", (settings.criterion or preset.criterion) == "gain_ratio", "the criterion gain_ratio"),
        ("grouping", preset.categories == Categories.BEST_SUBSET, "CART"),
    ]
    return {name: owner for names, is_read, owner in rules if not is_read for name in names.split()}


def refuse_unused(unused: Mapping[str, str], *records: Any, spell: Callable[[str], str] = str) -> None:
    """Raise ValueError if one of these records of settings has an unused one away from its default."""
    for record in records:
        for name, owner in unused.items():
            if name in vars(record) and getattr(record, name) != getattr(type(record), name):
                raise ValueError(
                    f"{spell(name)} would have no effect here, because it is only for {owner}. "
                    "Leave it out, or change the other settings so that it is used."
                )
