"""A rule set or boosted trees as text, and a rule set as code."""

from collections.abc import Callable, Sequence

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet, VotingRule
from treetutor.c50.voting import VotingModel
from treetutor.data.table import Column
from treetutor.explain.c50.models import clauses_of, voting_summary
from treetutor.explain.scores import row_count
from treetutor.export.code import python, sql
from treetutor.export.documents import labels
from treetutor.export.documents.text import if_then
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

_MISSING_POLICY = (
    "Each rule that fires votes with its confidence, in thousandths. A missing value fails a test."
)


def voters_text(voters: VotingModel, write_tree: Callable[[Tree], str]) -> str:
    if isinstance(voters, BoostedTrees):
        parts = [
            tr("Tree {number}", number=number) + f"\n{write_tree(tree)}"
            for number, tree in enumerate(voters.trees, 1)
        ]
        caveat = tr("After the first tree, the counts are row weights.")
    else:
        rule_set = _rule_set(voters)
        parts = [_rule_text(rule_set, number, rule) for number, rule in enumerate(rule_set.rules, 1)]
        caveat = labels.training_caveat(rule_set.tree)
    return "\n".join([*parts, labels.printable(voting_summary(voters)), caveat]) + "\n"


def _rule_text(rule_set: RuleSet, number: int, rule: VotingRule) -> str:
    schema = rule_set.schema
    title = tr(
        "Rule {number}: covers {rows}, {correct} correct; confidence {confidence}, lift {lift}",
        number=number,
        rows=row_count(rule.cover),
        correct=rule.correct,
        confidence=format_number(rule.confidence),
        lift=format_number(rule_set.lift(rule)),
    )
    conclusion = f"{schema.target} = {schema.classes[rule.prediction]}"
    return "\n".join([title, *if_then(list(map(str, clauses_of(rule_set, rule))), conclusion), ""])


def voters_python(voters: VotingModel, columns: Sequence[Column] = ()) -> str:
    rule_set, classes = _rule_set(voters), voters.schema.classes
    body = [f"    votes = dict.fromkeys({[classes[label] for label in _in_tie_order(rule_set)]!r}, 0)"]
    for rule in rule_set.rules:
        body.append(f"    if {' and '.join(map(python.condition_code, rule_set.conditions(rule)))}:")
        body.append(f"        votes[{classes[rule.prediction]!r}] += {rule.vote}")
    body.append("    return max(votes, key=votes.get)  # the first wins a tie")
    return python.predict_function(rule_set.schema, columns, _tested_in(rule_set), _MISSING_POLICY, body)


def voters_sql(voters: VotingModel, columns: Sequence[Column] = ()) -> str:
    rule_set = _rule_set(voters)
    order, names = _in_tie_order(rule_set), [sql.literal(name) for name in voters.schema.classes]
    lines = ["ELSE (SELECT CASE"]
    for place, label in enumerate(order):
        leads = " AND ".join(f"votes{label} >= votes{other}" for other in order[place + 1 :])
        lines.append(f"  WHEN {leads or '1 = 1'} THEN {names[label]}")
    sums = []
    for label in order:
        terms = [_sql_vote(rule_set, rule) for rule in rule_set.rules if rule.prediction == label]
        sums.append("  " + "\n      + ".join(terms or ["0"]) + f" AS votes{label}")
    lines += ["END FROM (SELECT", ",\n    ".join(sums), ") v)"]
    clauses = [f"    {line}" for line in lines]
    return sql.query(rule_set.schema, columns, _tested_in(rule_set), _MISSING_POLICY, clauses)


def _tested_in(rule_set: RuleSet) -> set[int]:
    return {each.attribute for rule in rule_set.rules for each in rule.requirements}


def _sql_vote(rule_set: RuleSet, rule: VotingRule) -> str:
    premise = " AND ".join(map(sql.condition_code, rule_set.conditions(rule)))
    return f"CASE WHEN {premise} THEN {rule.vote} ELSE 0 END"


def _in_tie_order(rule_set: RuleSet) -> list[int]:
    return list(dict.fromkeys([rule_set.default, *(rule.prediction for rule in rule_set.rules)]))


def _rule_set(voters: VotingModel) -> RuleSet:
    if not isinstance(voters, RuleSet):
        raise ValueError(tr("Boosted trees cannot be written as code. Save the model as JSON instead."))
    return voters
