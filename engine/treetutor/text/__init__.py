"""Writing for people: markup, numbers, formulas and names."""
