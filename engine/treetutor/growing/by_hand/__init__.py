"""Trees that a person builds, one move at a time."""
