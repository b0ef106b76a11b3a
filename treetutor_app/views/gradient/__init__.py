"""The Gradient boosting page."""
