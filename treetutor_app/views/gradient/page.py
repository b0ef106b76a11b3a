"""The gradient boosting page's player, and the views beneath it that follow the round."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from treetutor.data.schema import Floats
from treetutor.drawing.palette import COLOURS
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.newton import NewtonBoosting
from treetutor.ensembles.settings import EnsembleSettings
from treetutor.explain.ensembles.boosting import Columns, format_short, indexed, probability, signed
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.gradient.rounds import GradientRun, GradientWorking
from treetutor.explain.gradient.sections import best_rounds
from treetutor.explain.newton.rounds import NewtonRoundWorking
from treetutor.player.ensembles.curves import ROLE_LINES, RoundSeries, highest_shown
from treetutor.player.gradient.story import GradientStory
from treetutor.player.newton.story import NewtonStory
from treetutor.player.newton.tree_story import NewtonTreeStory
from treetutor.pruning.roles import Role
from treetutor.pruning.size_choice import Progress
from treetutor.text.messages import sentences, tr
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state.ensembles import EnsembleStudy, describe_row_count, limit_rounds
from treetutor_app.views.ensembles.boosting import round_rows
from treetutor_app.views.ensembles.player import Views, ensemble_player
from treetutor_app.views.ensembles.tabs import chosen_regions, no_test_rows
from treetutor_app.views.gradient.growth import growth_view
from treetutor_app.views.gradient.slope import slope_view
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.charts.rounds import curves_by_round
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.player.playing import Tab

_RATES = (0.03, 0.1, 0.3, 1.0)
_DASHES = ("dot", "dash", "dashdot", "longdash", "longdashdot")


def gradient_story(study: EnsembleStudy[GradientBoosting]) -> GradientStory:
    run, regions = _run(study, study.ensemble.settings), chosen_regions(study)
    key = digest("gradient story", study.key, regions.axes)
    kind = NewtonStory if isinstance(run.model, NewtonBoosting) else GradientStory
    return shared(key, lambda: kind(key, run, regions))


def gradient_player(study: EnsembleStudy[GradientBoosting]) -> None:
    story = gradient_story(study)
    run, is_newton = story.run, isinstance(story, NewtonStory)
    working = NewtonRoundWorking if is_newton else GradientWorking

    def views(n_rounds: int, number: int) -> Views:
        losses = partial(cached_view, digest("losses", study.key, n_rounds), lambda: _losses(run, n_rounds))
        growth = Tab(tr("Leaf-wise and bins"), lambda: growth_view(study, number))
        slope = Tab(tr("Slope of the loss"), lambda: slope_view(GradientWorking(run, number)))
        own = {
            "loss": Tab(tr("Loss by round"), losses),
            "rows": Tab(tr("Rows"), lambda: _rows(study, working(run, number))),
        }
        theory = {"growth": growth} if is_newton else {"slope": slope}
        return Views(
            own, theory | {"learning": Tab(tr("Learning rates"), lambda: _rates(study, run, n_rounds))}
        )

    def tree_story(key: str, number: int) -> NewtonTreeStory:
        return NewtonTreeStory(key, run, chosen_regions(study), number)

    ensemble_player(study, story, views, tree_story if is_newton else None)


def _run(
    study: EnsembleStudy[GradientBoosting], settings: EnsembleSettings, progress: Progress | None = None
) -> GradientRun:
    def make() -> GradientRun:
        is_own = settings == study.ensemble.settings
        model = study.ensemble if is_own else study.refit(settings, progress)
        return GradientRun(model, study.rows.test)

    return shared(digest("gradient run", study.rows.key, settings), make)


def _loss_chart(run: GradientRun, curves: Sequence[RoundSeries], marks: dict[str, int], key: str) -> None:
    up = style.axis(run.loss_title, range=[0, 1.05 * highest_shown(curves)])
    chart(curves_by_round(curves, up, marks, tr("Number of rounds")), key)


def _losses(run: GradientRun, n_rounds: int) -> None:
    curves = [
        RoundSeries(describe_row_count(table, role), run.losses[role], *ROLE_LINES[role], first=0)
        for role, table in run.tables.items()
    ]
    best = {Role.VALIDATION: tr("Lowest validation loss"), Role.TEST: tr("Lowest test loss")}
    marks = {name: int(run.losses[role].argmin()) for role, name in best.items() if role in run.losses}
    _loss_chart(run, curves, {tr("This step"): n_rounds} | marks, "losses")
    delta = ""
    if run.model.settings.loss == "huber":
        delta = tr(
            "Every round is scored with the first round's δ = {delta}.", delta=run.figure(run.model.delta)
        )
    show_text(sentences(*best_rounds(run), delta), "aside")


def _rows(study: EnsembleStudy[GradientBoosting], working: GradientWorking) -> None:
    run, model, in_round = working.run, working.model, working.n_before + 1
    show_text(member_title(model, working.number), "title")
    step, loss = working.step, model.settings.loss

    def figures(amounts: Floats, write: Callable[[float, int], str] = format_short) -> Callable[[int], str]:
        return lambda row: write(amounts[row], run.decimals)

    columns: Columns = {indexed("F", in_round - 1): figures(working.before)}
    if loss == "log_loss":
        columns["p"] = lambda row: probability(working.estimates[row])
    elif loss != "squared_error":
        columns["y − F"] = figures(working.differences, signed)
    if isinstance(working, NewtonRoundWorking):
        columns |= working.derivative_columns
    else:
        columns[tr("Residual r")] = figures(working.residuals, signed)
    if model.settings.subsample < 1:
        columns[tr("In the sample")] = lambda row: tr("yes") if step.in_sample[row] else tr("no")
    columns |= {
        tr("Leaf"): lambda row: str(working.leaf_number(int(step.nodes[row]))),
        tr("Leaf value {symbol}", symbol=model.leaf_symbol): figures(working.values[step.nodes], signed),
        tr("Added"): figures(working.updates, signed),
        indexed("F", in_round): figures(working.after),
    }
    if loss == "log_loss":
        columns[tr("New p")] = lambda row: probability(working.new_estimates[row])
    round_rows(study, run.rows, columns)


def _rates(study: EnsembleStudy[GradientBoosting], run: GradientRun, n_rounds: int) -> None:
    own = run.model.settings
    rates, role = sorted({*_RATES, own.learning_rate}), list(run.tables)[-1]
    curves = []
    for rate, colour, dash in zip(rates, COLOURS[::-1][1:], _DASHES, strict=False):
        name = tr("Learning rate {rate}", rate=format_short(rate))
        if rate == own.learning_rate:
            curves.append(RoundSeries(tr("{name} (yours)", name=name), run.losses[role], first=0))
            continue
        settings = limit_rounds(study.rows, replace(own, learning_rate=rate), len(rates))
        try:
            with show_progress(name) as progress:
                curves.append(
                    RoundSeries(name, _run(study, settings, progress).losses[role], colour, dash, 0)
                )
        except ValueError as error:
            show_text(f"{name}: {error}", "notice")
    show_text(tr("The loss on the {rows}", rows=describe_row_count(run.tables[role], role)), "title")
    _loss_chart(run, curves, {tr("This step"): n_rounds}, "rates")
    lesson = tr(
        "With a high rate the loss falls fast, but the model tends to overfit sooner. "
        "A low rate needs more rounds."
    )
    show_text(sentences(lesson, no_test_rows() if role == Role.TRAINING else ""), "aside")
