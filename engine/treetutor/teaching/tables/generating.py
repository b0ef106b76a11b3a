"""Draw rows under a hidden rule until they make a good exercise."""

from dataclasses import dataclass, replace
from random import Random

import pandas as pd

from treetutor.teaching.tables import rules
from treetutor.teaching.tables.rules import Rule, every_row
from treetutor.teaching.tables.suitability import DrawnRows
from treetutor.teaching.tables.themes import Row, TableKind, Theme, themes_of

_SIZES = {"categories": (10, 16), "numeric": (8, 10), "regression": (8, 10)}
_DRAWS_FOR_A_RULE = 40  # some rules cannot be taught in so few rows
_SCATTER = 2  # how far an amount strays from its rule


@dataclass(frozen=True, eq=False)
class GeneratedTable:
    """A made-up table. `frame` has the target last, categories as Categoricals and numbers as floats."""

    frame: pd.DataFrame
    theme: Theme
    rule: Rule

    def more_rows(self, n_rows: int, seed: int, noise: float = 0.0) -> pd.DataFrame:
        """Fresh rows of the same problem, which may repeat.

        `noise` is the chance that a row has the wrong class, or an amount that belongs to another row.
        """
        rng, possible = Random(f"more {seed}"), every_row(self.theme)
        rows = rng.choices(possible, k=n_rows)
        outcomes = _outcomes(self.theme, self.rule, rows, rng)
        for place, outcome in enumerate(outcomes):
            if rng.random() < noise:
                outcomes[place] = 1 - outcome if self.theme.classes else self.rule(rng.choice(possible))
        return self.theme.frame(rows, outcomes)


def generated_table(seed: int, kind: TableKind = "categories") -> GeneratedTable:
    """Draw a theme, a hidden rule and rows, until the rows make a good exercise."""
    rng = Random(f"{kind} {seed}")
    theme = rng.choice(themes_of(kind))
    theme = replace(theme, scales=tuple(rng.sample(theme.scales, len(theme.scales))))
    possible = every_row(theme)
    n_used = rng.choice((2, 3))
    while True:
        if kind == "categories":
            rule = rules.linear_threshold_rule(theme, rng, n_used)
        else:
            rule = (rules.m_of_n_rule if kind == "numeric" else rules.linear_regression_rule)(theme, rng)
        for _ in range(_DRAWS_FOR_A_RULE):
            rows = rng.sample(possible, rng.randint(*_SIZES[kind]))
            outcomes = _outcomes(theme, rule, rows, rng)
            if _is_good(theme, rule, rows, outcomes):
                return GeneratedTable(theme.frame(rows, outcomes), theme, rule)


def _outcomes(theme: Theme, rule: Rule, rows: list[Row], rng: Random) -> list[int]:
    if theme.classes:
        return [rule(row) for row in rows]
    return [rule(row) + rng.randint(-_SCATTER, _SCATTER) for row in rows]


def _is_good(theme: Theme, rule: Rule, rows: list[Row], outcomes: list[int]) -> bool:
    if theme.classes:
        return DrawnRows(theme, rows, outcomes).teaches(rule)
    has_whole_mean = sum(outcomes) % len(outcomes) == 0
    return has_whole_mean and DrawnRows(theme, rows, outcomes).has_clear_variance()
