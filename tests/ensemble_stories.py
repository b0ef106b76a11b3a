"""The stories of the three ensemble pages, for a table with no test rows."""

from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.out_of_bag import out_of_bag
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.adaboost.rounds import AdaBoostRun
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.forest.experiments import single_tree_settings
from treetutor.explain.forest.trees import ErrorCurve, ForestErrors
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.player.adaboost.story import AdaBoostStory
from treetutor.player.forest.story import ForestStory
from treetutor.player.gradient.story import GradientStory


def adaboost_story(table, **settings):
    model = fit_adaboost(table, AdaBoostSettings(**settings))
    return AdaBoostStory("", AdaBoostRun(model, model.staged_errors(table)), regions_of(model))


def gradient_story(table, **settings):
    model = fit_gradient_boosting(table, GradientSettings(**settings))
    return GradientStory("", GradientRun(model), regions_of(model))


def regions_of(model):
    return EnsembleRegions(model, (0, 1)[: len(model.schema.attributes)])


def forest_story(table, **settings):
    forest = fit_forest(table, ForestSettings(**settings))
    one_tree = fit_forest(table, single_tree_settings(forest.settings))
    training = ErrorCurve(table.n_rows, forest.staged_errors(table), one_tree.staged_errors(table)[0])
    return ForestStory("", regions_of(forest), one_tree, ForestErrors(training, None, out_of_bag(forest)))
