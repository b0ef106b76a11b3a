"""Gradient boosting: each tree is fitted to what the trees before it still get wrong."""

from treetutor_app.state.ensemble_settings import GRADIENT_BOOSTING
from treetutor_app.views.ensembles.sidebar import chosen_ensemble
from treetutor_app.views.gradient.page import gradient_player
from treetutor_app.views.gradient.settings import gradient_settings, more_gradient_settings

gradient_player(chosen_ensemble(GRADIENT_BOOSTING, gradient_settings, more_gradient_settings))
