"""The gradient boosting page's settings in the sidebar."""

from treetutor_app.state.ensemble_settings import GRADIENT_BOOSTING as PAGE
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.boosting import example_picker, leaf_size_setting, run_settings
from treetutor_app.views.ensembles.sidebar import field_number, field_pick
from treetutor_app.widgets.expanders import expander

_EXAMPLES = {
    "rent": "Rent of five flats",
    "ten-steps": "Li Hang's boosting tree",
    "sine": "A noisy curve",
    "moons": "Two classes",
    "iris": "Three classes",
}
_LOSSES = {"squared_error": "Squared error", "absolute_error": "Absolute error", "huber": "Huber"}
_MEDIANS = {"lower": "The lower middle value", "middle": "Halfway between"}


def gradient_settings(data: LoadedTable) -> None:
    example_picker(PAGE, _EXAMPLES)
    loss = (PAGE.chosen("loss") or "squared_error") if data.schema.is_regression else "log_loss"
    if data.schema.is_regression:
        field_pick(PAGE, "loss", "Loss", _LOSSES, "Absolute and Huber loss let an outlier pull less hard.")
    run_settings(PAGE, "The share of a leaf's value that is added. A lower rate needs more rounds.")
    with expander("Against overfitting", "gradient_overfitting") as is_open:
        if is_open:
            _against_overfitting()
    with expander("Conventions", "gradient_conventions") as is_open:
        if is_open:
            _conventions(loss)


def _against_overfitting() -> None:
    share_help = "Below 1, each round learns from this share of the rows, drawn at random."
    field_number(PAGE, "subsample", "Share of rows in a round", share_help, step=0.1, format="%g")
    patience_help = "Stop after this many rounds that do not lower the loss on rows set aside."
    field_number(PAGE, "n_iter_no_change", "Early stopping: patience", patience_help, "Never stop early")
    stops_early = PAGE.chosen("n_iter_no_change") is not None
    if stops_early:
        aside_help = "This share of the training rows only judges the rounds, and trains no tree."
        field_number(PAGE, "validation_fraction", "Share set aside", aside_help, step=0.05, format="%g")
    if stops_early or PAGE.chosen("subsample") < 1:
        field_number(PAGE, "random_state", "Seed", "The same seed draws the same rows.")
    leaf_size_setting(PAGE)


def _conventions(loss: str) -> None:
    best = {"squared_error": "The mean", "log_loss": "The classes' shares"}.get(loss, "The median")
    start_help = "Friedman starts from the best constant, and Li Hang from zero."
    field_pick(PAGE, "start", "Start from", {"best_constant": best, "zero": "Zero"}, start_help)
    if loss in ("absolute_error", "huber"):
        median_help = "For a leaf with an even number of rows. scikit-learn takes the lower."
        field_pick(PAGE, "leaf_median", "A leaf's median", _MEDIANS, median_help)
    if loss == "huber":
        quantile_help = "δ is this quantile of the misses' sizes. Larger misses are cut down to δ."
        field_number(PAGE, "alpha", "Quantile for δ", quantile_help, step=0.05, format="%g")
