"""The little problems that generated tables are about, as themes.toml states them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import pandas as pd

from treetutor.data.translation import Vocabulary

TableKind = Literal["categories", "numeric", "regression"]
Row = tuple[int, ...]  # each attribute's rank, 0 being its least favourable value


@dataclass(frozen=True)
class OrderedAttribute:
    """An attribute and its values, from the least favourable to the most."""

    name: str
    values: tuple[str, ...] | range

    @property
    def is_number(self) -> bool:
        return isinstance(self.values, range)

    @property
    def top(self) -> int:
        return len(self.values) - 1

    def column(self, ranks: Sequence[int]) -> "pd.Categorical[str] | list[float]":
        if isinstance(self.values, range):
            return [float(self.values[rank]) for rank in ranks]
        return pd.Categorical.from_codes(list(ranks), pd.Index(self.values))


@dataclass(frozen=True)
class Theme:
    story: str
    scales: tuple[OrderedAttribute, ...]
    target: str
    classes: tuple[str, ...]  # the favourable one first; none in regression
    amounts: tuple[int, ...]  # in regression, the target of the least and of the most favourable row

    @property
    def vocabulary(self) -> Vocabulary:
        values = {
            scale.name: () if isinstance(scale.values, range) else scale.values for scale in self.scales
        }
        return values | {self.target: self.classes}

    def frame(self, rows: Sequence[Row], outcomes: Sequence[int]) -> pd.DataFrame:
        """Build the table. An outcome is a regression target, or 1 for the favourable class, else 0."""
        columns = {
            scale.name: scale.column([row[place] for row in rows]) for place, scale in enumerate(self.scales)
        }
        if self.classes:
            target = OrderedAttribute(self.target, self.classes).column([1 - outcome for outcome in outcomes])
        else:
            target = [float(outcome) for outcome in outcomes]
        return pd.DataFrame(columns | {self.target: target})


@cache
def themes_of(kind: TableKind) -> tuple[Theme, ...]:
    stated = tomllib.loads(files(__package__).joinpath("themes.toml").read_text("utf-8"))
    return tuple(map(_theme, stated[kind]))


def _theme(stated: dict[str, Any]) -> Theme:
    scales = tuple(OrderedAttribute(name, _values(values)) for name, values in stated["attributes"].items())
    classes, amounts = tuple(stated.get("classes", ())), tuple(stated.get("amounts", ()))
    return Theme(stated["story"], scales, stated["target"], classes, amounts)


def _values(stated: list[str] | dict[str, int]) -> tuple[str, ...] | range:
    if isinstance(stated, list):
        return tuple(stated)
    return range(stated["from"], stated["to"] + stated["step"], stated["step"])
