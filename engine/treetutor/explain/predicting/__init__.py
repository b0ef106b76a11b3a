"""One row's way down a tree, in words and formulas."""
