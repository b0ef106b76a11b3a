"""The ways that numbers, dates, labels and missing values are written."""
