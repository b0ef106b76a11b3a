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
    help = tr("Newton boosting, as in XGBoost and LightGBM, also uses the curvature of the loss.")
    field_pick(PAGE, "method", tr("Algorithm"), PAGE.methods, help)
    run_settings(PAGE, tr("Each leaf value is multiplied by this. A lower rate needs more rounds."))
    if PAGE.method == "newton":
        help = tr("λ is added to each sum of Hessians H. It shrinks the leaf values and the gains.")
        field_number(PAGE, "reg_lambda", tr("L2 regularisation λ"), help, step=1.0, format="%g")
        help = tr("A split that gains less than γ is pruned.")
        field_number(PAGE, "gamma", tr("Minimum gain γ"), help, step=1.0, format="%g")


def more_gradient_settings(data: LoadedTable) -> None:
    if PAGE.method == "newton":
        _newton_settings()
    elif data.schema.is_regression:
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
    if (
        stops_early
        or PAGE.chosen("subsample") < 1
        or (PAGE.method == "newton" and PAGE.chosen("colsample_bytree") < 1)
    ):
        seed_setting(PAGE)
    if PAGE.method == "gradient":
        leaf_size_setting(PAGE)


def _newton_settings() -> None:
    help = tr("Each side of a split needs at least this sum of Hessians H.")
    field_number(PAGE, "min_child_weight", tr("Minimum child weight"), help, step=1.0, format="%g")
    help = tr("Each sum of gradients G is moved towards 0 by this much.")
    field_number(PAGE, "reg_alpha", tr("L1 regularisation α"), help, step=1.0, format="%g")
    help = tr("With a limit, growth is leaf-wise: the split with the highest gain is made first.")
    field_number(PAGE, "max_leaf_nodes", tr("Maximum leaves"), help, tr("No limit"))
    methods = {"exact": tr("Exact cuts"), "hist": tr("Cuts between bins")}
    help = tr("Bins are faster on a large table. With them, γ stops the growth and does not prune.")
    field_pick(PAGE, "tree_method", tr("Thresholds to try"), methods, help)
    help = tr("Below 1, each tree may split on only this share of the attributes, chosen at random.")
    field_number(PAGE, "colsample_bytree", tr("Share of attributes per tree"), help, step=0.1, format="%g")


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
