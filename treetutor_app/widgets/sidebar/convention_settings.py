"""The sidebar's choices where the books disagree, and the presets that set them together."""

from typing import Any

import streamlit as st

from treetutor.data.schema import Schema
from treetutor.growing.settings import CONVENTION_FIELDS, Settings
from treetutor.pruning.conventions import CONVENTIONS, PRUNING_FIELDS, SETTINGS_FIELDS
from treetutor.pruning.settings import Pruning
from treetutor.splitting.choices import Categories
from treetutor.text.messages import Message, tr
from treetutor_app.state import settings
from treetutor_app.state.setting_phrases import phrase
from treetutor_app.state.settings import CONVENTION, GROWING, TREE
from treetutor_app.widgets.controls import pick, select, setting_input, show_text, value_args
from treetutor_app.widgets.sidebar.pruning_settings import FORMULAS

_VARIANTS: dict[str, tuple[Message, dict[Any, Message], Message]] = {
    "threshold": (
        Message("Threshold"),
        {
            "midpoint": Message("Midpoint, x ≤ t"),
            "observed": Message("A value in the table"),
            "strict": Message("Midpoint, x < t"),
        },
        Message("Between the values 75 and 80, most books use the threshold 77.5. C4.5 uses 75."),
    ),
    "ratio_rule": (
        Message("Gain ratio compares"),
        {"plain": Message("All attributes"), "above_average": Message("Gain ≥ mean gain")},
        Message("C4.5 compares only the attributes whose gain is at least the mean gain."),
    ),
    "zero_gain": (
        Message("If the best gain is 0"),
        {"split": Message("Split anyway"), "stop": Message("Make a leaf")},
        Message("A tree can learn XOR only if it splits when the gain is 0."),
    ),
    "grouping": (
        Message("Splits on categories"),
        {"best_subset": Message("Best subset"), "one_against_rest": Message("One against the rest")},
        Message("How CART divides many categories between two branches."),
    ),
    "formula": (
        Message("Pessimistic error"),
        FORMULAS,
        Message("How the upper confidence limit of a leaf's error rate is calculated."),
    ),
    "equal_error": (
        Message("If validation errors are equal"),
        {"prune": Message("Prune the subtree"), "keep": Message("Keep the subtree")},
        Message("What happens when a subtree and a leaf have the same error on the validation rows."),
    ),
    "risk": (
        Message("Cost-complexity risk"),
        {"errors": Message("Misclassified rows"), "impurity": Message("Impurity")},
        Message("R's rpart counts the misclassified rows. scikit-learn adds up the impurity of the leaves."),
    ),
}


def convention_phrases(schema: Schema, chosen: Settings, pruning: Pruning) -> list[str]:
    """Name the convention, and say whether the visitor has departed from it."""
    name = CONVENTION.get()
    own = {**CONVENTIONS[name].settings, **CONVENTIONS[name].pruning}
    fields = {*own, *_in_force(schema, chosen, pruning)}
    is_changed = any(settings.chosen(field) != own.get(field, TREE[field].default) for field in fields)
    return [phrase("convention", name)] * (name != "default") + [tr("changed conventions")] * is_changed


def convention_settings(schema: Schema, chosen: Settings, pruning: Pruning) -> None:
    name = CONVENTION.get()
    titles = {key: each.title for key, each in CONVENTIONS.items()}
    select(
        tr("Follow a book or program"),
        "convention",
        titles,
        name,
        _follow,
        help=str(CONVENTIONS[name].summary),
    )
    if name != "default":
        show_text(str(CONVENTIONS[name].summary), "aside")
        if not chosen.preset.takes_conventions:
            show_text(
                tr("C5.0 always uses its own thresholds, choice of split and error estimates."), "aside"
            )
    for field, value in _in_force(schema, chosen, pruning).items():
        label, options, help_text = _VARIANTS[field]
        pick(str(label), TREE[field], options, value, str(help_text))
        if (field, value) == ("formula", "normal"):
            setting_input(
                "z", "z", tr("Witten and Frank round z to 0.69."), tr("from the confidence factor"), step=0.01
            )
    if len(schema.attributes) > 1:
        st.multiselect(
            tr("In a tie, choose"),
            schema.original.names,
            format_func=schema.translation.column,
            placeholder=tr("the first column"),
            select_all=False,
            help=tr("If several attributes have the same score, the first one in this list is chosen."),
            **value_args(
                "tie_order",
                [*map(schema.translation.inverse.column, chosen.tie_order)],
                GROWING["tie_order"].set,
            ),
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
