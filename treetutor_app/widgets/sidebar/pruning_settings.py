"""The sidebar's choices about pruning. Every page shares them."""

import streamlit as st

from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor.text.messages import Message, tr
from treetutor_app.state.setting_phrases import with_phrases
from treetutor_app.state.settings import ALL_ROWS, PRUNING, SPLIT
from treetutor_app.state.study import LoadedTable
from treetutor_app.widgets.controls import (
    in_scikit_learn,
    param_args,
    pick,
    select,
    setting_input,
    show_text,
)
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.split_settings import CROSS_VALIDATING, is_too_small_to_split

FORMULAS = {
    "j48": Message("J48's formula"),
    "normal": Message("Normal approximation"),
    "binomial": Message("Exact binomial"),
}
_CHOICES = {"one_standard_error": Message("One-standard-error rule"), "minimum": Message("Lowest error")}
_GIVEN_ALPHAS = {"cp": Message("A given cp (rpart)"), "ccp_alpha": Message("A given α (scikit-learn)")}
_FIRST_ALPHA = 0.01
_SHORT_NAMES = {
    "none": Message("none", context="pruning"),
    "reduced_error": Message("reduced-error"),
    "pessimistic": Message("pessimistic"),
    "cost_complexity": Message("cost-complexity"),
    "depth": Message("by depth"),
}


def pruning_settings(data: LoadedTable, chosen: Settings, pruning: Pruning, expanded: bool) -> None:
    schema = data.schema
    method = pruning.method_for(chosen, schema)
    can_validate = SPLIT.get() != ALL_ROWS or pruning.needs_validation_rows or not is_too_small_to_split(data)
    used = [str(_SHORT_NAMES[method])] * (method != "none" or not pruning.early_stopping)
    used += [tr("pre-pruning")] * pruning.early_stopping
    with expander(with_phrases(tr("Pruning"), used), "pruning", expanded) as is_open:
        if not is_open:
            return
        applies = {"pessimistic": not schema.is_regression, "reduced_error": can_validate}
        methods = {name: text for name, text in METHOD_NAMES.items() if applies.get(name, True)}
        pick(tr("Method"), PRUNING["method"], methods, method)
        if method == "pessimistic":
            confidence_help = tr("A lower confidence factor gives higher error estimates, and prunes more.")
            setting_input(tr("Confidence factor"), "confidence", confidence_help, step=0.05, format="%g")
            raising_help = tr("A node can be replaced by the subtree of its branch with the most rows.")
            st.toggle(tr("Subtree raising"), help=raising_help, **param_args(PRUNING["subtree_raising"]))
            if chosen.preset.has_c50_steps and not chosen.costs:
                global_help = tr(
                    "A second pass prunes more, and lets the training errors rise by up to one standard "
                    "error."
                )
                st.toggle(tr("Global pruning"), help=global_help, **param_args(PRUNING["global_pruning"]))
        if method in CROSS_VALIDATING:
            _size_choice(pruning, method == "cost_complexity")
        if can_validate:
            early_help = tr("A split is made only if it lowers the error on the validation rows.")
            st.toggle(tr("Pre-pruning"), help=early_help, **param_args(PRUNING["early_stopping"]))
        else:
            too_small = tr(
                "This table has too few rows to keep some for validation. To use a method that needs "
                "validation rows, choose a test split under More settings."
            )
            show_text(too_small, "aside")


def _size_choice(pruning: Pruning, has_alpha: bool) -> None:
    options = _CHOICES | (_GIVEN_ALPHAS if has_alpha else {})
    rule = pruning.choice_used or ("cp" if pruning.cp is not None else "ccp_alpha")
    rule_help = tr(
        "The one-standard-error rule chooses the smallest tree whose cross-validation error is within one "
        "standard error of the lowest."
    )
    select(tr("Choose the tree size by"), "choice", options, rule, choose_size_by, help=rule_help)
    if rule == "cp":
        setting_input("cp", "cp", tr("cp is α divided by the risk of the root."), step=0.005, format="%g")
    elif rule == "ccp_alpha":
        alpha_help = in_scikit_learn(tr("Each extra leaf must lower the risk by more than α."), "ccp_alpha")
        setting_input("α", "ccp_alpha", alpha_help, step=0.005, format="%g")
    folds_help = tr("Cross-validation divides the training rows into this many parts.")
    setting_input(tr("Number of folds"), "folds", in_scikit_learn(folds_help, "cv"))


def choose_size_by(rule: str, alpha: float = _FIRST_ALPHA) -> None:
    """Set how the tree's size is chosen: a rule of cross-validation, or "cp" or "ccp_alpha" with a value."""
    if rule in _GIVEN_ALPHAS:
        for name in _GIVEN_ALPHAS:
            PRUNING[name].set(alpha if name == rule else None)
    PRUNING["choice"].set(None if rule in _GIVEN_ALPHAS else rule)
