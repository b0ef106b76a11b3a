"""C5.0's rule sets."""
