"""Forest: bagging, random forest and extra-trees, one tree at a time."""

from treetutor_app.ensemble_settings import FOREST
from treetutor_app.panels.ensembles.forest import forest_player, forest_story
from treetutor_app.panels.ensembles.forest_preview import first_trees_shown
from treetutor_app.panels.ensembles.forest_settings import forest_settings
from treetutor_app.panels.ensembles.sidebar import chosen_ensemble
from treetutor_app.panels.ensembles.views import axis_settings

study = chosen_ensemble(FOREST, forest_settings, forest_story, first_trees_shown)
axis_settings(study)
forest_player(study)
