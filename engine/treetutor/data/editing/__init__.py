"""Cells that are typed in or changed by hand."""
