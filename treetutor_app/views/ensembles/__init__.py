"""The Forest, AdaBoost and Gradient boosting pages."""
