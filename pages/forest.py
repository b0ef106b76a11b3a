"""An ensemble's error as rounds are added."""

from treetutor_app.ensemble_settings import FOREST
from treetutor_app.panels.ensemble_members import members_view
from treetutor_app.panels.ensemble_sidebar import chosen_ensemble
from treetutor_app.panels.ensemble_views import axis_settings, errors_view

study = chosen_ensemble(FOREST, lambda data: None)
axis_settings(study)
errors_view(study, study.ensemble.n_rounds)
members_view(study, study.ensemble.n_rounds)
