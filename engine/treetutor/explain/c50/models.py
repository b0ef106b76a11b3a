"""C5.0's rule sets, boosted trees, winnowing and costs, in words."""

from collections.abc import Iterable
from typing import NamedTuple

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import VOTE_UNITS, RuleSet, VotingRule
from treetutor.c50.voting import VotingModel
from treetutor.c50.winnowing import AttributeFinding, Winnowing, WinnowOutcome
from treetutor.data.schema import Floats
from treetutor.explain.class_ties import FIRST_CLASS, tie_outcome
from treetutor.explain.rules import Clause, premise_of
from treetutor.explain.scores import row_count
from treetutor.pruning.roles import Role
from treetutor.text.markup import NOTHING, RichText, TableRow, joined, table, tagged
from treetutor.text.messages import all_named, all_of, named, rich, sentences, tr
from treetutor.text.numbers import format_number

_WRAPPING = 'style="text-align:left;white-space:normal;overflow-wrap:anywhere"'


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
    """Tabulate rules. Each is one wrapping cell with its figures beneath, so that it fits a phone."""
    schema, rows = rule_set.schema, []
    for number in numbers:
        rule = rule_set.rules[number - 1]
        premise = premise_of(clauses_of(rule_set, rule))
        conclusion = f"{schema.target} = {schema.classes[rule.prediction]}"
        figures = tr(
            "It covers {rows} and is correct for {correct}. Confidence: {confidence}. Lift: {lift}.",
            rows=row_count(rule.cover, Role.TRAINING),
            correct=rule.correct,
            confidence=format_number(rule.confidence),
            lift=format_number(rule_set.lift(rule)),
        )
        text = rich(
            "**Rule {number}:** IF {premise} THEN **{conclusion}**",
            number=number,
            premise=premise,
            conclusion=conclusion,
        )
        cell = joined(
            [tagged("div", text, _WRAPPING), tagged("div", tagged("small", figures), _WRAPPING)], " "
        )
        rows.append(TableRow([cell]))
    return table([tr("Rules")], rows) if rows else NOTHING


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
    answer, total, n = named(classes[winner]), format_number(totals[winner]), len(votes_on(voters, row))
    if not n:
        return rich(
            "No rule matches this row, so it gets the default class, {prediction}.", prediction=answer
        )
    is_rules = isinstance(voters, RuleSet)
    who = (
        tr("{n} rule matches this row.", "{n} rules match this row.", n=n)
        if is_rules
        else tr("{n} tree votes.", "{n} trees vote.", n=n)
    )
    rivals = [index for index in totals.argsort()[::-1].tolist() if index != winner and totals[index] > 0]
    if not rivals:
        return sentences(
            who, rich("Only {prediction} gets votes, {total} in total.", prediction=answer, total=total)
        )
    if voters.decision_rule.best_classes(voters.predict_outputs(values))[0, rivals[0]]:
        favourite = tr("the default class") if is_rules else tr("the first tree's majority class")
        rule = favourite if winner == voters.decision_rule.favourite else str(FIRST_CLASS)
        return sentences(
            who, tr("The vote is tied at {total}.", total=total), tie_outcome(classes[winner], rule)
        )
    others = all_of(
        [
            rich("{value} for {name}", value=format_number(totals[at]), name=named(classes[at]))
            for at in rivals
        ],
        3,
    )
    return sentences(
        who,
        rich(
            "{prediction} wins with **{total}**, against {others}.",
            prediction=answer,
            total=total,
            others=others,
        ),
    )


def voting_summary(voters: VotingModel) -> str:
    if isinstance(voters, RuleSet):
        return tr(
            "Every matching rule votes with its confidence, (correct rows + 1) ÷ (covered rows + 2), "
            "rounded to three decimals. A missing value never meets a condition. If no rule matches, the "
            "class is {default}.",
            default=named(voters.schema.classes[voters.default]),
        )
    return tr(
        "Each tree votes for its class with (s × p + r) ÷ (s + 1). Here s is the leaf's weight, p is the "
        "class's share in the leaf, and r is its share at the root. After the first tree, rows count by "
        "their boosting weights."
    )


def boosting_summary(boosted: BoostedTrees, n_trials: int) -> str:
    if len(boosted.trees) == n_trials:
        return tr("{n} boosted trees vote.", n=n_trials)
    return sentences(
        tr(
            "Of {rounds} rounds, {n} tree is kept.",
            "Of {rounds} rounds, {n} trees are kept.",
            rounds=n_trials,
            n=len(boosted.trees),
        ),
        tr(
            "Boosting stops when a tree is nearly perfect, is wrong on about half of the weight, or is a "
            "single leaf. With fewer than 3 trees, C5.0 keeps only the first."
        ),
    ).text


def winnowing_summary(winnowing: Winnowing) -> str:
    removed = tr("Winnowing removed {attributes}.", attributes=all_named(winnowing.removed, 4))
    trial = tr(
        "A trial tree was grown on {rows}, and made {n} error on the other {others}.",
        "A trial tree was grown on {rows}, and made {n} errors on the other {others}.",
        rows=row_count(winnowing.n_building),
        n=winnowing.errors,
        others=winnowing.n_checking,
    )
    return sentences(removed if winnowing.removed else tr("Winnowing removed no attribute."), trial).text


def winnowing_table(winnowing: Winnowing) -> RichText:
    findings = sorted(
        winnowing.findings, key=lambda finding: (not finding.is_removed, -finding.outcome.value)
    )
    rows = [
        TableRow(
            [one.attribute, why_winnowed(winnowing, one), tr("Removed") if one.is_removed else tr("Kept")]
        )
        for one in findings
    ]
    return table([tr("Attribute"), tr("Reason"), tr("Result")], rows)


def why_winnowed(winnowing: Winnowing, finding: AttributeFinding) -> str:
    if finding.outcome == WinnowOutcome.NEVER_CHOSEN:
        return tr("The trial tree never split on it.")
    if finding.outcome == WinnowOutcome.PRUNED_AWAY:
        return tr("The trial tree split on it only before pruning.")
    hidden = tr(
        "Errors with its values hidden: {after}, against {before} with them.",
        before=winnowing.errors,
        after=finding.errors_without,
    )
    if finding.outcome == WinnowOutcome.USEFUL:
        return hidden
    rebuilt = tr(
        "Errors of a tree grown without all such attributes: {errors}.", errors=winnowing.errors_rebuilt
    )
    return sentences(hidden, rebuilt).text
