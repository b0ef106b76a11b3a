"""Several set-ups on one table: where their trees part, and how they score on the same folds."""
