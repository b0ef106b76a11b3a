"""Forest: bagging, random forest and extra-trees, one tree at a time."""

from treetutor_app.ensemble_settings import FOREST
from treetutor_app.panels.ensemble_sidebar import chosen_ensemble
from treetutor_app.panels.ensemble_views import axis_settings
from treetutor_app.panels.forest import forest_player
from treetutor_app.panels.forest_settings import forest_settings

study = chosen_ensemble(FOREST, forest_settings)
axis_settings(study)
forest_player(study)
