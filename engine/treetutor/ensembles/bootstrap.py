"""The sample of rows that one member learns from."""

import math
from dataclasses import dataclass

import numpy as np

from treetutor.data.schema import Flags, Floats, Integers
from treetutor.properties import cached_property

LIMIT_OF_DISTINCT_SHARE = 1 - math.exp(-1)


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """A sample of rows. `draws` holds their numbers in the order drawn, from among the `available` rows."""

    draws: Integers
    available: Flags
    with_replacement: bool

    @cached_property
    def counts(self) -> Integers:
        """How often each row of the table was drawn."""
        return np.bincount(self.draws, minlength=len(self.available))

    @property
    def out_of_bag(self) -> Flags:
        left_out: Flags = self.available & (self.counts == 0)
        return left_out

    @property
    def repeats(self) -> Flags:
        """For each draw, whether its row had been drawn before."""
        is_repeat = np.ones(len(self.draws), np.bool_)
        is_repeat[np.unique(self.draws, return_index=True)[1]] = False
        return is_repeat

    @property
    def n_available(self) -> int:
        return int(np.count_nonzero(self.available))

    @property
    def distinct_share(self) -> float:
        return int(np.count_nonzero(self.counts)) / self.n_available

    @property
    def expected_share(self) -> float:
        if self.with_replacement:
            return expected_distinct_share(self.n_available, len(self.draws))
        return len(self.draws) / self.n_available


def expected_distinct_share(n_rows: int, n_draws: int) -> float:
    """The expected share of distinct rows, 1 − (1 − 1/n)^n′: a draw misses a row with chance 1 − 1/n."""
    return 1 - (1 - 1 / n_rows) ** n_draws


def draw_rows(
    weights: Floats, n_draws: int | None, with_replacement: bool, generator: np.random.Generator
) -> Bootstrap:
    """Draw uniformly from the weighted rows. Taking all without replacement keeps the table's order."""
    available = weights > 0
    rows = np.flatnonzero(available)
    n_draws = n_draws or len(rows)
    if not with_replacement and n_draws > len(rows):
        raise ValueError(f"{n_draws:,} rows cannot be drawn from {len(rows):,} without replacement.")
    if with_replacement or n_draws < len(rows):
        rows = generator.choice(rows, n_draws, with_replacement)
    return Bootstrap(rows, available, with_replacement)
