"""The Forest page's choices in the sidebar."""

from treetutor.explain.forest.trees import METHOD_NAMES
from treetutor_app.state.ensemble_settings import FOREST
from treetutor_app.state.ensembles import load_rows, max_draws
from treetutor_app.state.setting_phrases import CRITERIA
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.sidebar import field_number, field_pick, field_switch
from treetutor_app.widgets.expanders import expander

_VOTING = {"average": "Averaged probability", "majority": "Majority vote"}
_CRITERIA = {name: CRITERIA[name] for name in ("gini", "entropy", "error")}


def forest_settings(data: LoadedTable) -> None:
    schema, settings = data.schema, FOREST.settings(data.schema)
    is_extra, n_attributes = settings.method == "extra_trees", len(schema.attributes)
    method_help = "Bagging draws rows; a forest also draws attributes; extra-trees draw attributes and cuts."
    field_pick(FOREST, "method", "Method", METHOD_NAMES, method_help)
    trees_help = "More trees make the result steadier."
    field_number(FOREST, "n_estimators", "Trees", trees_help, settings.n_estimators or "")
    if settings.method != "bagging" and n_attributes > 1:
        rule = "all" if schema.is_regression else "the square root of their number"
        tried_help = f"Each node draws this many attributes to choose from; usually {rule}."
        usual = settings.max_features or ""
        field_number(FOREST, "max_features", "Attributes tried", tried_help, usual, max_value=n_attributes)
    if is_extra:
        _rows_to_split("Rows to split, n_min")
    elif settings.bootstrap:
        _sample_size(data)
    with expander("More settings", "forest") as is_open:
        if not is_open:
            return
        if is_extra:
            field_switch(
                FOREST, "bootstrap", "Bootstrap", "Extra-trees usually give every tree all the rows."
            )
        else:
            _rows_to_split("Rows to split")
        if is_extra and settings.bootstrap:
            _sample_size(data)
        if schema.classes:
            field_pick(
                FOREST, "voting", "Combine by", _VOTING, "They can differ only where leaves are mixed."
            )
            field_pick(FOREST, "criterion", "Impurity", _CRITERIA, "What each split tries to lower.")
        field_number(FOREST, "max_depth", "Greatest depth", "The most tests on any path.", "no limit")
        field_number(
            FOREST, "min_samples_leaf", "Rows in a leaf", "Each side must get this many distinct rows."
        )
        field_number(
            FOREST, "random_state", "Seed", "The same seed draws the same rows, attributes and cuts."
        )


def _rows_to_split(label: str) -> None:
    field_number(FOREST, "min_samples_split", label, "A node with fewer distinct rows becomes a leaf.")


def _sample_size(data: LoadedTable) -> None:
    rows, help = load_rows(data), "The draws for each tree; usually as many as there are training rows."
    field_number(FOREST, "max_samples", "Sample size n′", help, rows.n_training, max_value=max_draws(rows))
