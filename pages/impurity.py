"""Impurity."""
