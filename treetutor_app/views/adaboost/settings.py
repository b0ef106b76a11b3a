"""The AdaBoost page's settings in the sidebar."""

from treetutor.text.messages import Message, tr
from treetutor_app.state.ensemble_settings import ADABOOST as PAGE
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles import sidebar
from treetutor_app.views.ensembles.boosting import example_picker, run_settings

_EXAMPLES = {
    "ten-points": Message("Li Hang's ten points"),
    "boosting-toy": Message("Ten points in a plane"),
    "moons": Message("A curved boundary"),
    "iris": Message("Three classes (SAMME)"),
    "sine": Message("Regression (AdaBoost.R2)"),
}


def adaboost_settings(data: LoadedTable) -> None:
    example_picker(PAGE, _EXAMPLES)
    help = tr("Every α is multiplied by this. Below 1, the row weights change more slowly.")
    run_settings(PAGE, help, PAGE.kind().resolved(data.schema).max_depth)


def more_adaboost_settings(data: LoadedTable) -> None:
    if data.schema.is_regression:
        losses = {
            "linear": tr("Linear"),
            "square": tr("Square", context="loss"),
            "exponential": tr("Exponential"),
        }
        help = tr("How a row's residual, divided by the largest residual, becomes its loss.")
        sidebar.field_pick(PAGE, "loss", tr("Loss"), losses, help)
        sidebar.seed_setting(PAGE)
    else:
        help = tr(
            "Li Hang and Schapire multiply α by ½, and scikit-learn does not. The predictions are the same."
        )
        sidebar.field_switch(PAGE, "half", tr("Multiply α by ½"), help)
        sidebar.impurity_setting(PAGE, tr("Textbooks choose the stump with the lowest weighted error rate."))
    sidebar.leaf_size_setting(PAGE)
