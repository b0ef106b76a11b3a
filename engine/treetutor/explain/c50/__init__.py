"""What only C5.0 does, in words and formulas."""
