"""AdaBoost: each tree learns from weights that stress the mistakes of the one before."""

from treetutor_app.state.ensemble_settings import ADABOOST
from treetutor_app.views.adaboost.page import adaboost_player
from treetutor_app.views.adaboost.settings import adaboost_settings, more_adaboost_settings
from treetutor_app.views.ensembles.sidebar import chosen_ensemble

adaboost_player(chosen_ensemble(ADABOOST, adaboost_settings, more_adaboost_settings))
