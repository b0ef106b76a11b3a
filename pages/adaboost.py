"""AdaBoost: each tree learns from weights that stress the mistakes of the one before."""

from treetutor_app.ensemble_settings import ADABOOST
from treetutor_app.panels.ensembles.adaboost import adaboost_player, adaboost_settings
from treetutor_app.panels.ensembles.sidebar import chosen_ensemble
from treetutor_app.panels.ensembles.views import axis_settings

study = chosen_ensemble(ADABOOST, adaboost_settings)
axis_settings(study)
adaboost_player(study)
