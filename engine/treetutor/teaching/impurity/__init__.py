"""Impurity on bare counts: its curves, what it means, and how it scores a split."""
