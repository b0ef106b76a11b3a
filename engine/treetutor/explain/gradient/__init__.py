"""Gradient boosting, in words and formulas."""
