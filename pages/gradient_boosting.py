"""Gradient boosting: each tree is fitted to what the trees before it still get wrong."""

from treetutor_app.state.ensemble_settings import GRADIENT_BOOSTING
from treetutor_app.views.ensembles.sidebar import chosen_ensemble
from treetutor_app.views.ensembles.tabs import axis_settings
from treetutor_app.views.gradient.page import gradient_player
from treetutor_app.views.gradient.settings import gradient_settings

study = chosen_ensemble(GRADIENT_BOOSTING, gradient_settings)
axis_settings(study)
gradient_player(study)
