"""Two made-up families, as facts, and the relations to be learned about them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from treetutor.properties import cached_property
from treetutor.teaching.limits.foil.learner import Binding, Facts
from treetutor.text.messages import Message


@dataclass(frozen=True, eq=False)
class Family:
    """A family tree. `generations` lists people as drawn; `children` is keyed by (mother, father)."""

    generations: tuple[tuple[str, ...], ...]
    females: frozenset[str]
    children: Mapping[tuple[str, str], tuple[str, ...]]

    @cached_property
    def people(self) -> tuple[str, ...]:
        return tuple(person for generation in self.generations for person in generation)

    def parents(self, person: str) -> tuple[str, ...]:
        return next((couple for couple, children in self.children.items() if person in children), ())

    def grandparents(self, person: str) -> list[str]:
        return [above for parent in self.parents(person) for above in self.parents(parent)]

    def ancestors(self, person: str) -> list[str]:
        found = list(self.parents(person))
        for ancestor in found:
            found += self.parents(ancestor)
        return found

    @cached_property
    def facts(self) -> Facts:
        parent = frozenset((one, child) for child in self.people for one in self.parents(child))
        return Facts(self.people, {"parent": parent, "female": frozenset((one,) for one in self.females)})

    def pairs_of(self, relation: str) -> set[Binding]:
        return {pair for pair in self.facts.pairs() if RELATIONS[relation].holds(self, *pair)}


class Relation(NamedTuple):
    title: Message
    holds: Callable[[Family, str, str], bool]
    is_recursive: bool = False


def _is_sister(family: Family, x: str, y: str) -> bool:
    return x in family.females and x != y and bool(set(family.parents(x)) & set(family.parents(y)))


RELATIONS = {
    "grandparent": Relation(
        Message("X is a grandparent of Y"), lambda family, x, y: x in family.grandparents(y)
    ),
    "daughter": Relation(
        Message("X is a daughter of Y"), lambda family, x, y: x in family.females and y in family.parents(x)
    ),
    "son": Relation(
        Message("X is a son of Y"), lambda family, x, y: x not in family.females and y in family.parents(x)
    ),
    "grandmother": Relation(
        Message("X is a grandmother of Y"),
        lambda family, x, y: x in family.females and x in family.grandparents(y),
    ),
    "sister": Relation(Message("X is a sister of Y"), _is_sister),
    "ancestor": Relation(
        Message("X is an ancestor of Y"), lambda family, x, y: x in family.ancestors(y), True
    ),
}

KNOWN = Family(
    (("a", "b"), ("c", "d", "e", "f"), ("g", "h", "i", "j"), ("k", "l")),
    frozenset("adegijk"),
    {("a", "b"): ("d", "e"), ("d", "c"): ("g", "h"), ("e", "f"): ("j",), ("i", "h"): ("k", "l")},
)
UNSEEN = Family(
    (("m", "n"), ("o", "p", "q", "r", "s"), ("t", "u", "v", "w")),
    frozenset("mpqstuw"),
    {("m", "n"): ("p", "q", "r"), ("p", "o"): ("t", "u", "v"), ("s", "r"): ("w",)},
)
