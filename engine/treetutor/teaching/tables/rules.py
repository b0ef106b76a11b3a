"""The hidden rules behind generated tables. Under each, a more favourable value never hurts."""

from collections.abc import Callable
from functools import partial
from itertools import product
from operator import ge, mul
from random import Random

from treetutor.teaching.tables.themes import Row, Theme

Rule = Callable[[Row], int]

_FAVOURABLE_SHARES = (0.3, 0.7)


def every_row(theme: Theme) -> list[Row]:
    return list(product(*(range(len(scale.values)) for scale in theme.scales)))


def linear_threshold_rule(theme: Theme, rng: Random, n_used: int) -> Rule:
    """Draw a linear rule in which only `n_used` attributes earn points, and neither class is rare."""
    rows = every_row(theme)
    while True:
        used = rng.sample(range(len(theme.scales)), n_used)
        points = tuple(rng.randint(1, 3) * (place in used) for place in range(len(theme.scales)))
        rule = partial(_has_enough_points, points, rng.randint(1, 2 * sum(points)))
        if _FAVOURABLE_SHARES[0] <= sum(map(rule, rows)) / len(rows) <= _FAVOURABLE_SHARES[1]:
            return rule


def _has_enough_points(points: Row, needed: int, row: Row) -> int:
    """Each step up an attribute's scale earns its points."""
    return int(sum(map(mul, points, row)) >= needed)


def m_of_n_rule(theme: Theme, rng: Random) -> Rule:
    """Draw low thresholds that must all be reached, or high ones of which any will do."""
    needs_all = rng.random() < 0.7
    heights = (0.25, 0.45) if needs_all else (0.6, 0.8)
    bars = tuple(round(rng.uniform(*heights) * len(scale.values)) for scale in theme.scales)
    return lambda row: int((all if needs_all else any)(map(ge, row, bars)))


def linear_regression_rule(theme: Theme, rng: Random) -> Rule:
    """Draw a linear rule whose targets span the theme's range."""
    least, most = theme.amounts
    shares = [rng.randint(1, 3) for _ in theme.scales]
    unit = (most - least) / sum(shares)
    steps = [unit * share / scale.top for share, scale in zip(shares, theme.scales, strict=True)]
    return lambda row: least + round(sum(map(mul, steps, row)))
