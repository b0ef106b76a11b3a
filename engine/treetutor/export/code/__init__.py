"""A model as Python or SQL."""
