"""The sidebar's choices about growing: the algorithm, its criterion, and when it stops."""

import streamlit as st

from treetutor.data.schema import Schema
from treetutor.growing.algorithms import ALGORITHMS, AlgorithmName
from treetutor.growing.settings import Settings
from treetutor_app.state import settings
from treetutor_app.state.settings import GROWING
from treetutor_app.widgets.controls import number, pick, show_text, value_args
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.c50_settings import c50_settings

CRITERIA = {
    "entropy": "Entropy: gain",
    "gain_ratio": "Entropy: gain ratio",
    "gini": "Gini impurity",
    "error": "Error rate",
}
_STOPPING = (
    "max_depth",
    "min_samples_split",
    "min_samples_leaf",
    "max_leaf_nodes",
    "min_gain",
    "max_features",
)


def algorithm_settings(schema: Schema, chosen: Settings) -> None:
    st.segmented_control(
        "Algorithm",
        [name for name, each in ALGORITHMS.items() if schema.classes or not each.has_c50_steps],
        format_func=lambda name: ALGORITHMS[name].title,
        required=True,
        width="stretch",
        **value_args("algorithm", chosen.algorithm, _choose_algorithm),
    )
    if schema.is_regression:
        show_text("The target is a number, so splits are scored by variance reduction.", "aside")
    elif chosen.preset.has_c50_steps:
        c50_settings(schema, chosen)
    else:
        pick("Impurity", GROWING["criterion"], CRITERIA, chosen.resolved(schema).criterion)


def _choose_algorithm(name: AlgorithmName) -> None:
    """Set the algorithm and reset the criterion, or C4.5 would silently go on using Gini."""
    GROWING["algorithm"].set(name)
    GROWING["criterion"].clear()


def stopping_settings(schema: Schema, chosen: Settings) -> None:
    n_limits = sum(settings.chosen(name) != GROWING[name].default for name in _STOPPING)
    title = f"Stopping: {n_limits} {'limit' if n_limits == 1 else 'limits'}" if n_limits else "Stopping"
    with expander(title, "stopping") as is_open:
        if not is_open:
            return
        number("Greatest depth", "max_depth", "The most tests on any path from the root.", "no limit")
        number("Rows to split", "min_samples_split", "A node with fewer rows becomes a leaf.")
        rule = "Two branches" if chosen.preset.sizes_are_weights else "Each branch with any rows"
        leaf_help = f"{rule} must get at least this many."
        if chosen.preset.has_c50_steps and chosen.subsets:
            leaf_help += " Where values are grouped, one value with this many is enough."
        number("Rows in a leaf", "min_samples_leaf", leaf_help, str(chosen.preset.min_samples_leaf))
        leaves_help = "With a limit, the split that helps most anywhere in the tree goes first."
        number("Most leaves", "max_leaf_nodes", leaves_help, "no limit")
        gain_help = "A node whose winner gains less becomes a leaf."
        number("Minimum gain", "min_gain", gain_help, step=0.01, format="%g")
        if len(schema.attributes) > 1:
            number("Attributes tried", "max_features", "Each node draws this many at random.", "all")
        if chosen.max_features is not None:
            number("Seed of the draw", "random_state", "The same seed draws the same attributes.")
