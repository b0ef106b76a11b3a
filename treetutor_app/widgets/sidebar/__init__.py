"""The sidebar's choices of table, growing and pruning."""
