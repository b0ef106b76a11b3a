"""The sentences and formulas for one node's counts or numbers."""

import math
from string import ascii_uppercase

from treetutor.explain.growing import formulas
from treetutor.explain.scores import row_count
from treetutor.explain.working import Working
from treetutor.teaching.impurity.from_counts import MEASURES, ClassMeasure, impurity_of_counts, split_working
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.teaching.impurity.meanings import Event, deviance, huffman_code, mean_code_length, surprise
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, table
from treetutor.text.maths import NEGATIVE, PLUS, TIMES, equation, group
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_count, format_number, format_percent

_RULES: dict[ClassMeasure, str] = {"entropy": "−Σ p log₂ p", "gini": "1 − Σ p²", "error": "1 − max p"}


def criterion_formula(counts: Counts, measure: ClassMeasure) -> RichText:
    working = split_working([counts], measure)
    return lines(
        heading(f"{MEASURES[measure]}: {_RULES[measure]}"),
        formulas.impurity_formula(working.tree, working.totals),
    )


def impurity_caption(counts: Counts) -> RichText:
    entropy, gini, error = (format_number(impurity_of_counts(measure, counts)) for measure in MEASURES)
    if sum(count > 0 for count in counts) == 1:
        state = tr("The node is pure: all its rows have the same class.")
    elif len(set(counts)) == 1:
        state = tr("The classes have equal shares, so the impurity is at its maximum.")
    else:
        state = tr(
            "The largest class has {count} of the {rows}.", count=max(counts), rows=row_count(sum(counts))
        )
    return sentences(
        state,
        rich(
            "The entropy is **{entropy} bits**, the Gini impurity is **{gini}** and the error rate is "
            "**{error}**.",
            entropy=entropy,
            gini=gini,
            error=error,
        ),
    )


def variance_caption(working: Working) -> RichText:
    totals = working.totals
    return rich(
        "The variance is **{variance}**: the mean area of the squares. The side of each square is the "
        "distance from one number to the mean, {mean}.",
        variance=format_number(totals.impurity),
        mean=format_number(totals.mean, variance=totals.impurity),
    )


def surprise_caption(event: Event) -> RichText:
    return rich(
        "An event with probability {probability} has a surprise of **{bits} bits**. If the probability is "
        "halved, the surprise rises by one bit.",
        probability=f"{event.ways:,}/{event.outcomes:,}",
        bits=format_number(surprise(event.chance)),
    )


def surprise_formulas(event: Event) -> RichText:
    """The event's surprise, and the average over it and its opposite, which is the entropy."""
    ways = [way for way in (event.ways, event.outcomes - event.ways) if way]
    terms = [
        group(maths.share(way, event.outcomes), TIMES, maths.value(surprise(way / event.outcomes)))
        for way in ways
    ]
    return lines(
        heading(tr("Surprise: −log₂ p")),
        equation(
            group(NEGATIVE, maths.log2(maths.share(event.ways, event.outcomes))),
            maths.result(surprise(event.chance)),
        ),
        heading(tr("Entropy is the mean surprise")),
        equation(
            maths.left_side("H"),
            *maths.series(PLUS, terms, NOTHING),
            maths.result(impurity_of_counts("entropy", ways)),
        ),
        note(
            tr(
                "One term is for the event, and one is for its opposite. Each is a probability times a "
                "surprise."
            )
        ),
    )


def code_caption(counts: Counts) -> RichText:
    return rich(
        "A Huffman code needs **{length} bits** per row to write the classes. No code can need less than "
        "the entropy, **{entropy} bits**.",
        length=format_number(mean_code_length(counts)),
        entropy=format_number(impurity_of_counts("entropy", counts)),
    )


def code_working(counts: Counts) -> RichText:
    words, total = huffman_code(counts), sum(counts)
    rows = [
        TableRow(
            [
                ascii_uppercase[index],
                f"{format_count(counts[index])}/{format_count(total)}",
                format_number(surprise(counts[index] / total)),
                str(len(word)),
                word or "–",
            ]
        )
        for index, word in words.items()
    ]
    terms = [group(maths.share(counts[i], total), TIMES, maths.rows(len(word))) for i, word in words.items()]
    two, three = (format_number(mean_code_length(counts, run)) for run in (2, 3))
    return lines(
        table(
            [tr("Class"), tr("Share", context="of rows"), tr("Surprise"), tr("Bits"), tr("Code word")], rows
        ),
        equation(
            maths.left_side(tr("Mean length")),
            *maths.series(PLUS, terms, NOTHING),
            maths.result(mean_code_length(counts)),
        ),
        criterion_formula(counts, "entropy"),
        note(
            tr(
                "A code word has a whole number of bits. A code with one word for every 2 rows needs {two} "
                "bits per row. With one word for every 3 rows, it needs {three}.",
                two=two,
                three=three,
            )
        ),
    )


def deviance_caption(counts: Counts, claim: float) -> RichText:
    own = tuple(count / sum(counts) for count in counts)
    return rich(
        "If the leaf predicts + with probability {probability}, its deviance is **{deviance}**. The "
        "deviance is lowest, **{lowest}**, when the probability equals the share of + rows, {share}.",
        probability=format_number(claim, 2),
        deviance=format_number(deviance(counts, (claim, 1 - claim))),
        lowest=format_number(deviance(counts, own)),
        share=format_number(own[0]),
    )


def deviance_formulas(counts: Counts, claim: float) -> RichText:
    total = sum(counts)
    own = tuple(count / total for count in counts)

    def filled(chances: Counts, shown: list[RichText]) -> RichText:
        terms = [
            group(maths.rows(2), TIMES, maths.rows(count), _ln(chance))
            for count, chance in zip(counts, shown, strict=True)
            if count
        ]
        return equation(
            maths.left_side("D"),
            *maths.series(maths.LESS, terms, NEGATIVE),
            maths.result(deviance(counts, chances)),
        )

    entropy = impurity_of_counts("entropy", counts)
    return lines(
        heading(tr("Deviance: −2 Σ n ln q")),
        filled((claim, 1 - claim), [maths.number(format_number(chance, 2)) for chance in (claim, 1 - claim)]),
        heading(tr("With the class shares as probabilities")),
        filled(own, [maths.share(count, total) for count in counts]),
        heading(tr("This equals 2 ln 2 × rows × entropy")),
        equation(
            maths.left_side("D"),
            group(maths.value(2 * math.log(2)), TIMES, maths.rows(total), TIMES, maths.value(entropy)),
            maths.result(2 * math.log(2) * total * entropy),
        ),
        note(tr("So the split that lowers the deviance most also has the highest information gain.")),
    )


def mislabelling_caption(counts: Counts, n_wrong: float, n_draws: int) -> RichText:
    return rich(
        "The Gini impurity, **{gini}**, is the probability that two rows drawn at random have different "
        "classes. In {n:,} draws, that happened **{share}** of the time.",
        gini=format_percent(impurity_of_counts("gini", counts)),
        n=n_draws,
        share=format_percent(n_wrong / n_draws),
    )


def mislabelling_formulas(counts: Counts, n_wrong: float, n_draws: int) -> RichText:
    return lines(
        criterion_formula(counts, "gini"),
        note(
            tr(
                "Each coloured square has area p²: the probability that both rows have that class. The "
                "grey area is the Gini impurity."
            )
        ),
        share_formula(tr("Share in the draws"), n_wrong, n_draws),
    )


def share_formula(name: str, part: float, whole: float) -> RichText:
    return equation(maths.left_side(name), maths.share(part, whole), maths.result(part / whole))


def _ln(argument: RichText) -> RichText:
    space = '<mspace width="0.2em"></mspace>'
    return RichText(f" ln({argument.text})", f"{space}<mi>ln</mi>{space}{argument.html}")
