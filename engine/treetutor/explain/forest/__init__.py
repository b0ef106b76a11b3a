"""Bagging, random forests and extra-trees, in words and formulas."""
