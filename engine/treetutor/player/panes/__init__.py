"""The parts that any story can put beside its tree: the rows, small charts and pseudocode."""
