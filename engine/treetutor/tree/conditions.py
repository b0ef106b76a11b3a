"""The condition on a branch, and how its threshold is written."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal

from treetutor.data.schema import Attribute
from treetutor.text.messages import tr

Operator = Literal["≤", ">", "<", "≥", "in"]

_SECONDS_IN_A_DAY = 86_400
LAST_DATE = 253_402_300_799.0  # the last second of the year 9999
# In place of an infinite threshold, which separates known values from missing ones. LightGBM writes it too.
ABOVE_ALL = 1e300
_DIGITS_ALWAYS_KEPT = 8
_DIGITS_AT_LEAST = 5


@dataclass(frozen=True)
class Condition:
    """A branch's condition. `written` is a short form of `threshold` that splits the node's rows alike."""

    attribute: Attribute
    operator: Operator
    levels: tuple[str, ...] = ()
    threshold: float = math.inf  # for categories; NaN would make a condition unequal to its copy
    written: str = ""
    isolates_missing: bool = False  # the split has the known values on one side, and the missing on the other

    @property
    def is_only_missing(self) -> bool:
        return self.isolates_missing and self.operator not in ("≤", "<")

    @property
    def answer(self) -> str:
        """What a branch is labelled with: the condition without the attribute's name."""
        if self.isolates_missing:
            return tr("missing", context="branch") if self.is_only_missing else tr("known", context="branch")
        if self.operator != "in":
            return f"{self.operator} {self.written}"
        # In a list, a value that holds a comma would read as two.
        return ", ".join(f"“{level}”" if "," in level and self.levels[1:] else level for level in self.levels)

    def __str__(self) -> str:
        if self.is_only_missing:
            return tr("{attribute} is missing", attribute=self.attribute.name)
        if self.isolates_missing:
            return tr("{attribute} is known", attribute=self.attribute.name)
        if self.operator != "in":
            return f"{self.attribute.name} {self.answer}"
        if len(self.levels) == 1:
            return f"{self.attribute.name} = {self.answer}"
        return one_of_values(self.attribute.name, self.answer)


def one_of_values(name: str, values: str) -> str:
    return tr("{attribute} in {values}", context="set of categories", attribute=name, values=f"{{{values}}}")


def threshold_conditions(
    attribute: Attribute, threshold: float, neighbours: tuple[float, float], strict: bool
) -> list[Condition]:
    """The conditions for the low side and the high side."""
    write = _write_date_threshold if attribute.kind == "date" else _write_number_threshold
    written = write(threshold, neighbours, strict)
    operators: tuple[Operator, Operator] = ("<", "≥") if strict else ("≤", ">")
    return [Condition(attribute, operator, threshold=threshold, written=written) for operator in operators]


def level_conditions(attribute: Attribute, level_branches: list[int], n_branches: int) -> list[Condition]:
    groups: list[list[str]] = [[] for _ in range(n_branches)]
    for level, branch in zip(attribute.levels, level_branches, strict=True):
        if branch >= 0:
            groups[branch].append(level)
    return [Condition(attribute, "in", tuple(group)) for group in groups]


def write_value(attribute: Attribute, value: float) -> str:
    """An encoded cell as its owner would write it."""
    if math.isnan(value):
        return tr("missing", context="empty cell")
    if attribute.is_category:
        return attribute.levels[int(value)]
    if attribute.kind == "date":
        moment = datetime(1970, 1, 1) + timedelta(seconds=min(value, LAST_DATE))
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    if value and not 1e-7 <= abs(value) < 1e16:
        return repr(float(value))
    return f"{Decimal(repr(float(value) + 0.0)).normalize():f}"


def _separates(threshold: float, neighbours: tuple[float, float], strict: bool) -> bool:
    low, high = neighbours
    return low < threshold <= high if strict else low <= threshold < high


def _write_number_threshold(threshold: float, neighbours: tuple[float, float], strict: bool) -> str:
    whole_digits = len(f"{abs(threshold):.0f}")
    is_short = float(f"{threshold:.{_DIGITS_ALWAYS_KEPT}g}") == float(f"{threshold:.14g}")
    fewest = max(_DIGITS_ALWAYS_KEPT if is_short else _DIGITS_AT_LEAST, min(whole_digits + 1, 17))
    roundings = (float(f"{threshold:.{digits}g}") for digits in range(fewest, 17))
    shortest = next((rounded for rounded in roundings if _separates(rounded, neighbours, strict)), threshold)
    return write_value(Attribute("", "number"), shortest)


def _write_date_threshold(threshold: float, neighbours: tuple[float, float], strict: bool) -> str:
    # Rounded towards the side that includes the threshold, whole days fall exactly as they did.
    towards_included = math.ceil if strict else math.floor
    roundings = (towards_included(threshold / unit) * unit for unit in (_SECONDS_IN_A_DAY, 1))
    # A midpoint may fall between microseconds, where no date can be written; its included neighbour cannot.
    included = neighbours[strict]
    shortest = next((rounded for rounded in roundings if _separates(rounded, neighbours, strict)), included)
    return write_value(Attribute("", "date"), shortest)
