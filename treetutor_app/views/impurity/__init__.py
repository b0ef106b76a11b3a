"""The Impurity page, a module for each tab."""
