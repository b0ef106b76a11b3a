"""The sidebar's choices of table, growing and pruning. Pages call `choices`, which draws the rest."""
