"""The gradient boosting page's settings in the sidebar."""

from treetutor.text.messages import Message, tr
from treetutor_app.state.ensemble_settings import GRADIENT_BOOSTING as PAGE
from treetutor_app.state.study import LoadedTable
from treetutor_app.views.ensembles.boosting import example_picker, run_settings
from treetutor_app.views.ensembles.sidebar import field_number, field_pick, leaf_size_setting, seed_setting

_EXAMPLES = {
    "rent": Message("Rent of five flats"),
    "ten-steps": Message("Li Hang's boosting tree"),
    "sine": Message("A noisy curve"),
    "moons": Message("Two classes"),
    "iris": Message("Three classes"),
}


def gradient_settings(data: LoadedTable) -> None:
    example_picker(PAGE, _EXAMPLES)
    run_settings(PAGE, tr("Each leaf value is multiplied by this. A lower rate needs more rounds."))


def more_gradient_settings(data: LoadedTable) -> None:
    if data.schema.is_regression:
        _loss_settings()
    starts = {"best_constant": tr("The best constant"), "zero": tr("Zero")}
    help = tr(
        "Friedman and scikit-learn start from the constant with the lowest loss. Li Hang starts from zero."
    )
    field_pick(PAGE, "start", tr("Initial prediction F₀"), starts, help)
    help = tr("Below 1, each round learns from this share of the training rows, chosen at random.")
    field_number(PAGE, "subsample", tr("Share of rows per round"), help, step=0.1, format="%g")
    help = tr("Boosting stops after this many rounds that do not lower the loss on the validation rows.")
    field_number(
        PAGE, "n_iter_no_change", tr("Early stopping: rounds to wait"), help, tr("No early stopping")
    )
    stops_early = PAGE.chosen("n_iter_no_change") is not None
    if stops_early:
        help = tr("This share of the training rows is kept for early stopping. No tree learns from them.")
        field_number(
            PAGE, "validation_fraction", tr("Share of validation rows"), help, step=0.05, format="%g"
        )
    if stops_early or PAGE.chosen("subsample") < 1:
        seed_setting(PAGE)
    leaf_size_setting(PAGE)


def _loss_settings() -> None:
    losses = {
        "squared_error": tr("Squared error"),
        "absolute_error": tr("Absolute error"),
        "huber": tr("Huber loss"),
    }
    field_pick(PAGE, "loss", tr("Loss"), losses, tr("Outliers count less with absolute error or Huber loss."))
    if PAGE.chosen("loss") in ("absolute_error", "huber"):
        medians = {"lower": tr("The lower middle value"), "middle": tr("The mean of the middle two")}
        help = tr("This matters for a leaf with an even number of rows. scikit-learn takes the lower value.")
        field_pick(PAGE, "leaf_median", tr("Median in a leaf"), medians, help)
    if PAGE.chosen("loss") == "huber":
        help = tr("δ is this quantile of |y − F|. Larger differences are limited to δ.")
        field_number(PAGE, "alpha", tr("Quantile for δ"), help, step=0.05, format="%g")
