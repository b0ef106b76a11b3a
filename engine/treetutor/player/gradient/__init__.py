"""Gradient boosting, as a story for the player."""
