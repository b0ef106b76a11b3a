"""The Forest page's player, and the views of its errors and samples."""

import numpy as np

from treetutor.ensembles.bootstrap import LIMIT_OF_DISTINCT_SHARE
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.explain.forest_experiments import one_ordinary_tree
from treetutor.explain.forest_trees import Errors, ForestErrors, errors_explained
from treetutor.explain.numbers import amount, counted, percent
from treetutor_app.ensembles import EnsembleStudy, fitted
from treetutor_app.figures import style
from treetutor_app.figures.forest import distinct_shares
from treetutor_app.figures.rounds import Curve
from treetutor_app.panels.ensembles import forest_experiments as experiments
from treetutor_app.panels.ensembles.forest_votes import vote_view
from treetutor_app.panels.ensembles.members import members_view
from treetutor_app.panels.ensembles.player import Views, ensemble_player
from treetutor_app.panels.ensembles.views import chosen_regions, errors_view
from treetutor_app.panels.widgets import chart, words, working_on
from treetutor_app.player.forest import ForestStory
from treetutor_app.server.caches import digest, shared


def forest_player(study: EnsembleStudy) -> None:
    forest = study.ensemble
    assert isinstance(forest, Forest)
    with working_on("Scoring the trees"):
        one_tree = fitted(study.rows, one_ordinary_tree(forest.settings))
        assert isinstance(one_tree, Forest)
        errors = shared(digest("forest errors", study.key), lambda: _errors(study, forest, one_tree))
    regions = chosen_regions(study)
    key = digest("forest story", study.key, regions.axes)
    story = shared(key, lambda: ForestStory(key, regions, one_tree, errors))

    def views(n_trees: int) -> Views:
        every = {
            "Trees": lambda: members_view(study, n_trees),
            "Error": lambda: _errors_view(study, errors, n_trees),
            "Vote": lambda: vote_view(study, forest, n_trees),
            "Bootstrap": lambda: _bootstrap_view(study, forest),
            "Why it works": lambda: experiments.diversity_view(study, forest),
            "Methods compared": lambda: experiments.methods_view(study, forest),
            "Importance": lambda: experiments.importance_view(study, forest),
        }
        if not forest.settings.bootstrap:
            del every["Bootstrap"]
        return every

    ensemble_player(study, story, views)


def _errors(study: EnsembleStudy, forest: Forest, one_tree: Forest) -> ForestErrors:
    rows, test = study.rows, None
    training = Errors(rows.n_training, study.training_errors, float(one_tree.staged_errors(rows.training)[0]))
    if rows.test is not None and study.test_errors is not None:
        alone = float(one_tree.staged_errors(rows.test)[0])
        test = Errors(int(np.count_nonzero(rows.test.weights)), study.test_errors, alone)
    return ForestErrors(training, test, out_of_bag(forest) if forest.settings.bootstrap else None)


def _errors_view(study: EnsembleStudy, errors: ForestErrors, n_trees: int) -> None:
    more, bag = [], errors.out_of_bag
    if bag is not None:
        more.append(Curve("Training rows out of bag", bag.errors, style.VALIDATION, "dashdot"))
    if errors.test is not None:
        alone = np.full(study.ensemble.n_rounds, errors.test.of_one_tree)
        more.append(Curve("One ordinary tree, test rows", alone, style.TEST, "dash"))
    errors_view(study, n_trees, more, "Trees")
    words(errors_explained(errors).text, "aside")


def _bootstrap_view(study: EnsembleStudy, forest: Forest) -> None:
    def measure() -> list[float]:
        return [forest.bootstrap(number).distinct_share for number in range(forest.n_rounds)]

    shares, first = np.array(shared(digest("distinct", study.key), measure)), forest.bootstrap(0)
    words(
        f"With n = {amount(first.n_available)} rows and n′ = {amount(len(first.draws))} draws, a sample "
        f"should hold {percent(first.expected_share)} of the rows; over {counted(len(shares), 'tree')} "
        f"the mean is {percent(float(shares.mean()))}.",
        "title",
    )
    chart(distinct_shares(first, shares), "distinct")
    words(
        f"{percent(LIMIT_OF_DISTINCT_SHARE)} is 1 − 1/e, which the share approaches when n′ = n and n is "
        "large. Small tables lie above it.",
        "aside",
    )
