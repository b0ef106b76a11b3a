"""The immutable tree, its tests, and prediction."""
