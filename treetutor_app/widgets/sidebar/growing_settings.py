"""The sidebar's choices about growing: the algorithm, its criterion, and when it stops."""

import streamlit as st

from treetutor.data.schema import Schema
from treetutor.growing.algorithms import ALGORITHMS, AlgorithmName
from treetutor.growing.settings import Settings
from treetutor.text.messages import Message, sentences, tr
from treetutor_app.state import settings
from treetutor_app.state.setting_phrases import CRITERIA, phrase, with_phrases
from treetutor_app.state.settings import GROWING
from treetutor_app.widgets.controls import in_scikit_learn, pick, setting_input, show_text, value_args
from treetutor_app.widgets.expanders import expander
from treetutor_app.widgets.sidebar.c50_settings import c50_model

LIMITS = {
    "max_depth": Message("Maximum depth"),
    "max_leaf_nodes": Message("Maximum leaves"),
    "min_samples_split": Message("Minimum rows to split"),
    "min_samples_leaf": Message("Minimum rows in a leaf"),
    "min_gain": Message("Minimum gain"),
    "max_features": Message("Attributes per split"),
}


def algorithm_settings(schema: Schema, chosen: Settings) -> None:
    st.segmented_control(
        tr("Algorithm"),
        [name for name, each in ALGORITHMS.items() if schema.classes or not each.has_c50_steps],
        format_func=lambda name: ALGORITHMS[name].title,
        required=True,
        width="stretch",
        **value_args("algorithm", chosen.algorithm, _choose_algorithm),
    )
    if schema.is_regression:
        show_text(tr("The target is a number, so splits are scored by variance reduction."), "aside")
    elif chosen.preset.has_c50_steps:
        c50_model(chosen)
    else:
        help = in_scikit_learn(
            tr("How the impurity of a node is calculated, to score each split."), "criterion"
        )
        pick(tr("Impurity"), GROWING["criterion"], CRITERIA, chosen.resolved(schema).criterion, help)


def _choose_algorithm(name: AlgorithmName) -> None:
    """Set the algorithm and reset the criterion, or C4.5 would silently go on using Gini."""
    GROWING["algorithm"].set(name)
    GROWING["criterion"].clear()


def stopping_settings(schema: Schema, chosen: Settings) -> None:
    def limit(name: str, help: str, when_empty: str = "") -> None:
        setting_input(str(LIMITS[name]), name, in_scikit_learn(help, name), when_empty)

    changed = [
        phrase(name, value) for name in LIMITS if (value := settings.chosen(name)) != GROWING[name].default
    ]
    with expander(with_phrases(tr("Stopping"), changed), "stopping") as is_open:
        if not is_open:
            return
        limit("max_depth", tr("No path from the root to a leaf has more splits than this."), tr("no limit"))
        limit(
            "max_leaf_nodes",
            tr("With a limit, the split that improves the whole tree most is made first."),
            tr("no limit"),
        )
        limit("min_samples_split", tr("A node with fewer rows becomes a leaf."))
        limit("min_samples_leaf", _leaf_help(chosen), str(chosen.preset.min_samples_leaf))
        gain_help = tr(
            "A node becomes a leaf if its best split gains less than this. The `min_impurity_decrease` of "
            "scikit-learn is similar, but first multiplies the gain by the node's share of all rows."
        )
        setting_input(str(LIMITS["min_gain"]), "min_gain", gain_help, step=0.01, format="%g")
        if len(schema.attributes) > 1:
            limit(
                "max_features",
                tr("Each node considers only this many attributes, chosen at random."),
                tr("all"),
            )
        if chosen.max_features is not None:
            seed_help = in_scikit_learn(tr("The same seed chooses the same attributes."), "random_state")
            setting_input(tr("Random seed for attributes"), "random_state", seed_help)


def _leaf_help(chosen: Settings) -> str:
    if not chosen.preset.sizes_are_weights:
        return tr("Every branch that gets any rows must get at least this many.")
    is_grouped = chosen.preset.has_c50_steps and chosen.subsets
    return sentences(
        tr("At least two branches must get this many rows."),
        tr("When categories are grouped, one category with this many rows is enough.") * is_grouped,
    ).text
