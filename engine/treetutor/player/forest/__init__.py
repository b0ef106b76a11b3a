"""A forest, as a story for the player."""
