"""Impurity criteria, the search for each attribute's best split, and the choice among them."""
