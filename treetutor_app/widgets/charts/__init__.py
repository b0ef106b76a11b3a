"""The plotly charts that several pages show."""
