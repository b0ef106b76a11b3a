"""What a tree knows of its table: the attributes, their values and the classes."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from treetutor.data.translation import UNTRANSLATED, Translation

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Records = NDArray[Any]

AttributeKind = Literal["number", "category", "date"]

_POSITIVE_WORDS = frozenset(
    "yes y true t 1 +1 + positive pos good ja oui sí 是 有 好 예 네 참 합격 はい 可".split()  # noqa: SIM905
)
_NEGATION = re.compile("no[nt]?[ _-]|non|un|[안못불미비무不非未無无没沒] ?")


def _is_negation(first: str, second: str) -> bool:
    """As "not spam" is of "spam", or 안 함 of 함."""
    return first.endswith(second) and bool(_NEGATION.fullmatch(first.removesuffix(second)))


@dataclass(frozen=True)
class Attribute:
    """A column that a tree may test. A date is held as seconds since 1970."""

    name: str
    kind: AttributeKind
    levels: tuple[str, ...] = ()

    @property
    def is_category(self) -> bool:
        return self.kind == "category"


@dataclass(frozen=True)
class Schema:
    """A table's attributes, target and classes. A regression target has no classes.

    `translation` is what gave a built-in or generated table these names.
    """

    attributes: tuple[Attribute, ...]
    target: str
    classes: tuple[str, ...] = ()
    translation: Translation = UNTRANSLATED

    @property
    def original(self) -> "Schema":
        """This schema under the names that are the same in every language."""
        return self.renamed(self.translation.inverse) if self.translation else self

    def renamed(self, names: Translation) -> "Schema":
        attributes = tuple(
            replace(one, name=names.column(one.name), levels=names.all_labels(one.name, one.levels))
            for one in self.attributes
        )
        return Schema(attributes, names.column(self.target), names.all_labels(self.target, self.classes))

    @property
    def is_regression(self) -> bool:
        return not self.classes

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def numeric(self) -> list[int]:
        """The attributes that are cut at thresholds."""
        return [index for index, attribute in enumerate(self.attributes) if not attribute.is_category]

    @property
    def display_order(self) -> tuple[int, ...]:
        """The classes as they are listed and coloured: of two, the one that means yes comes first."""
        names = [name.casefold() for name in self.translation.inverse.all_labels(self.target, self.classes)]
        says_yes = [name in _POSITIVE_WORDS for name in names]
        if says_yes == [False, True] or (len(names) == 2 and _is_negation(*names)):
            return (1, 0)
        return tuple(range(len(names)))

    def index_of(self, name: str) -> int:
        if name not in self.names:
            raise ValueError(f"There is no attribute named {name}. There are: {', '.join(self.names)}.")
        return self.names.index(name)
