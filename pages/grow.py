"""Grow: watch the tree being grown, one decision at a time."""

from treetutor_app.views.grow.page import growth_player, view_settings
from treetutor_app.widgets.sidebar.choices import chosen_data, chosen_study

growth_player(chosen_study(chosen_data(), view_settings=view_settings))
