"""A compact FOIL (Quinlan, 1990): learns clauses for a relation, one literal at a time, by information gain.

Whatever is not listed as true is false. It writes no recursive clause and does not prune.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress, permutations, product
from typing import NamedTuple

# A value for each of a clause's variables so far. An example binds those of the head alone.
Binding = tuple[str, ...]

VARIABLES = "XYZWVUT"
EQUALS = "="
MOST_LITERALS = 5
_TIE = 1e-9


@dataclass(frozen=True)
class Facts:
    constants: tuple[str, ...]
    relations: Mapping[str, frozenset[Binding]]

    def pairs(self) -> list[Binding]:
        return list(product(self.constants, repeat=2))


class Literal(NamedTuple):
    """A relation over numbered variables. It may bring in one new variable, unless it is negated."""

    relation: str
    variables: tuple[int, ...]
    is_negated: bool = False

    def __str__(self) -> str:
        names = [VARIABLES[variable] for variable in self.variables]
        if self.relation == EQUALS:
            return (" ≠ " if self.is_negated else " = ").join(names)
        return f"{'¬' * self.is_negated}{self.relation}({','.join(names)})"

    def extend(self, bindings: Sequence[Binding], facts: Facts) -> list[Binding]:
        """The bindings that satisfy it, with every value of its new variable that does."""
        if bindings and max(self.variables) >= len(bindings[0]):
            bindings = [(*binding, value) for binding in bindings for value in facts.constants]
        true = (
            {(one, one) for one in facts.constants}
            if self.relation == EQUALS
            else facts.relations[self.relation]
        )
        arguments = zip(
            *([binding[variable] for binding in bindings] for variable in self.variables), strict=True
        )
        return list(compress(bindings, ((values in true) != self.is_negated for values in arguments)))


class Bindings(NamedTuple):
    positive: list[Binding]
    negative: list[Binding]

    @property
    def log_share(self) -> float:
        """log₂ of the share that is positive."""
        return math.log2(len(self.positive) / (len(self.positive) + len(self.negative)))


class LiteralCandidate(NamedTuple):
    """A scored literal. `n_kept` is the books' t: the earlier positive bindings that it extends."""

    literal: Literal
    after: Bindings
    n_kept: int
    gain: float


class LiteralChoice(NamedTuple):
    """One literal's choice. The candidates are best first, and the first is added."""

    before: Bindings
    candidates: list[LiteralCandidate]

    @property
    def winner(self) -> LiteralCandidate:
        return self.candidates[0]

    @property
    def tied(self) -> list[LiteralCandidate]:
        return [other for other in self.candidates[1:] if self.winner.gain - other.gain < _TIE]


@dataclass(frozen=True)
class HornClause:
    steps: tuple[LiteralChoice, ...]

    @property
    def body(self) -> list[Literal]:
        return [step.winner.literal for step in self.steps]


def learn_clauses(facts: Facts, positives: Collection[Binding]) -> list[HornClause]:
    """Add clauses that cover some remaining positive pairs and no negative one, until no more are found."""
    negatives = [pair for pair in facts.pairs() if pair not in positives]
    left, clauses = [pair for pair in facts.pairs() if pair in positives], []
    while left and (clause := _learn_clause(facts, Bindings(left, negatives))):
        clauses.append(clause)
        done = covered([clause], facts)
        left = [pair for pair in left if pair not in done]
    return clauses


def covered(clauses: Sequence[HornClause], facts: Facts) -> set[Binding]:
    """The pairs for which any of the clauses holds."""
    pairs: set[Binding] = set()
    for clause in clauses:
        bindings = facts.pairs()
        for literal in clause.body:
            bindings = literal.extend(bindings, facts)
        pairs |= pairs_in(bindings)
    return pairs


def pairs_in(bindings: Sequence[Binding]) -> set[Binding]:
    return {binding[:2] for binding in bindings}


def _learn_clause(facts: Facts, bindings: Bindings) -> HornClause | None:
    steps: list[LiteralChoice] = []
    while bindings.negative:
        scored = [_score(literal, bindings, facts) for literal in _literals(facts, len(bindings.positive[0]))]
        # The sort is stable, so a tie goes to the literal that was made first.
        step = LiteralChoice(bindings, sorted(scored, key=lambda candidate: -round(candidate.gain / _TIE)))
        if len(steps) == MOST_LITERALS or step.winner.gain < _TIE:
            return None
        steps.append(step)
        bindings = step.winner.after
    return HornClause(tuple(steps))


def _literals(facts: Facts, n_bound: int) -> Iterator[Literal]:
    """The candidate literals, plain before negated. Each uses a variable that the clause has already."""
    for is_negated in (False, True):
        for name, members in facts.relations.items():
            arity = len(next(iter(members), ()))
            for variables in permutations(range(n_bound + (not is_negated)), arity):
                if any(variable < n_bound for variable in variables):
                    yield Literal(name, variables, is_negated)
        for pair in combinations(range(n_bound), 2):
            yield Literal(EQUALS, pair, is_negated)


def _score(literal: Literal, before: Bindings, facts: Facts) -> LiteralCandidate:
    after = Bindings(literal.extend(before.positive, facts), literal.extend(before.negative, facts))
    n_kept = len({binding[: len(before.positive[0])] for binding in after.positive})
    gain = n_kept * (after.log_share - before.log_share) if n_kept else 0.0
    return LiteralCandidate(literal, after, n_kept, gain)
