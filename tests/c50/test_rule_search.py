"""Simplifying and choosing rules, against counting every row again."""

import numpy as np
import pytest

from treetutor.c50.rules import choosing
from treetutor.c50.rules.choosing import RaggedArray, RuleSelection, count_changes
from treetutor.c50.rules.simplifying import Conditions, as_flags, as_row_set, find_near_rows, weigh_common


@pytest.mark.parametrize("is_weighted", [False, True])
def test_rows_that_fail_one_condition_are_those_that_dropping_it_would_add(is_weighted):
    random = np.random.default_rng(0)
    fails, of_class, path = random.random((5, 77)) < 0.2, random.random(77) < 0.5, [4, 1, 2]
    weights = random.random(77) if is_weighted else np.ones(77)
    failing, everything = np.array(list(map(as_row_set, fails))), as_row_set(np.ones(77, bool))
    conditions = Conditions(None, failing, None, weights[: 77 * is_weighted], everything, weights.sum())
    meeting, fail_one = everything.copy(), everything.copy()
    find_near_rows(conditions, path, meeting, fail_one)
    assert (as_flags(meeting, 77) == ~fails[path].any(axis=0)).all()
    for step in path:
        added = fails[step] & ~fails[[other for other in path if other != step]].any(axis=0)
        found = weigh_common(conditions, fail_one, failing[step], as_row_set(of_class))
        assert found == pytest.approx((weights[added].sum(), weights[added & of_class].sum()))


@pytest.mark.parametrize("seed", range(20))
def test_a_rows_votes_are_searched_twice_however_many_rules_cover_it(seed, monkeypatch):
    random, searches, leader = np.random.default_rng(seed), [], choosing.leader
    monkeypatch.setattr(choosing, "leader", lambda *arguments: searches.append(1) or leader(*arguments))
    predictions, rule_votes = random.integers(0, 4, 12), random.integers(0, 3, 12)
    is_chosen, truth = random.random(12) < seed / 30, seed % 4

    def votes(chosen):
        return np.bincount(predictions, rule_votes * chosen, 4).astype(int)

    def is_wrong(chosen):
        return int(votes(chosen).argmax() != truth or not votes(chosen).any())

    selection = RuleSelection(**dict.fromkeys(RuleSelection._fields))._replace(
        rules_of_row=RaggedArray([0, 12], np.arange(12)),
        predictions=predictions,
        rule_votes=rule_votes,
        is_chosen=is_chosen,
        truth=[truth],
        weights=[1.0],
        votes=votes(is_chosen)[None],
        changes=np.zeros(12),
    )
    count_changes(selection, 0, 1.0)
    toggled = is_chosen ^ np.eye(12, dtype=bool)
    assert selection.changes.tolist() == [is_wrong(one) - is_wrong(is_chosen) for one in toggled]
    assert len(searches) == 2
