"""Bagging, random forest, extra-trees, AdaBoost and gradient boosting, all on the one grower."""
