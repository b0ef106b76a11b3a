"""The sidebar's choices where the books disagree, and the presets that set them together."""

from typing import Any

import streamlit as st

from treetutor.data.schema import Schema
from treetutor.growing.settings import CONVENTION_FIELDS, Settings
from treetutor.pruning.conventions import CONVENTIONS, PRUNING_FIELDS, SETTINGS_FIELDS
from treetutor.pruning.settings import Pruning
from treetutor.splitting.choices import Categories
from treetutor_app.state import settings
from treetutor_app.state.settings import CONVENTION, GROWING, TREE
from treetutor_app.widgets.controls import number, pick, show_text, value_args
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.pruning_settings import FORMULAS

_VARIANTS: dict[str, tuple[str, dict[Any, str], str]] = {
    "threshold": (
        "Threshold",
        {"midpoint": "Midpoint, x ≤ t", "observed": "Observed value below", "strict": "Midpoint, x < t"},
        "Between 75 and 80, most books cut at 77.5 and C4.5 at 75.",
    ),
    "ratio_rule": (
        "Gain ratio",
        {"plain": "Highest of all", "above_average": "Among average gains"},
        "C4.5 considers only attributes whose gain is at least the average.",
    ),
    "zero_gain": (
        "At zero gain",
        {"split": "Split anyway", "stop": "Stop"},
        "Splitting anyway lets a tree learn XOR.",
    ),
    "grouping": (
        "Categories",
        {"best_subset": "Best subset", "one_against_rest": "One against the rest"},
        "How CART makes two branches of many values.",
    ),
    "formula": ("Pessimistic error", FORMULAS, "How the upper limit of a leaf's error rate is found."),
    "equal_error": (
        "At equal validation error",
        {"prune": "Prune", "keep": "Keep"},
        "What happens to a subtree that does no better and no worse than a leaf.",
    ),
    "risk": (
        "Cost-complexity risk",
        {"errors": "Errors", "impurity": "Impurity"},
        "rpart counts errors; scikit-learn adds up impurity.",
    ),
}


def convention_settings(schema: Schema, chosen: Settings, pruning: Pruning) -> None:
    name = CONVENTION.get()
    convention = CONVENTIONS[name]
    fields = {**convention.settings, **convention.pruning}
    is_changed = any(settings.chosen(field) != value for field, value in fields.items())
    title = "Conventions" if name == "default" else f"Conventions: {convention.title}"
    with expander(title + (", changed" if is_changed else ""), "conventions") as is_open:
        if not is_open:
            return
        titles = {key: str(each.title) for key, each in CONVENTIONS.items()}
        st.selectbox(
            "Follow", list(titles), format_func=titles.__getitem__, **value_args("convention", name, _follow)
        )
        show_text(str(convention.summary), "aside")
        if not chosen.preset.takes_conventions:
            show_text(
                f"{chosen.preset.title} keeps its own thresholds, choice of split and estimates.", "aside"
            )
        for field, value in _in_force(schema, chosen, pruning).items():
            label, options, help_text = _VARIANTS[field]
            pick(label, TREE[field], options, value, help_text)
            if (field, value) == ("formula", "normal"):
                number("z", "z", "Witten & Frank round it to 0.69.", "from the confidence", step=0.01)
        if len(schema.attributes) > 1:
            st.multiselect(
                "Ties go to",
                schema.names,
                placeholder="the first column",
                select_all=False,
                help="Attributes picked here win ties, in the order picked.",
                **value_args("tie_order", list(chosen.tie_order), GROWING["tie_order"].set),
            )


def _in_force(schema: Schema, chosen: Settings, pruning: Pruning) -> dict[str, Any]:
    """Return the variants that matter to this table, algorithm and method, with their present values."""
    used, method = chosen.resolved(schema), pruning.method_for(chosen, schema)
    is_rpart = pruning.follows_rpart(chosen)
    has_categories = any(attribute.is_category for attribute in schema.attributes)
    variants = {
        "threshold": (bool(schema.numeric), chosen.threshold or ("strict" if is_rpart else used.threshold)),
        "ratio_rule": (used.criterion == "gain_ratio", used.ratio_rule),
        "zero_gain": (True, chosen.zero_gain or ("stop" if is_rpart else used.zero_gain)),
        "grouping": (has_categories and used.preset.categories == Categories.BEST_SUBSET, used.grouping),
        "formula": (method == "pessimistic", pruning.formula),
        "equal_error": (method == "reduced_error", pruning.equal_error),
        "risk": (method == "cost_complexity" and not schema.is_regression, pruning.risk_used),
    }
    if not used.preset.takes_conventions:
        variants = {
            field: one for field, one in variants.items() if field not in (*CONVENTION_FIELDS, "formula")
        }
    return {field: value for field, (applies, value) in variants.items() if applies}


def _follow(name: str) -> None:
    """Switch convention. Limits that the visitor set stay, unless this convention has its own."""
    own = {**CONVENTIONS[name].settings, **CONVENTIONS[name].pruning}
    for field in (*SETTINGS_FIELDS, *PRUNING_FIELDS):
        if field in own or field in _VARIANTS or field == "z":
            TREE[field].clear()
    CONVENTION.set(name)
