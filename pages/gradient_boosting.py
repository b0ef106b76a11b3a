"""Gradient boosting: each tree is fitted to what the trees before it still get wrong."""

from treetutor_app.ensemble_settings import GRADIENT_BOOSTING
from treetutor_app.panels.ensembles.gradient import gradient_player
from treetutor_app.panels.ensembles.gradient_settings import gradient_settings
from treetutor_app.panels.ensembles.sidebar import chosen_ensemble
from treetutor_app.panels.ensembles.views import axis_settings

study = chosen_ensemble(GRADIENT_BOOSTING, gradient_settings)
axis_settings(study)
gradient_player(study)
