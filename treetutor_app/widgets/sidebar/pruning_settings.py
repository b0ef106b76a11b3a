"""The sidebar's choices about pruning and about which rows train. Every page shares them."""

from typing import Any

import streamlit as st

from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.growing.settings import Settings
from treetutor.pruning.roles import roles_from_labels
from treetutor.pruning.settings import Pruning
from treetutor.text.numbers import counted
from treetutor_app.state import settings
from treetutor_app.state.link import Param
from treetutor_app.state.settings import ALL_ROWS, BY_COLUMN, GROWING, PRUNING, RANDOM_SPLIT, SPLIT
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import bounds, number, param_args, pick, show_text, value_args
from treetutor_app.widgets.expanders import expander

FORMULAS = {"j48": "J48's formula", "normal": "Normal approximation", "binomial": "Exact binomial"}
_CHOICES = {"one_standard_error": "One standard error", "minimum": "Lowest error"}
_GIVEN_ALPHAS = {"cp": "Given cp (rpart)", "ccp_alpha": "Given α (scikit-learn)"}
_CROSS_VALIDATING = ("cost_complexity", "depth")
_PERCENTS = {"Validation": settings.VALIDATION_PERCENT, "Test": settings.TEST_PERCENT}
_FIRST_ALPHA = 0.01
_MOST_ROLE_LABELS = 12
_FEWEST_ROWS_TO_SPLIT = 40


def is_too_small_to_split(data: LoadedTable) -> bool:
    return data.encoded.n_rows < _FEWEST_ROWS_TO_SPLIT


def pruning_settings(data: LoadedTable, chosen: Settings, pruning: Pruning, expanded: bool) -> None:
    schema = data.schema
    method = pruning.method_for(chosen, schema)
    can_validate = SPLIT.get() != ALL_ROWS or pruning.needs_validation_rows or not is_too_small_to_split(data)
    title = (
        "early stopping"
        if method == "none" and pruning.early_stopping
        else str(METHOD_NAMES[method]).lower().removesuffix(" pruning").replace("no", "none")
    )
    with expander(f"Pruning: {title}", "pruning", expanded) as is_open:
        if not is_open:
            return
        applies = {"pessimistic": not schema.is_regression, "reduced_error": can_validate}
        methods = {name: text for name, text in METHOD_NAMES.items() if applies.get(name, True)}
        pick("Method", PRUNING["method"], methods, method)
        if method == "pessimistic":
            confidence_help = "A lower confidence is more pessimistic, and prunes more."
            number("Confidence", "confidence", confidence_help, step=0.05, format="%g")
            raising_help = "A node's heaviest branch may take its place."
            st.toggle("Subtree raising", help=raising_help, **param_args(PRUNING["subtree_raising"]))
            if chosen.preset.has_c50_steps and not chosen.costs:
                global_help = "A second pass gives up one standard error of training errors for fewer leaves."
                st.toggle("Global pruning", help=global_help, **param_args(PRUNING["global_pruning"]))
        if method in _CROSS_VALIDATING:
            _size_choice(pruning, method == "cost_complexity")
        if not can_validate:
            show_text(
                f"With {counted(data.encoded.n_rows, 'row')}, too few can be held out to judge a cut, so "
                "only the methods that need no split are offered. Rows, below, can split it all the same.",
                "aside",
            )
            return
        early_help = "Refuse a split that does not lower the error on the validation rows."
        st.toggle("Early stopping", help=early_help, **param_args(PRUNING["early_stopping"]))


def _size_choice(pruning: Pruning, has_alpha: bool) -> None:
    options = _CHOICES | (_GIVEN_ALPHAS if has_alpha else {})
    rule = pruning.choice_used or ("cp" if pruning.cp is not None else "ccp_alpha")
    st.selectbox(
        "Size chosen by",
        list(options),
        format_func=options.__getitem__,
        help="One standard error takes the smallest tree that cross-validates nearly as well as the best.",
        **value_args("choice", rule, choose_size_by),
    )
    if rule == "cp":
        number("cp", "cp", "α as a share of the root's risk.", step=0.005, format="%g")
    elif rule == "ccp_alpha":
        number("α", "ccp_alpha", "The risk that each extra leaf must save.", step=0.005, format="%g")
    number("Folds", "folds", "The training rows are cut into this many parts for cross-validation.")


def choose_size_by(rule: str, alpha: float = _FIRST_ALPHA) -> None:
    """Set how the tree's size is chosen: a rule of cross-validation, or "cp" or "ccp_alpha" with a value."""
    if rule in _GIVEN_ALPHAS:
        for name in _GIVEN_ALPHAS:
            PRUNING[name].set(alpha if name == rule else None)
    PRUNING["choice"].set(None if rule in _GIVEN_ALPHAS else rule)


def row_settings(data: LoadedTable, chosen: Settings, pruning: Pruning) -> None:
    options = {ALL_ROWS: "All rows", RANDOM_SPLIT: "A random split"}
    options |= {BY_COLUMN + name: f"As in column {name}" for name in role_columns(data)}
    split = SPLIT.get() if SPLIT.get() in options else ALL_ROWS
    holds_out = split != ALL_ROWS or pruning.needs_validation_rows
    with expander(f"Rows: {'some held out' if holds_out else 'all train'}", "split") as is_open:
        if not is_open:
            return
        split_help = "Validation rows guide pruning. Test rows are only ever scored."
        pick("Train on", SPLIT, options, split, split_help)
        if split == RANDOM_SPLIT:
            for label, param in _PERCENTS.items():
                st.slider(f"{label} rows", format="%d%%", **bounds(param), **param_args(param))
        elif split == ALL_ROWS and holds_out:
            st.caption("This pruning needs validation rows, so a third of the rows are held out for it.")
        if holds_out or pruning.method_for(chosen, data.schema) in _CROSS_VALIDATING:
            number("Seed", "seed", "Draws the split and the folds. The same seed draws the same rows.")
        if data.schema.classes:
            balance_help = "Weights the rows so that every class counts the same in all."
            balance_toggle(GROWING["class_weight"], balance_help)


def balance_toggle(weight: Param[Any], help: str) -> None:
    arguments = value_args(weight.name, bool(weight.get()), lambda on: weight.set("balanced" if on else None))
    st.toggle("Balance the classes", help=help, **arguments)


def role_columns(data: LoadedTable) -> list[str]:
    """The columns whose values say train, validation or test."""
    names = []
    for column in data.table.columns:
        if 1 < len(column.labels) <= _MOST_ROLE_LABELS and column.name != data.table.target:
            try:
                roles_from_labels(column.labels)
            except ValueError:
                continue
            names.append(column.name)
    return names
