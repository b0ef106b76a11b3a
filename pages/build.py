"""Build: make every choice yourself, and see what each costs against the algorithm's."""

from treetutor_app.panels.building import building_player, other_trees_remark
from treetutor_app.panels.sidebar import algorithms_study, chosen_data

study = algorithms_study(chosen_data())
other_trees_remark(study.data)
building_player(study)
