"""AdaBoost, as a story for the player."""
