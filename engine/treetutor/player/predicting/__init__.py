"""Predicting one row, as a story for the player."""
