"""A model as text, DOT, LaTeX or a printable page."""
