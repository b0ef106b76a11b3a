"""Pruning a tree, in words and formulas."""
