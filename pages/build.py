"""Build: make every choice yourself, and see what each costs against the algorithm's."""

from treetutor_app.views.build.page import building_player, other_trees_remark
from treetutor_app.widgets.sidebar.choices import chosen_data, chosen_study

study = chosen_study(chosen_data(), by_hand=False)
other_trees_remark(study.data)
building_player(study)
