"""Views of a tree or of one node, for the tabs beneath a player."""
