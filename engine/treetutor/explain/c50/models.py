"""C5.0's rule sets, boosted trees, winnowing and costs, in words."""

from collections.abc import Iterable
from typing import NamedTuple

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import VOTE_UNITS, RuleSet, VotingRule
from treetutor.c50.voting import VotingModel
from treetutor.c50.winnowing import AttributeFinding, Winnowing, WinnowOutcome
from treetutor.data.schema import Floats
from treetutor.explain.class_ties import FIRST_CLASS
from treetutor.explain.rules import Clause
from treetutor.text.markup import NOTHING, RichText, TableRow, listed, say, strong, table
from treetutor.text.numbers import counted, format_count, format_number


class Vote(NamedTuple):
    """The vote of one rule or tree. They are numbered from 1."""

    number: int
    prediction: str
    weight: float


def clauses_of(rule_set: RuleSet, rule: VotingRule) -> list[Clause]:
    """Combine a rule's conditions into one clause for each attribute."""
    clauses: dict[str, Clause] = {}
    for condition in rule_set.conditions(rule):
        name = condition.attribute.name
        clauses[name] = clauses.get(name, Clause(condition.attribute)).narrowed(condition)
    return list(clauses.values())


def rules_table(rule_set: RuleSet, numbers: Iterable[int]) -> RichText:
    schema, rows = rule_set.schema, []
    for number in numbers:
        rule = rule_set.rules[number - 1]
        premise = " AND ".join(map(str, clauses_of(rule_set, rule)))
        counts = format_count(rule.cover), format_count(rule.correct)
        figures = format_number(rule.confidence), format_number(rule_set.lift(rule))
        rows.append(TableRow([str(number), premise, schema.classes[rule.prediction], *counts, *figures]))
    header = ["Rule", "If", f"Then {schema.target}", "Cover", "Correct", "Confidence", "Lift"]
    return table(header, rows) if rows else NOTHING


def votes_on(voters: VotingModel, row: Floats) -> list[Vote]:
    """List the votes on one encoded row: of the rules that fire, or of every tree."""
    values, classes = row.reshape(-1, 1).copy(), voters.schema.classes
    if isinstance(voters, RuleSet):
        return [
            Vote(number, classes[rule.prediction], rule.vote / VOTE_UNITS)
            for number, rule in enumerate(voters.rules, 1)
            if rule.fires(values)[0]
        ]
    assert isinstance(voters, BoostedTrees)
    return [
        Vote(number, classes[ballot.classes[0]], float(ballot.confidences[0]))
        for number, ballot in enumerate(voters.ballots(values), 1)
    ]


def vote_result(voters: VotingModel, row: Floats) -> RichText:
    values, classes = row.reshape(-1, 1).copy(), voters.schema.classes
    totals, winner = voters.votes(values)[0], int(voters.predict(values)[0])
    answer, n_votes = strong(classes[winner]), len(votes_on(voters, row))
    if not n_votes:
        return say("No rule fires for this row, so it gets the default class, {}.", answer)
    is_rules, ending = isinstance(voters, RuleSet), "s" if n_votes == 1 else ""
    noun, verb = ("rule", "fire") if is_rules else ("tree", "vote")
    who = f"{counted(n_votes, noun)} {verb}{ending}"
    rivals = [index for index in totals.argsort()[::-1].tolist() if index != winner and totals[index] > 0]
    if not rivals:
        return say("{}, and only {} gets votes: {} in all.", who, answer, format_number(totals[winner]))
    if voters.deciding.best_classes(voters.predict_outputs(values))[0, rivals[0]]:
        favourite = "the default class" if is_rules else "the first tree's majority class"
        reason = favourite if winner == voters.deciding.favourite else FIRST_CLASS
        return say(
            "{}, and the vote is tied at {}; it goes to {}, {}.",
            who,
            format_number(totals[winner]),
            reason,
            answer,
        )
    others = listed([f"{format_number(totals[index])} for {classes[index]}" for index in rivals], 3)
    return say(
        "{}, and {} wins with {} against {}.", who, answer, strong(format_number(totals[winner])), others
    )


def voting_summary(voters: VotingModel) -> str:
    if isinstance(voters, RuleSet):
        default = voters.schema.classes[voters.default]
        return (
            "Every rule that fires votes with its confidence, (correct + 1) ÷ (cover + 2), to three "
            f"decimals. A gap fails a condition. If no rule fires, the class is {default}."
        )
    return (
        "Each tree votes for its class with (s × p + r) ÷ (s + 1): p is the class's share in the leaf, "
        "s the leaf's weight and r the class's share at the tree's root. Later trees count boosted weights."
    )


def boosting_summary(boosted: BoostedTrees, n_trials: int) -> str:
    if len(boosted.trees) == n_trials:
        return f"{n_trials} boosted trees vote."
    kept = "With fewer than 3 trees, C5.0 keeps only the first"
    return (
        f"Of {n_trials} trials, {counted(len(boosted.trees), 'tree')} remained. Boosting stops when a tree "
        f"is nearly perfect, wrong on about half the weight, or a single leaf. {kept}."
    )


def winnowing_summary(winnowing: Winnowing) -> str:
    removed = listed(winnowing.removed, 4).text or "no attribute"
    return (
        f"Winnowing removed {removed}. A trial tree was built on {counted(winnowing.n_building, 'row')}, and "
        f"made {counted(winnowing.errors, 'error')} on the other {format_count(winnowing.n_checking)}."
    )


def winnowing_table(winnowing: Winnowing) -> RichText:
    findings = sorted(
        winnowing.findings, key=lambda finding: (not finding.is_removed, -finding.outcome.value)
    )
    rows = [
        TableRow([one.attribute, why_winnowed(winnowing, one), "Removed" if one.is_removed else "Kept"])
        for one in findings
    ]
    return table(["Attribute", "Finding", "Outcome"], rows)


def why_winnowed(winnowing: Winnowing, finding: AttributeFinding) -> str:
    if finding.outcome == WinnowOutcome.NEVER_CHOSEN:
        return "The trial tree never tested it."
    if finding.outcome == WinnowOutcome.PRUNED_AWAY:
        return "The trial tree tested it before pruning."
    before, after = format_count(winnowing.errors), format_count(finding.errors_without)
    if finding.outcome == WinnowOutcome.USEFUL:
        change = f"stay at {before}" if before == after else f"rise from {before} to {after}"
        return f"With its values hidden, the errors {change}."
    harm = f"With its values hidden, the errors fall from {before} to {after}"
    rebuilt = f"a tree built without the harmful attributes makes {format_count(winnowing.errors_rebuilt)}"
    return f"{harm}, {'but' if finding.outcome == WinnowOutcome.REPRIEVED else 'and'} {rebuilt}."
