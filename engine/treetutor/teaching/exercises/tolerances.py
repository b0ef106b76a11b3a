"""How near an answer must be: near enough for someone who keeps three decimals at each step, as books do."""

import math

# What rounding to three decimals can take off one figure.
ROUNDING = 0.0005
# Enough for the few such roundings in an entropy or a gain, or for an answer given to two decimals.
USUAL = 0.005


def round_up_tolerance(error: float) -> float:
    """Round an error up to 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** math.floor(math.log10(error))
    return next(float(f"{step * unit:.0e}") for step in (1, 2, 5, 10) if step * unit >= error * (1 - 1e-9))


def target_tolerance(scale: float) -> float:
    """The tolerance for a figure in the target's units or their square, given the target's spread in them."""
    return round_up_tolerance(max(min(USUAL, 0.02 * scale), 0.001 * scale))
