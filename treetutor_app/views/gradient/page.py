"""The gradient boosting page's player, and the views beneath it that follow the round."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from treetutor.data.schema import Floats
from treetutor.drawing.palette import COLOURS
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.explain.ensembles.boosting import Columns, format_short, indexed, probability, signed
from treetutor.explain.gradient.rounds import GradientRun, GradientWorking
from treetutor.explain.gradient.sections import best_rounds
from treetutor.player.gradient.story import GradientStory
from treetutor.pruning.size_choice import Progress
from treetutor.text.markup import joined
from treetutor.text.messages import tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state import link
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count, limit_rounds
from treetutor_app.views.ensembles.boosting import round_rows
from treetutor_app.views.ensembles.members import members_view
from treetutor_app.views.ensembles.player import Views, ensemble_player
from treetutor_app.views.ensembles.tabs import chosen_regions
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.charts.rounds import RoundSeries, curves_by_round
from treetutor_app.widgets.controls import chart, select, show_progress, show_text
from treetutor_app.widgets.player.playing import Tab

_CLASS = link.verbatim("boost_class", is_view=True)
_LOOKS = {
    "training": (style.TRAINING, "dot"),
    "validation": (style.VALIDATION, "dash"),
    "test": (style.TEST, "solid"),
}
_RATES = (0.03, 0.1, 0.3, 1.0)
_DASHES = ("dot", "dash", "dashdot", "longdash", "longdashdot")


def gradient_player(study: EnsembleStudy[GradientBoosting]) -> None:
    regions = chosen_regions(study)
    key = digest("gradient story", study.key, regions.axes)
    run = _run(study, study.ensemble.settings)
    story = shared(key, lambda: GradientStory(key, run, regions))

    def views(n_rounds: int) -> Views:
        return {
            "loss": Tab(
                tr("Loss by round"),
                lambda: cached_view(digest("losses", study.key, n_rounds), lambda: _losses(run, n_rounds)),
            ),
            "rows": Tab(tr("Rows"), lambda: _rows(study, run, max(n_rounds, 1))),
            "learning": Tab(tr("Learning rates"), lambda: _rates(study, run, n_rounds)),
            "trees": Tab(tr("Trees and regions"), lambda: members_view(study, n_rounds)),
        }

    ensemble_player(study, story, views)


def _run(
    study: EnsembleStudy[GradientBoosting], settings: EnsembleSettings, progress: Progress | None = None
) -> GradientRun:
    def make() -> GradientRun:
        is_own = settings == study.ensemble.settings
        model = study.ensemble if is_own else study.refit(settings, progress)
        return GradientRun(model, study.rows.test)

    return shared(digest("gradient run", study.rows.key, settings), make)


def _loss_axis(run: GradientRun, curves: Sequence[RoundSeries]) -> dict[str, Any]:
    """Make the loss axis, capped so that a loss that diverges does not flatten the other curves."""
    highest = 2 * max(float(curve.values[0]) for curve in curves)
    runs_away = highest and any(curve.values.max() > highest for curve in curves)
    extent: dict[str, Any] = {"range": [0, highest]} if runs_away else {"rangemode": "tozero"}
    return style.axis(run.loss_name[0].upper() + run.loss_name[1:], **extent)


def _losses(run: GradientRun, n_rounds: int) -> None:
    curves = [
        RoundSeries(describe_row_count(table, role), run.losses[role], *_LOOKS[role], first=0)
        for role, table in run.tables.items()
    ]
    judges = [role for role in run.losses if role != "training"] or ["training"]
    marks = {"This step": n_rounds} | {
        f"Best on {role} rows": int(run.losses[role].argmin()) for role in judges
    }
    chart(curves_by_round(curves, _loss_axis(run, curves), marks), "losses")
    remarks = best_rounds(run)
    if run.model.settings.loss == "huber":
        remarks.append(f"Every round is measured with the first round's δ, {run.figure(run.model.delta)}.")
    show_text(joined(remarks, " "), "aside")


def _rows(study: EnsembleStudy[GradientBoosting], run: GradientRun, in_round: int) -> None:
    model, column = run.model, 0
    show_text(f"Round {in_round}, row by row", "title")
    if model.trees_per_round > 1:
        names = [study.schema.classes[code] for code in model.classes]
        column = names.index(_CLASS.get()) if _CLASS.get() in names else 0
        select(
            "The tree for", _CLASS.name, {name: name for name in names}, names[column], _CLASS.set, width=300
        )
    working = GradientWorking(run, (in_round - 1) * model.trees_per_round + column)
    step, loss = working.step, model.settings.loss

    def figures(amounts: Floats, write: Callable[[float, int], str] = format_short) -> Callable[[int], str]:
        return lambda row: write(amounts[row], run.decimals)

    columns: Columns = {indexed("F", in_round - 1): figures(working.before)}
    if loss == "log_loss":
        columns[f"p of {working.scored_class}"] = lambda row: probability(working.estimates[row])
    elif loss != "squared_error":
        columns["Miss y − F"] = figures(working.differences, signed)
    columns["Residual r"] = figures(working.residuals, signed)
    if model.settings.subsample < 1:
        columns["Drawn"] = lambda row: "yes" if step.in_sample[row] else "no"
    columns |= {
        "Leaf": lambda row: str(working.leaf_number(int(step.nodes[row]))),
        "Leaf value γ": figures(working.values[step.nodes], signed),
        "Added: rate × γ": figures(working.updates, signed),
        indexed("F", in_round): figures(working.after),
    }
    if loss == "log_loss":
        columns["New p"] = lambda row: probability(working.new_estimates[row])
    round_rows(study, run.rows, columns)


def _rates(study: EnsembleStudy[GradientBoosting], run: GradientRun, n_rounds: int) -> None:
    own = run.model.settings
    rates, role = sorted({*_RATES, own.learning_rate}), list(run.tables)[-1]
    curves = []
    for rate, colour, dash in zip(rates, COLOURS[::-1][1:], _DASHES, strict=False):
        if rate == own.learning_rate:
            curves.append(RoundSeries(f"Rate {format_short(rate)} (yours)", run.losses[role], first=0))
            continue
        settings = limit_rounds(study.rows, replace(own, learning_rate=rate), len(rates))
        try:
            with show_progress(f"Boosting at a rate of {format_short(rate)}") as progress:
                losses = _run(study, settings, progress).losses[role]
            curves.append(RoundSeries(f"Rate {format_short(rate)}", losses, colour, dash, first=0))
        except ValueError as error:
            show_text(f"At a rate of {format_short(rate)}: {error}", "notice")
    show_text(f"The loss on the {describe_row_count(run.tables[role], role)}", "title")
    chart(curves_by_round(curves, _loss_axis(run, curves), {"This step": n_rounds}), "rates")
    if role == "training":
        show_text(
            "Training rows favour a high rate. Hold some out under Rows in the sidebar to judge it.", "aside"
        )
    else:
        show_text(
            "A high rate falls fast, and tends to overfit sooner. A low one needs more rounds.", "aside"
        )
