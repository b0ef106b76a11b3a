"""The sentences and the worked arithmetic for FOIL's steps."""

from collections.abc import Collection, Sequence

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
    note,
    paragraph,
    table,
)
from treetutor.text.messages import all_of, rich, sentences, tr
from treetutor.text.numbers import MINUS, format_number

N_CANDIDATES_SHOWN = 8


def clause_text(relation: str, body: Sequence[object]) -> str:
    return f"{relation}(X,Y) ← {' ∧ '.join(map(str, body))}"


def facts_caption(relation: str) -> RichText:
    n_true = len(KNOWN.pairs_of(relation))
    return rich(
        "In this family, **{relation}** is true for {n} pairs of people and false for the other {others}. "
        "FOIL searches for a rule that explains this.",
        relation=f"{relation}(X,Y)",
        n=n_true,
        others=len(KNOWN.facts.pairs()) - n_true,
    )


def facts_section(relation: str) -> RichText:
    def facts(name: str, members: Collection[tuple[str, ...]]) -> RichText:
        return paragraph(all_of([f"{name}({','.join(one)})" for one in sorted(members)], 16))

    return lines(
        heading(tr("The facts that FOIL is given")),
        *(facts(name, members) for name, members in KNOWN.facts.relations.items()),
        heading(tr("The relation to learn: {relation}", relation=RELATIONS[relation].title)),
        facts(relation, KNOWN.pairs_of(relation)),
        note(
            tr(
                "A rule is called a clause, and each of its conditions is a literal. FOIL starts with a "
                "clause that covers every pair, and adds literals until it covers no false pair. If some "
                "true pairs are not covered, it starts another clause."
            )
        ),
    )


def choice_caption(step: LiteralChoice, is_another_clause: bool) -> RichText:
    winner, tied = step.winner, [str(one.literal) for one in step.tied]
    return sentences(
        tr("Some true pairs are not covered yet, so a new clause starts.") if is_another_clause else "",
        rich(
            "**{literal}** has the highest gain, **{gain}**. It changes the bindings from {before} to "
            "{after}.",
            literal=str(winner.literal),
            gain=format_number(winner.gain),
            before=_counts(step.before),
            after=_counts(winner.after),
        ),
        tr("It ties with {others}, but is listed first.", others=all_of(tied, 2)) if tied else "",
    )


def candidate_caption(step: LiteralChoice, candidate: LiteralCandidate) -> RichText:
    return rich(
        "**{literal}** would change the bindings from {before} to {after}. Its gain is **{gain}**.",
        literal=str(candidate.literal),
        before=_counts(step.before),
        after=_counts(candidate.after),
        gain=format_number(candidate.gain),
    )


def added_caption(step: LiteralChoice) -> RichText:
    n_true, n_false = (len(pairs_in(bindings)) for bindings in step.winner.after)
    return sentences(
        rich(
            "With **{literal}**, the clause covers {n} true pair.",
            "With **{literal}**, the clause covers {n} true pairs.",
            literal=str(step.winner.literal),
            n=n_true,
        ),
        tr(
            "It also covers {n} false pair, so it needs another literal.",
            "It also covers {n} false pairs, so it needs another literal.",
            n=n_false,
        )
        if n_false
        else tr("It covers no false pair, so it is finished."),
    )


def outcome_caption(name: str, outcome: PairClassification) -> RichText:
    return rich(
        "In a new family, **{model}** finds {found} of the {total} true pairs, and wrongly accepts {n} "
        "false pair.",
        "In a new family, **{model}** finds {found} of the {total} true pairs, and wrongly accepts {n} "
        "false pairs.",
        model=name,
        found=outcome.n_found,
        total=len(outcome.true),
        n=outcome.n_false,
    )


def candidates_table(step: LiteralChoice, is_clickable: bool = False) -> RichText:
    """The best literals. A clickable row names its place among them, for the player to select by."""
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
        choice = f' data-choice="{place}" tabindex="0"' * is_clickable
        rows.append(TableRow(cells, f'class="{"" if place else "winner"}"{choice}'))
    title = tr("Best {n} of {total} literals", n=len(rows), total=len(step.candidates))
    return table([title, tr("Bindings"), "t", tr("Gain"), ""], rows)


def gain_working(step: LiteralChoice, candidate: LiteralCandidate) -> RichText:
    title = heading(tr("Gain of {split}", split=str(candidate.literal)))
    if not candidate.n_kept:
        return lines(
            title, paragraph(tr("No positive binding satisfies this literal, so t = 0 and the gain is 0."))
        )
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
            tr(
                "A binding assigns a person to each variable, so one pair can have several bindings. The "
                "fractions are the shares of positive bindings after and before the literal is added. t is "
                "the number of positive bindings that remain."
            )
        ),
    )


def outcome_section(learners: FoilAndTree) -> RichText:
    outcomes = {
        tr("Tree, training family"): learners.of_tree(KNOWN),
        tr("FOIL, training family"): learners.of_foil(KNOWN),
        tr("Tree, new family"): learners.of_tree(UNSEEN),
        tr("FOIL, new family"): learners.of_foil(UNSEEN),
    }
    rows = [
        TableRow([name, f"{one.n_found}/{len(one.true)}", str(one.n_false)]) for name, one in outcomes.items()
    ]
    return lines(
        heading(tr("The clauses that FOIL learned")),
        *(paragraph(clause_text(learners.relation, clause.body)) for clause in learners.clauses),
        table(["", tr("True positives"), tr("False positives")], rows),
        note(
            tr(
                "A clause has variables, so it applies to any people. Learning clauses from facts is "
                "called inductive logic programming."
            )
        ),
        note(
            tr(
                "This relation needs a recursive clause, which this simple version of FOIL cannot learn. "
                "These clauses would miss pairs in a family with more generations."
            )
        )
        if RELATIONS[learners.relation].is_recursive
        else NOTHING,
    )


def why_no_tree_can(learners: FoilAndTree) -> str:
    true, false = (f"({', '.join(pair)})" for pair in learners.look_alikes)
    return tr(
        "Each row is a pair of people, with the name, sex, mother and father of each. A split compares one "
        "attribute with fixed values, and never with another attribute. So the tree can only memorise "
        "names, and every name in the new family is new. There, {true} is a true pair and {false} is a "
        "false pair, but any tree grown on these rows must predict the same for both.",
        true=true,
        false=false,
    )


def _counts(bindings: Bindings) -> str:
    return f"[{len(bindings.positive)}+, {len(bindings.negative)}{MINUS}]"
