"""Chooses the story that shows a fitted model: its growing, its pruning, its rounds or one row's path."""

from dataclasses import replace

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.adaboost import AdaBoost
from treetutor.ensembles.ensemble import Ensemble, checked_number
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.forest import Forest
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor.ensembles.newton import NewtonBoosting
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.explain.adaboost.rounds import AdaBoostRun
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.ensembles.wording import wording_of
from treetutor.explain.forest.experiments import single_tree_settings
from treetutor.explain.forest.trees import ErrorCurve, ForestErrors
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.row import SourceRow
from treetutor.explain.regions import attributes_by_importance, uncrowded_first
from treetutor.export.model import AnyModel, EnsembleModel, Model
from treetutor.growing.replay import Replay
from treetutor.importers.model import ImportedModel
from treetutor.player.adaboost.story import AdaBoostStory
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.forest.story import ForestStory
from treetutor.player.gradient.story import GradientStory
from treetutor.player.growing.story import GrowthStory
from treetutor.player.imported.row import row_story
from treetutor.player.imported.story import ImportedStory, imported_goal
from treetutor.player.newton.story import NewtonStory
from treetutor.player.newton.tree_story import NewtonTreeStory
from treetutor.player.predicting.ensemble_story import EnsemblePredictionStory
from treetutor.player.predicting.tree_story import PredictionStory
from treetutor.player.pruning.story import PruningStory
from treetutor.player.pruning.tidying import TidyingStory
from treetutor.player.standalone.page import player_page
from treetutor.player.standalone.stored_story import WITH_ROWS, WITHOUT_ROWS, member_tree, stored_story
from treetutor.player.story import Story
from treetutor.pruning.learning import Learned
from treetutor.pruning.roles import Role
from treetutor.text.messages import Message, sentences, tr

_NEEDS_ROWS = Message("Pruning and a row's path can be shown only with the training rows.")


def model_page(
    model: AnyModel,
    pruning: bool = False,
    row: int | Floats | None = None,
    member: int | None = None,
    with_rows: bool = True,
) -> str:
    """Write the page that plays a model. `row` is a row of its table, counted from 0, or encoded values."""
    if pruning + (row is not None) + (member is not None) > 1:
        raise ValueError(tr("Choose only one of `pruning`, `row` and `member`."))
    if isinstance(model, EnsembleModel) and isinstance(model.ensemble, ImportedModel):
        if pruning:
            raise ValueError(tr("Another library's model does not record its pruning."))
        if row is not None and not with_rows:
            raise ValueError(str(_NEEDS_ROWS))
        return _imported_page(
            model.ensemble if with_rows else replace(model.ensemble, table=None), row, member
        )
    if isinstance(model, EnsembleModel):
        with_rows = with_rows and model.ensemble.table is not None
        if pruning:
            raise ValueError(tr("The trees of an ensemble are not pruned."))
        if member is not None:
            member = checked_number(member, len(model.ensemble.trees), "tree")
    else:
        with_rows = with_rows and model.learned is not None
        if member is not None:
            raise ValueError(tr("`member` is for ensembles, but this model is a single tree."))
    if not with_rows and (pruning or row is not None):
        raise ValueError(str(_NEEDS_ROWS))
    if not with_rows:
        story = _without_rows(model, member)
    elif row is not None:
        story = _prediction_story(model, row)
    elif isinstance(model, EnsembleModel):
        story = _ensemble_story(model.ensemble, member)
    else:
        story = _pruning_story(model.training) if pruning else _growth_story(model.training)
    has_voters = isinstance(model, Model) and model.voters
    first = (
        tr("The model predicts with rules or several trees. This is its first tree.") if has_voters else ""
    )
    return player_page(story, note=sentences(first, str(WITH_ROWS if with_rows else WITHOUT_ROWS)).text)


def _imported_page(model: ImportedModel, row: int | Floats | None, member: int | None) -> str:
    if row is None:
        story = ImportedStory("", model, checked_number(member or 0, len(model.trees), "tree"))
        others = (
            tr("To see another of its trees, give `member`.") if member is None and model.trees[1:] else ""
        )
        return player_page(
            story, note=sentences(str(WITH_ROWS if story.has_rows else WITHOUT_ROWS), others).text
        )
    if not isinstance(row, np.ndarray):
        if model.table is None:
            raise ValueError(str(_NEEDS_ROWS))
        row = model.table.values[:, checked_number(row, model.table.n_rows, "row")]
    return player_page(
        row_story("", model.single_tree or model, imported_goal(model), row), note=str(WITH_ROWS)
    )


def _without_rows(model: AnyModel, member: int | None) -> Story:
    if isinstance(model, EnsembleModel):
        return stored_story(model.ensemble if member is None else member_tree(model.ensemble, member))
    learned = model.learned
    return stored_story(Replay(learned.table, learned.settings, model.tree) if learned else model.tree)


def _growth_story(learned: Learned) -> Story:
    grown = Replay(learned.table, learned.settings, learned.grown)
    final = grown if learned.tree is learned.grown else Replay(learned.table, learned.settings, learned.tree)
    return GrowthStory("", grown, final, one_step_a_node=False, detailed=False)


def _pruning_story(learned: Learned) -> Story:
    if not len(learned.steps):
        raise ValueError(tr("This tree was not pruned. Choose a method with `pruning` when you fit it."))
    return (TidyingStory if learned.settings.preset.has_c50_steps else PruningStory)("", learned)


def _ensemble_story(ensemble: Ensemble, member: int | None) -> Story:
    table = ensemble.training
    axes = tuple(sorted(uncrowded_first(ensemble.schema, attributes_by_importance(*ensemble.trees))[:2]))
    if isinstance(ensemble, NewtonBoosting):
        rounds = GradientRun(ensemble), EnsembleRegions(ensemble, axes)
        return NewtonStory("", *rounds) if member is None else NewtonTreeStory("", *rounds, member)
    if member is not None:
        return MemberStory("", ensemble, member)
    if isinstance(ensemble, Forest):
        one_tree = fit_ensemble(table, single_tree_settings(ensemble.settings))
        assert isinstance(one_tree, Forest)
        n_rows, of_one_tree = int(np.count_nonzero(table.weights)), float(one_tree.staged_errors(table)[0])
        bag = out_of_bag(ensemble) if ensemble.settings.bootstrap else None
        errors = ForestErrors(ErrorCurve(n_rows, ensemble.staged_errors(table), of_one_tree), None, bag)
        return ForestStory("", EnsembleRegions(ensemble, axes), one_tree, errors)
    if isinstance(ensemble, AdaBoost):
        run = AdaBoostRun(ensemble, ensemble.staged_errors(table))
        return AdaBoostStory("", run, EnsembleRegions(ensemble, axes))
    assert isinstance(ensemble, GradientBoosting)
    return GradientStory("", GradientRun(ensemble), EnsembleRegions(ensemble, axes))


def _prediction_story(model: AnyModel, row: int | Floats) -> Story:
    if isinstance(model, Model) and model.voters:
        raise ValueError(tr("The predictions of this model are shown only on the Predict page."))
    table, origin = model.training.table if isinstance(model, Model) else model.ensemble.training, None
    if not isinstance(row, np.ndarray):
        number = checked_number(row, table.n_rows, "row")
        row, target, classes = table.values[:, number], float(table.targets[number]), table.schema.classes
        role = Role(model.training.roles[number]) if isinstance(model, Model) else Role.TRAINING
        if table.weights[number] or role != Role.TRAINING:
            origin = SourceRow(number + 1, role, classes[int(target)] if classes else target)
    if isinstance(model, Model):
        return PredictionStory("", table, RowPath(model.tree, row), origin)
    return EnsemblePredictionStory("", wording_of(model.ensemble).prediction(row, {}), origin)
