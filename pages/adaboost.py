"""AdaBoost: each tree learns from weights that stress the mistakes of the one before."""

from treetutor_app.state.ensemble_settings import ADABOOST
from treetutor_app.views.adaboost.page import adaboost_player, adaboost_settings
from treetutor_app.views.ensembles.sidebar import chosen_ensemble
from treetutor_app.views.ensembles.tabs import axis_settings

study = chosen_ensemble(ADABOOST, adaboost_settings)
axis_settings(study)
adaboost_player(study)
