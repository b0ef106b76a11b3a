"""A family relation learned twice, as clauses by FOIL and as a tree over rows, and tried on a new family."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from treetutor.data.encoded import encode, encode_rows
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.teaching.limits.foil.families import KNOWN, UNSEEN, Family
from treetutor.teaching.limits.foil.learner import Binding, HornClause, covered, learn_clauses
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, rich, tr
from treetutor.tree.tree import Tree

_YES, _NO = Message("Yes", context="class"), Message("No", context="class")


class PairClassification(NamedTuple):
    """The pairs for which the relation holds, and those for which a model says so."""

    true: set[Binding]
    claimed: set[Binding]

    @property
    def n_found(self) -> int:
        return len(self.true & self.claimed)

    @property
    def n_false(self) -> int:
        return len(self.claimed - self.true)


@dataclass(frozen=True, eq=False)
class FoilAndTree:
    relation: str
    clauses: list[HornClause]
    tree: Tree

    def of_foil(self, family: Family) -> PairClassification:
        return PairClassification(family.pairs_of(self.relation), covered(self.clauses, family.facts))

    def of_tree(self, family: Family) -> PairClassification:
        answers = self.tree.predict(encode_rows(self.tree.schema, pair_rows(family)))
        says_yes = answers == self.tree.schema.classes.index(str(_YES))
        claimed = {pair for pair, yes in zip(family.facts.pairs(), says_yes, strict=True) if yes}
        return PairClassification(family.pairs_of(self.relation), claimed)

    @cached_property
    def conclusion(self) -> RichText:
        tree, foil = self.of_tree(UNSEEN), self.of_foil(UNSEEN)
        return rich(
            "In a new family, a tree misclassifies **{tree}** pairs of people, and FOIL’s rules "
            "misclassify **{foil}**.",
            tree=len(tree.true ^ tree.claimed),
            foil=len(foil.true ^ foil.claimed),
        )

    @cached_property
    def look_alikes(self) -> tuple[Binding, Binding]:
        """A true and a false pair of the new family that no tree over the known rows can tell apart."""
        rows = np.nan_to_num(encode_rows(self.tree.schema, pair_rows(UNSEEN)), nan=-1).T.tolist()
        seen_as, true = dict(zip(UNSEEN.facts.pairs(), rows, strict=True)), UNSEEN.pairs_of(self.relation)
        return next(
            (pair, other)
            for pair in sorted(true)
            for other in seen_as
            if other not in true and other[0] != other[1] and seen_as[other] == seen_as[pair]
        )


def learn_both_ways(relation: str) -> FoilAndTree:
    true = KNOWN.pairs_of(relation)
    labels = pd.Series(_yes_or_no([pair in true for pair in KNOWN.facts.pairs()]), name=relation)
    tree = grow(encode(pair_rows(KNOWN), labels), Settings("cart", "entropy"))
    return FoilAndTree(relation, learn_clauses(KNOWN.facts, true), tree)


def _yes_or_no(answers: list[bool]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes([*map(int, answers)], pd.Index([str(_NO), str(_YES)]))


def pair_rows(family: Family) -> pd.DataFrame:
    """One row for each ordered pair, with every fact about each of the two."""
    return pd.DataFrame(_about(family, "X", x) | _about(family, "Y", y) for x, y in family.facts.pairs())


def _about(family: Family, role: str, person: str) -> dict[str, str]:
    mother, father = family.parents(person) or (tr("unknown"),) * 2
    return {
        role: person,
        tr("{person} is female", person=role): str(_YES if person in family.females else _NO),
        tr("Mother of {person}", person=role): mother,
        tr("Father of {person}", person=role): father,
    }
