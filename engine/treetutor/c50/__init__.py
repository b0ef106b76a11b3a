"""What only C5.0 has: its two prunings, tidying, winnowing, rule sets and boosting."""
