"""Growing a tree, as a story for the player."""
