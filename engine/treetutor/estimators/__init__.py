"""The scikit-learn style classes."""
