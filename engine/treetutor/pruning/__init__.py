"""Pruning: one file a method, each returning a new tree and its steps."""
