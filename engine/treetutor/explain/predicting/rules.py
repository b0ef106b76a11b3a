"""How C5.0's rules vote on one row: a caption and the arithmetic for each rule that matches it."""

from collections.abc import Sequence

from treetutor.c50.rules.rule_set import VOTE_UNITS, RuleSet
from treetutor.explain.c50.models import Vote
from treetutor.explain.scores import row_count
from treetutor.pruning.roles import Role
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, table
from treetutor.text.messages import named, rich, tr
from treetutor.text.numbers import format_number


def rules_opening(rule_set: RuleSet, row: str) -> RichText:
    return rich(
        "{row} is checked against **{n} rule**. A rule votes if the row meets all of its conditions.",
        "{row} is checked against **{n} rules**. A rule votes if the row meets all of its conditions.",
        row=row,
        n=len(rule_set.rules),
    )


def match_caption(vote: Vote) -> RichText:
    return rich(
        "The row matches **rule {number}**, which votes for {prediction} with its confidence, **{vote}**.",
        number=vote.number,
        prediction=named(vote.prediction),
        vote=format_number(vote.weight),
    )


def confidence_working(rule_set: RuleSet, number: int) -> RichText:
    rule, one, two = rule_set.rules[number - 1], maths.number("1"), maths.number("2")
    counts = tr(
        "Rule {number} covers {rows} and is correct for {correct}.",
        number=number,
        rows=row_count(rule.cover, Role.TRAINING),
        correct=rule.correct,
    )
    fraction = maths.fraction(
        maths.group(maths.rows(rule.correct), maths.PLUS, one),
        maths.group(maths.rows(rule.cover), maths.PLUS, two),
    )
    result = maths.result(rule.vote / VOTE_UNITS)
    return lines(heading(counts), maths.equation(maths.left_side(tr("Confidence")), fraction, result))


def votes_table(votes: Sequence[Vote]) -> RichText:
    """Tabulate the classes that these rules vote for, each with its rules and its total."""
    by_class: dict[str, list[Vote]] = {}
    for vote in votes:
        by_class.setdefault(vote.prediction, []).append(vote)
    rows = [
        TableRow(
            [name, ", ".join(str(one.number) for one in own), format_number(sum(one.weight for one in own))]
        )
        for name, own in by_class.items()
    ]
    return (
        lines(heading(tr("Votes")), table([tr("Class"), tr("Rules"), tr("Total")], rows)) if rows else NOTHING
    )
