"""Growing a tree, in words and formulas."""
