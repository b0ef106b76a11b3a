"""The Forest page's player, and the views of its errors and samples."""

from collections.abc import Callable
from typing import Any

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.members import map_in_threads
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.explain.ensembles.members import tree_count
from treetutor.explain.forest.experiments import single_tree_settings
from treetutor.explain.forest.trees import ErrorCurve, ForestErrors, errors_explained
from treetutor.player.forest.story import ForestStory, extra_curves
from treetutor.text.messages import tr
from treetutor.text.numbers import format_percent
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.visitors import threads_to_use
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.views.ensembles.player import Views, ensemble_player
from treetutor_app.views.ensembles.tabs import chosen_regions, errors_view
from treetutor_app.views.forest import experiments
from treetutor_app.views.forest.figures import distinct_shares
from treetutor_app.views.forest.votes import vote_view
from treetutor_app.widgets.controls import chart, show_text
from treetutor_app.widgets.player.playing import Tab


def forest_story(study: EnsembleStudy[Forest]) -> ForestStory:
    one_tree = study.refit(single_tree_settings(study.ensemble.settings))
    errors = shared(digest("forest errors", study.key), lambda: _errors(study, one_tree))
    regions = chosen_regions(study)
    key = digest("forest story", study.key, regions.axes)
    return shared(key, lambda: ForestStory(key, regions, one_tree, errors))


def forest_player(study: EnsembleStudy[Forest]) -> None:
    story = forest_story(study)

    def views(n_trees: int, _number: int) -> Views:
        own = {
            "error": Tab(tr("Error by tree"), lambda: _errors_view(study, story.errors, n_trees)),
            "vote": Tab(tr("One row's vote"), lambda: vote_view(study, n_trees)),
            "importance": Tab(tr("Importance"), lambda: experiments.importance_view(study)),
        }
        theory = {
            "bootstrap": Tab(tr("Bootstrap"), lambda: _bootstrap_view(study)),
            "why": Tab(tr("Why it works"), lambda: experiments.diversity_view(study)),
            "methods": Tab(tr("Algorithms compared"), lambda: experiments.methods_view(study)),
        }
        if not study.ensemble.settings.bootstrap:
            del theory["bootstrap"]
        return Views(own, theory)

    ensemble_player(study, story, views)


def _errors(study: EnsembleStudy[Forest], one_tree: Forest) -> ForestErrors:
    """Measure the training, out-of-bag and test errors, in threads: they take half as long as the fit."""

    def on_rows(table: EncodedTable | None, of_forest: Floats | None) -> ErrorCurve | None:
        if table is None or of_forest is None:
            return None
        return ErrorCurve(
            int(np.count_nonzero(table.weights)), of_forest, float(one_tree.staged_errors(table)[0])
        )

    parts: list[Callable[[], Any]] = [
        lambda: on_rows(study.rows.training, study.training_errors),
        lambda: out_of_bag(study.ensemble) if study.ensemble.settings.bootstrap else None,
        lambda: on_rows(study.rows.test, study.test_errors),
    ]
    with map_in_threads(lambda part: parts[part](), len(parts), threads_to_use()) as results:
        training, bag, test = results
    return ForestErrors(training, test, bag)


def _errors_view(study: EnsembleStudy, errors: ForestErrors, n_trees: int) -> None:
    errors_view(study, n_trees, extra_curves(errors))
    show_text(errors_explained(errors), "aside")


def _bootstrap_view(study: EnsembleStudy[Forest]) -> None:
    forest = study.ensemble

    def measure() -> list[float]:
        return [forest.bootstrap(number).distinct_share for number in range(forest.n_rounds)]

    shares, first = np.array(shared(digest("distinct", study.key), measure)), forest.bootstrap(0)
    found = tr(
        "With n = {n} rows and n′ = {draws} draws, a sample is expected to contain {expected} of the rows. "
        "The mean over {trees} is {mean}.",
        n=first.n_available,
        draws=len(first.draws),
        expected=format_percent(first.expected_share),
        trees=tree_count(len(shares)),
        mean=format_percent(float(shares.mean())),
    )
    show_text(found, "title")
    chart(distinct_shares(first, shares), "distinct")
    show_text(
        tr(
            "When n′ = n and n is large, the share approaches 1 − 1/e = 63.2%. It is higher for small tables."
        ),
        "aside",
    )
