"""AdaBoost, in words and formulas."""
