"""Forest: bagging, random forest and extra-trees, one tree at a time."""

from treetutor_app.state.ensemble_settings import FOREST
from treetutor_app.views.ensembles.sidebar import chosen_ensemble
from treetutor_app.views.forest.page import forest_player, forest_story
from treetutor_app.views.forest.preview import first_trees_shown
from treetutor_app.views.forest.settings import forest_settings, more_forest_settings

forest_player(chosen_ensemble(FOREST, forest_settings, more_forest_settings, forest_story, first_trees_shown))
