"""C4.5's pessimistic pruning, by estimated errors."""
