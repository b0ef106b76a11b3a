import math
from itertools import product

import numpy as np
import pytest

from treetutor.teaching.limits.foil.families import KNOWN, RELATIONS, UNSEEN, Family
from treetutor.teaching.limits.foil.learner import EQUALS, Facts, covered, learn_clauses
from treetutor.teaching.limits.foil.relations import learn_both_ways
from treetutor.teaching.limits.foil.wording import gain_working


def bodies(clauses):
    return [sorted(map(str, clause.body)) for clause in clauses]


def random_family(seed):
    random, people, children = np.random.default_rng(seed), [f"person {n}" for n in range(16)], {}
    for place in range(2, len(people)):
        couple = 2 * int(random.integers(place // 2))
        children.setdefault((people[couple], people[couple + 1]), []).append(people[place])
    return Family((tuple(people),), frozenset(people[::2]), children)


@pytest.mark.parametrize(
    ("relation", "body"),
    [
        ("daughter", ["female(X)", "parent(Y,X)"]),
        ("grandparent", ["parent(X,Z)", "parent(Z,Y)"]),
        ("son", ["parent(Y,X)", "¬female(X)"]),
        ("grandmother", ["female(X)", "parent(X,Z)", "parent(Z,Y)"]),
        ("sister", ["X ≠ Y", "female(X)", "parent(Z,X)", "parent(Z,Y)"]),
    ],
)
def test_foil_learns_the_definition_and_is_right_on_families_it_has_not_seen(relation, body):
    clauses = learn_clauses(KNOWN.facts, KNOWN.pairs_of(relation))
    assert bodies(clauses) == [body]
    for family in (UNSEEN, *map(random_family, range(3))):
        assert not set(family.people) & set(KNOWN.people)
        assert covered(clauses, family.facts) == family.pairs_of(relation) != set()


def test_the_new_familys_relations_are_those_read_off_its_drawing():
    assert UNSEEN.pairs_of("grandparent") == set(product("mn", "tuvw"))
    assert UNSEEN.pairs_of("daughter") == {*product("pq", "mn"), *product("tu", "op"), *product("w", "rs")}


@pytest.mark.parametrize("relation", ["daughter", "grandparent", "grandmother"])
def test_every_gain_is_that_of_counting_all_assignments(relation):
    facts, true = KNOWN.facts, KNOWN.pairs_of(relation)

    def holds(literal, values):
        arguments = tuple(values[variable] for variable in literal.variables)
        is_true = (
            len(set(arguments)) == 1
            if literal.relation == EQUALS
            else arguments in facts.relations[literal.relation]
        )
        return is_true != literal.is_negated

    def satisfying(body):
        width = max([1, *(variable for literal in body for variable in literal.variables)]) + 1
        rows = [row for row in product(facts.constants, repeat=width) if all(holds(one, row) for one in body)]
        return [row for row in rows if row[:2] in true], len(rows)

    (clause,) = learn_clauses(facts, true)
    for place, step in enumerate(clause.steps):
        before, n_before = satisfying(clause.body[:place])
        for candidate in step.candidates:
            after, n_after = satisfying([*clause.body[:place], candidate.literal])
            t = sum(any(row[: len(old)] == old for row in after) for old in before)
            expected = t and t * math.log2((len(after) / n_after) / (len(before) / n_before))
            assert candidate.gain == pytest.approx(expected, abs=1e-9)
            assert candidate.gain <= step.winner.gain + 1e-9


def test_the_working_is_filled_in():
    step = learn_both_ways("grandparent").clauses[0].steps[0]
    # 14 parent facts by 12 values of Y; each of the 10 true pairs has a grandparent with two children.
    assert "10 × (log₂(20/168) − log₂(10/144)) = 7.776" in gain_working(step, step.winner).text


def test_an_or_takes_two_clauses_and_a_relation_with_no_rule_takes_none():
    parent = KNOWN.facts.relations["parent"]
    either = parent | {(child, one) for one, child in parent}
    assert sorted(bodies(learn_clauses(KNOWN.facts, either))) == [["parent(X,Y)"], ["parent(Y,X)"]]
    assert learn_clauses(Facts(tuple("abc"), {}), {("a", "b")}) == []


def test_without_recursion_ancestor_misses_pairs_in_a_deeper_family():
    men, women = "ABCDEF", "abcdef"
    children = {(women[level], men[level]): (men[level + 1],) for level in range(5)}
    deep = Family((tuple(men + women),), frozenset(women), children)
    assert deep.pairs_of("ancestor") - covered(learn_both_ways("ancestor").clauses, deep.facts)


@pytest.mark.parametrize("relation", RELATIONS)
def test_the_tree_fits_the_known_family_and_fails_on_the_new_one(relation):
    learners = learn_both_ways(relation)
    known, new = learners.of_tree(KNOWN), learners.of_tree(UNSEEN)
    assert known.claimed == known.true
    assert new.claimed != new.true
    true, false = learners.look_alikes
    assert (true in new.true, false in new.true) == (True, False)
    for one, other in zip(true, false, strict=True):
        assert (one in UNSEEN.females) == (other in UNSEEN.females)
        assert len(UNSEEN.parents(one)) == len(UNSEEN.parents(other))
