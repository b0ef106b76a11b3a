"""The Forest page's choices in the sidebar."""

from treetutor.explain.forest.trees import METHOD_NAMES
from treetutor.text.messages import tr
from treetutor_app.state.ensemble_settings import FOREST
from treetutor_app.state.ensembles import load_rows, max_draws
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles import sidebar
from treetutor_app.views.ensembles.sidebar import field_number, field_pick, field_switch


def forest_settings(data: LoadedTable) -> None:
    settings, n_attributes = FOREST.settings(data.schema), len(data.schema.attributes)
    help = tr(
        "Bagging gives each tree random rows. A random forest also gives each node random attributes. "
        "Extra-trees use random attributes and random thresholds."
    )
    field_pick(FOREST, "method", tr("Algorithm"), METHOD_NAMES, help)
    help = tr("With more trees, the result depends less on chance.")
    field_number(FOREST, "n_estimators", FOREST.count_label, help, settings.n_estimators or "")
    if settings.method != "bagging" and n_attributes > 1:
        help = tr(
            "Each node tries this many attributes, chosen at random. The default is the square root of "
            "their number for classification, and all of them for regression."
        )
        usual = settings.max_features or ""
        field_number(FOREST, "max_features", tr("Attributes per split"), help, usual, max_value=n_attributes)


def more_forest_settings(data: LoadedTable) -> None:
    settings = FOREST.settings(data.schema)
    if settings.method == "extra_trees":
        field_switch(
            FOREST,
            "bootstrap",
            tr("Bootstrap samples"),
            tr("Extra-trees usually give every tree all the rows."),
        )
    if settings.bootstrap:
        _sample_size(data)
    if data.schema.classes:
        voting = {"average": tr("Mean probability"), "majority": tr("Majority vote")}
        help = tr("The two can differ only where leaves are impure. scikit-learn uses the mean probability.")
        field_pick(FOREST, "voting", tr("How the trees are combined"), voting, help)
        sidebar.impurity_setting(FOREST, tr("Each split is chosen to lower this."))
    sidebar.depth_setting(FOREST, tr("No limit"))
    help = tr(
        "A node with fewer distinct rows than this becomes a leaf. The extra-trees paper calls it n_min."
    )
    field_number(FOREST, "min_samples_split", tr("Minimum rows to split"), help)
    sidebar.leaf_size_setting(FOREST)
    sidebar.seed_setting(FOREST)


def _sample_size(data: LoadedTable) -> None:
    try:
        rows = load_rows(data)
    except ValueError:
        return  # The page says why the rows cannot be split, where the forest would be.
    help = tr("The number of draws for each tree. The default is the number of training rows.")
    field_number(
        FOREST, "max_samples", tr("Sample size n′"), help, rows.n_training, max_value=max_draws(rows)
    )
