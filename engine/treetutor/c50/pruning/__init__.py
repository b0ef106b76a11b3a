"""C5.0's two passes of pruning."""
