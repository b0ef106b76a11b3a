"""Building a tree by hand, as a story for the player."""
