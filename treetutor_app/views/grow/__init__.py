"""The Grow page: stepping through the growth of a tree."""
