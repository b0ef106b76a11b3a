"""Prune: watch each subtree being weighed, and then cut, raised or kept."""

from treetutor_app.views.prune.examples import textbook_examples
from treetutor_app.views.prune.page import pruning_player
from treetutor_app.widgets.sidebar.choices import chosen_data, chosen_study

study = chosen_study(chosen_data(), opens_pruning=True)
textbook_examples()
pruning_player(study)
