"""How numbers and counts are written. Every page and export rounds the same way."""

import math
from decimal import ROUND_HALF_UP, Decimal

MINUS = "−"
CRITERION_SYMBOLS = {"entropy": "H", "gini": "Gini", "error": "Error", "variance": "Var"}
# As a share of the standard deviation: what is left when residuals that should cancel are added up.
_ROUNDING_NOISE = 1e-9
# The variance of prices in yen has fifteen digits, which no column has room for.
_LARGEST_IN_FULL = 1e11


def format_number(value: float, decimals: int = 3, variance: float = 0.0) -> str:
    """Write a number to three decimals, halves rounded up. Small ones keep three significant digits.

    One of a set of values with this `variance` gets the decimals that it takes to see their differences.
    """
    if abs(value) < _ROUNDING_NOISE * math.sqrt(max(variance, 0)):
        value = 0.0
    size = abs(value)
    if size and not 1e-7 <= size < (1e15 if variance > 0 else _LARGEST_IN_FULL):
        return f"{value:.{decimals - 1}e}".replace("-", MINUS)
    if 0 < size < 0.01:
        decimals += -math.floor(math.log10(size)) - 1
    elif size >= 100_000:
        decimals -= 3
    if size and variance > 0:
        to_see_spread = 2 - math.floor(math.log10(variance) / 2)
        all_digits = 14 - math.floor(math.log10(size))
        decimals = max(decimals, min(to_see_spread, all_digits))
    rounded = Decimal(f"{value + 0.0:.15g}").quantize(Decimal(1).scaleb(-max(decimals, 0)), ROUND_HALF_UP)
    if size >= 1000 and rounded == round(rounded):
        rounded = Decimal(round(rounded))  # from across a room, 1,418.000 is over a million
    return f"{rounded:z,f}".replace("-", MINUS)


def format_distinct(first: float, second: float) -> tuple[str, str]:
    """Write two different values with as many decimals as it takes to see that they differ."""
    decimals = next((d for d in range(3, 12) if format_number(first, d) != format_number(second, d)), 3)
    return format_number(first, decimals), format_number(second, decimals)


def format_count(weight: float) -> str:
    """Write a number of rows, which may be fractional, without trailing zeros."""
    if abs(weight - round(weight)) < 1e-9:
        return str(round(weight)) if weight < 10_000 else f"{round(weight):,}"
    written = format_number(weight)
    return written.rstrip("0").rstrip(".") if "." in written and "e" not in written else written


def format_percent(share: float) -> str:
    """Write a share as a percentage. Only exactly 1 is 100%, and only exactly 0 is 0%."""
    if 0.9995 <= share < 1 - 1e-12:
        return ">99.9%"
    return "<0.1%" if 1e-12 < share < 0.0005 else f"{format_number(100 * share, 1)}%"
