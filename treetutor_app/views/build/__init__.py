"""The Build page: growing a tree by hand."""
