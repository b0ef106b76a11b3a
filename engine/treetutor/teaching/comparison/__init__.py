"""Comparing set-ups on one table: where their trees first differ, and how they score on the same folds."""
