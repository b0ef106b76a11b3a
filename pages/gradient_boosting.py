"""Gradient boosting: each tree is fitted to what the trees before it still get wrong."""

from treetutor_app.ensemble_settings import GRADIENT_BOOSTING
from treetutor_app.panels.ensemble_sidebar import chosen_ensemble
from treetutor_app.panels.ensemble_views import axis_settings
from treetutor_app.panels.gradient import gradient_player
from treetutor_app.panels.gradient_settings import gradient_settings

study = chosen_ensemble(GRADIENT_BOOSTING, gradient_settings)
axis_settings(study)
gradient_player(study)
