"""The grower's memory work: the waiting nodes, their rows and the tree's arrays."""
