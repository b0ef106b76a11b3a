"""The sentences and the worked arithmetic for FOIL's steps."""

from collections.abc import Sequence

from treetutor.teaching.limits.foil.families import KNOWN, RELATIONS, UNSEEN
from treetutor.teaching.limits.foil.learner import Bindings, LiteralCandidate, LiteralChoice, pairs_in
from treetutor.teaching.limits.foil.relations import FoilAndTree, PairClassification
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    Part,
    RichText,
    TableRow,
    heading,
    lines,
    listed,
    note,
    paragraph,
    say,
    strong,
    table,
    tagged,
)
from treetutor.text.numbers import MINUS, counted, format_number

N_CANDIDATES_SHOWN = 8


def clause_text(relation: str, body: Sequence[object]) -> str:
    return f"{relation}(X,Y) ← {' ∧ '.join(map(str, body))}"


def facts_caption(relation: str) -> RichText:
    n_true = len(KNOWN.pairs_of(relation))
    return say(
        "{} holds for {} pairs in this family, and not for the other {}. FOIL looks for the rule.",
        strong(f"{relation}(X,Y)"),
        str(n_true),
        str(len(KNOWN.facts.pairs()) - n_true),
    )


def facts_section(relation: str) -> RichText:
    def facts(name: str, members: Sequence[tuple[str, ...]]) -> RichText:
        return paragraph("{}", listed([f"{name}({','.join(one)})" for one in sorted(members)], 16))

    return lines(
        heading("What FOIL is told"),
        *(facts(name, list(members)) for name, members in KNOWN.facts.relations.items()),
        heading(f"What it is to learn: {RELATIONS[relation].means}"),
        facts(relation, list(KNOWN.pairs_of(relation))),
        note(
            "It starts from a clause that claims every pair, and adds literals until no false pair is left. "
            "If true pairs remain, it starts another clause."
        ),
    )


def choice_caption(step: LiteralChoice, is_another_clause: bool) -> RichText:
    winner = step.winner
    tied = [str(one.literal) for one in step.tied]
    tie = say(" It ties with {}, and is listed first.", listed(tied, 2)) if tied else NOTHING
    return say(
        "{}{} has the highest gain, {}: it takes the bindings from {} to {}.{}",
        "True pairs are left, so a new clause starts. " if is_another_clause else "",
        strong(str(winner.literal)),
        strong(format_number(winner.gain)),
        _counts(step.before),
        _counts(winner.after),
        tie,
    )


def added_caption(step: LiteralChoice) -> RichText:
    n_true, n_false = (len(pairs_in(bindings)) for bindings in step.winner.after)
    return say(
        "With {} the clause covers {} and {}.",
        strong(str(step.winner.literal)),
        counted(n_true, "true pair"),
        f"{counted(n_false, 'false one')}, so it needs another literal"
        if n_false
        else "no false one, so it is finished",
    )


def candidates_table(step: LiteralChoice) -> RichText:
    """The best literals. Each row names its place among the candidates, for the player to select by."""
    rows = []
    for place, one in enumerate(step.candidates[:N_CANDIDATES_SHOWN]):
        bar = RichText(
            "", f'<span class="bar" style="width:{max(100 * one.gain / step.winner.gain, 0):.0f}%"></span>'
        )
        cells: list[Part] = [
            str(one.literal),
            _counts(one.after),
            str(one.n_kept),
            format_number(one.gain),
            bar,
        ]
        rows.append(
            TableRow(cells, f'class="{"" if place else "winner"}" data-choice="{place}" tabindex="0"')
        )
    return lines(
        heading(f"The best {len(rows)} of {len(step.candidates)} literals (click one)"),
        tagged("div", table(["Literal", "Bindings", "t", "Gain", ""], rows), 'class="candidates"'),
    )


def gain_working(step: LiteralChoice, candidate: LiteralCandidate) -> RichText:
    title = heading(f"Working for {candidate.literal}")
    if not candidate.n_kept:
        return lines(title, paragraph("No positive binding satisfies it, so t = 0 and it gains nothing."))
    after, before = (
        maths.log2(maths.share(len(one.positive), len(one.positive) + len(one.negative)))
        for one in (candidate.after, step.before)
    )
    return lines(
        title,
        maths.equation(
            maths.left_side("Gain"),
            maths.group(
                maths.rows(candidate.n_kept),
                maths.TIMES,
                maths.enclosed(maths.group(after, maths.LESS, before)),
            ),
            maths.result(candidate.gain),
        ),
        note(
            "A binding gives each variable a person, so one pair can have several. The fractions are the "
            "positive share after and before; t counts the positive bindings that survive."
        ),
    )


def outcome_section(learners: FoilAndTree) -> RichText:
    def row(name: str, verdict: PairClassification) -> TableRow:
        found = f"{len(verdict.true & verdict.claimed)} of {len(verdict.true)}"
        return TableRow([name, found, str(len(verdict.claimed - verdict.true))])

    rows = [
        row(f"{learner}, {family_name} family", judge(family))
        for family_name, family in (("known", KNOWN), ("new", UNSEEN))
        for learner, judge in (("Tree", learners.of_tree), ("FOIL", learners.of_foil))
    ]
    return lines(
        heading("What FOIL learned"),
        *(paragraph("{}", clause_text(learners.relation, clause.body)) for clause in learners.clauses),
        heading("Against a tree over single rows"),
        table(["", "True pairs found", "False claims"], rows),
        note(
            "A clause has variables, so it can speak of anyone. Learning such clauses from facts is "
            "inductive logic programming."
        ),
        note(
            "These clauses fit the known family, but the relation needs a recursive clause, which this "
            "compact FOIL does not write. In a deeper family they would miss pairs."
        )
        if RELATIONS[learners.relation].is_recursive
        else NOTHING,
    )


def why_no_tree_can(learners: FoilAndTree) -> str:
    true, false = (f"({', '.join(pair)})" for pair in learners.look_alikes)
    return (
        "Each row is a pair of people, with each one's name, sex, mother and father. A test compares one "
        "column with constants, never with another column, so the tree can only memorise names. In the new "
        f"family every name is new: {true} is a true pair and {false} a false one, yet any tree grown on "
        "these rows must treat them alike."
    )


def _counts(bindings: Bindings) -> str:
    return f"[{len(bindings.positive)}+, {len(bindings.negative)}{MINUS}]"
