"""CART's cost-complexity pruning."""
