"""The AdaBoost page."""
