"""Prune: watch each subtree being weighed, and then cut, raised or kept."""

from treetutor_app.panels.prune.examples import opening_data, textbook_examples
from treetutor_app.panels.prune.page import pruning_player
from treetutor_app.panels.sidebar import chosen_study

study = chosen_study(opening_data(), pruning_in_sight=True)
textbook_examples()
pruning_player(study)
