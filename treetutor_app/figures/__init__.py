"""Plotly charts. They draw what the engine computed and hold no widgets."""
